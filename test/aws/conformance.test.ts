import { S3Store } from "../../shared/platform/storage/s3-store.ts";
import { SqsInbox, SqsQueue } from "../../shared/platform/storage/sqs-queue.ts";
import { queueConformance, storeConformance } from "../support/conformance.ts";
import { createBucket, createQueue, s3, sqs } from "./resources.ts";

const LEASE_SECONDS = 3;
const bucket = await createBucket();

storeConformance("S3Store", () => new S3Store(s3, bucket));

queueConformance("SqsQueue", async () => {
  const url = await createQueue();
  const restart = () => new SqsInbox(sqs, url, LEASE_SECONDS);
  return { queue: new SqsQueue(sqs, url), inbox: restart(), restart };
});
