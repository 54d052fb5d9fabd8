import { blackVega, impliedTotalVol } from "../../market/black.ts";
import type { Grid } from "../../market/surface.ts";
import { measure } from "../../pricers/monte-carlo/estimate.ts";
import { timeGrid } from "../../pricers/monte-carlo/grid.ts";
import type { Curve } from "../../pricers/monte-carlo/paths.ts";
import { european } from "../../pricers/monte-carlo/payoffs.ts";
import { batchesOf, simulate } from "../../pricers/monte-carlo/simulate.ts";
import type { RoughBergomiParameters } from "./parameters.ts";
import { roughBergomiProcess } from "./process.ts";

const UNIT: Curve = { forward: () => 1, discount: () => 1 };

/** The rest of the parameters, and the points at which to price. */
export interface RoughCase extends Omit<RoughBergomiParameters, "hurst"> {
  grid: Grid;
}

export interface RoughSettings {
  /** At least 32. A power of two does best. */
  paths: number;
  /** The least number of steps to each expiry. */
  steps: number;
  seed: number;
}

export interface SimulatedVols {
  /** NaN where the simulated price fixes no vol. */
  vols: Float64Array;
  /** In vol. Large where few paths pay, and Infinity where the vol is NaN. */
  standardErrors: Float64Array;
}

/**
 * Rough Bergomi's implied vols by conditional Monte Carlo. The cases share the Volterra paths of one hurst. The random
 * numbers depend only on the settings and the set of expiries, so the vols are smooth in every parameter.
 */
export function roughVols(
  hurst: number,
  cases: readonly RoughCase[],
  { paths, steps, seed }: RoughSettings,
): SimulatedVols[] {
  const models = cases.map((variant) => roughBergomiProcess({ ...variant, hurst }));
  const measurements = cases.flatMap((variant, which) =>
    variant.grid.slices.flatMap(({ years, start, end }) =>
      Array.from(variant.grid.logMoneyness.subarray(start, end), (k) => ({
        process: models[which],
        curve: UNIT,
        payoff: european({ type: k < 0 ? "put" : "call", strike: Math.exp(k), expiry: years }),
      })),
    ),
  );
  const expiries = [...new Set(measurements.map(({ payoff }) => payoff.expiry))];
  const times = timeGrid(
    models[0],
    expiries.map((expiry) => ({ dates: [expiry], expiry, stepsPerYear: steps / expiry })),
  );
  const tallies = simulate(times, measurements, seed, batchesOf(0, paths));

  let index = 0;
  return cases.map(({ grid: { logMoneyness } }, which) => {
    const vols = new Float64Array(logMoneyness.length);
    const standardErrors = new Float64Array(logMoneyness.length);
    logMoneyness.forEach((k, point) => {
      const measurement = measurements[index];
      const { value, standardError } = measure(
        models[which],
        measurement,
        tallies.map((tally) => tally[index]),
        [measurement.payoff.controls[0].mean(models[which], UNIT) ?? null],
      );
      const rootYears = Math.sqrt(measurement.payoff.expiry);
      const totalVol = value > 0 ? impliedTotalVol(k, value) : Number.NaN;
      vols[point] = totalVol / rootYears;
      standardErrors[point] = totalVol > 0 ? standardError / blackVega(k, totalVol) / rootYears : Infinity;
      index++;
    });
    return { vols, standardErrors };
  });
}
