// Where the nodes go. A mesh of each level has `level` cells for every cell of the first, so that errors extrapolate.
import { type Diffusion, decayedTime, LocalVariances, meanVariance, type SquareRootVariance } from "./diffusion.ts";

/** How far the log of spot over forward may go by an expiry. */
export interface Extent {
  /** Its standard deviation, near the money. */
  deviation: number;
  down: number;
  up: number;
}

/** A mesh is at least this wide, so that rounding leaves its second differences alone. */
export const LEAST_DEVIATION = 1e-5;
/** In standard deviations. An end's error is the chance of getting there times the time value there, both tiny. */
const REACH = 4.5;
/** The further reach under a random variance, in the lengths over which its tail decays. */
const TAIL_REACH = 1.5;
/** Spot is never taken to move by more powers of e than this. */
const FARTHEST = 40;
/** Distances at which the local vol is read to find the reach, in deviations at the money. */
const PROBES = [0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 40];
/** Variances reach this multiple of the root of their highest mean, and this many lengths of their tail beyond. */
const VARIANCE_REACH = { mean: 1.2, tail: 2.6 };
/** They are evenly spaced in vol up to about this share of the mean vol. */
const VARIANCE_WIDTH = 0.7;

export function extentOf({ local, random }: Diffusion, years: number): Extent {
  const scale = years * (random ? meanVariance(random, years) : 1);
  const deviationsAt = (points: number[]): Float64Array => {
    const variances = new LocalVariances(local, Float64Array.from(points));
    variances.average(0, years);
    return variances.means.map((variance) => Math.max(Math.sqrt(scale * variance), LEAST_DEVIATION));
  };
  const [deviation] = deviationsAt([0]);
  const [down, up] = [-1, 1].map((side) => {
    const deviations = deviationsAt(PROBES.map((probe) => side * probe * deviation));
    let [distance, left] = [0, REACH];
    for (let i = 0; i < PROBES.length && left > 0; i++) {
      const length = Math.min(PROBES[i] * deviation - distance, left * deviations[i]);
      distance += length;
      left -= length / deviations[i];
    }
    // A random variance adds an exponential tail, longer on the side where it rises.
    const tail = random && scale > 0 ? random.sigma * decayedTime(random, years) * (1 + side * random.rho) : 0;
    return Math.min(distance + (tail && (TAIL_REACH * tail * deviation) / Math.sqrt(scale)), FARTHEST);
  });
  return { deviation, down, up };
}

/** Variances from 0 to one that is seldom passed by an expiry, whose roots are spaced as sinh. */
export function varianceNodes(variance: SquareRootVariance, years: number, count: number): Float64Array {
  const { v0, kappa, theta, sigma } = variance;
  const duration = decayedTime(variance, years);
  const highestMean = Math.max(v0, v0 + (theta - v0) * kappa * duration, LEAST_DEVIATION ** 2);
  // The chance that √v passes its mean's root by r·sigma·√(duration/2) is about exp(−r²).
  const top = VARIANCE_REACH.mean * Math.sqrt(highestMean) + VARIANCE_REACH.tail * sigma * Math.sqrt(duration / 2);
  const width = VARIANCE_WIDTH * Math.sqrt(Math.max(meanVariance(variance, years), highestMean / 4));
  const spacing = Math.asinh(top / width) / (count - 1);
  return Float64Array.from({ length: count }, (_, node) => (width * Math.sinh(spacing * node)) ** 2);
}
