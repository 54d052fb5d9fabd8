// A run is a series of rounds. Each is cut into shards that are pure functions, and `conclude` then decides whether
// to stop, to add paths, or to start again on a finer grid. Nothing depends on how many workers there are.

import { clamp } from "../../../core/numerics/statistics.ts";
import { InputError } from "../../../errors.ts";
import type { Warning } from "../../../warnings/catalogue.ts";
import type { Book, SimulatedPrice } from "./book.ts";
import { type Measured, measure } from "./estimate.ts";
import { densityUntil, timeGrid } from "./grid.ts";
import { checkLimits, MAX_PATHS, MAX_WORK } from "./limits.ts";
import { addTallies, type Batch, batchesOf, REPLICATES, simulate, type Tally } from "./simulate.ts";
import { warningsOf } from "./warnings.ts";
import { BLOCK } from "./workspace.ts";

const PILOT_PATHS = 2 * REPLICATES * BLOCK;
/** Errors are taken to fall as paths^−RATE. Sobol points do a little better than the square root. */
const RATE = 0.55;
/** A round aims this far below the target, so that a run seldom stops only because its error came out low by luck. */
const MARGIN = 0.85;
/** A round has at most this many times the paths of the one whose errors sized it. */
const MAX_GROWTH = 16;
const MAX_SHARDS = 128;
/** The shards of a round number about the square root of its work in these units. */
const SHARD_WORK = 2e6;
/** A grid is kept while it has this share of the steps wanted. */
const NEAR_ENOUGH = 0.85;
/** A step in the forward is set between two nodes this far apart, in years. */
const INSTANT = 1e-7;

export type Goal = { seed: number; stepsPerYear?: number } & ({ paths: number } | { targetError: number });

/** A round. It is plain JSON. */
export interface RunState {
  /** For each instrument. */
  stepsPerYear: number[];
  /** The round simulates the paths from `start` to `end`, and `tallies` hold those before, by replicate. */
  start: number;
  end: number;
  tallies: Tally[];
  shards: number;
  /** Including this round's. */
  work: number;
  /** The work that the whole run is expected to take. */
  expectedWork: number;
  /** The means of each measurement's controls, once known. */
  means?: (number | null)[][];
}

export interface RunResult {
  prices: SimulatedPrice[];
  paths: number;
  steps: number;
  warnings: Warning[];
}

function gridOf({ process, payoffs, market }: Book, stepsPerYear: readonly number[]): number[] {
  const breaks = market.breaks.flatMap((time) => [time - INSTANT, time + INSTANT]).filter((time) => time > 0);
  const demands = payoffs.map(({ dates, expiry, continuous }, index) => ({
    dates: continuous ? [...dates, ...breaks.filter((time) => time < expiry)] : dates,
    expiry,
    stepsPerYear: stepsPerYear[index],
  }));
  return timeGrid(process, demands);
}

/** `tolerances` are each instrument's standard error over the deviation of one path. */
function stepsWanted({ process, payoffs }: Book, tolerances: readonly number[], most = process.maxSteps): number[] {
  return payoffs.map((payoff, i) => {
    const { expiry, period } = payoff;
    const byPeriod = period ? (process.stepsFor({ expiry: period }, tolerances[i]) * expiry) / period : 0;
    return Math.min(Math.max(process.stepsFor(payoff, tolerances[i]), byPeriod), most) / expiry;
  });
}

function roundOf(book: Book, stepsPerYear: number[], start: number, end: number, spent: number): RunState {
  const work = (end - start) * book.cost(gridOf(book, stepsPerYear));
  const shards = clamp(2 ** Math.ceil(Math.log2(work / SHARD_WORK) / 2), 1, MAX_SHARDS);
  return { stepsPerYear, start, end, tallies: [], shards, work: spent + work, expectedWork: spent + work };
}

export function firstRound(book: Book, goal: Goal): RunState {
  const total = "paths" in goal ? goal.paths : 16 * PILOT_PATHS;
  const wanted = stepsWanted(
    book,
    book.payoffs.map(() => 0.4 / Math.sqrt(Math.min(total, 8 * PILOT_PATHS))),
  );
  const stepsPerYear = wanted.map((steps) => goal.stepsPerYear ?? steps);
  checkLimits(book, goal);
  const cost = book.cost(gridOf(book, stepsPerYear));
  if ("paths" in goal && total * cost > MAX_WORK) {
    const most = Math.floor(MAX_WORK / cost);
    throw new InputError("too-large", `A job may run ${most} paths of this book: ask for fewer, or split the book`, [
      "paths",
    ]);
  }
  const end = total <= 2 * PILOT_PATHS || (goal.stepsPerYear && "paths" in goal) ? total : PILOT_PATHS;
  return { ...roundOf(book, stepsPerYear, 0, end, 0), expectedWork: total * cost };
}

/** A shard takes some whole replicates, or a stretch of one. */
function batchesOfShard({ start, end, shards }: RunState, index: number): Batch[] {
  const batches = batchesOf(start, end);
  if (shards <= REPLICATES) return batches.filter(({ replicate }) => replicate % shards === index);
  const batch = batches[index % REPLICATES];
  const length = BLOCK * Math.ceil(((batch.end - batch.start) * REPLICATES) / shards / BLOCK);
  const first = batch.start + Math.floor(index / REPLICATES) * length;
  return [{ ...batch, start: first, end: Math.min(first + length, batch.end) }];
}

export function runShard(book: Book, { seed }: Goal, state: RunState, index: number): Tally[] {
  return simulate(gridOf(book, state.stepsPerYear), book.measurements, seed, batchesOfShard(state, index));
}

function gather(state: RunState, outputs: readonly Tally[][]): Tally[] {
  const tallies = [...state.tallies];
  outputs.forEach((output, index) => {
    batchesOfShard(state, index).forEach(({ replicate }, i) => {
      tallies[replicate] = tallies[replicate] ? addTallies(tallies[replicate], output[i]) : output[i];
    });
  });
  return tallies;
}

/** The paths that the goal needs, as far as this round can tell. */
function pathsNeeded(goal: Goal, paths: number, prices: readonly Measured[]): number {
  if ("paths" in goal) return goal.paths;
  const excess = Math.max(...prices.map(({ standardError }) => standardError)) / goal.targetError;
  // The pilot is too small to be trusted with the decision to stop.
  if (excess <= 1 && paths > PILOT_PATHS) return paths;
  return Math.min(paths * 2 ** Math.max(Math.ceil(Math.log2(excess / MARGIN) / RATE), 1), MAX_PATHS);
}

export function conclude(book: Book, goal: Goal, state: RunState, outputs: readonly Tally[][]): RunState | RunResult {
  const { process, measurements, payoffs } = book;
  const tallies = gather(state, outputs);
  const means =
    state.means ??
    measurements.map(({ payoff, curve }) => payoff.controls.map(({ mean }) => mean(process, curve) ?? null));
  const measured = measurements.map((measurement, i) =>
    measure(
      process,
      measurement,
      tallies.map((tally) => tally[i]),
      means[i],
    ),
  );
  if (!measured.every(({ value, standardError }) => Number.isFinite(value + standardError))) {
    throw new InputError("model-breakdown", "The simulation overflows: check the size and units of the parameters", [
      "parameters",
    ]);
  }
  const prices = payoffs.map((_, index) => measured[book.positionOf(index)]);

  const times = gridOf(book, state.stepsPerYear);
  const wantedAt = (paths: number, most?: number): number[] =>
    stepsWanted(
      book,
      prices.map(({ standardError, deviation }) =>
        standardError === 0 ? 1 : (standardError * (state.end / paths) ** RATE) / (deviation + standardError),
      ),
      most,
    );
  const densityAt = densityUntil(times);
  const isShort = (steps: number, index: number): boolean => densityAt(payoffs[index].expiry) < NEAR_ENOUGH * steps;

  const needed = pathsNeeded(goal, state.end, prices);
  const isFixed = "paths" in goal;
  // Until a round fits in the work that is left, a run to a target halves its paths, and one of fixed size its steps.
  for (let share = 1; ; share /= 2) {
    const end = isFixed ? needed : Math.max(share * Math.min(needed, MAX_GROWTH * state.end), state.end);
    const wanted = wantedAt(end).map((steps) => (isFixed ? share * steps : steps));
    const finer = wanted.map((steps, index) => Math.max(1.1 * steps, state.stepsPerYear[index]));
    const restarts = !goal.stepsPerYear && wanted.some(isShort) && gridOf(book, finer).length > 1.1 * times.length;
    if (!restarts && end === state.end) break;
    const next = roundOf(book, restarts ? finer : state.stepsPerYear, restarts ? 0 : state.end, end, state.work);
    const isOver = next.work > MAX_WORK && (restarts || !isFixed);
    if (isOver && !isFixed && end === state.end) break;
    if (isOver) continue;
    const expectedWork = Math.max(Math.min((next.work * needed) / end, MAX_WORK), next.work);
    return { ...next, expectedWork, tallies: restarts ? [] : tallies, means };
  }

  const coarse = wantedAt(state.end, Infinity).map((steps, index) => isShort(NEAR_ENOUGH * steps, index));
  return {
    prices: payoffs.map((_, index) => book.price(index, measured)),
    paths: state.end,
    steps: times.length - 1,
    warnings: warningsOf(book, goal, prices, coarse),
  };
}

/** A whole run in this thread. */
export function runHere(book: Book, goal: Goal): RunResult {
  for (let state = firstRound(book, goal); ; ) {
    const outputs = Array.from({ length: state.shards }, (_, index) => runShard(book, goal, state, index));
    const next = conclude(book, goal, state, outputs);
    if ("prices" in next) return next;
    state = next;
  }
}
