import type { ComplexNumber } from "../../../core/numerics/complex-number.ts";
import type { Random } from "../../../core/numerics/random.ts";
import type { Diffusion } from "../pde/diffusion.ts";
import type { Row, Workspace } from "./workspace.ts";

/** Where a process writes a block of one asset's paths. Each is a series: a row for each time, or for each step. */
export interface Track {
  /** At each time, the log of spot over its forward. The first row is zeros, and its exponential has mean 1. */
  logRatio: Row;
  /** For each step, the variance of the log spot's diffusion over it. Barriers and lookbacks read it. */
  variance: Row;
  /** For each step, the part of the move that is a jump. Zeros unless the process writes them. */
  jumps: Row;
  /** For each step, how its `variance` changes for each unit of the log spot. Zeros unless the process writes them. */
  skew: Row;
  /**
   * Present only for a `conditional` process. At each time, spot over forward is lognormal given the vol's path, with
   * mean exp(`logForward`) and log variance `variance`.
   */
  conditioning?: { logForward: Row; variance: Row };
}

/**
 * All that a process is given to simulate one asset. Every process of a simulation gets the same random numbers, and
 * the stage correlates those of several assets. Ask for them while preparing, not while stepping.
 */
export interface Stage {
  /** From 0 upwards. */
  times: readonly number[];
  track: Track;
  workspace: Workspace;
  /** False when every payoff reads `conditioning` alone, so that `logRatio` may be left unwritten. */
  needsSpot: boolean;
  /** Whether any payoff watches spot between the times. If none does, `variance`, `jumps` and `skew` are not read. */
  isWatched: boolean;
  /** The increments of the Brownian motion that drives the vol, for a process with a `spotVolCorrelation`. */
  volMotion(): Row;
  /** The increments of a Brownian motion independent of that. Spot's is ρ·`volMotion` + √(1 − ρ²)·`ownMotion`. */
  ownMotion(): Row;
  /** One standard normal for each path, from the best Sobol dimensions. */
  normal(name: string): Row;
  /** A scalar generator of the current block's own. Unlike the others, call it while stepping. */
  random(): Random;
  /** Work that several processes can share. `fill` runs once for each block, before any of them steps. */
  shared<Result>(key: string, prepare: () => { result: Result; fill(): void }): Result;
}

/** What the choice of a time step needs to know of an instrument. */
export interface Horizon {
  expiry: number;
  /** Whether it watches the path between its dates. */
  continuous?: boolean;
}

/** Prices are a mix of those on every `stride`-th time, which is Richardson's extrapolation. The first stride is 1. */
export type Levels = readonly { stride: number; weight: number }[];
export const ONE_LEVEL: Levels = [{ stride: 1, weight: 1 }];

/**
 * A model as the simulation sees it. It advances the log of spot over forward, and may read that as it does. So its
 * paths serve any curve of forwards, and the smile moves with the forward.
 */
export interface Process {
  /** Makes the function that advances a block of paths through the stage's times, and writes them to its track. */
  stepper(stage: Stage): () => void;
  /** ρ at a time. Absent where the vol has no noise of its own. */
  spotVolCorrelation?(years: number): number;
  /** The vol that vega moves, and the process with that vol shifted. */
  vol: number;
  shiftVol(shift: number): Process;
  /** The process that starts after a time, where some of its variance is tied to dates. */
  later?(years: number): Process;
  /** The model under which finite differences value early exercise. Without one, that is Black-Scholes. */
  exercisedUnder?(): Diffusion | undefined;
  /** Whether it can write `conditioning`, so that a European is valued given the vol's path. */
  conditional: boolean;
  levels: Levels;
  /** For a process with several levels: the bias that extrapolation leaves, as a share of the correction that it makes. */
  residual?(expiry: number): number;
  /** The expected variance of the log spot up to a time. */
  variance(years: number): number;
  /** The part of it that is not jumps, and so smooths a payoff on every path. */
  diffusion(years: number): number;
  /** Whether spot's upper tail is so heavy that paths would miss much of its mean. */
  hasHeavyTail(years: number): boolean;
  /** The share of spot by which events too rare for this many paths could move a price. */
  unseen(years: number, paths: number): number;
  /** Times at which its coefficients jump. The grid has a node on each. */
  breaks?: readonly number[];
  /** The scheme is not sound on fewer. */
  minStepsPerYear: number;
  /** The steps to an expiry that keep the bias below `tolerance` standard deviations of a path's controlled payoff. */
  stepsFor(horizon: Horizon, tolerance: number): number;
  /** The most steps to an expiry that are worth taking unasked. */
  maxSteps: number;
  /** The cost of a path, counted in Heston steps. */
  cost(steps: number, years: number): number;
  /** ln E[exp(z·mean X)] over these dates, where X is the log of spot over forward, if there is a formula. */
  averageCumulant?(dates: readonly number[], z: ComplexNumber): ComplexNumber;
}

/** Past this variance of the log spot, even a lognormal tail is heavy. */
export const HEAVY_VARIANCE = 3;

export function stepLengths(times: readonly number[]): number[] {
  return times.slice(1).map((time, step) => time - times[step]);
}

/** The mean of exp(−x·u) for u from 0 to 1. */
export function meanDecay(x: number): number {
  return x === 0 ? 1 : -Math.expm1(-x) / x;
}
