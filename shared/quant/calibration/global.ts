import { type LeastSquares, levenbergMarquardt } from "../../core/solvers/levenberg-marquardt.ts";
import { type Effort, type SearchOptions, searchSettings } from "../../core/solvers/search-settings.ts";
import type { BoxSearchState, SearchSettings } from "../../core/solvers/vectors.ts";
import type { Box } from "./box.ts";
import type { Calibrator, Fit, GlobalSearch, SearchProblem } from "./calibrator.ts";
import { POLISH } from "./multi-start.ts";

/**
 * A polish costs as much as about one generation and finds the best minimum from a large share of starts, so the budget
 * goes to many polishes from distinct candidates. The number of minima grows quickly with the number of parameters.
 */
const CALIBRATION_EFFORT: Effort = {
  population: (dimension) => Math.max(4 * dimension, 12),
  generations: (dimension, polish) => (polish ? (dimension <= 5 ? 10 : 20) : 40 * dimension),
  polishes: (dimension) => (dimension <= 5 ? Math.min(8 * dimension, 32) : 96),
  epochs: 4,
  evaluationsPerEpoch: 2000,
  maxEvaluations: 1e7,
};

export function calibrationSettings({ problems, effort }: GlobalSearch, options?: SearchOptions): SearchSettings {
  return searchSettings(problems, { ...CALIBRATION_EFFORT, ...effort }, options);
}

/** The fit at the best points of a finished search. */
export function fitOfSearch(search: GlobalSearch, { polishes }: SearchSettings, state: BoxSearchState): Promise<Fit> {
  const points = state.problems.map(({ best }) => best.exact);
  return search.finish(points, polishes > 0);
}

/** A search over an objective that Levenberg-Marquardt can polish. */
export function leastSquaresSearch(
  objective: LeastSquares & { cost(point: readonly number[]): number },
  box: Box,
  warmStarts: SearchProblem["warmStarts"],
): SearchProblem {
  return {
    lower: box.lower,
    upper: box.upper,
    costs: (points) => points.map((point) => objective.cost(point)),
    async polish(start) {
      const { point, cost, iterations } = levenbergMarquardt(objective, start, POLISH);
      return { point, cost, evaluations: iterations + 1 };
    },
    warmStarts,
    describe: (point) => box.named(box.vectorAt(point)),
  };
}

/** For a fit with one minimum, which no search could improve: its job runs the fast path. */
export function withoutSearch(calibrate: Calibrator["calibrate"]): Calibrator {
  return {
    calibrate,
    search: (surface, settings, tools) => ({
      problems: [],
      finish: (_, polish) => calibrate(surface, { ...settings, polish }, tools),
    }),
  };
}
