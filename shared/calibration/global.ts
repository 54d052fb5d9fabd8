import type { Effort } from "../solvers/search-settings.ts";

/**
 * A polish costs as much as about one generation and finds the best minimum from a large share of starts, so the budget
 * goes to many polishes from distinct candidates. The number of minima grows quickly with the number of parameters.
 */
export const CALIBRATION_EFFORT: Effort = {
  population: (dimension) => Math.max(4 * dimension, 12),
  generations: (dimension, polish) => (polish ? (dimension <= 5 ? 10 : 20) : 40 * dimension),
  polishes: (dimension) => (dimension <= 5 ? Math.min(8 * dimension, 32) : 96),
  epochs: 4,
  evaluationsPerEpoch: 2000,
  maxEvaluations: 1e7,
};
