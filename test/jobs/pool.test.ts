import { createRequire } from "node:module";
import { expect, onTestFinished, test } from "vitest";
import { taskPool } from "../../functions/worker/pool.ts";
import { localServices } from "../../infra/local/services.ts";
import { minimizations } from "../../shared/features/search/minimization-job.ts";
import { submitJob } from "../../shared/platform/jobs/submit.ts";
import { openTask } from "../../shared/platform/jobs/supervisor.ts";
import { testFolder } from "../support/folders.ts";
import { ENDLESS } from "../support/jobs.ts";

test("a task that is given up ends only when its thread has, so a closed pool has no thread left", async () => {
  const dataFolder = testFolder();
  const sent = [];
  const services = { ...localServices(dataFolder), queue: { send: async (bodies) => void sent.push(...bodies) } };
  await submitJob(services, minimizations, ENDLESS);
  const task = await openTask(services, sent[0]);
  const threads = [];
  const record = (thread) => threads.push(thread);
  process.on("worker", record);
  onTestFinished(() => void process.off("worker", record));
  const hasExited = () => threads.map(({ threadId }) => threadId === -1);

  const filename = createRequire(import.meta.url).resolve("#dist/local-worker.js");
  const pool = taskPool(1, { filename, workerData: { dataFolder } });
  await expect(pool.execute(task, AbortSignal.timeout(10))).rejects.toThrow("aborted");
  expect(hasExited()[0]).toBe(true);
  await pool.close();
  expect(hasExited()).toEqual([true, true]);
});
