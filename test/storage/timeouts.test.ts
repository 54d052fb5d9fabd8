import { once } from "node:events";
import { createServer } from "node:http";
import { S3Client } from "@aws-sdk/client-s3";
import { expect, onTestFinished, test } from "vitest";
import { timeouts } from "../../infra/aws/clients.ts";
import { S3Store } from "../../shared/platform/storage/s3-store.ts";

test("a read whose body stalls is given up", async () => {
  const server = createServer((_, reply) => reply.writeHead(200, { "content-length": 2 }).write("x"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const client = new S3Client({
    endpoint: `http://127.0.0.1:${server.address().port}`,
    region: "us-east-1",
    credentials: { accessKeyId: "test", secretAccessKey: "test" },
    forcePathStyle: true,
    requestHandler: timeouts(0.2),
  });
  await expect(new S3Store(client, "bucket").get("key")).rejects.toMatchObject({
    name: "Outage",
    reason: "TimeoutError",
  });
});
