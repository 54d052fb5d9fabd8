// A synthetic market has no sentiment of its own. It gets one from a regression of the real markets' on their optima.

import type { ExogenousInput } from "../../core/networks/surrogate.ts";
import { cholesky, choleskySolve, dot } from "../../core/numerics/linear-algebra.ts";
import type { Random } from "../../core/numerics/random.ts";
import { mean } from "../../core/numerics/statistics.ts";
import type { Values } from "../models/parameters.ts";
import { variableOf } from "../surrogate/exogenous.ts";

export interface Regression extends ExogenousInput {
  centre: number[];
  /** Of the standardised variable, on solver coordinates. */
  slopes: number[];
  /** The adjusted R², from 0 to 1. */
  explained: number;
}

export interface Observation {
  point: number[];
  exogenous?: Values;
}

export const FEWEST_OBSERVATIONS = 20;
/** Keeps a coordinate that hardly varies from getting a large slope. */
const RIDGE = 1e-3;
/** A variable whose deviation is below this share of its mean is a constant. */
const ROUNDING = 1e-9;

/** Undefined if the variable is too rare, or never varies. */
export function regress(name: string, observations: readonly Observation[]): Regression | undefined {
  const present = observations.filter(({ exogenous }) => variableOf(exogenous, name) !== undefined);
  const values = present.flatMap(({ exogenous }) => variableOf(exogenous, name) ?? []);
  const average = mean(values);
  const deviation = Math.sqrt(mean(values.map((value) => (value - average) ** 2)));
  if (present.length < FEWEST_OBSERVATIONS || !(deviation > ROUNDING * Math.abs(average) && deviation < Infinity)) {
    return undefined;
  }
  const count = present.length;
  const scores = values.map((value) => (value - average) / deviation);
  const centre = present[0].point.map((_, i) => mean(present.map(({ point }) => point[i])));
  const columns = centre.map((middle, i) => present.map(({ point }) => point[i] - middle));
  const normal = columns.flatMap((a, i) => columns.map((b, j) => dot(a, b) / count + (i === j ? RIDGE : 0)));
  const slopes = columns.map((column) => dot(column, scores) / count);
  cholesky(normal, centre.length);
  choleskySolve(normal, slopes);

  const residuals = scores.map((score, n) => slopes.reduce((rest, slope, i) => rest - slope * columns[i][n], score));
  const unexplained = dot(residuals, residuals) / count;
  const explained = Math.max(1 - (unexplained * (count - 1)) / (count - centre.length - 1), 0);
  // Some fit arises by chance. Shrinking it away keeps noise from looking informative in every synthetic market.
  const shrink = explained && Math.sqrt(explained / (1 - unexplained));
  return { name, mean: average, deviation, centre, slopes: slopes.map((slope) => slope * shrink), explained };
}

export function drawVariables(regressions: readonly Regression[], point: readonly number[], random: Random): Values {
  return Object.fromEntries(
    regressions.map(({ name, mean: average, deviation, centre, slopes, explained }) => {
      const score = random.normal(dot(slopes, point) - dot(slopes, centre), Math.sqrt(1 - explained));
      return [name, average + deviation * score];
    }),
  );
}
