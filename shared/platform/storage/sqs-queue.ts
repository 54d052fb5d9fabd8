import {
  ChangeMessageVisibilityCommand,
  DeleteMessageCommand,
  ReceiveMessageCommand,
  SendMessageBatchCommand,
  type SQSClient,
} from "@aws-sdk/client-sqs";
import { Outage } from "./outage.ts";
import type { Delivery, Inbox, Queue } from "./queue.ts";

/** The most that SQS takes in one request. */
const BATCH_SIZE = 10;
/** Half of the SDK's 50 sockets. */
const BATCHES_AT_ONCE = 25;
/** For entries that SQS refuses. The SDK itself repeats a request that fails whole. */
const SEND_ATTEMPTS = 4;
/** The longest that SQS allows. */
export const LONG_POLL_SECONDS = 20;

/** A standard SQS queue. Messages must be small: ten of them share a request of 1 MiB. */
export class SqsQueue implements Queue {
  private readonly client: SQSClient;
  private readonly url: string;

  constructor(client: SQSClient, url: string) {
    this.client = client;
    this.url = url;
  }

  async send(bodies: readonly string[], group: string): Promise<void> {
    const unsent = [...bodies];
    const sender = async (): Promise<void> => {
      while (unsent.length > 0) await this.sendBatch(unsent.splice(0, BATCH_SIZE), group);
    };
    // All are awaited: a request still under way when a Lambda returns would be frozen with it.
    for (const sent of await Promise.allSettled(Array.from({ length: BATCHES_AT_ONCE }, sender))) {
      if (sent.status === "rejected") throw new Outage(sent.reason);
    }
  }

  private async sendBatch(bodies: string[], group: string): Promise<void> {
    let entries = bodies.map((body, i) => ({ Id: String(i), MessageBody: body, MessageGroupId: group }));
    for (let attempt = 1; entries.length > 0; attempt++) {
      // A batch can succeed as a request while some of its entries fail.
      const { Failed = [] } = await this.client.send(
        new SendMessageBatchCommand({ QueueUrl: this.url, Entries: entries }),
      );
      if (Failed.length > 0 && attempt === SEND_ATTEMPTS) {
        throw new Error(`SQS refused ${Failed.length} messages: ${Failed[0].Code} ${Failed[0].Message}`);
      }
      entries = entries.filter(({ Id }) => Failed.some((failure) => failure.Id === Id));
    }
  }
}

/** Long-polls a queue. A message that is neither acknowledged nor retried comes back after `leaseSeconds`. */
export class SqsInbox implements Inbox {
  private readonly client: SQSClient;
  private readonly url: string;
  private readonly leaseSeconds: number;

  constructor(client: SQSClient, url: string, leaseSeconds: number) {
    this.client = client;
    this.url = url;
    this.leaseSeconds = leaseSeconds;
  }

  async receive(signal: AbortSignal): Promise<Delivery | undefined> {
    const { client, url: QueueUrl } = this;
    const poll = new ReceiveMessageCommand({
      QueueUrl,
      WaitTimeSeconds: LONG_POLL_SECONDS,
      VisibilityTimeout: this.leaseSeconds,
      MessageSystemAttributeNames: ["ApproximateReceiveCount"],
    });
    while (!signal.aborted) {
      const reply = await client.send(poll, { abortSignal: signal }).catch((error) => {
        if (!signal.aborted) throw error;
      });
      const [message] = reply?.Messages ?? [];
      if (!message) continue;
      const receipt = { QueueUrl, ReceiptHandle: message.ReceiptHandle };
      return {
        body: message.Body as string,
        count: Number(message.Attributes?.ApproximateReceiveCount),
        async acknowledge() {
          await client.send(new DeleteMessageCommand(receipt));
        },
        async retry(delaySeconds) {
          await client.send(new ChangeMessageVisibilityCommand({ ...receipt, VisibilityTimeout: delaySeconds }));
        },
      };
    }
    return undefined;
  }
}
