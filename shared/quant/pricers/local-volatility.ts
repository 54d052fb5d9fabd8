import { countBelow } from "../../core/numerics/lists.ts";

/** The diffusion dx = −v/2 dt + √v dW of x = ln(spot / forward), where the variance v depends on the time and on x. */
export interface LocalVolatility {
  /** The times, rising, at which v changes. It is constant in time up to each, and after the last. */
  times: readonly number[];
  /** Writes the annual variance at each x. At one of `times` it is that of the stretch which ends there. */
  variances(years: number, logMoneyness: Float64Array, into: Float64Array): void;
  /** As it stands after a time, where some of its variance is tied to dates and not to the time to expiry. */
  later?(years: number): LocalVolatility;
}

/** Makes the function that gives the variance of x up to a time, were x to stay at 0. */
export function varianceAtMoney(local: LocalVolatility): (years: number) => number {
  const starts = [0, ...local.times];
  const [money, variance] = [new Float64Array(1), new Float64Array(1)];
  const rates = starts.map((start, i) => {
    local.variances((start + (starts[i + 1] ?? start + 1)) / 2, money, variance);
    return variance[0];
  });
  const totals = [0];
  for (let i = 1; i < starts.length; i++) totals.push(totals[i - 1] + rates[i - 1] * (starts[i] - starts[i - 1]));
  return (years) => {
    const stretch = countBelow(local.times, years);
    return totals[stretch] + rates[stretch] * (years - starts[stretch]);
  };
}

/** A path of so many deviations is about the highest among a run's. It is followed in so many steps. */
const [RARE_DEVIATIONS, RARE_STEPS] = [4, 16];

/** The variance of x up to a time, as a path that rises to the far upper tail meets it. */
export function varianceOnRise(local: LocalVolatility, years: number): number {
  const [x, variance] = [new Float64Array(1), new Float64Array(1)];
  for (let step = 0; step < RARE_STEPS; step++) {
    local.variances((years * (step + 0.5)) / RARE_STEPS, x, variance);
    x[0] += (RARE_DEVIATIONS * Math.sqrt(variance[0] * years)) / RARE_STEPS;
  }
  return (x[0] / RARE_DEVIATIONS) ** 2;
}

/** With this added to every local vol, but none taken below 0. */
export function shiftedBy(local: LocalVolatility, shift: number): LocalVolatility {
  return {
    times: local.times,
    variances(years, logMoneyness, into) {
      local.variances(years, logMoneyness, into);
      for (let i = 0; i < logMoneyness.length; i++) into[i] = Math.max(Math.sqrt(into[i]) + shift, 0) ** 2;
    },
  };
}
