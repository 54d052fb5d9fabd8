import { setTimeout as sleep } from "node:timers/promises";
import { clamp } from "../../core/numerics/statistics.ts";
import { InputError } from "../../errors.ts";
import type { Page } from "../requests/schemas.ts";
import type { Services } from "../services.ts";
import { skipUnreadable } from "../storage/damage.ts";
import { isId, listPage } from "../storage/documents.ts";
import { release } from "./admission.ts";
import { Outputs } from "./outputs.ts";
import { ENDING, HEADER, HEADERS, type Header, keys, type Outcome, RESULT, ROUND } from "./records.ts";
import type { Best, Job } from "./schemas.ts";

async function findHeader({ store }: Services, id: string): Promise<Header> {
  const header = isId("job", id) && (await HEADER.read(store, keys.header(id)));
  if (!header) throw new InputError("not-found", "No job has this id. GET /v1/jobs lists them");
  return header;
}

async function measureProgress({ store }: Services, id: string): Promise<{ progress: number; best?: Best }> {
  const [latest] = await store.list(keys.rounds(id), { limit: 1 });
  // A job whose records are damaged must still be able to end.
  const round = await skipUnreadable(
    latest ? ROUND.read(store, latest) : HEADER.read(store, keys.header(id)).then((header) => header?.first),
  );
  if (!round) return { progress: 0 };
  const { shards, progressBefore, progress, best } = round;
  const missing = await new Outputs(store, id, latest ? Number(latest.split("-").pop()) : 0, shards).missing();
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
    if (await services.store.get(keys.ending(id))) break;
    await sleep(clamp(waited / 30, 2, 250));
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

/** Shards that are running finish, and no others start. A job that has ended stays as it is. */
export async function cancelJob(services: Services, id: string): Promise<Job> {
  const header = await findHeader(services, id);
  await endJob(services, id, { status: "cancelled" });
  return describeJob(services, header);
}
