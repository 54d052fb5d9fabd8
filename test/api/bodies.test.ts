import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createApp } from "../../functions/api/app.ts";
import { MAX_BODY_BYTES } from "../../shared/platform/requests/request-text.ts";
import { knownCsv, knownMarket } from "../support/chains.ts";
import { memoryServices } from "../support/jobs.ts";

const app = createApp(memoryServices());
const CSV = { "content-type": "text/csv" };
const JSON_TYPE = { "content-type": "application/json" };
const BINARY = { "content-type": "application/octet-stream" };
const GZIP = { "content-encoding": "gzip" };
const request = JSON.stringify({ model: "heston", fixed: { kappa: 2 }, market: knownMarket() });

async function post(query, body, headers) {
  const response = await app.request(`/v1/calibrations${query}`, { method: "POST", body, headers });
  return { status: response.status, ...(await response.json()) };
}

test("JSON, CSV and their gzip give one fit", async () => {
  const query = "?model=heston&fixed.kappa=2&store=false&underlying=7203";
  const { parameters } = await post("", request, JSON_TYPE);
  expect(parameters.kappa).toBe(2);
  expect((await post("", gzipSync(request), { ...JSON_TYPE, ...GZIP })).parameters).toEqual(parameters);
  for (const [body, headers] of [
    [knownCsv(), CSV],
    [gzipSync(knownCsv()), { ...CSV, ...GZIP }],
  ]) {
    const reply = await post(query, body, headers);
    expect(reply).toMatchObject({ parameters, underlying: "7203", source: { layout: "rows" } });
    expect(reply.excluded[0]).toEqual({ index: 0, line: 2, reason: "in-the-money" });
  }
});

test("JSON may come as a file: a whole request, or a market beside parameters, plain or gzip", async () => {
  const { parameters } = await post("", request, JSON_TYPE);
  const market = JSON.stringify(knownMarket());
  for (const pack of [Buffer.from, gzipSync]) {
    expect((await post("", pack(request), BINARY)).parameters).toEqual(parameters);
    expect((await post("?model=heston&fixed.kappa=2", pack(market), BINARY)).parameters).toEqual(parameters);
    expect((await app.request("/v1/markets", { method: "POST", body: pack(market), headers: BINARY })).status).toBe(
      201,
    );
  }
});

function formOf(...parts) {
  const form = new FormData();
  for (const [name, value] of parts) form.append(name, value);
  return form;
}

test.each([
  ["a form with no file", "", formOf(["model", "heston"]), {}, 400, /`file`/],
  ["a broken form", "", "--a", { "content-type": "multipart/form-data; boundary=a" }, 400, /well-formed/],
  ["a form of many parts", "", formOf(...Array(300).fill(["a", "1"])), {}, 413, /200 parts/],
  ["a form with a huge parameter", "", formOf(["file", "a"], ["rate", "[".repeat(2e5)]), {}, 413, /characters/],
  ["a misspelt parameter", "?model=heston&wieghting=vega", knownCsv(), CSV, 422, /wieghting/],
  ["a rate in percent", "?model=heston&rate=3.5", knownCsv(), CSV, 422, /rate.*percent/],
  ["an unknown meaning", "?model=heston&columns.strik=K", knownCsv(), CSV, 422, /strik/],
  ["a parameter twice", "?model=heston&model=bates", knownCsv(), CSV, 422, /twice/],
  ["a prototype's name", "?model=heston&__proto__.x=1", knownCsv(), CSV, 422, /unknown/],
  ["a query beside JSON", "?rate=0.03", request, JSON_TYPE, 422, /in the body/],
  ["an empty file", "?model=heston", "", CSV, 400, /empty/],
  ["plain text", "", "a=1", { "content-type": "text/plain" }, 415, /text\/csv/],
  ["another encoding", "", request, { ...JSON_TYPE, "content-encoding": "br" }, 415, /gzip/],
  ["half a gzip", "?model=heston", gzipSync(knownCsv()).subarray(0, 99), CSV, 400, /damaged/],
  ["too much, unpacked", "?model=heston", gzipSync(Buffer.alloc(MAX_BODY_BYTES + 1)), CSV, 413, /32 MiB/],
  ["too much, of undeclared length", "", Buffer.alloc(MAX_BODY_BYTES + 1), JSON_TYPE, 413, /32 MiB/],
  ["too many lines", "?model=heston", "\n".repeat(600_000), CSV, 413, /lines/],
  [
    "too many quotes",
    "",
    JSON.stringify({ model: "heston", market: { quotes: Array(200_001).fill({}) } }),
    JSON_TYPE,
    413,
    /200000 quotes/,
  ],
  [
    "many bad quotes",
    "",
    JSON.stringify({ model: "heston", market: knownMarket({ quotes: Array(200_000).fill({}) }) }),
    JSON_TYPE,
    422,
    /quotes\/0\//,
  ],
])("%s is refused", async (_, query, body, headers, status, cause) => {
  const reply = await post(query, body, headers);
  expect([reply.status, reply.detail]).toEqual([status, expect.stringMatching(cause)]);
});

test.each([
  ["a parameter in another spelling", "&as_of=2026-06-01", knownCsv(), /write asOf/],
  ["a file without its line breaks", "", knownCsv().replaceAll("\n", ""), /--data-binary/],
])("%s is named", async (_, query, file, message) => {
  expect((await post(`?model=heston${query}`, file, CSV)).detail).toMatch(message);
});
