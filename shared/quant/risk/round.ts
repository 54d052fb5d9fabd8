// Risk takes one round, after the prices. This sizes it: the paths of each study, and the shards that share them.
import { cached, indices } from "../../core/numerics/lists.ts";
import { clamp } from "../../core/numerics/statistics.ts";
import { InputError } from "../../errors.ts";
import { pathCost, payoffCost } from "../pricers/monte-carlo/book.ts";
import type { Goal } from "../pricers/monte-carlo/limits.ts";
import { firstSteps } from "../pricers/monte-carlo/run.ts";
import { gridOf } from "../pricers/monte-carlo/steps.ts";
import { REPLICATES } from "../pricers/monte-carlo/tally.ts";
import { BLOCK } from "../pricers/monte-carlo/workspace.ts";
import { type Study, scenariosOf } from "./sensitivity.ts";

/** About the work of a job's risk, in Heston path-steps. Past it, risk takes fewer paths than the prices did. */
const MAX_RISK_WORK = 6e10;
/** Fewer would leave a replicate less than one block. */
const LEAST_PATHS = REPLICATES * BLOCK;
/** Risk is refused if even those paths would take this many times that work. */
const MAX_OVERRUN = 16;
/** Where risk takes fewer paths than the prices, a noisy study takes this many times more, which halves its error. */
const NOISY_FACTOR = 4;
/** A study is cut into shards of about this much work. Each repeats its refits, so they are kept large. */
const SHARD_WORK = 2e9;

/** It is plain JSON. */
export interface RiskRound {
  /** For each study. */
  paths: number[];
  /** For each trade. */
  stepsPerYear: number[];
  /** For each study, how many shards share its replicates. */
  slices: number[];
}

/** A trade that has since ended had no steps in the prices, and may need them in an earlier book. */
export function stepsOf({ book }: Study, goal: Goal, stepsPerYear: readonly number[]): number[] {
  return firstSteps(book, goal).map((steps, i) => stepsPerYear[i] || steps);
}

export function riskRound(
  studies: readonly Study[],
  goal: Goal,
  prices: { paths: number; stepsPerYear: number[] },
): RiskRound {
  const { stepsPerYear } = prices;
  const costs = studies.map((study) => {
    const { book, pathSets } = study;
    const times = gridOf(book, stepsOf(study, goal, stepsPerYear));
    const byTrades = new Map<string, number>();
    const costOf = ({ trades }: { trades: number[] }): number =>
      cached(byTrades, `${trades}`, () =>
        payoffCost(
          book,
          trades.map((index) => book.trades[index]),
          times,
        ),
      );
    return scenariosOf(study).reduce(
      (sum, each) => sum + costOf(each),
      (pathSets * pathCost(book, times)) / book.assets.length,
    );
  });
  const affordable = 2 ** Math.floor(Math.log2(MAX_RISK_WORK / costs.reduce((sum, cost) => sum + cost)));
  if (affordable * MAX_OVERRUN < LEAST_PATHS)
    throw new InputError(
      "too-large",
      "This much risk on this book is too much for one job: ask for less, or split the book",
      ["risk"],
    );
  const paths = studies.map(({ isNoisy }) =>
    Math.min(prices.paths, (isNoisy ? NOISY_FACTOR : 1) * Math.max(affordable, LEAST_PATHS)),
  );
  const slices = costs.map((cost, i) =>
    clamp(2 ** Math.round(Math.log2((paths[i] * cost) / SHARD_WORK)), 1, REPLICATES),
  );
  return { paths, stepsPerYear, slices };
}

export function shardsOf({ slices }: RiskRound): { study: number; slice: number }[] {
  return slices.flatMap((count, study) => indices(count).map((slice) => ({ study, slice })));
}
