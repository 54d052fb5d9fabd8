import { randomUUID } from "node:crypto";
import { CreateBucketCommand, S3Client } from "@aws-sdk/client-s3";
import { CreateQueueCommand, SQSClient } from "@aws-sdk/client-sqs";

const endpoint = process.env.AWS_ENDPOINT_URL;
if (!endpoint?.startsWith("http://127.0.0.1:")) throw new Error("These tests run only by `npm run test:aws`");

export const s3 = new S3Client({ endpoint, forcePathStyle: true });
export const sqs = new SQSClient({ endpoint, useQueueUrlAsEndpoint: false });

export async function createBucket() {
  const name = randomUUID();
  await s3.send(new CreateBucketCommand({ Bucket: name }));
  return name;
}

export async function createQueue() {
  return (await sqs.send(new CreateQueueCommand({ QueueName: randomUUID() }))).QueueUrl;
}
