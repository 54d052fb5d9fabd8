import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { createApp } from "../../functions/api/app.ts";
import { awsServices } from "../../infra/aws/services.ts";
import { calibrations } from "../../shared/features/calibrations/job.ts";
import { runJob, SKEWED_MARKET } from "../support/jobs.ts";
import { createBucket, createQueue } from "./resources.ts";

test("`smilefit worker` runs a job from SQS and S3 to the same bits as one thread in memory", async () => {
  Object.assign(process.env, { SMILEFIT_BUCKET: await createBucket(), SMILEFIT_QUEUE_URL: await createQueue() });
  const worker = spawn(process.execPath, ["dist/cli.js", "worker", "--threads", "2"], { stdio: "inherit" });
  onTestFinished(() => void worker.kill("SIGKILL"));
  const app = createApp(awsServices());
  const get = async (path) => (await app.request(path)).json();

  const request = { model: "heston", market: SKEWED_MARKET, optimizer: { islands: 12, generations: 20 } };
  const headers = { "content-type": "application/json", "idempotency-key": "once" };
  const post = () => app.request("/v1/jobs/calibrations", { method: "POST", headers, body: JSON.stringify(request) });
  const [path, twin] = (await Promise.all([post(), post()])).map((reply) => reply.headers.get("location"));
  expect(twin).toBe(path);

  await get(`${path}?wait=25`);
  const { status, result } = await get(`${path}?wait=25`);
  expect(status).toBe("succeeded");
  const { parameters, search } = await runJob(calibrations, request);
  expect([result.parameters, result.search]).toEqual([parameters, search]);
  expect((await get(`/v1/calibrations/${result.id}`)).parameters).toEqual(parameters);

  worker.kill("SIGTERM");
  expect(await once(worker, "exit")).toEqual([0, null]);
});
