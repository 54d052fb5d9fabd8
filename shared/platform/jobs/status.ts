import { setTimeout as sleep } from "node:timers/promises";
import { clamp } from "../../core/numerics/statistics.ts";
import { InputError } from "../../errors.ts";
import type { Page } from "../requests/schemas.ts";
import type { Services } from "../services.ts";
import { skipUnreadable } from "../storage/damage.ts";
import { isId, listPage } from "../storage/documents.ts";
import { release } from "./admission.ts";
import { Outputs } from "./outputs.ts";
import {
  ENDING,
  HEADER,
  HEADERS,
  type Header,
  keys,
  type Outcome,
  RESULT,
  ROUND,
  type StoredRound,
} from "./records.ts";
import type { Best, Job } from "./schemas.ts";

/** A wait polls at a share of the time waited so far, so it adds about that share to a job's latency. */
const POLL = { share: 1 / 30, leastMs: 2, mostMs: 250 };

async function findHeader({ store }: Services, id: string): Promise<Header> {
  const header = isId("job", id) && (await HEADER.read(store, keys.header(id)));
  if (!header) throw new InputError("not-found", "No job has this id. GET /v1/jobs lists them");
  return header;
}

/** `round` is undefined if its record is damaged: such a job must still be able to end. */
export async function latestRound({ store }: Services, id: string): Promise<{ number: number; round?: StoredRound }> {
  const [key] = await store.list(keys.rounds(id), { limit: 1 });
  if (key) return { number: Number(key.split("-").pop()), round: await skipUnreadable(ROUND.read(store, key)) };
  return { number: 0, round: (await skipUnreadable(HEADER.read(store, keys.header(id))))?.first };
}

async function measureProgress(services: Services, id: string): Promise<{ progress: number; best?: Best }> {
  const { number, round } = await latestRound(services, id);
  if (!round) return { progress: 0 };
  const { shards, progressBefore, progress, best } = round;
  const missing = await new Outputs(services.store, id, number, shards).missing();
  return { progress: progressBefore + (progress - progressBefore) * (1 - missing.length / shards), best };
}

export function queuedJob({ id, kind, createdAt }: Header): Job {
  return { id, kind, status: "queued", progress: 0, createdAt: new Date(createdAt).toISOString() };
}

async function summariseJob(services: Services, header: Header): Promise<Job> {
  const ending = await ENDING.read(services.store, keys.ending(header.id));
  if (ending) return { ...queuedJob(header), ...ending, endedAt: new Date(ending.endedAt).toISOString() };
  const reached = await measureProgress(services, header.id);
  return { ...queuedJob(header), status: reached.progress > 0 ? "running" : "queued", ...reached };
}

export async function describeJob(services: Services, header: Header): Promise<Job> {
  const job = await summariseJob(services, header);
  if (job.status !== "succeeded") return job;
  return { ...job, result: await RESULT.require(services.store, keys.result(job.id)) };
}

/** The job as it is now, or as soon as it ends within `waitSeconds`. */
export async function getJob(services: Services, id: string, waitSeconds = 0): Promise<Job> {
  const header = await findHeader(services, id);
  const start = performance.now();
  for (let waited = 0; waited < waitSeconds * 1000; waited = performance.now() - start) {
    if (await services.store.has(keys.ending(id))) break;
    await sleep(clamp(waited * POLL.share, POLL.leastMs, POLL.mostMs));
  }
  return describeJob(services, header);
}

/** Newest first, without results. */
export function listJobs(services: Services, page: { limit: number; cursor?: string }): Promise<Page<Job>> {
  return listPage(services.store, HEADERS, page, async (id) => summariseJob(services, await findHeader(services, id)));
}

/** The first ending stands. */
export async function endJob(services: Services, id: string, outcome: Outcome): Promise<void> {
  const reached = outcome.status === "succeeded" ? { progress: 1 } : await measureProgress(services, id);
  await services.store.create(keys.ending(id), ENDING.encode({ ...outcome, ...reached, endedAt: services.now() }));
  await release(services, id);
}

/** Its running shards are stopped, and no others start. A job that has ended stays as it is. */
export async function cancelJob(services: Services, id: string): Promise<Job> {
  const header = await findHeader(services, id);
  await endJob(services, id, { status: "cancelled" });
  return describeJob(services, header);
}
