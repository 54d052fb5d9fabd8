import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { gatewayEvent } from "../../bench/support/lambda.ts";
import { apiHandler, MAX_REQUEST_BYTES } from "../../functions/api/lambda.ts";
import { Random } from "../../shared/core/numerics/random.ts";
import { createKey } from "../../shared/platform/access/api-keys.ts";
import { memoryServices, SKEWED_MARKET } from "../support/jobs.ts";

vi.hoisted(() => {
  process.env.POWERTOOLS_METRICS_DISABLED = "true";
});

const LAMBDA_LIMIT = 6 * 2 ** 20;
const services = memoryServices();
const handler = apiHandler(services);
const authorization = `Bearer ${(await createKey(services.commonStore, "rates")).text}`;

async function send(method, path, headers, body) {
  const event = gatewayEvent(method, path, { authorization, ...headers }, body);
  const reply = await handler(event);
  for (const payload of [event, reply]) expect(JSON.stringify(payload).length).toBeLessThan(LAMBDA_LIMIT);
  const text = reply.isBase64Encoded ? gunzipSync(Buffer.from(reply.body, "base64")) : reply.body;
  return { http: reply.statusCode, ...JSON.parse(text) };
}

function requestOf(count) {
  const random = new Random(count);
  const quotes = Array.from({ length: count }, (_, i) => {
    return { expiry: 0.25 * (1 + (i % 4)), strike: 80 + (40 * i) / count, impliedVol: random.uniform(0.2, 0.21) };
  });
  return JSON.stringify({ model: "black-scholes", market: { ...SKEWED_MARKET, quotes } });
}

test("there is no way in without a key", async () => {
  expect((await send("GET", "/v1/models", { authorization: "" })).code).toBe("unauthorized");
});

test("a request or reply that Lambda could not carry is refused with its mend, and the mend works", async () => {
  const body = requestOf(70_000);
  expect(body.length).toBeGreaterThan(MAX_REQUEST_BYTES);
  const post = (headers, sent) => send("POST", "/v1/calibrations", headers, sent);
  expect(await post({}, body)).toMatchObject({ http: 413, detail: expect.stringContaining("Content-Encoding: gzip") });
  expect(await post({ "content-encoding": "gzip", "accept-encoding": "gzip;q=0" }, gzipSync(body))).toMatchObject({
    http: 413,
    detail: expect.stringContaining("Accept-Encoding: gzip"),
  });
  const [{ id }] = (await send("GET", "/v1/calibrations")).data;
  const { quotes } = await send("GET", `/v1/calibrations/${id}`, { "accept-encoding": "br, gzip" });
  expect(quotes).toHaveLength(70_000);
  expect((await send("GET", `/v1/calibrations/${id}?offset=69990&limit=5`)).quotes).toEqual(quotes.slice(-10, -5));
});
