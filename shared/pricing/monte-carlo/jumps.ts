import type { JumpName } from "../../models/jumps.ts";
import type { Values } from "../../models/model.ts";
import { normalCdf } from "../../numerics/normal.ts";
import type { Stage } from "./dynamics.ts";
import { BLOCK, floats } from "./workspace.ts";

/** The yearly growth that the jumps add to spot, and that its drift must give back. */
export function jumpGrowth({ lambda, jumpMean, jumpVol }: Values<JumpName>): number {
  return lambda === 0 ? 0 : lambda * Math.expm1(jumpMean + (jumpVol * jumpVol) / 2);
}

/** The Poisson distribution function, out to where no draw can reach. */
function poissonCdf(mean: number): number[] {
  const cdf = [Math.exp(-mean)];
  for (let count = 1, logMass = -mean; count < mean + 8 * Math.sqrt(mean) + 16; count++) {
    logMass += Math.log(mean / count);
    cdf.push(cdf[count - 1] + Math.exp(logMass));
  }
  return cdf;
}

/** The first position in an ascending list whose value is at least `value`, or else the last. */
function search(ascending: readonly number[], value: number): number {
  let low = 0;
  for (let high = ascending.length - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Makes the function that draws a block's jumps. Their number and their sum come from Sobol points, and each then
 * takes a uniform time and its share of the sum. The cost is by the jump, not by the step.
 */
export function jumpDrawer(
  { lambda, jumpMean, jumpVol }: Values<JumpName>,
  { times, steps, noise }: Stage,
): () => void {
  const ends = times.slice(1);
  const horizon = ends[ends.length - 1];
  const cdf = poissonCdf(lambda * horizon);
  const counts = noise.normal() / 4;
  const sums = noise.normal() / 4;
  const first = steps.jumps / 4;
  return () => {
    const random = noise.random();
    floats.fill(0, first, first + ends.length * BLOCK);
    for (let path = 0; path < BLOCK; path++) {
      let left = search(cdf, normalCdf(floats[counts + path]));
      for (let sum = Math.sqrt(left) * floats[sums + path]; left > 0; left--) {
        const size = left === 1 ? sum : random.normal(sum / left, Math.sqrt(1 - 1 / left));
        floats[first + search(ends, random.uniform(0, horizon)) * BLOCK + path] += jumpMean + jumpVol * size;
        sum -= size;
      }
    }
  };
}
