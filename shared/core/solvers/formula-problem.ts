import type { Formula } from "../expressions/formula.ts";
import { bfgs } from "./bfgs.ts";
import type { Effort } from "./search-settings.ts";
import type { Bounds } from "./unit-cube.ts";
import type { BoxProblem } from "./vectors.ts";

/** A formula costs microseconds and may have any number of minima, so the evolution is long. */
export const FORMULA_EFFORT: Effort = {
  population: (dimension) => Math.min(40 + 4 * dimension, 120),
  generations: (dimension) => Math.min(100 * dimension, 2000),
  polishes: (dimension) => (dimension <= 20 ? 24 : 8),
  epochs: 4,
  evaluationsPerEpoch: 50_000,
  maxEvaluations: 1e8,
};

export function formulaProblem(formula: Formula, bounds: Bounds): BoxProblem {
  return {
    ...bounds,
    costs: formula.each ?? ((points) => points.map(formula)),
    polish: async (start) => bfgs(formula, bounds, start),
  };
}
