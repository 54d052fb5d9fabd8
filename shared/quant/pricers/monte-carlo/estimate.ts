import { dot } from "../../../core/numerics/linear-algebra.ts";
import { indices } from "../../../core/numerics/lists.ts";
import { mean, total } from "../../../core/numerics/statistics.ts";
import { withEarlyExercise } from "./american.ts";
import { type Book, notionalOf, outlookOf, type Trade } from "./book.ts";
import type { Levels } from "./process.ts";
import { type Moments, REPLICATES } from "./tally.ts";

/** With fewer paying paths than this, in effect, their scatter is a poor guide to the error. */
const FEW_HITS = 100;
/** The share of an amount that single precision may get wrong in the same way on every path. */
export const ROUNDING = 1e-7;
/** A control with less than this share of its mean square left to explain only repeats those before it. */
const COLLINEAR = 1e-10;
/** The normal quantile of a two-sided 95% interval. */
const Z = 1.96;
/**
 * The Edgeworth expansion of a studentised mean of n samples widens that interval by this times skew²/n of itself: Hall,
 * "The bootstrap and Edgeworth expansion" (1992). It comes to 1.08.
 */
const SKEW_WIDENING = (Z ** 4 + 2 * Z ** 2 - 3) / 18;

export interface Estimate {
  value: number;
  standardError: number;
}

/** A trade's present value. */
export interface Measured extends Estimate {
  /** The estimate of each replicate. */
  replicates: number[];
  /** How far extrapolation has moved it from the value on the finest level. */
  correction: Estimate;
  /** The least error that can be claimed, whatever their scatter. */
  floor: number;
  /** The standard deviation of one path's controlled payoff. */
  deviation: number;
  /** The standard error of that payoff's mean, before any early exercise is added. */
  pathError: number;
  /** The error that single precision may leave. */
  rounding: number;
  /** The error that the grid of early exercise leaves. */
  gridError: number;
  /** Whether few paths, or none, paid. */
  rare: boolean;
}

/** Takes each control in turn out of the payoff and of the later controls, which is least squares over all paths. */
function regress({ paths: counts, sums, products }: Moments, means: readonly (number | null)[]) {
  const paths = total(counts);
  const columns = indices(sums.length);
  const averages = sums.map((column) => total(column) / paths);
  const moment = (i: number, j: number): number => (i >= j ? products[(i * (i + 1)) / 2 + j] / paths : moment(j, i));
  const hits = (i: number): number => (moment(i, i) === 0 ? 0 : (paths * averages[i] ** 2) / moment(i, i));
  const covariance = columns.map((i) => columns.map((j) => moment(i, j) - averages[i] * averages[j]));
  const errors = [0, ...means].map((exact, column) => sums[column].map((sum, i) => sum / counts[i] - (exact ?? 0)));
  const rawDeviation = Math.sqrt(Math.max(covariance[0][0], 0));

  for (const control of columns.slice(1)) {
    const pivot = covariance[control];
    const isNew = pivot[control] > COLLINEAR * moment(control, control);
    if (means[control - 1] === null || !isNew || Math.min(hits(0), hits(control)) < FEW_HITS) continue;
    for (const other of [0, ...columns.slice(control + 1)]) {
      const slope = pivot[other] / pivot[control];
      covariance[other] = covariance[other].map((value, j) => value - slope * pivot[j]);
      errors[other] = errors[other].map((value, replicate) => value - slope * errors[control][replicate]);
    }
  }
  const deviation = Math.sqrt(Math.max(covariance[0][0], 0));
  return { values: errors[0], deviation, rawDeviation, rare: hits(0) < FEW_HITS, paths };
}

/** The weighted sum of some lists of replicates. */
export function mix(lists: readonly (readonly number[])[], weights: readonly number[]): number[] {
  return indices(REPLICATES).map((replicate) =>
    weights.reduce((sum, weight, i) => sum + weight * lists[i][replicate], 0),
  );
}

/** So that ±1.96 of the error covers 95%, it is widened to the deviation of Student's t, and for skew. */
export function summarise(replicates: readonly number[], floor: number): Estimate {
  const value = mean(replicates);
  const [second, third] = [2, 3].map((power) => mean(replicates.map((replicate) => (replicate - value) ** power)));
  const skew = second > 0 ? third / second / Math.sqrt(second) : 0;
  const scatter = Math.sqrt(second / (REPLICATES - 3)) * (1 + (SKEW_WIDENING * skew * skew) / REPLICATES);
  return { value, standardError: Math.max(scatter, floor) };
}

/** From its moments on each level. `means` are those of its controls, with null for one that is unknown. */
export function measure(
  book: Book,
  trade: Trade,
  levels: Levels,
  moments: readonly Moments[],
  means: readonly (number | null)[],
): Measured {
  const { expiry, risk } = trade.payoff;
  const outlook = outlookOf(book, trade);
  const [notional, discount] = [notionalOf(book, trade), outlook.discount(expiry)];
  const fits = moments.map((level) => regress(level, means));
  const simulated = mix(
    fits.map(({ values }) => values),
    levels.map(({ weight }) => weight * discount),
  );
  const { replicates, gridError } = withEarlyExercise(book, book, trade, simulated);
  const [{ deviation, rawDeviation, paths }] = fits;
  const rare = risk !== undefined && fits[0].rare;

  // The scatter says nothing of what no path has met, so the error is never less than a path or two could change.
  const spread = Math.sqrt(outlook.most((process) => process.variance(expiry)));
  const usualPayout = risk === "cash" ? notional : notional * Math.min(spread, 1);
  const onePath = Math.max(2 * rawDeviation, rare || risk === "cash" ? usualPayout : 0) / paths;
  const unseen = notional * outlook.most((process) => process.unseen(expiry, paths));
  const rounding = ROUNDING * Math.max(discount * notional, Math.abs(mean(replicates)));
  const pathFloor = Math.max(discount * onePath, discount * unseen, rounding);
  const floor = Math.max(pathFloor, gridError);
  const { value, standardError } = summarise(replicates, floor);
  return {
    value: risk ? Math.max(value, 0) : value,
    standardError,
    replicates,
    correction: summarise(mix([simulated, fits[0].values], [1, -discount]), 0),
    floor,
    deviation: discount * deviation,
    pathError: summarise(simulated, pathFloor).standardError,
    rounding,
    gridError,
    rare,
  };
}

/** Whether no number of paths can lower a price's error. */
export const isGridBound = ({ standardError, gridError }: Measured): boolean => standardError <= gridError;

/** A correction counts only as far as it passes this many of its own standard errors. */
const SIGNIFICANT = 2;

/** Whether extrapolation corrected a price by so much that what it leaves may pass the standard error. */
export function leavesBias(book: Book, trade: Trade, { correction, standardError }: Measured): boolean {
  const share = outlookOf(book, trade).most((process) => process.residual?.(trade.payoff.expiry) ?? 0);
  return (
    !trade.isProbe && share * (Math.abs(correction.value) - SIGNIFICANT * correction.standardError) > standardError
  );
}

/** The root of the sum of squares, of any number of terms. */
export function norm(values: readonly number[]): number {
  return Math.sqrt(dot(values, values));
}

/** A book's value. Its trades share their paths, so their errors offset as they do. */
export function bookValue({ trades }: Book, measured: readonly Measured[]): Estimate {
  const quantities = trades.map(({ quantity }) => quantity);
  const replicates = mix(
    measured.map((each) => each.replicates),
    quantities,
  );
  const { standardError } = summarise(replicates, norm(measured.map(({ floor }, i) => quantities[i] * floor)));
  return { value: total(measured.map(({ value }, i) => quantities[i] * value)), standardError };
}
