import { keyGate } from "../../functions/api/gate.ts";
import { createKey } from "../../shared/platform/access/api-keys.ts";
import { MemoryStore } from "../../shared/platform/storage/memory-store.ts";
import { testApi } from "./api.ts";
import { memoryServices } from "./jobs.ts";

export const CACHE_MS = 1000;

/** The API behind keys, on one store and a clock that stands still. It has no key itself; a `caller` has. */
export function keyedApi() {
  const [store, clock] = [new MemoryStore(), { time: Date.parse("2026-07-01") }];
  const services = memoryServices({ store, commonStore: store, now: () => clock.time });
  const gate = keyGate(services, CACHE_MS);
  async function caller(desk, admin) {
    const key = await createKey(store, desk, admin);
    return { key, ...testApi(services, gate, { authorization: `Bearer ${key.text}` }) };
  }
  return { ...testApi(services, gate), clock, caller };
}
