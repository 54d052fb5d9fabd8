import type { ObjectStore } from "../storage/object-store.ts";

/** What the product needs from the machine or cloud that it runs on. */
export interface Services {
  store: ObjectStore;
  /** Milliseconds since 1970. */
  now(): number;
}
