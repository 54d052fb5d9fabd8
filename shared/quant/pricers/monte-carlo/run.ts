// A run is a series of rounds. Each is cut into shards that are pure functions, and `conclude` then decides whether
// to stop, to add paths, or to start again on a finer grid. Nothing depends on how many workers there are.

import { indices } from "../../../core/numerics/lists.ts";
import { clamp } from "../../../core/numerics/statistics.ts";
import { InputError } from "../../../errors.ts";
import type { Warning } from "../../../warnings/catalogue.ts";
import { type Book, pathCost, payoffCost } from "./book.ts";
import { controlMeans } from "./controls.ts";
import { isGridBound, leavesBias, type Measured, measure } from "./estimate.ts";
import { densityUntil } from "./grid.ts";
import { checkLimits, type Goal, MAX_PATHS, MAX_WORK, overflow } from "./limits.ts";
import { levelsOf, simulate } from "./simulate.ts";
import { gridOf, stepsWanted } from "./steps.ts";
import { addTallies, batchesOfShard, momentsOf, REPLICATES, type Tally } from "./tally.ts";
import { warningsOf } from "./warnings.ts";
import { BLOCK } from "./workspace.ts";

const PILOT_PATHS = 2 * REPLICATES * BLOCK;
/** Errors are taken to fall as paths^−RATE. Sobol points do a little better than the square root. */
const RATE = 0.55;
/** Before any is measured, an error is taken to be this share of that of pseudo-random paths. */
const SOBOL_GAIN = 0.4;
/** A round aims this far below the target, so that a run seldom stops only because its error came out low by luck. */
const MARGIN = 0.85;
/** A round has at most this many times the paths of the one whose errors sized it. */
const MAX_GROWTH = 16;
const MAX_SHARDS = 128;
/** The shards of a round number about the square root of its work in these units. */
const SHARD_WORK = 2e6;
/** Preparing a book's payoffs costs as much as running them on about this many paths. No shard does less work. */
const SETUP_PATHS = 16_384;
/** A grid is kept while it has this share of the steps wanted. A new one has this many times those steps. */
const [NEAR_ENOUGH, HEADROOM] = [0.85, 1.1];

/** A round. It is plain JSON. */
export interface RunState {
  /** For each trade. */
  stepsPerYear: number[];
  /** The round simulates the paths from `start` to `end`, and `tally` holds those before. */
  start: number;
  end: number;
  tally?: Tally;
  shards: number;
  /** Including this round's. */
  work: number;
  /** The work that the whole run is expected to take. */
  expectedWork: number;
  /** The means of each trade's controls, once known. */
  means?: (number | null)[][];
}

export interface RunResult {
  /** For one unit of each trade. */
  prices: Measured[];
  paths: number;
  steps: number;
  stepsPerYear: number[];
  warnings: Warning[];
}

function costsOf(book: Book, stepsPerYear: readonly number[]): { payoffs: number; whole: number } {
  const times = gridOf(book, stepsPerYear);
  const payoffs = payoffCost(book, book.trades, times);
  return { payoffs, whole: pathCost(book, times) + payoffs };
}

function roundOf(book: Book, stepsPerYear: number[], start: number, end: number, spent: number): RunState {
  const { payoffs, whole } = costsOf(book, stepsPerYear);
  const work = (end - start) * whole;
  const doublings = Math.min(
    Math.ceil(Math.log2(work / SHARD_WORK) / 2),
    Math.floor(Math.log2(work / payoffs / SETUP_PATHS)),
  );
  const shards = clamp(2 ** doublings, 1, MAX_SHARDS);
  return { stepsPerYear, start, end, shards, work: spent + work, expectedWork: spent + work };
}

const expectedPaths = (goal: Goal): number => ("paths" in goal ? goal.paths : MAX_GROWTH * PILOT_PATHS);

/** Each trade's steps a year, before any error has been measured. */
export function firstSteps(book: Book, goal: Goal): number[] {
  const tolerance = SOBOL_GAIN / Math.sqrt(Math.min(expectedPaths(goal), 8 * PILOT_PATHS));
  return book.trades.map((trade) => goal.stepsPerYear ?? stepsWanted(book, trade, tolerance));
}

export function firstRound(book: Book, goal: Goal): RunState {
  checkLimits(book, goal);
  const total = expectedPaths(goal);
  const stepsPerYear = firstSteps(book, goal);
  const cost = costsOf(book, stepsPerYear).whole;
  if ("paths" in goal && total * cost > MAX_WORK) {
    const message = `A job may run ${Math.floor(MAX_WORK / cost)} paths of this book: ask for fewer, or split the book`;
    throw new InputError("too-large", message, ["paths"]);
  }
  const end = total <= 2 * PILOT_PATHS || (goal.stepsPerYear && "paths" in goal) ? total : PILOT_PATHS;
  return { ...roundOf(book, stepsPerYear, 0, end, 0), expectedWork: total * cost };
}

export function runShard(
  book: Book,
  { seed }: Goal,
  { start, end, shards, stepsPerYear }: RunState,
  index: number,
): Tally {
  const valuation = { scenario: book, trades: indices(book.trades.length) };
  const batches = batchesOfShard(start, end, shards, index);
  return simulate(book, gridOf(book, stepsPerYear), [valuation], { seed, batches, withControls: true });
}

/** The paths that the goal needs, as far as this round can tell. */
function pathsNeeded(goal: Goal, paths: number, prices: readonly Measured[]): number {
  if ("paths" in goal) return goal.paths;
  const errors = prices.map((price) => (isGridBound(price) ? 0 : price.standardError));
  const excess = Math.max(...errors) / goal.targetError;
  // The pilot is too small to be trusted with the decision to stop.
  if (excess <= 1 && paths > PILOT_PATHS) return paths;
  return Math.min(paths * 2 ** Math.max(Math.ceil(Math.log2(excess / MARGIN) / RATE), 1), MAX_PATHS);
}

/** Each trade's price, from a tally with controls whose means are given. */
function pricesOf(book: Book, tally: Tally, means: readonly (number | null)[][]): Measured[] {
  const levels = levelsOf([book]);
  const columns = means.map((controls) => 1 + controls.length);
  return momentsOf(tally, columns, levels.length).map((moments, i) =>
    measure(book, book.trades[i], levels, moments, means[i]),
  );
}

export function conclude(book: Book, goal: Goal, state: RunState, outputs: readonly Tally[]): RunState | RunResult {
  const { trades } = book;
  const tally = addTallies(state.tally ? [state.tally, ...outputs] : outputs);
  const means = state.means ?? controlMeans(book);
  const prices = pricesOf(book, tally, means);
  if (!prices.every(({ value, standardError }) => Number.isFinite(value + standardError))) throw overflow();

  const times = gridOf(book, state.stepsPerYear);
  const densityAt = densityUntil(times);
  const wantedAt = (paths: number, isCapped?: boolean): number[] =>
    prices.map(({ pathError, deviation }, i) => {
      const error = pathError * (state.end / paths) ** RATE;
      return stepsWanted(book, trades[i], error === 0 ? 1 : error / (deviation + pathError), isCapped);
    });
  const isShort = (steps: number, i: number): boolean => densityAt(trades[i].payoff.expiry) < NEAR_ENOUGH * steps;

  const needed = pathsNeeded(
    goal,
    state.end,
    prices.filter((_, i) => !trades[i].isProbe),
  );
  const isFixed = "paths" in goal;
  // Until a round fits in the work that is left, a run to a target halves its paths, and one of fixed size its steps.
  for (let share = 1; ; share /= 2) {
    const end = isFixed ? needed : Math.max(share * Math.min(needed, MAX_GROWTH * state.end), state.end);
    const wanted = wantedAt(end).map((steps) => (isFixed ? share * steps : steps));
    const finer = wanted.map((steps, index) => Math.max(HEADROOM * steps, state.stepsPerYear[index]));
    const restarts = !goal.stepsPerYear && wanted.some(isShort) && gridOf(book, finer).length > HEADROOM * times.length;
    if (!restarts && end === state.end) break;
    const next = roundOf(book, restarts ? finer : state.stepsPerYear, restarts ? 0 : state.end, end, state.work);
    const isOver = next.work > MAX_WORK && (restarts || !isFixed);
    if (isOver && !isFixed && end === state.end) break;
    if (isOver) continue;
    const expectedWork = Math.max(Math.min((next.work * needed) / end, MAX_WORK), next.work);
    return { ...next, expectedWork, tally: restarts ? undefined : tally, means };
  }

  const coarse = wantedAt(state.end, false).map(
    (steps, index) => isShort(NEAR_ENOUGH * steps, index) || leavesBias(book, trades[index], prices[index]),
  );
  const warnings = warningsOf(book, goal, prices, coarse);
  return { prices, paths: state.end, steps: times.length - 1, stepsPerYear: state.stepsPerYear, warnings };
}

/** A whole run in this thread. */
export function runHere(book: Book, goal: Goal): RunResult {
  for (let state = firstRound(book, goal); ; ) {
    const outputs = indices(state.shards).map((index) => runShard(book, goal, state, index));
    const next = conclude(book, goal, state, outputs);
    if ("prices" in next) return next;
    state = next;
  }
}
