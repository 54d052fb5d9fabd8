import { type Services, systemClock } from "../platform/services.ts";
import { MemoryQueue } from "../platform/storage/memory-queue.ts";
import { MemoryStore } from "../platform/storage/memory-store.ts";
import type { ObjectStore } from "../platform/storage/object-store.ts";
import { shippedSurrogates } from "../quant/surrogate/surrogates.ts";

/** Services that keep nothing beyond this process. */
export function transientServices(store: ObjectStore = new MemoryStore()): Services & { queue: MemoryQueue } {
  return {
    store,
    commonStore: store,
    queue: new MemoryQueue(),
    surrogates: shippedSurrogates,
    now: systemClock,
  };
}
