import { parse } from "../../shared/contract/parse.ts";
import { JOB_KINDS } from "../../shared/jobs/registry.ts";
import { readTask, runTask } from "../../shared/jobs/run-task.ts";
import { getJob } from "../../shared/jobs/status.ts";
import { submitJob } from "../../shared/jobs/submit.ts";
import { systemClock } from "../../shared/service/services.ts";
import { MemoryStore } from "../../shared/storage/memory-store.ts";
import { shippedSurrogates } from "../../shared/surrogate/surrogates.ts";

/** Services whose tasks wait in `queue.bodies` until `drain` runs them. */
export function memoryServices(overrides = {}) {
  const bodies = [];
  const queue = { bodies, send: async (sent) => void bodies.push(...sent) };
  return { store: new MemoryStore(), queue, surrogates: shippedSurrogates, now: systemClock, ...overrides };
}

export async function drain(services, kinds = JOB_KINDS) {
  const { bodies } = services.queue;
  while (bodies.length > 0) await runTask(services, kinds, readTask(bodies.shift()));
}

/** Checks a request, runs its job in this thread, and gives the result. */
export async function runJob(kind, request, services = memoryServices()) {
  const { id } = await submitJob(services, kind, parse(kind.api.request, request));
  await drain(services, [kind]);
  const { status, result, error } = await getJob(services, id);
  if (status !== "succeeded") throw new Error(`The job is ${status}: ${error?.detail}`);
  return result;
}
