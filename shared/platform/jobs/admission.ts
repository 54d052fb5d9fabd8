// The cap on a desk's running jobs. A job writes its mark before it counts the others, so overlapping submissions
// cannot pass the cap together.
import { InputError } from "../../errors.ts";
import type { Services } from "../services.ts";
import { UnreadableObject } from "../storage/damage.ts";
import { keys, MARK, RUNNING } from "./records.ts";

/** Far longer than a submission can take. */
const ABANDONED_AFTER_MS = 300_000;

export async function release({ store, desk }: Services, id: string): Promise<void> {
  if (desk !== undefined) await store.delete(RUNNING + id);
}

/** Removes a mark that a crash left behind: that of a job that has ended, or that never began. */
async function stillRuns(services: Services, id: string): Promise<boolean> {
  const { store } = services;
  const [markedAt, hasBegun, hasEnded] = await Promise.all([
    // A damaged mark counts as an old one.
    MARK.read(store, RUNNING + id).catch((error) => (error instanceof UnreadableObject ? 0 : Promise.reject(error))),
    store.has(keys.header(id)),
    store.has(keys.ending(id)),
  ]);
  if (markedAt === undefined) return false;
  if (!hasEnded && (hasBegun || services.now() - markedAt < ABANDONED_AFTER_MS)) return true;
  await release(services, id);
  return false;
}

export async function admit(services: Services, id: string): Promise<void> {
  const { store, maxRunningJobs } = services;
  if (maxRunningJobs === undefined) return;
  await MARK.write(store, RUNNING + id, services.now());
  const others = (await store.list(RUNNING)).map((key) => key.slice(RUNNING.length)).filter((other) => other !== id);
  if (others.length < maxRunningJobs) return;
  const running = await Promise.all(others.map((other) => stillRuns(services, other)));
  if (running.filter(Boolean).length < maxRunningJobs) return;
  await release(services, id);
  throw new InputError(
    "too-much-work",
    `A desk may have ${maxRunningJobs} jobs queued or running: wait for one to end, or cancel one`,
  );
}
