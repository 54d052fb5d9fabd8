// A task is acknowledged only when all that follows from its shard is done, and each step can be repeated. So a
// task that is cut off anywhere is finished by its next delivery.

import { indices } from "../../core/numerics/lists.ts";
import { InputError } from "../../errors.ts";
import { deskServices } from "../access/desks.ts";
import type { Services } from "../services.ts";
import { isNewerFormat } from "../storage/damage.ts";
import type { MemoryQueue } from "../storage/memory-queue.ts";
import { checkRound, type JobKind, type Step } from "./kind.ts";
import { Outputs } from "./outputs.ts";
import { keys, MARK, PLAN, RESULT, ROUND, sendTasks, TASK, type Task, writeInputs } from "./records.ts";
import { endJob } from "./status.ts";

export function readTask(body: string): Task {
  return TASK.decode(Buffer.from(body), "A queue message");
}

/**
 * Several tasks can see a round complete. If each sent the next, duplicates would multiply with every round, so only its `sender` does.
 * But the sender may have crashed after another delivery of its message was acknowledged, so until it is done, the others each queue a stand-in.
 */
async function sendNextRound(
  services: Services,
  task: Task,
  sender: string | undefined,
  shards: () => Promise<number[]>,
): Promise<void> {
  const { id, job, round, shard, isStandIn } = task;
  const sent = keys.sent(job, round + 1);
  if (await services.store.has(sent)) return;
  if (sender !== id && !isStandIn) return sendTasks(services, job, round, [shard], true);
  await sendTasks(services, job, round + 1, await shards());
  await MARK.write(services.store, sent, services.now());
}

async function advance(services: Services, kinds: readonly JobKind[], task: Task): Promise<void> {
  const { id, job, round, shard } = task;
  const { store } = services;
  const [plan, later] = await Promise.all([
    PLAN.require(store, keys.plan(job)),
    round > 0 ? ROUND.require(store, keys.round(job, round)) : undefined,
  ]);
  const kind = kinds.find(({ name }) => name === plan.kind);
  if (!kind) throw new Error(`This worker knows no jobs of the kind ${plan.kind}`);
  const { shards, state, progress } = later ?? plan.first;
  const step: Step<unknown, unknown> = {
    job: { id: job, createdAt: plan.createdAt },
    spec: plan.spec,
    round,
    shards,
    state,
    services,
  };

  const outputs = new Outputs(store, job, round, shards);
  // A shard gets its own copy of the state: what it changes must not reach the reduce.
  if (!(await outputs.has(shard))) {
    await outputs.add(shard, await kind.shard({ ...step, state: structuredClone(state) }, shard));
  }
  if (!(await outputs.areCompleteAfter(shard))) return;

  const nextKey = keys.round(job, round + 1);
  const reduced = await ROUND.read(store, nextKey);
  if (reduced) {
    // An earlier delivery of this task may have stopped before it had sent them all.
    return sendNextRound(services, task, reduced.sender, () =>
      new Outputs(store, job, round + 1, reduced.shards).missing(),
    );
  }
  if (await store.has(keys.ending(job))) return;

  const outcome = await kind.reduce(step, await outputs.readAll());
  if ("result" in outcome) {
    await store.create(keys.result(job), RESULT.encode(outcome.result));
    return endJob(services, job, { status: "succeeded" });
  }
  checkRound(outcome, round + 1);
  const { inputs, ...planned } = outcome;
  await writeInputs(store, job, inputs);
  const next = await ROUND.create(store, nextKey, {
    ...planned,
    progressBefore: progress,
    progress: Math.max(outcome.progress, progress),
    sender: id,
  });
  await sendNextRound(services, task, next.sender, async () => indices(next.shards));
}

/** Runs a shard and, if that completes its round, the reduce. An error means that the task should be retried. */
export async function runTask(deployment: Services, kinds: readonly JobKind[], task: Task): Promise<void> {
  const services = deskServices(deployment, task.desk);
  if (await services.store.has(keys.ending(task.job))) return;
  try {
    await advance(services, kinds, task);
  } catch (error) {
    if (!(error instanceof InputError) || isNewerFormat(error)) throw error;
    await endJob(services, task.job, { status: "failed", error: { code: error.code, detail: error.message } });
  }
}

/** Runs a queue's tasks in this thread, and those that they send, for as long as `goesOn`. Gives their number. */
export async function runQueued(
  services: Services & { queue: MemoryQueue },
  kinds: readonly JobKind[],
  goesOn = (): boolean => true,
): Promise<number> {
  let count = 0;
  for (const { bodies } = services.queue; bodies.length > 0 && goesOn(); count++) {
    await runTask(services, kinds, readTask(bodies.shift() as string));
  }
  return count;
}

/** Fails the job of a task that will not be tried again. */
export function abandonTask(deployment: Services, { desk, job, round, shard }: Task, reason: string): Promise<void> {
  const detail = `Shard ${shard} of round ${round} kept failing: ${reason}`;
  return endJob(deskServices(deployment, desk), job, { status: "failed", error: { code: "internal", detail } });
}
