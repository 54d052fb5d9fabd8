import type { ComplexNumber } from "../../../core/numerics/complex-number.ts";
import type { Noise } from "./noise.ts";
import type { Row, Workspace } from "./workspace.ts";

/**
 * All that a model says about a block of paths: a series for each name. Given these, the step in the log of spot over
 * forward is normal, with mean known − own/2 and variance own.
 */
export interface Steps {
  /** The part that the variance's noise and the jumps fix. Its exponential has mean 1. */
  known: Row;
  own: Row;
  /** The variance of the whole diffusion over the step. */
  total: Row;
  /** The part of `known` that is a jump. Zeros unless the driver writes them. */
  jumps: Row;
}

/** The time steps of a simulation, and where it works. */
export interface Stage {
  /** From 0 upwards. */
  times: readonly number[];
  steps: Steps;
  noise: Noise;
  workspace: Workspace;
}

/** The random inputs of a model, which many sets of its other parameters can share. */
export interface Driver<Variant> {
  /** Runs once for each block, after the noise is drawn. */
  advance(): void;
  /** Makes the function that fills the stage's steps, on the times of one of the model's `levels`. */
  stepper(variant: Variant, level: number): () => void;
}

/** What the choice of a time step needs to know of an instrument. */
export interface Horizon {
  expiry: number;
  /** Whether it watches the path between its dates. */
  continuous?: boolean;
}

/** A model as the simulation sees it. A variant is a set of parameters that can share this one's driver. */
export interface Dynamics<Variant = unknown> {
  variant: Variant;
  driver(stage: Stage): Driver<Variant>;
  /** The vol that vega moves, and the variant with that vol shifted. */
  vol: number;
  shiftVol(shift: number): Variant;
  /** Whether the variance is random, so that a European is best valued given its path. */
  conditional: boolean;
  /** Prices are this mix of those on every `stride`-th time. */
  levels: readonly { stride: number; weight: number }[];
  /** How the variance moves with the log spot. */
  leverage: number;
  /** The expected variance of the log spot up to a time. */
  variance(years: number): number;
  /** The part of it that is not jumps, and so smooths a payoff on every path. */
  diffusion(years: number): number;
  /** Whether spot's upper tail is so heavy that paths would miss much of its mean. */
  hasHeavyTail(variant: Variant, years: number): boolean;
  /** The share of spot by which events too rare for this many paths could move a price. */
  unseen(years: number, paths: number): number;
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
