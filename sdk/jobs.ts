import { SmilefitError } from "./error.ts";
import type { Job } from "./generated/types.gen.ts";

export type JobOf<Result> = Omit<Job, "result"> & { result?: Result };

export interface WaitOptions {
  /** Called every second or so until the job ends. */
  onProgress?: (job: Job) => void;
  /** Ends the wait. The job goes on. */
  signal?: AbortSignal;
}

/** The result of a job, from polls that each wait a while. */
export async function resultOf<Result>(
  poll: () => Promise<Job>,
  onProgress?: WaitOptions["onProgress"],
): Promise<Result> {
  for (;;) {
    const job = await poll();
    if (job.status === "succeeded") return job.result as Result;
    if (job.error) throw new SmilefitError(job.error);
    if (job.status === "cancelled") throw new SmilefitError({ code: "cancelled", detail: "The job was cancelled" });
    onProgress?.(job);
  }
}
