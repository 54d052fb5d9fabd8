import * as z from "zod";
import { PROBLEMS, type ProblemCode } from "../../errors.ts";

/** API Gateway ends a request after 30 seconds. */
export const MAX_WAIT_SECONDS = 25;

const BestSchema = z
  .object({
    value: z.number().meta({ description: "The figure that the job drives down, such as an RMSE in vol." }),
    point: z.record(z.string(), z.number()).optional().meta({ description: "Where that figure was reached." }),
  })
  .meta({ id: "JobBest", description: "The best that a running job had found when its latest round began." });
export type Best = z.infer<typeof BestSchema>;

const JobErrorSchema = z
  .object({
    code: z.enum(Object.keys(PROBLEMS) as ProblemCode[]).meta({ description: "A stable name to branch on." }),
    detail: z.string().meta({ description: "The cause." }),
  })
  .meta({ id: "JobError", description: "Why a job failed." });
export type JobError = z.infer<typeof JobErrorSchema>;

export const JobSummarySchema = z
  .object({
    id: z.string().meta({ description: "The job's id.", example: "job_zd2k8w1xcffff6b1f0c9a2e7d4b38" }),
    kind: z.string().meta({ description: "The last part of the path that it was posted to.", example: "calibrations" }),
    status: z
      .enum(["queued", "running", "succeeded", "failed", "cancelled"])
      .meta({ description: "A job is queued until its first shard is done. The last three states never change." }),
    progress: z.number().meta({ description: "An estimate of the share of the work that is done, from 0 to 1." }),
    createdAt: z.iso.datetime().meta({ description: "When it was submitted." }),
    endedAt: z.iso.datetime().optional().meta({ description: "When it succeeded, failed or was cancelled." }),
    best: BestSchema.optional(),
    error: JobErrorSchema.optional(),
  })
  .meta({ id: "JobSummary", description: "A job without its result." });

export type Job<Result = unknown> = z.infer<typeof JobSummarySchema> & { result?: Result };

export function jobSchema(results: readonly z.ZodType[]): z.ZodType<Job> {
  const result = z.union(results).meta({ id: "JobResult", description: "What a job of this kind gives on success." });
  return z.object({ ...JobSummarySchema.shape, result: result.optional() }).meta({ id: "Job", description: "A job." });
}

export const JobPathSchema = z.object({ id: z.string().meta({ description: "The job's id." }) });

export const WaitQuerySchema = z.strictObject({
  wait: z.coerce
    .number()
    .min(0)
    .default(0)
    .meta({ description: `Seconds to wait for the job to end. The reply comes after ${MAX_WAIT_SECONDS} at most.` }),
});

export const IdempotencyHeadersSchema = z.object({
  "Idempotency-Key": z
    .string()
    // The IETF draft quotes the key, and most clients do not.
    .overwrite((key) => key.replace(/^"(.*)"$/, "$1"))
    .min(1)
    .max(255)
    .optional()
    .meta({ description: "The same key and request give the same job again. With another request it is refused." }),
});
