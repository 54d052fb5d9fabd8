import { transientServices } from "../../shared/features/transient-services.ts";
import type { JobKind } from "../../shared/platform/jobs/kind.ts";
import { runQueued } from "../../shared/platform/jobs/run-task.ts";
import type { Job } from "../../shared/platform/jobs/schemas.ts";
import { getJob } from "../../shared/platform/jobs/status.ts";
import { submitJob } from "../../shared/platform/jobs/submit.ts";
import { parse } from "../../shared/platform/requests/parse.ts";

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
