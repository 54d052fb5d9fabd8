import { expect, test, vi } from "vitest";
import { InputError } from "../../shared/errors.ts";
import { readTask, runTask } from "../../shared/platform/jobs/run-task.ts";
import { cancelJob, getJob } from "../../shared/platform/jobs/status.ts";
import { submitJob } from "../../shared/platform/jobs/submit.ts";
import { chain, drain, memoryServices, runJob } from "../support/jobs.ts";

async function submitted(sizes, changes = {}) {
  const kind = { ...chain, ...changes };
  const services = memoryServices();
  const { id } = await submitJob(services, kind, sizes);
  const { bodies } = services.queue;
  const step = () => runTask(services, [kind], readTask(bodies.shift()));
  return { kind, services, id, bodies, step, read: (wait) => getJob(services, id, wait) };
}

test("progress rises with each shard, with the best so far", async () => {
  const { step, read } = await submitted([2, 2]);
  const seen = [await read()];
  while (seen.length < 5) seen.push(await step().then(() => read()));
  expect(seen.map(({ status, progress, best }) => [status, progress, best])).toEqual([
    ["queued", 0, undefined],
    ["running", 0.25, undefined],
    ["running", 0.5, { value: 0 }],
    ["running", 0.75, { value: 0 }],
    ["succeeded", 1, undefined],
  ]);
});

test("a wait ends with the job, or at its limit", async () => {
  const { services, read } = await submitted([2]);
  expect((await read(0.01)).status).toBe("queued");
  const waiting = read(50);
  await drain(services, [chain]);
  expect((await waiting).status).toBe("succeeded");
});

test("a cancelled job starts no more shards, and an ended job cannot be cancelled", async () => {
  const shard = vi.fn(chain.shard);
  const { kind, services, id, step, read } = await submitted([4], { shard });
  await step();
  await cancelJob(services, id);
  await drain(services, [kind]);
  expect(await read()).toMatchObject({ status: "cancelled", progress: 0.25 });
  expect(shard).toHaveBeenCalledTimes(1);

  const done = await submitted([1]);
  await done.step();
  expect((await cancelJob(done.services, done.id)).status).toBe("succeeded");
});

test("an InputError fails the job at once, with its code", async () => {
  const reduce = () => Promise.reject(new InputError("model-breakdown", "No price here"));
  const { step, read } = await submitted([1], { reduce });
  await step();
  expect(await read()).toMatchObject({ status: "failed", error: { code: "model-breakdown", detail: "No price here" } });
});

test("a job that asks for rounds without end is stopped, and an empty round is refused", async () => {
  const endless = { ...chain, reduce: async () => ({ shards: 1, state: 0, progress: 0.5 }) };
  await expect(runJob(endless, [1])).rejects.toThrow("Round 2001");
  await expect(runJob(chain, [0])).rejects.toThrow("needs 0 shards");
});

test("duplicates die out, and do not multiply from round to round", async () => {
  const { services, bodies, read } = await submitted(Array(20).fill(4));
  bodies.push(...bodies, ...bodies);
  let deliveries = 0;
  for (; bodies.length > 0; deliveries++) await runTask(services, [chain], readTask(bodies.shift()));
  expect((await read()).status).toBe("succeeded");
  expect(deliveries).toBeLessThanOrEqual(20 * 4 + 2 * 8);
});

test("a shard's store calls, and the keys that it lists, do not grow with the number of shards", async () => {
  const perShard = async (shards) => {
    const services = memoryServices();
    const spies = ["list", "get", "has", "put", "create"].map((name) => vi.spyOn(services.store, name));
    await runJob(chain, [shards], services);
    const listed = spies[0].mock.settledResults.flatMap(({ value }) => value).length;
    return { calls: spies.flatMap(({ mock }) => mock.calls).length / shards, listed: listed / shards };
  };
  const [few, many] = [await perShard(32), await perShard(1100)];
  expect(many.calls).toBeLessThanOrEqual(few.calls);
  expect(many.listed).toBeLessThan(1.1 * few.listed);
});
