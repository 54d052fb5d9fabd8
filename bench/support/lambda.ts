// What the benchmark and the tests of the Lambda bundle share: API Gateway's events, and a stand-in for the runtime.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { APIGatewayProxyEventV2 } from "aws-lambda";

/**
 * The event that an HTTP API makes of a request. It decodes the path and cuts it at a decoded question mark, and it reads
 * a body of a text type as UTF-8, whatever its bytes are.
 */
export function gatewayEvent(
  method: string,
  target: string,
  headers: Record<string, string>,
  body?: string | Buffer,
): APIGatewayProxyEventV2 {
  const [path, rawQueryString = ""] = target.split("?");
  const [rawPath] = decodeURIComponent(path).split("?");
  const isBase64Encoded = !/^(text\/|application\/json)/.test(headers["content-type"] ?? "application/json");
  const domainName = "api.example";
  return {
    version: "2.0",
    routeKey: "$default",
    rawPath,
    rawQueryString,
    headers: { host: domainName, "content-type": "application/json", ...headers },
    requestContext: {
      accountId: "123456789012",
      apiId: "api",
      domainName,
      domainPrefix: "api",
      http: { method, path: rawPath, protocol: "HTTP/1.1", sourceIp: "127.0.0.1", userAgent: "" },
      requestId: "request",
      routeKey: "$default",
      stage: "$default",
      time: "01/Jun/2026:12:00:00 +0000",
      timeEpoch: 1780315200000,
    },
    body: body && Buffer.from(body).toString(isBase64Encoded ? "base64" : "utf8"),
    isBase64Encoded,
  };
}

const RUNTIME = `
const [file, name] = process.argv[1].split(".");
const loaded = import("./" + file + ".js");
process.on("message", async (event) => {
  const handler = (await loaded)[name];
  const start = performance.now();
  const reply = await handler(event);
  process.send({ reply, ms: performance.now() - start, peakMb: process.resourceUsage().maxRSS / 1024 });
});`;

export interface RunningFunction {
  /** One at a time. `ms` is the handler's own time. */
  invoke<Reply>(event: object): Promise<{ reply: Reply; ms: number; peakMb: number }>;
  log(): string;
  stop(): Promise<unknown>;
}

/** Runs a handler of a bundle in a process of its own, with no environment but `env` and dummy settings for AWS. */
export function startFunction(folder: string, handler: string, env: Record<string, string>): RunningFunction {
  const dummies = { AWS_REGION: "us-east-1", AWS_ACCESS_KEY_ID: "testing", AWS_SECRET_ACCESS_KEY: "testing" };
  const child = spawn(process.env.LAMBDA_NODE ?? process.execPath, ["--input-type=module", "-e", RUNTIME, handler], {
    cwd: folder,
    env: { ...dummies, AWS_EC2_METADATA_DISABLED: "true", HOME: folder, ...env },
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  let log = "";
  for (const stream of [child.stdout, child.stderr])
    stream?.on("data", (text) => {
      log += text;
    });
  child.on("close", (code) => code && child.emit("error", new Error(`${handler} ended with code ${code}:\n${log}`)));
  return {
    async invoke(event) {
      child.send(event);
      return (await once(child, "message"))[0];
    },
    log: () => log,
    stop: () => Promise.all([once(child, "exit"), child.kill()]),
  };
}
