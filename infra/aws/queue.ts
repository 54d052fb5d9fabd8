import { GetQueueAttributesCommand, SQSClient } from "@aws-sdk/client-sqs";
import { TASK_LEASE_SECONDS } from "../../shared/platform/jobs/kind.ts";
import { HEADERS } from "../../shared/platform/jobs/records.ts";
import type { Inbox, Queue } from "../../shared/platform/storage/queue.ts";
import { LONG_POLL_SECONDS, SqsInbox, SqsQueue } from "../../shared/platform/storage/sqs-queue.ts";
import { bucketStore, REQUEST_SECONDS, setting, timeouts } from "./clients.ts";

function sqsClient(seconds: number): SQSClient {
  return new SQSClient({ requestHandler: timeouts(seconds), useQueueUrlAsEndpoint: false });
}

export function awsQueue(): Queue {
  return new SqsQueue(sqsClient(REQUEST_SECONDS), setting("SMILEFIT_QUEUE_URL"));
}

/** The task queue, for workers outside Lambda. It fails now, not at the first task, on a wrong setting or no access. */
export async function awsInbox(): Promise<Inbox> {
  const [bucket, queueUrl] = [setting("SMILEFIT_BUCKET"), setting("SMILEFIT_QUEUE_URL")];
  const client = sqsClient(LONG_POLL_SECONDS + REQUEST_SECONDS);
  await client.send(new GetQueueAttributesCommand({ QueueUrl: queueUrl }));
  await bucketStore(bucket).list(HEADERS, { limit: 1 });
  return new SqsInbox(client, queueUrl, TASK_LEASE_SECONDS);
}
