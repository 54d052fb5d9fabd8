import type { Surrogate, Surrogates } from "../../core/networks/surrogate.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";
import { shippedSurrogates } from "../../quant/surrogate/surrogates.ts";
import { latestReleaseNumber, openVersion, type Release, readRelease } from "./network-store.ts";

/** The first of a release's versions that is fit to serve, or else the shipped network. */
export async function servedBy(store: ObjectStore, name: string, { versions }: Release): Promise<Surrogate> {
  for (const version of versions) {
    const surrogate = await openVersion(store, name, version);
    if (surrogate) return surrogate;
  }
  return shippedSurrogates.live(name);
}

class LiveNetwork {
  private readonly store: ObjectStore;
  private readonly name: string;
  private release = -1;
  private surrogate: Surrogate | undefined;
  /** When the latest finished look at the store began. */
  private checkedAt = -Infinity;
  private checking: Promise<void> | undefined;

  constructor(store: ObjectStore, name: string) {
    this.store = store;
    this.name = name;
  }

  /** Past half of `delayMs` it reads the store in the background. Only past the whole does a caller wait. */
  async get(delayMs: number): Promise<Surrogate> {
    const askedAt = performance.now();
    if (askedAt - this.checkedAt > delayMs / 2) this.check();
    while (askedAt - this.checkedAt > delayMs) await this.check();
    return this.surrogate ?? shippedSurrogates.live(this.name);
  }

  private check(): Promise<void> {
    const startedAt = performance.now();
    this.checking ??= this.load()
      // The polish makes any network's answer right, so a store that is down need not stop a calibration.
      .catch((error) => console.warn(`The live ${this.name} network could not be looked up: ${error}`))
      .finally(() => {
        this.checkedAt = startedAt;
        this.checking = undefined;
      });
    return this.checking;
  }

  private async load(): Promise<void> {
    const { store, name } = this;
    const number = await latestReleaseNumber(store, name);
    if (number === this.release) return;
    this.surrogate = await servedBy(store, name, await readRelease(store, name, number));
    this.release = number;
  }
}

/** The live networks of a deployment. A release is served by every process within `delayMs`. */
export function storedSurrogates(store: ObjectStore, delayMs: number): Surrogates {
  const networks = new Map<string, LiveNetwork>();
  return {
    delayMs,
    live(name) {
      const network = networks.get(name) ?? new LiveNetwork(store, name);
      networks.set(name, network);
      return network.get(delayMs);
    },
  };
}
