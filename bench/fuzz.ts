import { Random } from "../shared/core/numerics/random.ts";
import { TARGETS } from "./fuzz/targets.ts";
import { checkedApi, Trials } from "./support/checked-api.ts";
import { type Mutator, mutatedRequest, mutatedText, withWrongNumber } from "./support/mutations.ts";
import { printTable } from "./support/timing.ts";

/** A case is several requests, or a whole job. Each sound one takes a small part of this. */
const MAX_MS = 5000;
const MAX_MB = 1000;
const SOUND_CASES = 10;

/** A case's number gives the same input again. */
export async function benchFuzz(_: unknown, __: unknown, scale: number): Promise<void> {
  const rows = [];
  for (const { name, cases, run } of TARGETS) {
    // A sample that is itself refused would let no mutation of it reach far.
    for (let index = 0; index < SOUND_CASES; index++) {
      const random = new Random(index);
      await run(
        checkedApi(),
        { text: (...seeds) => random.pick(seeds), request: (seed) => seed, number: (seed) => seed },
        random,
      );
    }
    const trials = new Trials(MAX_MS);
    for (let index = 0; index < scale * cases; index++) {
      const random = new Random(index);
      const mutate: Mutator = {
        text: (...seeds) => mutatedText(random.pick(seeds), random),
        number: (seed) => withWrongNumber(seed, random),
        request: (seed) => mutatedRequest(seed, random),
      };
      await trials.run(`${name}, case ${index}`, async () => {
        await run(checkedApi(), mutate, random);
        if (process.memoryUsage.rss() > MAX_MB * 2 ** 20) throw new Error(`The process holds over ${MAX_MB} MB`);
      });
    }
    rows.push({ Input: name, ...trials.counts, "Slowest, ms of CPU": trials.slowestMs });
  }
  printTable("Mutated inputs", rows);
}
