import { setMaxListeners } from "node:events";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { taskPool } from "../../functions/worker/pool.ts";
import { resumeJobs } from "../../shared/platform/jobs/resume.ts";
import { supervisor } from "../../shared/platform/jobs/supervisor.ts";
import type { Services, WorkerHealth } from "../../shared/platform/services.ts";
import { FileInbox } from "../../shared/platform/storage/file-queue.ts";
import { Outage } from "../../shared/platform/storage/outage.ts";
import type { Delivery, Inbox } from "../../shared/platform/storage/queue.ts";
import { localServices, queueFolder } from "./services.ts";
import { sweep } from "./sweep.ts";

export interface Runner {
  health(): WorkerHealth;
  /** Takes no more tasks, and hands back those that do not end at once. That counts against none of them. */
  close(): Promise<void>;
}

/** Lowers the workers' priority, so that the thread that serves the fast path always gets a core. */
const NICE_INCREMENT = 10;
/**
 * About what a worker has on Lambda. With V8's own limits, garbage may reach three times what is in use, which is
 * 100 MB a worker on a large book.
 */
const HEAP_LIMITS = { maxOldGenerationSizeMb: 1536, maxYoungGenerationSizeMb: 24 };
const TIDY_EVERY_MS = 60_000;
/** At a stop, most tasks end within this time, and their work is then not lost. */
const GRACE_MS = 500;
const QUEUE_RETRY_MS = 1000;
const MAX_RETRY_SECONDS = 300;

/** A second longer at each delivery, so the wait after an outage is short beside the outage itself. */
const retryDelay = (deliveries: number): number => Math.min(deliveries - 1, MAX_RETRY_SECONDS);

/** Runs an inbox's tasks in worker threads, which use the services in `dataFolder`, or without one, those on AWS. */
export function runWorkers(services: Services, inbox: Inbox, threads: number, dataFolder?: string): Runner {
  const pool = taskPool(threads, {
    filename: createRequire(import.meta.url).resolve("#dist/local-worker.js"),
    workerData: { dataFolder },
    niceIncrement: NICE_INCREMENT,
    resourceLimits: HEAP_LIMITS,
  });
  const supervise = supervisor(services, pool.execute);
  const [stopTaking, stopRunning] = [new AbortController(), new AbortController()];
  setMaxListeners(0, stopTaking.signal, stopRunning.signal);
  /** What the latest task met, if it met one. */
  let outage: Outage | undefined;

  async function handle(delivery: Delivery): Promise<void> {
    try {
      await supervise(delivery, stopRunning.signal);
      outage = undefined;
    } catch (error) {
      if (stopRunning.signal.aborted) return delivery.retry(0);
      outage = error instanceof Outage ? error : undefined;
      console.error("A task did not finish:", delivery.body, outage?.message ?? error);
      return delivery.retry(retryDelay(delivery.count));
    }
    return delivery.acknowledge();
  }

  async function poll(): Promise<void> {
    while (!stopTaking.signal.aborted) {
      try {
        const delivery = await inbox.receive(stopTaking.signal);
        if (delivery) await handle(delivery);
      } catch (error) {
        console.error("The queue cannot be reached:", error);
        await sleep(QUEUE_RETRY_MS);
      }
    }
  }

  const pollers = Array.from({ length: threads }, poll);
  return {
    health() {
      const waiting = outage && `Jobs are waiting for the store or the queue (${outage.reason})`;
      return { failure: pool.hasThreads() ? waiting : "No worker thread is running", warnings: [] };
    },
    async close() {
      stopTaking.abort();
      const grace = setTimeout(() => stopRunning.abort(), GRACE_MS);
      await Promise.all(pollers);
      clearTimeout(grace);
      await pool.close();
    },
  };
}

/** Runs the jobs of a data folder, beginning with those that an earlier process left unfinished. */
export function startRunner(dataFolder: string, threads = availableParallelism()): Runner {
  const services = localServices(dataFolder);
  const inbox = new FileInbox(queueFolder(dataFolder));
  const workers = runWorkers(services, inbox, threads, dataFolder);
  const recover = (): Promise<void> => inbox.replaceDamaged(() => resumeJobs(services)).catch(console.error);
  const tidy = (): Promise<void> => recover().then(() => sweep(dataFolder).catch(console.error));
  let tidying = recover();
  const timer = setInterval(() => {
    tidying = tidying.then(tidy);
  }, TIDY_EVERY_MS).unref();
  return {
    health: () => ({ ...workers.health(), warnings: inbox.warnings }),
    async close() {
      clearInterval(timer);
      await Promise.all([workers.close(), tidying]);
      inbox.close();
    },
  };
}
