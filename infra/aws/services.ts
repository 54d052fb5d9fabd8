// The SDK reads its region, credentials and endpoint from the environment itself.
import { S3Client } from "@aws-sdk/client-s3";
import { SQSClient } from "@aws-sdk/client-sqs";
import { TASK_TIMEOUT_SECONDS } from "../../shared/jobs/kind.ts";
import { type Services, systemClock } from "../../shared/service/services.ts";
import type { Inbox } from "../../shared/storage/queue.ts";
import { S3Store } from "../../shared/storage/s3-store.ts";
import { LONG_POLL_SECONDS, SqsInbox, SqsQueue } from "../../shared/storage/sqs-queue.ts";
import { shippedSurrogates } from "../../shared/surrogate/surrogates.ts";

const REQUEST_SECONDS = 8;

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}: Smilefit on AWS needs SMILEFIT_BUCKET and SMILEFIT_QUEUE_URL`);
  return value;
}

/** The SDK has no timeouts of its own, and only warns of one unless it is told to throw. */
function timeouts(seconds: number): { connectionTimeout: number; requestTimeout: number; throwOnRequestTimeout: true } {
  return { connectionTimeout: 3000, requestTimeout: seconds * 1000, throwOnRequestTimeout: true };
}

function sqsClient(seconds: number): SQSClient {
  return new SQSClient({ requestHandler: timeouts(seconds), useQueueUrlAsEndpoint: false });
}

export function awsServices(): Services {
  const [bucket, queueUrl] = [setting("SMILEFIT_BUCKET"), setting("SMILEFIT_QUEUE_URL")];
  // A stand-in for S3 has no host name for each bucket.
  const forcePathStyle = Boolean(process.env.AWS_ENDPOINT_URL ?? process.env.AWS_ENDPOINT_URL_S3);
  return {
    store: new S3Store(new S3Client({ requestHandler: timeouts(REQUEST_SECONDS), forcePathStyle }), bucket),
    queue: new SqsQueue(sqsClient(REQUEST_SECONDS), queueUrl),
    surrogates: shippedSurrogates,
    now: systemClock,
  };
}

/** The task queue, for workers outside Lambda. */
export function awsInbox(): Inbox {
  const client = sqsClient(LONG_POLL_SECONDS + REQUEST_SECONDS);
  return new SqsInbox(client, setting("SMILEFIT_QUEUE_URL"), TASK_TIMEOUT_SECONDS + 30);
}
