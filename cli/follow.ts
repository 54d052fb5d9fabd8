import { SmilefitError } from "../sdk/error.ts";
import type { Job } from "../sdk/index.ts";
import { resultOf, type WaitOptions } from "../sdk/jobs.ts";
import { callService, failureOf, withService } from "./remote.ts";

/** How long each look at a job on this machine waits for it to end. */
export const POLL_SECONDS = 0.2;

/** The bar shows only on a terminal. */
async function withProgressBar<Result>(wait: (options: WaitOptions) => Promise<Result>): Promise<Result> {
  const { SingleBar } = await import("cli-progress");
  const bar = new SingleBar({ format: "{bar} {percentage}%", clearOnComplete: true });
  bar.start(1, 0);
  return wait({ onProgress: ({ progress }) => bar.update(progress) }).finally(() => bar.stop());
}

/** Follows a job on this machine to its end. */
export function follow<Result>(look: () => Promise<object>): Promise<Result> {
  return withProgressBar(({ onProgress }) => resultOf<Result>(look as () => Promise<Job>, onProgress)).catch(
    (error) => {
      throw error instanceof SmilefitError ? failureOf(error) : error;
    },
  );
}

/** Runs a job of this kind on a service. */
export async function runThere<Result>(url: string, kind: string, request: object): Promise<Result> {
  const job = await callService<Job>(url, `/v1/jobs/${kind}`, request);
  return withProgressBar((options) => withService(url, (service) => service.waitForJob<Result>(job.id, options)));
}
