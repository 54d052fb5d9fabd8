import { mean } from "../../../core/numerics/statistics.ts";
import type { Process } from "./process.ts";
import { type Measurement, REPLICATES, type Sums, type Tally } from "./simulate.ts";

/** With fewer paying paths than this, in effect, their scatter is a poor guide to the error. */
const FEW_HITS = 100;
/** The share of an amount that single precision may get wrong in the same way on every path. */
export const ROUNDING = 1e-7;

export interface Estimate {
  value: number;
  standardError: number;
}

/** A measurement's present value. */
export interface Measured extends Estimate {
  /** The mean of each replicate, without controls. */
  replicates: number[];
  /** The standard deviation of one path's controlled payoff. */
  deviation: number;
  /** The error that single precision may leave. */
  rounding: number;
  /** Whether few paths, or none, paid. */
  rare: boolean;
}

function entry(i: number, j: number): number {
  return i >= j ? (i * (i + 1)) / 2 + j : entry(j, i);
}

/** Takes each control in turn out of the payoff and of the later controls, which is least squares over all paths. */
function regress(replicates: Sums[], means: readonly (number | null)[]) {
  const pooled = replicates[0].map((_, at) => replicates.reduce((total, sums) => total + sums[at], 0));
  const moment = (i: number, j: number): number => pooled[entry(i, j)] / pooled[0];
  const hits = (i: number): number => (moment(i, i) === 0 ? 0 : (pooled[0] * moment(i, 0) ** 2) / moment(i, i));
  const columns = [0, ...means].map((_, column) => column + 1);
  const covariance = columns.map((i) => columns.map((j) => moment(i, j) - moment(i, 0) * moment(j, 0)));
  const errors = [0, ...means].map((exact, column) =>
    replicates.map((sums) => sums[entry(column + 1, 0)] / sums[0] - (exact ?? 0)),
  );
  const [raw] = errors;
  const rawDeviation = Math.sqrt(Math.max(covariance[0][0], 0));

  for (let control = 1; control < columns.length; control++) {
    const pivot = covariance[control];
    const isNew = pivot[control] > 1e-10 * moment(control + 1, control + 1);
    if (means[control - 1] === null || !isNew || Math.min(hits(1), hits(control + 1)) < FEW_HITS) continue;
    for (const other of [0, ...columns.slice(control, -1)]) {
      const slope = pivot[other] / pivot[control];
      covariance[other] = covariance[other].map((value, j) => value - slope * pivot[j]);
      errors[other] = errors[other].map((value, replicate) => value - slope * errors[control][replicate]);
    }
  }
  const deviation = Math.sqrt(Math.max(covariance[0][0], 0));
  return { values: errors[0], raw, deviation, rawDeviation, rare: hits(1) < FEW_HITS, paths: pooled[0] };
}

function mix(lists: readonly number[][], weights: readonly number[]): number[] {
  return lists[0].map((_, replicate) => weights.reduce((sum, weight, i) => sum + weight * lists[i][replicate], 0));
}

/**
 * So that ±1.96 of the error covers 95%, it is widened to the deviation of Student's t, and by the skew's term in the
 * Edgeworth expansion of Hall, "The bootstrap and Edgeworth expansion" (1992).
 */
function summarise(replicates: readonly number[], floor: number): Estimate {
  const value = mean(replicates);
  const [second, third] = [2, 3].map((power) => mean(replicates.map((replicate) => (replicate - value) ** power)));
  const skew = second > 0 ? third / second / Math.sqrt(second) : 0;
  const scatter = Math.sqrt(second / (REPLICATES - 3)) * (1 + (1.09 * skew * skew) / REPLICATES);
  return { value, standardError: Math.max(scatter, floor) };
}

/** From the tally of each replicate. `means` are those of the payoff's controls, with null for one that is unknown. */
export function measure(
  process: Process,
  { payoff, curve }: Measurement,
  sums: readonly Tally[number][],
  means: readonly (number | null)[],
): Measured {
  const { expiry, risk, notional = curve.forward(expiry) } = payoff;
  const discount = curve.discount(expiry);
  const levels = process.levels.map((_, level) =>
    regress(
      sums.map((replicate) => replicate[level]),
      means,
    ),
  );
  const weights = process.levels.map(({ weight }) => weight * discount);
  const replicates = mix(
    levels.map(({ raw }) => raw),
    weights,
  );
  const [{ deviation, rawDeviation, paths }] = levels;
  const rare = risk !== undefined && levels[0].rare;

  // The scatter says nothing of what no path has met, so the error is never less than a path or two could change.
  const usualPayout = risk === "cash" ? notional : notional * Math.min(Math.sqrt(process.variance(expiry)), 1);
  const onePath = Math.max(2 * rawDeviation, rare || risk === "cash" ? usualPayout : 0) / paths;
  const rounding = ROUNDING * Math.max(discount * notional, Math.abs(mean(replicates)));
  const floor = Math.max(discount * onePath, discount * notional * process.unseen(expiry, paths), rounding);
  const { value, standardError } = summarise(
    mix(
      levels.map(({ values }) => values),
      weights,
    ),
    floor,
  );
  return {
    value: risk ? Math.max(value, 0) : value,
    standardError,
    replicates,
    deviation: discount * deviation,
    rounding,
    rare,
  };
}

/** A finite difference of measurements on the same random numbers. */
export function difference(terms: readonly Measured[], weights: readonly number[]): Estimate {
  const floors = terms.map(({ rare, standardError, rounding }, i) => weights[i] * (rare ? standardError : rounding));
  return summarise(
    mix(
      terms.map(({ replicates }) => replicates),
      weights,
    ),
    Math.hypot(...floors),
  );
}
