// GJR-GARCH(1,1): Glosten, Jagannathan and Runkle, "On the relation between the expected value and the volatility of the
// nominal excess return on stocks" (1993).
import { mean } from "../../../core/numerics/statistics.ts";
import { bfgs } from "../../../core/solvers/bfgs.ts";

/** The next variance is omega + (alpha, plus gamma after a fall) × the squared return + beta × this variance. */
export interface Garch {
  omega: number;
  alpha: number;
  gamma: number;
  beta: number;
  /** The returns' mean square, from which the recursion starts. */
  variance: number;
}

/** Of omega as a share of the variance, then the weights of a rise and of a fall, then beta. None lets a variance reach 0. */
const BOUNDS = { lower: [1e-4, 0, 0, 0], upper: [1, 1, 1, 0.995] };
/** Typical of an index's daily returns. */
const START = [0.02, 0.03, 0.12, 0.9];

/** At each row, the deviation of the return into the next, from the returns into this row and earlier ones. */
export function garchVols({ omega, alpha, gamma, beta, variance }: Garch, returns: Float64Array): Float64Array {
  const vols = new Float64Array(returns.length);
  let next = variance;
  for (let row = 0; row < returns.length; row++) {
    const move = returns[row];
    if (row > 0) next = omega + (move < 0 ? alpha + gamma : alpha) * move * move + beta * next;
    vols[row] = Math.sqrt(next);
  }
  return vols;
}

/** By Gaussian quasi-maximum likelihood, which is consistent whatever the tails. The first return is not read. */
export function fitGarch(returns: Float64Array): Garch {
  const variance = mean(returns.subarray(1).map((move) => move * move));
  const modelAt = ([share, rise, fall, beta]: readonly number[]): Garch => ({
    omega: share * variance,
    alpha: rise,
    gamma: fall - rise,
    beta,
    variance,
  });
  const deviance = (point: readonly number[]): number => {
    const vols = garchVols(modelAt(point), returns);
    let sum = 0;
    for (let row = 1; row < returns.length; row++) {
      const expected = vols[row - 1] * vols[row - 1];
      sum += Math.log(expected / variance) + (returns[row] * returns[row]) / expected;
    }
    return sum / returns.length;
  };
  return modelAt(bfgs(deviance, BOUNDS, START).point);
}
