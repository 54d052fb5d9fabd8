import { expect, test, vi } from "vitest";
import { deadLetterHandler, workerHandler } from "../../functions/worker/handler.ts";
import { MAX_ATTEMPTS, TASK_TIMEOUT_SECONDS } from "../../shared/platform/jobs/kind.ts";
import { keys } from "../../shared/platform/jobs/records.ts";
import { runTask } from "../../shared/platform/jobs/run-task.ts";
import { getJob } from "../../shared/platform/jobs/status.ts";
import { submitJob } from "../../shared/platform/jobs/submit.ts";
import { supervisor } from "../../shared/platform/jobs/supervisor.ts";
import { Outage } from "../../shared/platform/storage/outage.ts";
import { S3Store } from "../../shared/platform/storage/s3-store.ts";
import { SqsQueue } from "../../shared/platform/storage/sqs-queue.ts";
import { testApi } from "../support/api.ts";
import { chain, drain, inThisThread, memoryServices } from "../support/jobs.ts";

vi.hoisted(() => {
  process.env.POWERTOOLS_LOG_LEVEL = "SILENT";
});
for (const level of ["warn", "error"]) vi.spyOn(console, level).mockImplementation(() => {});

const MANY = 4 * MAX_ATTEMPTS;
const event = (bodies, count) => ({
  Records: bodies.map((body, i) => ({ messageId: `m${i}`, body, attributes: { ApproximateReceiveCount: `${count}` } })),
});
const diskFull = () => Promise.reject(new Outage({ code: "ENOSPC", message: "/secret/path" }));

async function submitted(sizes, changes = {}) {
  const [kind, services] = [{ ...chain, ...changes }, memoryServices()];
  const { id } = await submitJob(services, kind, sizes);
  const bodies = services.queue.bodies.splice(0);
  const handle = workerHandler(services, inThisThread(services, [kind]));
  const deliver = async (count) => (await handle(event(bodies, count))).batchItemFailures.map((f) => f.itemIdentifier);
  return { services, id, bodies, deliver, read: () => getJob(services, id) };
}

test("only the failing record of a batch is retried, and its fifth failure fails the job with the reason", async () => {
  const shard = async (_, index) => (index === 1 ? Promise.reject(new Error("a bug")) : 1);
  const { deliver, read } = await submitted([3], { shard });
  for (let count = 1; count <= MAX_ATTEMPTS; count++) {
    expect((await read()).status).not.toBe("failed");
    expect(await deliver(count)).toEqual(["m1"]);
  }
  expect((await read()).error).toEqual({ code: "internal", detail: expect.stringContaining("a bug") });
});

test("a task whose process keeps dying is run no more, and fails its job once the last attempt's time is up", async () => {
  const shard = vi.fn();
  const { services, bodies, deliver, read } = await submitted([1], { shard });
  vi.useFakeTimers({ toFake: ["setTimeout", "setInterval"] });
  for (let count = 1; count <= MAX_ATTEMPTS + 1; count++) {
    await new Promise((died) => supervisor(services, () => new Promise(() => died()))({ body: bodies[0], count }));
  }
  vi.useRealTimers();
  expect(await deliver(MAX_ATTEMPTS + 2)).toEqual(["m0"]);
  vi.spyOn(services, "now").mockReturnValue(services.now() + TASK_TIMEOUT_SECONDS * 1000);
  expect(await deliver(MAX_ATTEMPTS + 3)).toEqual([]);
  expect((await read()).error.detail).toContain("crashed");
  expect(shard).not.toHaveBeenCalled();
});

test.each([MAX_ATTEMPTS - 1, MAX_ATTEMPTS])("%i copies that are still running are not failures", async (copies) => {
  const shard = () => Promise.reject(new Error("a passing fault"));
  const { services, bodies, deliver, read } = await submitted([1], { shard });
  const [running, releases] = [[], []];
  for (let copy = 0; copy < copies; copy++) {
    await new Promise((started) => {
      const held = (task) =>
        new Promise((go) => started(releases.push(go))).then(() => runTask(services, [chain], task));
      running.push(supervisor(services, held)({ body: bodies[0], count: 2 }));
    });
  }
  expect(await deliver(2)).toEqual(["m0"]);
  for (const release of releases) release();
  await Promise.all(running);
  expect((await read()).status).toBe("succeeded");
});

test("a dead letter fails its job, and a damaged message is kept and acknowledged", async () => {
  const { services, bodies, read } = await submitted([1]);
  expect(await deadLetterHandler(services)(event([bodies[0], '{"form'], 1))).toEqual({ batchItemFailures: [] });
  expect((await read()).status).toBe("failed");
  expect(await services.commonStore.list("damaged/queue/")).toHaveLength(1);
});

test("deliveries that reached no worker, or whose acknowledgement was lost, do not count", async () => {
  const { services, deliver, read } = await submitted([1, 1]);
  for (let count = MANY; count < 2 * MANY; count++) expect(await deliver(count)).toEqual([]);
  await drain(services, [chain]);
  expect((await read()).status).toBe("succeeded");
});

test.each([
  ["store", ["get", "has", "list", "put", "create", "delete"]],
  ["store", ["put", "create"]],
  ["store", ["create"]],
  ["store", ["create", "delete"]],
  ["queue", ["send"]],
])("an outage of the %s in %j does not count", async (part, calls) => {
  const { services, deliver, read } = await submitted([1, 1]);
  const failing = calls.map((call) => vi.spyOn(services[part], call).mockImplementation(diskFull));
  for (let count = 1; count < MANY; count++) expect(await deliver(count)).toEqual(["m0"]);
  for (const spy of failing) spy.mockRestore();
  expect(await deliver(MANY)).toEqual([]);
  await drain(services, [chain]);
  expect((await read()).status).toBe("succeeded");
});

test.each(["SlowDown", "InternalError", "TimeoutError"])("AWS's %s is an outage in every call", async (name) => {
  const client = { send: () => Promise.reject(Object.assign(new Error(), { name })) };
  const store = new S3Store(client, "bucket");
  const calls = ["get", "has", "put", "create", "delete"].map((call) => store[call]("key", new Uint8Array()));
  const outcomes = await Promise.allSettled([...calls, store.list("a/"), new SqsQueue(client, "url").send(["a"], "g")]);
  expect(outcomes).toMatchObject(Array(7).fill({ reason: { name: "Outage", reason: name } }));
});

test("a job that a later version planned waits for a worker of that version", async () => {
  const { services, id, deliver, read } = await submitted([1]);
  await services.store.put(keys.plan(id), Buffer.from('{"format":"job-plan/2"}'));
  for (let count = 1; count < MANY; count++) expect(await deliver(count)).toEqual(["m0"]);
  expect((await read()).status).toBe("queued");
});

test("an orderly stop does not count", async () => {
  const { services, bodies, deliver, read } = await submitted([1]);
  for (let count = 1; count < MANY; count++) {
    const stop = new AbortController();
    const execute = async (_, signal) => {
      stop.abort();
      signal.throwIfAborted();
    };
    await expect(supervisor(services, execute)({ body: bodies[0], count }, stop.signal)).rejects.toThrow("aborted");
  }
  await deliver(MANY);
  expect((await read()).status).toBe("succeeded");
});

test("/health writes at most once a second, and is 503 while the store or the workers fail", async () => {
  let [time, failure] = [0];
  const { send, services } = testApi(memoryServices({ now: () => time, workers: () => ({ failure, warnings: [] }) }));
  const health = async () => (await send("GET", "/health")).body;
  const put = vi.spyOn(services.commonStore, "put");
  expect(await Promise.all([health(), health()])).toEqual(Array(2).fill({ status: "ok", store: "ok", workers: "ok" }));
  await health();
  expect(put).toHaveBeenCalledTimes(1);

  put.mockImplementationOnce(diskFull);
  time += 1000;
  const detail = "The store is failing (ENOSPC). The log has the cause";
  expect(await health()).toMatchObject({ status: 503, code: "unavailable", detail });
  [time, failure] = [2000, "No worker thread is running"];
  expect(await health()).toMatchObject({ status: 503, detail: `${failure}. The log has the cause` });
});

test("a request that meets an outage is a 503 that shows no path", async () => {
  const { send, services } = testApi();
  services.store.list = diskFull;
  const { status, text } = await send("GET", "/v1/jobs");
  expect([status, text.includes("ENOSPC"), text.includes("secret")]).toEqual([503, true, false]);
});
