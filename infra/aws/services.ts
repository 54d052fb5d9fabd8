// The SDK reads its region, credentials and endpoint from the environment itself.
import { S3Client } from "@aws-sdk/client-s3";
import { GetQueueAttributesCommand, SQSClient } from "@aws-sdk/client-sqs";
import { TASK_TIMEOUT_SECONDS } from "../../shared/jobs/kind.ts";
import { HEADERS } from "../../shared/jobs/records.ts";
import { type Services, systemClock } from "../../shared/service/services.ts";
import { storedSurrogates } from "../../shared/service/stored-surrogates.ts";
import type { Inbox } from "../../shared/storage/queue.ts";
import { S3Store } from "../../shared/storage/s3-store.ts";
import { LONG_POLL_SECONDS, SqsInbox, SqsQueue } from "../../shared/storage/sqs-queue.ts";

const REQUEST_SECONDS = 8;
/** Each look for a new network is a call to S3, and a rollback waits this long within the gateway's 30 seconds. */
const RELEASE_DELAY_MS = 15_000;

function settings(): { bucket: string; queueUrl: string } {
  const { SMILEFIT_BUCKET: bucket, SMILEFIT_QUEUE_URL: queueUrl } = process.env;
  if (!bucket || !queueUrl) throw new Error("Set SMILEFIT_BUCKET and SMILEFIT_QUEUE_URL");
  return { bucket, queueUrl };
}

/** The SDK has no timeouts of its own, and only warns of one unless it is told to throw. */
function timeouts(seconds: number): { connectionTimeout: number; requestTimeout: number; throwOnRequestTimeout: true } {
  return { connectionTimeout: 3000, requestTimeout: seconds * 1000, throwOnRequestTimeout: true };
}

function sqsClient(seconds: number): SQSClient {
  return new SQSClient({ requestHandler: timeouts(seconds), useQueueUrlAsEndpoint: false });
}

export function awsServices(): Services {
  const { bucket, queueUrl } = settings();
  // A stand-in for S3 has no host name for each bucket.
  const forcePathStyle = Boolean(process.env.AWS_ENDPOINT_URL ?? process.env.AWS_ENDPOINT_URL_S3);
  const store = new S3Store(new S3Client({ requestHandler: timeouts(REQUEST_SECONDS), forcePathStyle }), bucket);
  return {
    store,
    commonStore: store,
    queue: new SqsQueue(sqsClient(REQUEST_SECONDS), queueUrl),
    surrogates: storedSurrogates(store, RELEASE_DELAY_MS),
    now: systemClock,
  };
}

/** The task queue, for workers outside Lambda. It fails now, not at the first task, on a wrong setting or no access. */
export async function awsInbox(): Promise<Inbox> {
  const { queueUrl } = settings();
  const client = sqsClient(LONG_POLL_SECONDS + REQUEST_SECONDS);
  await client.send(new GetQueueAttributesCommand({ QueueUrl: queueUrl }));
  await awsServices().store.list(HEADERS, { limit: 1 });
  return new SqsInbox(client, queueUrl, TASK_TIMEOUT_SECONDS + 30);
}
