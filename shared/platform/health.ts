import { InputError } from "../errors.ts";
import type { Warning } from "../warnings/catalogue.ts";
import type { Services } from "./services.ts";
import { SCRATCH_ROOT } from "./storage/desk-store.ts";
import { DocumentType } from "./storage/documents.ts";
import type { ObjectStore } from "./storage/object-store.ts";
import type { Outage } from "./storage/outage.ts";

export interface Health {
  status: "ok";
  store: "ok";
  workers: "ok" | "elsewhere";
  warnings?: Warning[];
}

const PROBE = new DocumentType<number>("health-probe", 1);
const PROBE_KEY = `${SCRATCH_ROOT}health`;
/** Anyone may ask for the health, so a process writes to the store at most this often. */
const PROBE_EVERY_MS = 1000;

const probes = new WeakMap<ObjectStore, { endedAt: number; failure: Promise<string | undefined> }>();

/** Why the store cannot be written and read, if it cannot. */
function storeFailure({ commonStore: store, now }: Services): Promise<string | undefined> {
  const latest = probes.get(store);
  if (latest && (latest.endedAt === Infinity || Math.abs(now() - latest.endedAt) < PROBE_EVERY_MS))
    return latest.failure;
  const failure = PROBE.write(store, PROBE_KEY, now())
    .then(() => PROBE.require(store, PROBE_KEY))
    .then(
      () => undefined,
      (error: Outage) => {
        console.error(`The health check failed: ${error.message}`);
        return error.reason ?? error.name;
      },
    )
    .finally(() => probes.set(store, { endedAt: now(), failure }));
  probes.set(store, { endedAt: Infinity, failure });
  return failure;
}

/** Throws `unavailable` unless the store takes writes and this process's workers, if it has any, can run tasks. */
export async function checkHealth(services: Services): Promise<Health> {
  const [store, workers] = [await storeFailure(services), services.workers?.()];
  const faults = [store && `The store is failing (${store})`, workers?.failure].filter(Boolean);
  if (faults.length > 0) throw new InputError("unavailable", `${faults.join(". ")}. The log has the cause`);
  const warnings = workers?.warnings.length ? workers.warnings : undefined;
  return { status: "ok", store: "ok", workers: workers ? "ok" : "elsewhere", warnings };
}
