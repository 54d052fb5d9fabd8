import { readdirSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startRunner } from "../../infra/local/runner.ts";
import { localServices, objectsFolder, queueFolder } from "../../infra/local/services.ts";
import { sweep } from "../../infra/local/sweep.ts";
import { calibrate } from "../../shared/features/calibrations/calibrate.ts";
import { calibrations } from "../../shared/features/calibrations/job.ts";
import { trainingKind } from "../../shared/features/learning/training-job.ts";
import { minimizations } from "../../shared/features/search/minimization-job.ts";
import { addDesk, deskServices } from "../../shared/platform/access/desks.ts";
import { SCRATCH } from "../../shared/platform/jobs/records.ts";
import { cancelJob, getJob } from "../../shared/platform/jobs/status.ts";
import { submitJob } from "../../shared/platform/jobs/submit.ts";
import { FileStore } from "../../shared/platform/storage/file-store.ts";
import { testFolder } from "../support/folders.ts";
import { ENDLESS, runJob, SKEWED_MARKET } from "../support/jobs.ts";

const request = { model: "heston", market: SKEWED_MARKET, optimizer: { generations: 40 } };

test("threads take up old and new jobs, agree with one thread to the bit, and leave only results", async () => {
  const folder = testFolder();
  const services = localServices(folder);
  const submit = async () => (await submitJob(services, calibrations, request)).id;
  const { parameters, search } = await runJob(calibrations, request);

  const ids = [await submit()];
  const runner = startRunner(folder, 3);
  ids.push(await submit());
  const jobs = await Promise.all(ids.map((id) => getJob(services, id, 50)));
  await runner.close();
  expect(jobs.map(({ result }) => [result.parameters, result.search])).toEqual(Array(2).fill([parameters, search]));
  expect(readdirSync(queueFolder(folder))).toEqual([".drafts"]);

  const waiting = await submit();
  await sweep(folder, Date.now() + 3_600_000);
  expect(await services.store.list(SCRATCH)).toEqual([`${SCRATCH}${waiting}/plan`]);
  expect(await getJob(services, ids[0])).toEqual(jobs[0]);
});

const QUICK = { expression: "x^2", variables: ENDLESS.variables, optimizer: { islands: 1, generations: 1 } };
const until = (holds) => vi.waitFor(async () => expect(await holds()).toBeTruthy(), { timeout: 30_000, interval: 10 });

async function isDelivered(folder, round) {
  const files = new FileStore(queueFolder(folder));
  const batches = await Promise.all((await files.list("")).map(async (name) => `${await files.get(name)}`));
  return batches.some((text) => text.includes(`"round\\":${round}`) && text.includes("delivered"));
}

test("cancelling a job frees its running shard's thread, even inside ONNX Runtime", async () => {
  const folder = testFolder();
  const services = localServices(folder);
  for (const asOf of ["2026-06-01", "2026-06-02"]) {
    await calibrate({ model: "heston", market: { ...SKEWED_MARKET, asOf } }, services);
  }
  // Its third round is hundreds of steps of tuning, which are nearly all calls into the library.
  const trainings = trainingKind({ workload: () => ({ nearRows: 2, broadRows: 2, steps: 1e9 }) });
  const { id } = await submitJob(services, trainings, { model: "heston", seed: 1 });
  onTestFinished(startRunner(folder, 1).close);
  await until(() => isDelivered(folder, 2));
  await cancelJob(services, id);
  const next = await submitJob(services, minimizations, QUICK);
  expect((await getJob(services, next.id, 50)).status).toBe("succeeded");
  expect(await services.store.list(`${SCRATCH}${id}/training/checkpoints/`)).toEqual([]);
});

test("a stop hands a running shard back, and leaves no attempt against it", async () => {
  const folder = testFolder();
  const services = localServices(folder);
  const { id } = await submitJob(services, minimizations, ENDLESS);
  const attempts = () => services.store.list(`${SCRATCH}${id}/attempts/`);
  for (const hasStarted of [() => isDelivered(folder, 0), async () => (await attempts()).length === 1]) {
    const runner = startRunner(folder, 1);
    await until(hasStarted);
    await runner.close();
    expect([await attempts(), await isDelivered(folder, 0)]).toEqual([[], true]);
  }
});

test("the jobs of a truncated queue file finish, after an outage too, and the health says what happened", async () => {
  for (const level of ["warn", "error"])
    onTestFinished(vi.spyOn(console, level).mockImplementation(() => {}).mockRestore);
  const folder = testFolder();
  const services = localServices(folder);
  await addDesk(services.store, "rates");
  const desks = [services, deskServices(services, "rates")];
  const ids = await Promise.all(desks.map(async (desk) => (await submitJob(desk, minimizations, QUICK)).id));
  const names = readdirSync(queueFolder(folder)).filter((name) => name.startsWith("batch_"));
  for (const [i, name] of names.entries()) truncateSync(join(queueFolder(folder), name), 30 * i);

  const runner = startRunner(folder, 1);
  onTestFinished(runner.close);
  // With a file in place of the folder of results, no job can end.
  await services.store.put("jobs/results", new Uint8Array());
  await until(() => runner.health().failure?.includes("Jobs are waiting for the store"));
  rmSync(join(objectsFolder(folder), "jobs/results"));
  for (const [i, desk] of desks.entries()) expect((await getJob(desk, ids[i], 50)).status).toBe("succeeded");
  await until(() => !runner.health().failure);
  const named = names.toReversed().map((name) => ({ code: "damaged-object", message: expect.stringContaining(name) }));
  expect(runner.health().warnings).toEqual(named);
  const kept = join(queueFolder(folder), "damaged", names[1]);
  expect(readFileSync(join(kept, readdirSync(kept)[0]))).toHaveLength(30);
});

test("the sweep finds each desk's scratch data", async () => {
  const folder = testFolder();
  const services = localServices(folder);
  await addDesk(services.store, "rates");
  const desk = deskServices(services, "rates");
  await cancelJob(desk, (await submitJob(desk, calibrations, request)).id);
  expect(await services.store.list("scratch/desks/rates/")).toHaveLength(1);
  await sweep(folder, Date.now() + 3_600_000);
  expect(await services.store.list("scratch/")).toEqual([]);
});
