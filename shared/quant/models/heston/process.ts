import {
  type Driver,
  type Dynamics,
  HEAVY_VARIANCE,
  type Horizon,
  meanDecay,
  type Stage,
  stepLengths,
} from "../../pricers/monte-carlo/dynamics.ts";
import { MAX_STEPS } from "../../pricers/monte-carlo/grid.ts";
import { type Jumps, jumpDrawer } from "../../pricers/monte-carlo/jumps.ts";
import { kernel } from "../../pricers/monte-carlo/workspace.ts";
import type { Values } from "../parameters.ts";
import { averageCumulant } from "./average-cumulant.ts";
import { type HestonName, heston } from "./cumulant.ts";

type HestonValues = Values<HestonName>;

/** The most that (κ + σ) times a step may be: the range of the series in the martingale correction. */
const LONGEST_STEP = 0.3;
const COST_OF_A_JUMP = 15;

/**
 * The constants of `Step` in heston.as.ts. The integrated variance weighs the step's ends as an Ornstein-Uhlenbeck
 * bridge would, which makes its mean exact. The variance of spot that the ends do not explain goes to its own noise.
 */
function stepConstants(values: HestonValues, jumps: Jumps, years: number): number[] {
  const { kappa, theta, sigma, rho } = values;
  const duration = years * meanDecay(kappa * years);
  const pull = kappa * duration;
  const spreadSlope = (1 - pull) * duration;
  const spreadLevel = (theta * pull * duration) / 2;
  const endWeight = duration / (2 - pull);
  const gearing = 1 + kappa * endWeight;
  return [
    pull,
    theta * pull,
    spreadSlope,
    spreadLevel,
    1 / Math.sqrt(years),
    rho * gearing - (rho * rho * sigma * endWeight) / 2,
    -jumps.rate * jumps.growth * years,
    endWeight,
    theta * (years - 2 * endWeight),
    1 - rho * rho,
    rho * rho * (duration - gearing * gearing * spreadSlope),
    rho * rho * (theta * (years - duration) - gearing * gearing * spreadLevel),
  ];
}

function driverOf(values: HestonValues, jumps: Jumps, stage: Stage): Driver<number> {
  const { times, steps, noise, workspace } = stage;
  const count = times.length - 1;
  const table = workspace.table(stepLengths(times).flatMap((years) => stepConstants(values, jumps, years)));
  // With no vol of variance, any finite numbers will do for its noise.
  const motion = values.sigma > 0 ? noise.motion() : steps.jumps;

  return {
    advance: jumps.rate > 0 ? jumpDrawer(jumps, stage) : () => {},
    stepper: (v0) => () => {
      kernel.heston(table, count, v0, values.sigma, motion, steps.known, steps.own, steps.total);
      if (jumps.rate > 0) kernel.addScaled(steps.known, steps.jumps, 1, count);
    },
  };
}

function diffusionVariance({ v0, kappa, theta }: HestonValues, years: number): number {
  return years * (theta + (v0 - theta) * meanDecay(kappa * years));
}

/** The constants bound the biases measured against Fourier prices and fine grids; see docs/monte-carlo.md. */
function stepsFor(values: HestonValues, jumps: Jumps, { expiry, continuous }: Horizon, tolerance: number): number {
  const { kappa, sigma } = values;
  const variance = diffusionVariance(values, expiry);
  const wildness = variance > 0 ? (sigma * expiry) ** 2 / variance : 0;
  const secondOrder = Math.sqrt((wildness * Math.min(0.2 + 0.06 * kappa * expiry, 0.5)) / tolerance);
  if (!continuous) return secondOrder;
  const betweenNodes = (0.2 + 0.12 * wildness + 0.05 * kappa * expiry + 0.4 * jumps.rate * expiry) / tolerance;
  return Math.max(secondOrder, betweenNodes ** (2 / 3));
}

/** Heston's variance with jumps, of which every model with a formula is a case. Its variants differ in v0. */
export function batesDynamics(given: HestonValues, jumps: Jumps): Dynamics<number> {
  const values = { ...given, rho: given.sigma > 0 ? given.rho : 0 };
  const { v0, kappa, sigma, rho } = values;
  const { rate, meanSquare } = jumps;
  return {
    variant: v0,
    driver: (stage) => driverOf(values, jumps, stage),
    vol: Math.sqrt(v0),
    shiftVol: (shift) => (Math.sqrt(v0) + shift) ** 2,
    conditional: sigma > 0,
    levels: [{ stride: 1, weight: 1 }],
    leverage: rho * sigma,
    variance: (years) => diffusionVariance(values, years) + rate * years * meanSquare,
    diffusion: (years) => diffusionVariance(values, years),
    hasHeavyTail: (_, years) =>
      jumps.areHeavy ||
      diffusionVariance(values, years) > HEAVY_VARIANCE ||
      (sigma > 0 && heston.hasMoment?.(values, 2, years) === false),
    unseen: (years, paths) => Math.min(rate * years, 1 / paths) * Math.min(Math.sqrt(meanSquare), 1),
    minStepsPerYear: sigma > 0 ? (kappa + sigma) / LONGEST_STEP : 0,
    maxSteps: MAX_STEPS,
    stepsFor: (horizon, tolerance) => stepsFor(values, jumps, horizon, tolerance),
    cost: (steps, years) => steps + COST_OF_A_JUMP * rate * years,
    averageCumulant: (dates, z) => averageCumulant(values, jumps, dates, z),
  };
}

/** A variance that never moves is a case of Heston's. */
export function constantVolDynamics(sigma: number, jumps: Jumps): Dynamics<number> {
  return batesDynamics({ v0: sigma * sigma, kappa: 0, theta: 0, sigma: 0, rho: 0 }, jumps);
}
