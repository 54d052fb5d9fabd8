import { type FourierKernel, LANES } from "./kernel.ts";

export interface Contour {
  alpha: number;
  /** The cumulant at alpha. */
  logLevel: number;
}

const MAX_ROUNDS = 12;
const NEAREST_TO_POLE = 1e-3;
/** Once the neighbouring orders are within this of the least log height, a finer search would save under a digit. */
const FLAT_ENOUGH = 2;

/**
 * The contour on which a far option's integrand is least, and so hardly cancels: Lord and Kahl, "Optimal Fourier
 * inversion in semi-analytical option pricing" (2007). Undefined if the model has no moment on that side.
 */
export function saddleContour(
  kernel: FourierKernel,
  vector: readonly number[],
  years: number,
  k: number,
): Contour | undefined {
  const values: Record<string, number> = {};
  for (let i = 0; i < vector.length; i++) values[kernel.inputs[i]] = vector[i];
  // The search is over the logarithm of the distance from the pole, on ever finer ladders.
  let low = Math.log(NEAREST_TO_POLE);
  let rung = Math.log(10);
  let contour: Contour | undefined;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const orders: number[] = [];
    for (let lane = 0, distance = Math.exp(low), ratio = Math.exp(rung); lane < LANES; lane++, distance *= ratio) {
      orders.push(k >= 0 ? 1 + distance : -distance);
    }
    const cumulants = kernel.cumulantsAt(orders);
    const heightAt = (lane: number): number => {
      const alpha = orders[lane];
      if (kernel.model.hasMoment?.(values, alpha, years) === false) return Infinity;
      return cumulants[lane] + (1 - alpha) * k - Math.log(alpha * (alpha - 1));
    };

    // The height is convex, so the first rise ends the search.
    let lane = 0;
    let before = Infinity;
    let least = heightAt(0);
    let after = heightAt(1);
    while (after < least) {
      [before, least] = [least, after];
      lane++;
      after = lane + 1 < LANES ? heightAt(lane + 1) : Infinity;
    }
    if (!Number.isFinite(least)) break;
    contour = { alpha: orders[lane], logLevel: cumulants[lane] };
    if (lane + 1 === LANES || Math.max(before, after) - least < FLAT_ENOUGH) break;
    low += (lane - 1) * rung;
    rung *= 2 / (LANES - 1);
  }
  return contour;
}
