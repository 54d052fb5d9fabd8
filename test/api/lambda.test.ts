import { gunzipSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { gatewayEvent } from "../../bench/support/lambda.ts";
import { apiHandler, MAX_REQUEST_BYTES } from "../../functions/api/lambda.ts";
import { fromFile, Smilefit } from "../../sdk/index.ts";
import { Random } from "../../shared/core/numerics/random.ts";
import { createKey } from "../../shared/platform/access/api-keys.ts";
import { testApi } from "../support/api.ts";
import { knownCsv } from "../support/chains.ts";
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

test("a request or reply that Lambda could not carry is refused with its remedy, and the remedy works", async () => {
  const body = requestOf(70_000);
  expect(body.length).toBeGreaterThan(MAX_REQUEST_BYTES);
  const post = (headers, sent) => send("POST", "/v1/calibrations", headers, sent);
  expect(await post({}, body)).toMatchObject({
    http: 413,
    detail: expect.stringContaining("application/octet-stream"),
  });
  expect(
    await post({ "content-type": "application/octet-stream", "accept-encoding": "gzip;q=0" }, gzipSync(body)),
  ).toMatchObject({
    http: 413,
    detail: expect.stringContaining("Accept-Encoding: gzip"),
  });
  const [{ id }] = (await send("GET", "/v1/calibrations")).data;
  const { quotes } = await send("GET", `/v1/calibrations/${id}`, { "accept-encoding": "br, gzip" });
  expect(quotes).toHaveLength(70_000);
  expect((await send("GET", `/v1/calibrations/${id}?offset=69990&limit=5`)).quotes).toEqual(quotes.slice(-10, -5));
});

test("gzip that the gateway has read as text is refused with the type to use", async () => {
  const reply = await send("POST", "/v1/calibrations", { "content-encoding": "gzip" }, gzipSync(requestOf(8)));
  expect(reply).toMatchObject({ http: 415, detail: expect.stringContaining("application/octet-stream") });
});

/** The SDK, with every request passed through the gateway's limits and encodings. */
function throughGateway() {
  vi.stubGlobal("fetch", async (request) => {
    const { pathname, search } = new URL(request.url);
    const headers = Object.fromEntries(request.headers);
    if (JSON.stringify([pathname, search, headers]).length > 10_240) return new Response(null, { status: 414 });
    const body = Buffer.from(await request.arrayBuffer());
    const reply = await handler(
      gatewayEvent(request.method, pathname + search, headers, body.length ? body : undefined),
    );
    return new Response(reply.body, { status: reply.statusCode, headers: reply.headers });
  });
  onTestFinished(() => vi.unstubAllGlobals());
  return new Smilefit({ url: "https://api.example", apiKey: authorization.split(" ")[1] });
}

test("the SDK's packed bodies, packed files and long curves arrive whole", async () => {
  const sdk = throughGateway();
  const padding = "\n".repeat(1000).padEnd(MAX_REQUEST_BYTES);
  const padded = (body) => ({ body, bodySerializer: (value) => JSON.stringify(value) + padding });
  const { market } = JSON.parse(requestOf(8));
  expect((await sdk.createMarket(padded(market))).quotesUsable).toBe(8);
  expect((await sdk.setSchedule({ path: { underlying: "X" }, ...padded({ models: ["svi"] }) })).models).toEqual([
    "svi",
  ]);

  const rateCurve = Array.from({ length: 500 }, (_, i) => ({ expiry: (i + 1) / 100, rate: 0.04 }));
  for (const [file, parameters] of [
    [gzipSync(knownCsv()), {}],
    [knownCsv(), { rateCurve }],
    [gzipSync(knownCsv()), { rateCurve }],
    [knownCsv() + padding, { rateCurve }],
  ]) {
    const { id, quotesUsable } = await sdk.createMarket(fromFile(file, { ...parameters, underlying: "A&B" }));
    expect(quotesUsable).toBe(39);
    expect((await sdk.getMarket({ path: { id } })).market).toMatchObject({ ...parameters, underlying: "A&B" });
  }
});

test.each(["EUR/USD", "ES#1", "ES?1", "50%", "%2F", "A/../B", "A\\B", "BRK B ", "日経225", "/ES/"])(
  "the underlying %j keeps its name in a path",
  async (underlying) => {
    const sdk = throughGateway();
    const [path, schedule] = [{ underlying }, { underlying, models: ["heston"] }];
    expect(await sdk.setSchedule({ path, body: { models: ["heston"] } })).toEqual(schedule);
    expect(await sdk.getSchedule({ path })).toEqual(schedule);
    expect(await sdk.deleteSchedule({ path })).toEqual(schedule);
    // The same URL names the same underlying on a local server.
    const local = await testApi().call("PUT", `/v1/schedules/${encodeURIComponent(underlying)}`, {
      models: ["heston"],
    });
    expect(local).toEqual(schedule);
  },
);
