// The SDK reads its region, credentials and endpoint from the environment itself.
import { S3Client } from "@aws-sdk/client-s3";
import { S3Store } from "../../shared/platform/storage/s3-store.ts";

export const REQUEST_SECONDS = 8;

export function setting(name: "SMILEFIT_BUCKET" | "SMILEFIT_QUEUE_URL"): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}`);
  return value;
}

/**
 * The SDK has no timeouts of its own, and only warns of one unless it is told to throw. That of a request ends with
 * the reply's headers, so a body that stalls is left to the socket's.
 */
export function timeouts(seconds: number): {
  connectionTimeout: number;
  requestTimeout: number;
  socketTimeout: number;
  throwOnRequestTimeout: true;
} {
  const ms = 1000 * seconds;
  return { connectionTimeout: 3000, requestTimeout: ms, socketTimeout: ms, throwOnRequestTimeout: true };
}

export function bucketStore(bucket: string): S3Store {
  // A stand-in for S3 has no host name for each bucket.
  const forcePathStyle = Boolean(process.env.AWS_ENDPOINT_URL ?? process.env.AWS_ENDPOINT_URL_S3);
  return new S3Store(new S3Client({ requestHandler: timeouts(REQUEST_SECONDS), forcePathStyle }), bucket);
}
