import { indices } from "../../core/numerics/lists.ts";
import type { ObjectStore } from "../storage/object-store.ts";
import { OUTPUT, SCRATCH } from "./records.ts";

/** Outputs to a folder: few enough to list cheaply, and enough that 10,000 shards need only three levels. */
const FAN_IN = 32;

/**
 * The outputs of one round. They lie in folders of 32; whoever finds a folder full marks that in a folder one level
 * up, and so on to the root. So a shard learns whether the round is complete from one short list, however many there are.
 */
export class Outputs {
  private readonly store: ObjectStore;
  private readonly prefix: string;
  private readonly shards: number;

  constructor(store: ObjectStore, job: string, round: number, shards: number) {
    this.store = store;
    this.prefix = `${SCRATCH}${job}/${round}-`;
    this.shards = shards;
  }

  has(shard: number): Promise<boolean> {
    return this.store.has(this.key(0, shard));
  }

  async add(shard: number, output: unknown): Promise<void> {
    await this.store.create(this.key(0, shard), OUTPUT.encode(output));
  }

  /** Call after adding a shard's output. True for at least one of a round's shards, and never before all are in. */
  async areCompleteAfter(shard: number): Promise<boolean> {
    for (let level = 0, index = shard, count = this.shards; count > 1; level++) {
      if (level > 0) await this.store.put(this.key(level, index), OUTPUT.encode(true));
      const expected = Math.min(FAN_IN, count - (index - (index % FAN_IN)));
      if ((await this.store.list(this.folder(level, index))).length < expected) return false;
      index = Math.floor(index / FAN_IN);
      count = Math.ceil(count / FAN_IN);
    }
    return true;
  }

  async missing(): Promise<number[]> {
    const present = new Set(await this.store.list(`${this.prefix}0/`));
    return indices(this.shards).filter((shard) => !present.has(this.key(0, shard)));
  }

  async readAll(): Promise<unknown[]> {
    const outputs: unknown[] = [];
    for (let first = 0; first < this.shards; first += FAN_IN) {
      const batch = indices(Math.min(FAN_IN, this.shards - first));
      outputs.push(...(await Promise.all(batch.map((i) => OUTPUT.require(this.store, this.key(0, first + i))))));
    }
    return outputs;
  }

  private folder(level: number, index: number): string {
    return `${this.prefix}${level}/${Math.floor(index / FAN_IN)}/`;
  }

  private key(level: number, index: number): string {
    return this.folder(level, index) + index;
  }
}
