import { setMaxListeners } from "node:events";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { SQSBatchResponse } from "aws-lambda";
import { Piscina } from "piscina";
import { TASK_TIMEOUT_SECONDS } from "../../shared/platform/jobs/kind.ts";
import { FileInbox } from "../../shared/platform/storage/file-queue.ts";
import type { Delivery, Inbox } from "../../shared/platform/storage/queue.ts";
import { queueFolder } from "./services.ts";
import { sweep } from "./sweep.ts";

export interface Runner {
  /** Takes no more tasks, and ends when those that are running have. */
  close(): Promise<void>;
}

/** Lowers the workers' priority, so that the thread that serves the fast path always gets a core. */
const NICE_INCREMENT = 10;
const SWEEP_EVERY_MS = 60_000;

/**
 * Feeds an inbox to the Lambda handler in worker threads, as Lambda's poller would. The threads use the services in
 * `dataFolder`, or without one, those on AWS.
 */
export function runWorkers(inbox: Inbox, threads: number, dataFolder?: string): Runner {
  const pool = new Piscina({
    filename: createRequire(import.meta.url).resolve("#dist/local-worker.js"),
    workerData: { dataFolder },
    minThreads: threads,
    maxThreads: threads,
    niceIncrement: NICE_INCREMENT,
  });
  pool.on("error", (error) => console.error("A worker thread failed:", error));
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);

  async function succeeds({ body, count }: Delivery): Promise<boolean> {
    const event = { Records: [{ messageId: "task", body, attributes: { ApproximateReceiveCount: String(count) } }] };
    try {
      const reply: SQSBatchResponse = await pool.run(event, {
        signal: AbortSignal.timeout(TASK_TIMEOUT_SECONDS * 1000),
      });
      return reply.batchItemFailures.length === 0;
    } catch (error) {
      console.error("A worker thread crashed or timed out:", error);
      return false;
    }
  }

  async function poll(): Promise<void> {
    while (!stop.signal.aborted) {
      try {
        const delivery = await inbox.receive(stop.signal);
        if (!delivery) return;
        await ((await succeeds(delivery)) ? delivery.acknowledge() : delivery.retry(retryDelay(delivery.count)));
      } catch (error) {
        console.error("The queue cannot be reached:", error);
        await sleep(1000);
      }
    }
  }

  const pollers = Array.from({ length: threads }, poll);
  return {
    async close() {
      stop.abort();
      await Promise.all(pollers);
      await pool.destroy();
    },
  };
}

/** 0, 1, 3, 7 and so on, up to five minutes. */
function retryDelay(deliveries: number): number {
  return Math.min(2 ** (deliveries - 1) - 1, 300);
}

/** Runs the jobs of a data folder, beginning with those that an earlier process left unfinished. */
export function startRunner(dataFolder: string, threads = availableParallelism()): Runner {
  const inbox = new FileInbox(queueFolder(dataFolder));
  const workers = runWorkers(inbox, threads, dataFolder);
  const sweeper = setInterval(() => sweep(dataFolder).catch(console.error), SWEEP_EVERY_MS).unref();
  return {
    async close() {
      clearInterval(sweeper);
      await workers.close();
      inbox.close();
    },
  };
}
