// What a job keeps in the store. Every object but an attempt is written once and never changed.
import { randomUUID } from "node:crypto";
import type { Services } from "../services.ts";
import { SCRATCH_ROOT } from "../storage/desk-store.ts";
import { DocumentType } from "../storage/documents.ts";
import { inBatches } from "../storage/in-batches.ts";
import type { ObjectStore } from "../storage/object-store.ts";
import { type Inputs, MAX_ROUNDS, type Round } from "./kind.ts";
import type { Best, JobError } from "./schemas.ts";

export interface Header {
  id: string;
  kind: string;
  createdAt: number;
}

export interface StoredRound extends Omit<Round<unknown>, "inputs"> {
  /** The share of the job that was done before it. */
  progressBefore: number;
  /** The id of the task that must send this round's tasks. */
  sender?: string;
}

export type Outcome = { status: "succeeded" | "cancelled" } | { status: "failed"; error: JobError };

export type Ending = Outcome & { endedAt: number; progress: number; best?: Best };

/** The whole of a queue message. */
export interface Task {
  /** The same on every delivery of a message, and different if the shard is sent again. */
  id: string;
  desk?: string;
  job: string;
  round: number;
  shard: number;
  /** It sends the next round if nobody has. */
  isStandIn?: true;
}

/** It repeats the size of round 0, so that reading a job's progress never parses its request. */
export const HEADER = new DocumentType<Header & { first: StoredRound }>("job", 1);
export const PLAN = new DocumentType<Header & { spec: unknown; first: StoredRound }>("job-plan", 1);
export const ROUND = new DocumentType<StoredRound>("job-round", 1);
export const OUTPUT = new DocumentType<unknown>("job-output", 1);
export const ENDING = new DocumentType<Ending>("job-ending", 1);
/** Apart from the ending, which lists and late tasks read, because it may be tens of megabytes. */
export const RESULT = new DocumentType<unknown>("job-result", 1);
export const CLAIM = new DocumentType<{ header: Header; fingerprint: string }>("idempotency-claim", 1);
/** When the job was admitted, or when a round was sent. */
export const MARK = new DocumentType<number>("job-mark", 1);
/** When an attempt at a task failed, or when its time is up. It counts against the task from then, unless it is deleted. */
export const ATTEMPT = new DocumentType<number>("job-attempt", 1);
export const TASK = new DocumentType<Task>("job-task", 1);

export const HEADERS = "jobs/submitted/";
/** Nothing under this prefix is needed once its job has ended. */
export const SCRATCH = `${SCRATCH_ROOT}jobs/`;
export const RUNNING = `${SCRATCH_ROOT}running/`;

export const keys = {
  header: (id: string): string => HEADERS + id,
  ending: (id: string): string => `jobs/ended/${id}`,
  result: (id: string): string => `jobs/results/${id}`,
  claim: (segment: string): string => `jobs/idempotency/${segment}`,
  plan: (id: string): string => `${SCRATCH}${id}/plan`,
  input: (id: string, name: string): string => `${SCRATCH}${id}/inputs/${name}`,
  attempts: ({ job, id }: Task): string => `${SCRATCH}${job}/attempts/${id}/`,
  sent: (id: string, round: number): string => `${SCRATCH}${id}/sent/${round}`,
  rounds: (id: string): string => `${SCRATCH}${id}/rounds/`,
  /** Rounds list latest first. Round 0 is part of the plan. */
  round: (id: string, round: number): string =>
    `${keys.rounds(id)}${String(MAX_ROUNDS - round).padStart(6, "0")}-${round}`,
};

export async function writeInputs(store: ObjectStore, job: string, inputs: Inputs = {}): Promise<void> {
  await inBatches(Object.entries(inputs), ([name, body]) => store.put(keys.input(job, name), body));
}

export async function sendTasks(
  { queue, desk }: Services,
  job: string,
  round: number,
  shards: number[],
  isStandIn?: true,
): Promise<void> {
  const bodies = shards.map((shard) =>
    Buffer.from(TASK.encode({ id: randomUUID(), desk, job, round, shard, isStandIn })).toString(),
  );
  // Desks take turns at the workers. Where there are no keys, jobs do.
  await queue.send(bodies, desk ?? job);
}
