import type { Job } from "../../shared/contract/jobs.ts";
import { parse } from "../../shared/contract/parse.ts";
import type { JobKind } from "../../shared/jobs/kind.ts";
import { runQueued } from "../../shared/jobs/run-task.ts";
import { getJob } from "../../shared/jobs/status.ts";
import { submitJob } from "../../shared/jobs/submit.ts";
import { transientServices } from "../../shared/service/services.ts";

/** Runs a job in this thread. It has no result if it failed. */
export async function runJobHere<Result>(
  kind: JobKind,
  request: unknown,
  services = transientServices(),
): Promise<Job<Result> & { tasks: number }> {
  const { id } = await submitJob(services, kind, parse(kind.api.request, request));
  const tasks = await runQueued(services, [kind]);
  return { ...((await getJob(services, id)) as Job<Result>), tasks };
}
