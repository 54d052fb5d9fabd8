import type { Job } from "../shared/contract/jobs.ts";
import { EXIT, Failure } from "./failure.ts";
import { callService } from "./remote.ts";

/** How long each look at the job waits for it to end. */
export const POLL_SECONDS = 0.2;

/** Follows a job to its end, with a progress bar if there is a terminal. */
export async function follow<Result>(look: () => Promise<Job>): Promise<Result> {
  const { SingleBar } = await import("cli-progress");
  const bar = new SingleBar({ format: "{bar} {percentage}%", clearOnComplete: true });
  bar.start(1, 0);
  try {
    for (;;) {
      const { status, progress, result, error } = await look();
      if (status === "succeeded") return result as Result;
      if (status === "failed" || status === "cancelled") {
        throw new Failure(
          error?.detail ?? "The job was cancelled",
          error?.code === "internal" ? EXIT.failed : EXIT.refused,
        );
      }
      bar.update(progress);
    }
  } finally {
    bar.stop();
  }
}

/** Runs a job of this kind on a service. */
export async function runThere<Result>(url: string, kind: string, request: object): Promise<Result> {
  const { id } = await callService<Job>(url, `/v1/jobs/${kind}`, request);
  return follow(() => callService<Job>(url, `/v1/jobs/${encodeURIComponent(id)}?wait=${POLL_SECONDS}`));
}
