// These tests run in order on one deployment, and the last ones judge all that the others made it do.
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { DeleteMessageCommand, ReceiveMessageCommand, SendMessageCommand } from "@aws-sdk/client-sqs";
import { afterAll, expect, test, vi } from "vitest";
import { gatewayEvent } from "../../bench/support/lambda.ts";
import { csvOf, rowsOf } from "../support/backfills.ts";
import { ENDLESS, SKEWED_MARKET } from "../support/jobs.ts";
import { deploy } from "./deployment.ts";
import { sqs } from "./resources.ts";
import { allows } from "./roles.ts";

const stack = await deploy();
afterAll(stack.stop);

const makeKey = (...options) =>
  execFileSync(process.execPath, ["dist/cli.js", "keys", "create", "--bucket", stack.bucket, ...options], {
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
const keys = { admin: makeKey("--admin"), rates: makeKey("--desk", "rates"), nobody: "" };
const market = { ...SKEWED_MARKET, underlying: "HUSHED" };

async function call(who, method, path, body) {
  const headers = { authorization: `Bearer ${keys[who]}`, "accept-encoding": "gzip" };
  const { reply } = await stack.api.invoke(gatewayEvent(method, path, headers, JSON.stringify(body)));
  const text = reply.headers["content-encoding"] ? `${gunzipSync(Buffer.from(reply.body, "base64"))}` : reply.body;
  return { http: reply.statusCode, text, ...(reply.headers["content-type"].includes("json") && JSON.parse(text)) };
}

async function finish(who, id) {
  const tasks = await stack.drain(stack.tasks);
  const job = await call(who, "GET", `/v1/jobs/${id}`);
  expect([job.status, job.error]).toEqual(["succeeded", undefined]);
  return { ...job.result, tasks };
}

const runJob = async (who, kind, request) => finish(who, (await call(who, "POST", `/v1/jobs/${kind}`, request)).id);

test("the bundle is under 100 MB, and its only native code is for linux/x64", () => {
  for (const { code } of stack.functions) {
    const files = readdirSync(code, { recursive: true });
    expect(files.reduce((sum, file) => sum + statSync(join(code, file)).size, 0)).toBeLessThan(100e6);
    const native = files.filter((file) => /\.(node|so(\.\d+)*|dll|dylib)$/.test(file));
    expect(native).toEqual(Array(2).fill(expect.stringContaining("linux/x64/")));
  }
});

test("the template keeps the data, and fits a new account's quotas", () => {
  const [bucket] = stack.resources("S3::Bucket");
  expect(bucket).toMatchObject({
    DeletionPolicy: "Retain",
    VersioningConfiguration: { Status: "Enabled" },
    LifecycleConfiguration: {
      Rules: [
        { Prefix: "scratch/" },
        { NoncurrentVersionExpiration: { NoncurrentDays: 30 }, ExpiredObjectDeleteMarker: true },
      ],
    },
  });
  expect(Object.keys(bucket.LifecycleConfiguration.Rules[1]).join()).not.toMatch(/Prefix|ExpirationInDays/);
  expect(stack.resources("CloudWatch::Alarm")).toContainEqual(
    expect.objectContaining({
      MetricName: "Throttles",
      Dimensions: [{ Name: "FunctionName", Value: stack.tasks.target.id }],
    }),
  );
  const queue = stack.resources("SQS::Queue").find(({ RedrivePolicy }) => RedrivePolicy);
  expect(queue.RedrivePolicy).toEqual({ deadLetterTargetArn: stack.deadLetters.arn, maxReceiveCount: 1000 });
  expect(bucket.LifecycleConfiguration.Rules[0].ExpirationInDays * 86_400).toBeGreaterThan(
    queue.MessageRetentionPeriod,
  );
  expect(queue.VisibilityTimeout).toBeGreaterThan(stack.tasks.target.Timeout);
  expect(stack.tasks.target.RecursiveLoop).toBe("Allow");

  expect(stack.functions.filter((f) => f.MemorySize > 3008 || "ReservedConcurrentExecutions" in f)).toEqual([]);
  const limits = stack.resources("Lambda::EventSourceMapping").map((m) => m.ScalingConfig.MaximumConcurrency);
  expect(limits[0] + limits[1]).toBeLessThan(10);
});

test("the API wants a key, calibrates every model, and serves its pages", async () => {
  expect((await call("nobody", "POST", "/v1/calibrations", { model: "heston", market })).http).toBe(401);
  for (const { name: model } of (await call("rates", "GET", "/v1/models")).data) {
    expect((await call("rates", "POST", "/v1/calibrations", { model, market, store: false })).fit.rmse).toBeLessThan(
      0.05,
    );
  }
  const { id, parameters } = await call("rates", "POST", "/v1/calibrations", { model: "heston", market });
  expect((await call("rates", "GET", `/v1/calibrations/${id}`)).parameters).toEqual(parameters);
  expect((await call("admin", "GET", `/v1/calibrations/${id}`)).http).toBe(404);
  expect((await call("rates", "GET", `/v1/calibrations/${id}/report`)).text).toContain("HUSHED heston");
  for (const page of ["/", "/docs"]) {
    const files = [...(await call("nobody", "GET", page)).text.matchAll(/(?:src|href)="(\w+\/[^"]+)"/g)];
    expect(files).toHaveLength(3);
    for (const [, file] of files) expect((await call("nobody", "GET", `/${file}`)).http).toBe(200);
  }
  for (const path of ["/console/frame", "/docs/openapi.json"])
    expect((await call("nobody", "GET", path)).http).toBe(200);
});

test("jobs fan out over the queue", async () => {
  const fitted = await runJob("rates", "calibrations", { model: "heston", market, optimizer: { islands: 6 } });
  expect(fitted.tasks).toBeGreaterThanOrEqual(6);
  const option = { type: "call", strike: 100, expiry: 0.5 };
  const [exact] = (await call("rates", "POST", "/v1/prices", { calibrationId: fitted.id, options: [option] })).prices;
  const instruments = [{ kind: "european", ...option }];
  const [simulated] = (await runJob("rates", "prices", { calibrationId: fitted.id, instruments, paths: 65_536 }))
    .prices;
  expect(simulated.price / exact.price).toBeCloseTo(1, 1);
});

test("a task that waited for a throttled worker runs, and a cancelled shard frees its function", async () => {
  const { id } = await call("rates", "POST", "/v1/jobs/minimizations", ENDLESS);
  const QueueUrl = stack.tasks.url;
  const [{ Body, ReceiptHandle }] = (await sqs.send(new ReceiveMessageCommand({ QueueUrl }))).Messages;
  await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
  const before = stack.calls.length;
  const made = (action) =>
    stack.calls.slice(before).filter((call) => call.action === action && call.resource.includes("/attempts/"));
  const running = stack.tasks.target.invoke({
    Records: [{ messageId: "m", body: Body, attributes: { ApproximateReceiveCount: "50" } }],
  });
  await vi.waitFor(() => expect(made("s3:PutObject")).toHaveLength(1), 20_000);
  expect((await call("rates", "POST", `/v1/jobs/${id}/cancel`)).status).toBe("cancelled");
  expect((await running).reply).toEqual({ batchItemFailures: [] });
  expect(made("s3:DeleteObject")).toHaveLength(1);
  expect(await call("nobody", "GET", "/health")).toMatchObject({ http: 200, store: "ok", workers: "elsewhere" });
});

test("a dataset can be stored and deleted", async () => {
  const headers = { authorization: `Bearer ${keys.rates}`, "content-type": "text/csv" };
  const { reply } = await stack.api.invoke(gatewayEvent("POST", "/v1/datasets", headers, "x,y\n1,2\n3,4\n"));
  const path = `/v1/datasets/${JSON.parse(reply.body).id}`;
  expect([(await call("rates", "DELETE", path)).http, (await call("rates", "GET", path)).http]).toEqual([200, 404]);
});

test("a discovery runs on a dataset, predicts, has a report and can be deleted", async () => {
  const headers = { authorization: `Bearer ${keys.rates}`, "content-type": "text/csv" };
  const rows = Array.from({ length: 100 }, (_, i) => (i * 37) % 101).map((x) => `${x},${3 * x + 2}`);
  const { reply } = await stack.api.invoke(gatewayEvent("POST", "/v1/datasets", headers, `x,y\n${rows.join("\n")}`));
  const datasetId = JSON.parse(reply.body).id;
  const search = { evolve: { kind: "formula" }, objective: { kind: "regression", target: "y" }, budgetSeconds: 0.1 };
  const path = `/v1/discoveries/${(await runJob("rates", "discoveries", { datasetId, ...search })).id}`;
  const { values } = await call("rates", "POST", `${path}/predictions`, { datasetId, to: 2 });
  expect(values).toEqual([2, 113].map((y) => expect.closeTo(y, 6)));
  expect((await call("rates", "GET", `${path}/report`)).text).toContain("<html");
  expect([(await call("admin", "GET", path)).http, (await call("rates", "DELETE", path)).http]).toEqual([404, 200]);
});

test("a dead letter fails its job", async () => {
  const { id } = await call("rates", "POST", "/v1/jobs/calibrations", { model: "heston", market });
  const QueueUrl = stack.tasks.url;
  const [{ Body, ReceiptHandle }] = (await sqs.send(new ReceiveMessageCommand({ QueueUrl }))).Messages;
  await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
  await sqs.send(new SendMessageCommand({ QueueUrl: stack.deadLetters.url, MessageBody: Body }));
  await stack.drain(stack.deadLetters);
  await stack.drain(stack.tasks);
  expect(await call("rates", "GET", `/v1/jobs/${id}`)).toMatchObject({ status: "failed", error: { code: "internal" } });
});

test("the nightly schedule runs each desk's night, once however often it fires", async () => {
  for (const who of ["admin", "rates"]) {
    await call(who, "POST", "/v1/markets", { ...market, underlying: who, asOf: "2026-06-02" });
    await call(who, "PUT", `/v1/schedules/${who}`, { models: ["heston"] });
  }
  const { jobs } = await stack.fire("nightly", "2026-06-02T22:30:00Z");
  expect(await stack.fire("nightly", "2026-06-02T22:30:00Z")).toEqual({ jobs });
  expect((await finish("admin", jobs[0])).calibrations).toMatchObject([{ underlying: "admin" }]);
  expect((await finish("rates", jobs[1])).calibrations).toMatchObject([{ underlying: "rates" }]);
  expect(await finish("admin", jobs[2])).toHaveProperty("networks");
  expect((await call("rates", "DELETE", "/v1/schedules/rates")).http).toBe(200);
});

test("the weekly schedule starts a training, and a short one runs to its verdict", async () => {
  for (const underlying of "ABCDE")
    await call("admin", "POST", "/v1/calibrations", {
      model: "heston",
      market: { ...market, underlying, asOf: "2026-06-03" },
    });
  // The night's review gathers their examples.
  await stack.fire("nightly", "2026-06-03T22:30:00Z");
  await stack.drain(stack.tasks);
  const { jobs } = await stack.fire("weekly", "2026-06-07T12:00:00Z");
  expect(await call("admin", "POST", `/v1/jobs/${jobs[0]}/cancel`)).toMatchObject({
    kind: "trainings",
    status: "cancelled",
  });

  const { candidate } = await runJob("admin", "trainings", { model: "heston", budgetSeconds: 1 });
  const { data } = await call("admin", "GET", "/v1/surrogates?model=heston");
  expect(data.map(({ version }) => version)).toContain(candidate.version);
}, 120_000);

test("a backfill reads a raw dataset, and its calibrations and a night's market can be deleted", async () => {
  for (const who of ["admin", "rates"]) {
    const headers = { authorization: `Bearer ${keys[who]}`, "content-type": "text/csv" };
    const file = csvOf([...rowsOf("F", 0), ...rowsOf("F", 1)]);
    const { reply } = await stack.api.invoke(gatewayEvent("POST", "/v1/datasets?raw=true", headers, file));
    const { calibrations } = await runJob(who, "backfills", {
      model: "black-scholes",
      datasetIds: [JSON.parse(reply.body).id],
    });
    expect((await call(who, "GET", "/v1/calibrations?model=black-scholes")).data).toHaveLength(2);
    const history = { underlying: "F", model: "black-scholes", tenors: ["6M"] };
    expect(await call(who, "POST", "/v1/history/datasets", history)).toMatchObject({
      rows: 2,
      warnings: [{ code: "beyond-quoted-strikes" }],
    });
    for (const { id } of calibrations) expect((await call(who, "DELETE", `/v1/calibrations/${id}`)).http).toBe(200);
    expect((await call(who, "GET", "/v1/calibrations?underlying=F")).data).toEqual([]);
  }
  const [{ id }] = (await call("rates", "GET", "/v1/markets")).data;
  expect((await call("rates", "DELETE", `/v1/markets/${id}`)).deletedCalibrations).toHaveLength(1);
});

test("each function made only calls that its role allows, and no role can make a key", () => {
  expect(stack.calls.filter(({ allowed }) => !allowed)).toEqual([]);
  expect(new Set(stack.calls.map(({ caller }) => caller)).size).toBe(stack.functions.length);
  for (const { statements } of stack.functions) {
    for (const action of ["s3:PutObject", "s3:DeleteObject"])
      expect(allows(statements, action, `arn:aws:s3:::${stack.bucket}/access/keys/0123456789abcdef`)).toBe(false);
  }
});

test("the logs are JSON, with metrics and desks, and without keys or markets", () => {
  const log = stack.functions.map((running) => running.log()).join("");
  const records = log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(records).toContainEqual(expect.objectContaining({ desk: "rates", HandlerTime: expect.any(Number) }));
  expect(records).toContainEqual(expect.objectContaining({ FailedTasks: 0 }));
  expect(log).not.toMatch(/sf_|HUSHED|strike/);
});
