import type { Effort } from "../solvers/search-settings.ts";

/**
 * A polish costs as much as a few generations and finds the best minimum from a large share of starts, so the budget
 * goes to many polishes from distinct candidates. The number of minima grows quickly with the number of parameters.
 */
export const CALIBRATION_EFFORT: Effort = {
  population: (dimension) => Math.max(4 * dimension, 12),
  generations: (dimension, polish) => (polish ? Math.max(10 * (dimension - 4), 10) : 40 * dimension),
  polishes: (dimension) => (dimension <= 5 ? 3 : 5),
  epochs: 4,
  evaluationsPerEpoch: 2000,
  maxEvaluations: 1e7,
};
