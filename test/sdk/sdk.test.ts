import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test } from "vitest";
import market from "../../examples/market.json" with { type: "json" };
import { startServer } from "../../infra/local/server.ts";
import { fromFile, Smilefit } from "../../sdk/index.ts";
import { knownCsv } from "../support/chains.ts";
import { testFolder } from "../support/folders.ts";

const dataFolder = mkdtempSync(join(tmpdir(), "smilefit-"));
const { url, close } = await startServer({ port: 0, dataFolder, workers: 1 });
afterAll(() => close().then(() => rmSync(dataFolder, { recursive: true })));

const run = (command, args, env) => promisify(execFile)(command, args, { env: { ...process.env, ...env } });
const cli = (line, env) =>
  run(process.execPath, ["dist/cli.js", ...line.split(" ")], { SMILEFIT_DATA: dataFolder, ...env });
const makeKey = async () => (await cli("keys create --desk rates")).stdout.trim();
const statusOf = (apiKey) =>
  new Smilefit({ url, apiKey }).listJobs().then(
    () => 200,
    ({ status }) => status,
  );

const statusBeforeKeys = await statusOf();
const apiKey = await makeKey();
const smilefit = new Smilefit({ url, apiKey });

/** A client of a server that gives these replies in turn. */
async function scripted(...replies) {
  const requests = [];
  const server = createServer(async (request, reply) => {
    requests.push({ headers: request.headers, body: await buffer(request) });
    const [status, body] = replies.shift();
    reply.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { requests, client: new Smilefit({ url: `http://127.0.0.1:${server.address().port}` }) };
}

test("a running server asks for keys once it has one, and refuses one that is revoked", async () => {
  expect(statusBeforeKeys).toBe(200);
  await expect.poll(() => statusOf(), { timeout: 20_000 }).toBe(401);
  const spare = await makeKey();
  expect(await statusOf(spare)).toBe(200);
  await cli(`keys revoke ${spare.split("_")[1]}`);
  await expect.poll(() => statusOf(spare), { timeout: 20_000 }).toBe(401);
  const { data } = JSON.parse((await cli("keys list --json")).stdout);
  expect(data.map(({ desk, revokedAt }) => [desk, Boolean(revokedAt)])).toEqual([
    ["rates", false],
    ["rates", true],
  ]);
});

test("a server with no keys will not leave loopback", async () => {
  await expect(startServer({ port: 0, host: "0.0.0.0", dataFolder: testFolder() })).rejects.toThrow("keys create");
});

test("the command's --url mode sends its key", async () => {
  const line = `calibrate examples/market.json --model heston --json --store --url ${url}`;
  const { id, parameters } = JSON.parse((await cli(line, { SMILEFIT_API_KEY: apiKey })).stdout);
  expect((await smilefit.getCalibration({ path: { id } })).parameters).toEqual(parameters);
  await expect(cli(line, { SMILEFIT_API_KEY: "" })).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Bearer"),
  });
});

test("a vendor's file goes as text or as packed bytes, to the fast path, a job or the store", async () => {
  const parameters = { model: "heston", "fixed.kappa": 2 };
  const fast = await smilefit.createCalibration(fromFile(knownCsv(), parameters));
  const job = await smilefit.createCalibrationJob(
    fromFile(gzipSync(knownCsv()), parameters, { "Idempotency-Key": "file" }),
  );
  const stored = await smilefit.createMarket(
    fromFile(Buffer.from(knownCsv()), { rateCurve: [{ expiry: 1, rate: 0.04 }] }),
  );
  const slow = await smilefit.waitForJob(job.id);
  expect([fast.parameters.kappa, slow.parameters.kappa, stored.quotesUsable]).toEqual([2, 2, 39]);
});

test("a refusal is an error with its code and fields", async () => {
  await expect(smilefit.createCalibration({ body: { model: "heston", market, typo: 1 } })).rejects.toMatchObject({
    name: "SmilefitError",
    code: "invalid-request",
    status: 422,
    errors: [{ pointer: "/typo" }],
  });
});

test("a wait rides out the gateway's refusals, and throws the error of a job that fails", async () => {
  const error = { code: "model-breakdown", detail: "No price here" };
  const { client } = await scripted(
    [429, { message: "Too Many Requests" }],
    [200, { status: "running", progress: 0.5 }],
    [503, {}],
    [200, { status: "failed", error }],
  );
  const seen = [];
  const waiting = client.waitForJob({ id: "job" }, { onProgress: ({ progress }) => seen.push(progress) });
  await expect(waiting).rejects.toMatchObject({ code: error.code, message: error.detail });
  expect(seen).toEqual([0.5]);
});

test("a body too large for Lambda is packed, and the gateway's own refusal is explained", async () => {
  const { client, requests } = await scripted([413, { message: "Request Entity Too Large" }]);
  const body = { ...market, quotes: Array(100_000).fill(market.quotes[0]) };
  await expect(client.createMarket({ body })).rejects.toThrow("413: the body is too large");
  expect(requests[0].headers["content-type"]).toBe("application/octet-stream");
  expect(`${gunzipSync(requests[0].body)}` === JSON.stringify(body)).toBe(true);
});

test("a key command's flag wins over the other place's variable", async () => {
  const env = { SMILEFIT_BUCKET: "elsewhere" };
  expect(JSON.parse((await cli(`keys list --json --data ${testFolder()}`, env)).stdout)).toEqual({ data: [] });
  await expect(cli("keys list", env)).rejects.toThrow("Both a folder and a bucket");
});
