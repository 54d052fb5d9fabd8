import { SmilefitError } from "../sdk/error.ts";
import type { Job } from "../sdk/index.ts";
import { resultOf, type WaitOptions } from "../sdk/jobs.ts";
import { Failure, printable } from "./failure.ts";
import { callService, failureOf, withService } from "./remote.ts";
import { checkReply } from "./reply-check.ts";
import { interruptible } from "./signals.ts";

/** How long each poll of a job on this machine waits for it to end. */
export const POLL_SECONDS = 0.2;

/** The bar shows only on a terminal. */
async function withProgressBar<Result>(
  label: string,
  wait: (options: WaitOptions) => Promise<Result>,
): Promise<Result> {
  const { SingleBar } = await import("cli-progress");
  const bar = new SingleBar({ format: "{bar} {percentage}% {label}", clearOnComplete: true, linewrap: true });
  bar.start(1, 0, { label });
  return wait({ onProgress: ({ progress }) => bar.update(progress) }).finally(() => bar.stop());
}

/** Follows a job on this machine to its end. */
export function follow<Result>(poll: () => Promise<object>): Promise<Result> {
  return withProgressBar("", ({ onProgress }) => resultOf<Result>(poll as () => Promise<Job>, onProgress)).catch(
    (error) => {
      throw error instanceof SmilefitError ? failureOf(error) : error;
    },
  );
}

async function followThere<Result>(url: string, id: string): Promise<Result> {
  try {
    return await withProgressBar(printable(id), ({ onProgress }) =>
      withService(url, (service) =>
        service.waitForJob<Result>(id, {
          onProgress(job) {
            checkReply("GET", `/v1/jobs/${id}`, job);
            onProgress?.(job);
          },
        }),
      ),
    );
  } catch (error) {
    throw error instanceof Failure ? new Failure(`Job ${id}: ${error.message}`, error.exitCode) : error;
  }
}

async function cancelThere(url: string, id: string): Promise<void> {
  // The id comes first, in case the service never answers.
  console.error(printable(`Cancelling job ${id}`));
  const outcome = await callService<Job>(url, `/v1/jobs/${encodeURIComponent(id)}/cancel`, undefined, "POST").then(
    ({ status }) => `${id}: ${status}.`,
    ({ message }: Error) => `${message}. It may still be running: try \`smilefit cancel ${id}\``,
  );
  console.error(printable(outcome));
}

/** Runs a job of this kind on a service. Ctrl-C cancels it, even while it is being submitted. */
export function runThere<Result>(url: string, kind: string, request: object): Promise<Result> {
  const submitted = callService<Job>(url, `/v1/jobs/${kind}`, request);
  return interruptible(
    submitted.then(({ id }) => followThere<Result>(url, id)),
    () =>
      submitted.then(
        ({ id }) => cancelThere(url, id),
        () => {},
      ),
  );
}
