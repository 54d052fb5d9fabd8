// What happens around each delivery of a task. A queue counts every delivery, even one that an outage, an orderly stop
// or a throttled worker cut short, so the attempts that count against a task are recorded in the store instead.
import { randomUUID } from "node:crypto";
import { deskServices } from "../access/desks.ts";
import type { Services } from "../services.ts";
import { isNewerFormat, parseStored, readEach, skipDamaged } from "../storage/damage.ts";
import type { ObjectStore } from "../storage/object-store.ts";
import { Outage } from "../storage/outage.ts";
import type { Delivery } from "../storage/queue.ts";
import { MAX_ATTEMPTS, TASK_TIMEOUT_SECONDS } from "./kind.ts";
import { ATTEMPT, ENDING, keys, TASK, type Task } from "./records.ts";
import { abandonTask } from "./run-task.ts";

/** How often a running task's job is checked for a cancellation. Each check is one read. */
const WATCH_MS = 500;

/** Runs a task, and gives it up when `signal` is aborted. */
export type Executor = (task: Task, signal: AbortSignal) => Promise<void>;

/** Ends when the message may be acknowledged, and throws if it must come again. `stop` is an orderly stop. */
export type Supervisor = (delivery: Pick<Delivery, "body" | "count">, stop?: AbortSignal) => Promise<void>;

/** Undefined if the message is damaged, in which case it has been set aside. */
export function openTask({ commonStore }: Services, body: string): Promise<Task | undefined> {
  return skipDamaged(
    parseStored(commonStore, "queue/message", Buffer.from(body), (bytes, key) => TASK.decode(bytes, key)),
  );
}

/** Runs a task until it ends, its time is up, the worker stops, or its job is cancelled or fails. */
async function executeWatched(execute: Executor, store: ObjectStore, task: Task, stop?: AbortSignal): Promise<void> {
  stop?.throwIfAborted();
  const halt = new AbortController();
  let isUnwanted = false;
  const watch = setInterval(async () => {
    // A read that fails is simply made again.
    const ending = await ENDING.read(store, keys.ending(task.job)).catch(() => undefined);
    if (!ending || ending.status === "succeeded") return;
    isUnwanted = true;
    halt.abort();
  }, WATCH_MS);
  const timeLimit = setTimeout(
    () => halt.abort(new Error(`It took over ${TASK_TIMEOUT_SECONDS} seconds`)),
    TASK_TIMEOUT_SECONDS * 1000,
  );
  const onStop = (): void => halt.abort();
  stop?.addEventListener("abort", onStop);
  try {
    await execute(task, halt.signal);
  } catch (error) {
    if (!isUnwanted) throw halt.signal.reason ?? error;
  } finally {
    clearInterval(watch);
    clearTimeout(timeLimit);
    stop?.removeEventListener("abort", onStop);
  }
}

/** A task's recorded attempts. Those that have not `failed` may still be running, since a queue can repeat a message. */
async function countAttempts(store: ObjectStore, task: Task, time: number): Promise<{ all: number; failed: number }> {
  const { data: deadlines } = await readEach(await store.list(keys.attempts(task)), (key) => ATTEMPT.read(store, key));
  return { all: deadlines.length, failed: deadlines.filter((deadline) => deadline <= time).length };
}

export function supervisor(deployment: Services, execute: Executor): Supervisor {
  /** Attempts that do not count, by key, until the store has taken their deletion. */
  const withdrawn = new Map<string, ObjectStore>();
  async function deleteWithdrawn(): Promise<void> {
    for (const [key, store] of withdrawn) await store.delete(key).then(() => withdrawn.delete(key));
  }

  return async ({ body, count }, stop) => {
    const task = await openTask(deployment, body);
    if (!task) return;
    const { store, now } = deskServices(deployment, task.desk);
    const attempt = keys.attempts(task) + randomUUID();
    // A first delivery is recorded only if it fails, so that the usual task costs no further call.
    const isRepeat = count > 1;
    if (isRepeat) {
      await deleteWithdrawn();
      if (await store.has(keys.ending(task.job))) return;
      const { all, failed } = await countAttempts(store, task, now());
      if (failed >= MAX_ATTEMPTS)
        return abandonTask(deployment, task, `its worker crashed, or it failed, ${failed} times`);
      // Only time tells a crash from an attempt that is still running, and one more might crash this process too.
      if (all >= MAX_ATTEMPTS) throw new Error(`It waits for the outcome of ${all - failed} earlier attempts`);
    }

    let hasFailed = false;
    try {
      // Written beforehand, since a process that crashes records nothing.
      if (isRepeat) await ATTEMPT.write(store, attempt, now() + TASK_TIMEOUT_SECONDS * 1000);
      await executeWatched(execute, store, task, stop);
    } catch (error) {
      hasFailed = !(error instanceof Outage || isNewerFormat(error) || stop?.aborted);
      if (hasFailed) {
        await ATTEMPT.write(store, attempt, now());
        const { failed } = await countAttempts(store, task, now());
        if (failed >= MAX_ATTEMPTS) await abandonTask(deployment, task, String(error));
      }
      throw error;
    } finally {
      if (isRepeat && !hasFailed) {
        withdrawn.set(attempt, store);
        await deleteWithdrawn().catch(() => {});
      }
    }
  };
}
