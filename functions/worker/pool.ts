// A shard computes without pause, so it runs in a thread that can be terminated when nobody wants its output.
import { Piscina } from "piscina";
import type { Executor } from "../../shared/platform/jobs/supervisor.ts";
import { UnreadableObject } from "../../shared/platform/storage/damage.ts";
import { Outage } from "../../shared/platform/storage/outage.ts";
import { runStoppable } from "./stoppable.ts";
import type { Assignment, Obstacle } from "./thread.ts";

export interface TaskPool {
  execute: Executor;
  /** False if the threads' code cannot be loaded. */
  hasThreads(): boolean;
  close(): Promise<void>;
}

/** `options.filename` is a module whose default export `threadHandler` made. */
export function taskPool(threads: number, options: ConstructorParameters<typeof Piscina>[0]): TaskPool {
  const pool = new Piscina<Assignment, Obstacle | undefined>({ ...options, minThreads: threads, maxThreads: threads });
  pool.on("error", (error) => console.error("A worker thread failed:", error));
  return {
    async execute(task, signal) {
      const obstacle = await runStoppable(pool, { task }, signal);
      if (!obstacle) return;
      throw "outage" in obstacle
        ? new Outage(obstacle.outage)
        : new UnreadableObject("newer-format", obstacle.newerFormat);
    },
    hasThreads: () => pool.threads.length > 0,
    close: () => pool.destroy(),
  };
}
