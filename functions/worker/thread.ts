// The side of a task that runs in a worker thread.
import { countCallsIn } from "../../shared/core/networks/native-calls.ts";
import { JOB_KINDS } from "../../shared/features/job-kinds.ts";
import type { Task } from "../../shared/platform/jobs/records.ts";
import { runTask } from "../../shared/platform/jobs/run-task.ts";
import type { Services } from "../../shared/platform/services.ts";
import { isNewerFormat } from "../../shared/platform/storage/damage.ts";
import { Outage } from "../../shared/platform/storage/outage.ts";

export interface Assignment {
  task: Task;
  nativeCalls: Int32Array;
}

/** An error that is not the task's fault. It is returned, since a thrown one loses its class between threads. */
export type Obstacle = { outage: { code: string; message: string } } | { newerFormat: string };

export function threadHandler(services: Services): (assignment: Assignment) => Promise<Obstacle | undefined> {
  return async ({ task, nativeCalls }) => {
    countCallsIn(nativeCalls);
    try {
      await runTask(services, JOB_KINDS, task);
      return undefined;
    } catch (error) {
      if (error instanceof Outage) return { outage: { code: error.reason, message: (error.cause as Error).message } };
      if (isNewerFormat(error)) return { newerFormat: (error as Error).message };
      throw error;
    }
  };
}
