import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { startRunner } from "../../infra/local/runner.ts";
import { localServices, queueFolder } from "../../infra/local/services.ts";
import { sweep } from "../../infra/local/sweep.ts";
import { calibrations } from "../../shared/features/calibrations/job.ts";
import { addDesk, deskServices } from "../../shared/platform/access/desks.ts";
import { SCRATCH } from "../../shared/platform/jobs/records.ts";
import { cancelJob, getJob } from "../../shared/platform/jobs/status.ts";
import { submitJob } from "../../shared/platform/jobs/submit.ts";
import { testFolder } from "../support/folders.ts";
import { runJob, SKEWED_MARKET } from "../support/jobs.ts";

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
