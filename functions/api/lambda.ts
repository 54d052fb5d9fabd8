import { gzipSync } from "node:zlib";
import { Metrics, MetricUnit } from "@aws-lambda-powertools/metrics";
import { handle } from "@hono/aws-lambda";
import type { APIGatewayProxyEventV2 } from "aws-lambda";
import { parseAccept } from "hono/utils/accept";
import { InputError } from "../../shared/errors.ts";
import type { ApiKey } from "../../shared/platform/access/api-keys.ts";
import type { Services } from "../../shared/platform/services.ts";
import { createApp } from "./app.ts";
import { keyGate } from "./gate.ts";
import { problemResponse } from "./problem.ts";

const MIB = 2 ** 20;
/** Lambda takes 6 MiB each way, and that counts a body after it has been escaped for JSON or put in base64. */
export const MAX_REQUEST_BYTES = 4 * MIB;
const MAX_PAYLOAD_BYTES = 6 * MIB - 4096;
/** Below this, packing a reply takes longer than sending it. */
const PACK_FROM = MIB / 4;
const KEY_CACHE_MS = 15_000;

export interface Reply {
  statusCode: number;
  headers: Record<string, string>;
  body: string;
  isBase64Encoded: boolean;
}

async function refusal(detail: string): Promise<Reply> {
  const response = problemResponse(new InputError("too-large", detail));
  const headers = Object.fromEntries(response.headers);
  return { statusCode: response.status, headers, body: await response.text(), isBase64Encoded: false };
}

function packed(reply: Reply): Reply {
  const body = gzipSync(Buffer.from(reply.body, reply.isBase64Encoded ? "base64" : "utf8")).toString("base64");
  const headers = { ...reply.headers, "content-encoding": "gzip", vary: "accept-encoding" };
  return { ...reply, headers, body, isBase64Encoded: true };
}

/** A large reply as Lambda can carry it. */
function fitted(whole: Reply, { headers }: APIGatewayProxyEventV2): Reply | Promise<Reply> {
  const takesGzip = parseAccept(headers["accept-encoding"] ?? "").some(
    ({ type, q }) => q > 0 && /^(gzip|\*)$/i.test(type),
  );
  const reply = takesGzip ? packed(whole) : whole;
  if (Buffer.byteLength(JSON.stringify(reply)) <= MAX_PAYLOAD_BYTES) return reply;
  const mend = takesGzip
    ? "ask for detail=summary, or for a page of a stored calibration or a list with limit"
    : "send the header Accept-Encoding: gzip";
  return refusal(`The reply is past Lambda's 6 MiB: ${mend}. Whatever the request stored is kept`);
}

/** The handler for API Gateway's events. It always asks for a key, and logs nothing that a caller wrote. */
export function apiHandler(services: Services): (event: APIGatewayProxyEventV2) => Promise<Reply> {
  const metrics = new Metrics({ namespace: "Smilefit", serviceName: "api" });
  const callers = new WeakMap<object, ApiKey>();
  const gate = keyGate(services, KEY_CACHE_MS, ({ env }, key) => callers.set(env.event, key));
  const serve = handle(createApp(services, gate)) as unknown as (event: APIGatewayProxyEventV2) => Promise<Reply>;

  async function answer(event: APIGatewayProxyEventV2): Promise<Reply> {
    if (Buffer.byteLength(event.body ?? "", event.isBase64Encoded ? "base64" : "utf8") > MAX_REQUEST_BYTES) {
      return refusal(
        `On Lambda a body may be ${MAX_REQUEST_BYTES / MIB} MiB as sent: pack it, with Content-Encoding: gzip`,
      );
    }
    const reply = await serve(event);
    return reply.body.length < PACK_FROM ? reply : fitted(reply, event);
  }

  return async (event) => {
    const start = performance.now();
    const reply = await answer(event);
    const caller = callers.get(event);
    metrics.addMetric("HandlerTime", MetricUnit.Milliseconds, performance.now() - start);
    metrics.addMetadata("requestId", event.requestContext.requestId).addMetadata("status", `${reply.statusCode}`);
    if (caller) metrics.addMetadata("desk", caller.desk).addMetadata("keyId", caller.id);
    metrics.publishStoredMetrics();
    return reply;
  };
}
