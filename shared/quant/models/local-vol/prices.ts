import { checkBudget } from "../../../core/numerics/budget.ts";
import { blackVega, impliedTotalVols } from "../../market/black.ts";
import type { Grid } from "../../market/surface.ts";
import type { Valuation } from "../../pricers/valuation.ts";
import { ForwardStep, type TimeValues, timeValuesToday } from "./forward-equation.ts";
import { FURTHEST_STRIKE, type Stretch } from "./parameters.ts";
import { KnotSpline, SPLINE_ORDER, stretchAt } from "./spline.ts";

/** As a share of the price at the money, a smaller one is too near the solver's error to fix a vol. */
export const SMALLEST_SHARE = 5e-9;
/** Before this share of the first stretch, the grid shrinks with the root of the time, and so stays fine enough. */
const EARLY = 0.25;
/** The grid has room for no narrower one. It is a second's move at a vol of 0.6%. */
const NARROWEST_WIDTH = 1e-6;

/** The prices at the start of each stretch, as far as they have been needed. */
const starts = new WeakMap<readonly Stretch[], TimeValues[]>();

function crossed(start: TimeValues, stretch: Stretch, duration: number): ForwardStep {
  const step = new ForwardStep(start, new KnotSpline(stretch, stretch.vols.length), duration);
  step.solve(stretch.vols.map(Math.log));
  return step;
}

function startOf(stretches: readonly Stretch[], position: number, years: number): TimeValues {
  const [{ width, years: firstYears }] = stretches;
  if (years < EARLY * firstYears)
    return timeValuesToday(Math.max(width * Math.sqrt(years / (EARLY * firstYears)), NARROWEST_WIDTH));
  const known = starts.get(stretches) ?? [timeValuesToday(width)];
  starts.set(stretches, known);
  for (let i = known.length - 1; i < position; i++)
    known.push(crossed(known[i], stretches[i], stretches[i].years - (stretches[i - 1]?.years ?? 0)).end());
  return known[position];
}

/** The vols are held by moneyness as the forward moves, and vega is to a parallel move of the smile. */
export function valueByDupire(stretches: readonly Stretch[], { slices, logMoneyness }: Grid): Valuation[] {
  const weights = new Float64Array(SPLINE_ORDER);
  return slices.flatMap(({ years, start, end }) => {
    checkBudget();
    const position = stretchAt(stretches, years);
    const duration = years - (stretches[position - 1]?.years ?? 0);
    const step = crossed(startOf(stretches, position, years), stretches[position], duration);
    const { grid, values } = step.end();
    const ks = logMoneyness.subarray(start, end);
    let node = grid.centre;
    const valuations = Array.from(ks, (k): Valuation => {
      if (Math.abs(k) >= FURTHEST_STRIKE) return { price: 0, delta: 0, gamma: 0, vega: 0, timeSlope: 0 };
      const strike = Math.exp(k);
      node = grid.nodeBelow(strike, node);
      const [curvature, slope, price] = [2, 1, 0].map((derivative) => {
        grid.weights(node, strike, weights, 0, derivative);
        return weights.reduce((sum, weight, i) => sum + weight * (values[node + i] + grid.intrinsic(node + i, k)), 0);
      });
      const rate = weights.reduce((sum, weight, i) => sum + weight * step.rate[node + i], 0);
      const gamma = Math.max(strike * strike * curvature, 0);
      return { price, delta: price - strike * slope, gamma, vega: 0, timeSlope: Math.max(rate / duration, 0) };
    });
    const totalVols = impliedTotalVols(
      ks,
      Float64Array.from(valuations, ({ price }) => price),
    );
    valuations.forEach((valuation, i) => {
      if (!(valuation.price >= SMALLEST_SHARE * values[grid.centre] && totalVols[i] > 0)) return;
      valuation.impliedVol = totalVols[i] / Math.sqrt(years);
      valuation.vega = blackVega(ks[i], totalVols[i]) * Math.sqrt(years);
    });
    return valuations;
  });
}
