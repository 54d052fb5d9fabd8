import { MAX_STEPS } from "../../pricers/monte-carlo/grid.ts";
import { drawnJumps, type Jumps } from "../../pricers/monte-carlo/jumps.ts";
import {
  HEAVY_VARIANCE,
  type Horizon,
  meanDecay,
  ONE_LEVEL,
  type Process,
  type Stage,
  stepLengths,
} from "../../pricers/monte-carlo/process.ts";
import { varianceFirst } from "../../pricers/monte-carlo/variance-first.ts";
import { operations, viewOf } from "../../pricers/monte-carlo/workspace.ts";
import type { Values } from "../parameters.ts";
import { averageCumulant } from "./average-cumulant.ts";
import { type HestonName, heston } from "./cumulant.ts";

type HestonValues = Values<HestonName>;

/** The most that (κ + σ) times a step may be: the range of the series in the martingale correction. */
const LONGEST_STEP = 0.3;
const COST_OF_A_JUMP = 15;

const kernel = operations<"addScaled" | "fillRows" | "heston">();

/**
 * The constants of `HestonStep` in process.as.ts. The integrated variance weighs the step's ends as an Ornstein-Uhlenbeck
 * bridge would, which makes its mean exact. The variance of spot that the ends do not explain goes to its own noise.
 */
export function hestonStep(values: Omit<HestonValues, "v0">, jumps: Jumps, years: number): Record<string, number> {
  const { kappa, theta, sigma, rho } = values;
  const duration = years * meanDecay(kappa * years);
  const pull = kappa * duration;
  const spreadSlope = (1 - pull) * duration;
  const spreadLevel = (theta * pull * duration) / 2;
  const endWeight = duration / (2 - pull);
  const gearing = 1 + kappa * endWeight;
  return {
    sigma,
    pull,
    inflow: theta * pull,
    spreadSlope,
    spreadLevel,
    perRootTime: 1 / Math.sqrt(years),
    loading: rho * gearing - (rho * rho * sigma * endWeight) / 2,
    drift: -jumps.rate * jumps.growth * years,
    endWeight,
    interior: theta * (years - 2 * endWeight),
    unshared: 1 - rho * rho,
    restSlope: rho * rho * (duration - gearing * gearing * spreadSlope),
    restLevel: rho * rho * (theta * (years - duration) - gearing * gearing * spreadLevel),
  };
}

/** The stepper of Heston's variance from `v0`, with the other parameters as they are in the middle of each step. */
export function hestonStepper(
  stage: Stage,
  v0: number,
  valuesAt: (years: number) => Omit<HestonValues, "v0">,
  jumps: Jumps,
): () => void {
  const { times, track, workspace, isWatched } = stage;
  const lengths = stepLengths(times);
  const steps = lengths.length;
  const values = lengths.map((years, step) => valuesAt(times[step] + years / 2));
  const table = workspace.records(
    "HestonStep",
    lengths.map((years, step) => hestonStep(values[step], jumps, years)),
  );
  const skews = workspace.table(values.map(({ rho, sigma }, step) => rho * sigma * lengths[step]));
  const isRandom = values.some(({ sigma }) => sigma > 0);
  return varianceFirst(stage, ({ known, own }) => {
    // With no vol of variance, any finite numbers will do for its noise.
    const motion = isRandom ? stage.volMotion() : track.skew;
    const drawn = jumps.rate > 0 ? drawnJumps(jumps, stage) : undefined;
    return () => {
      kernel.heston(table, steps, v0, motion, known, own, track.variance);
      if (isWatched && isRandom) kernel.fillRows(track.skew, skews, steps);
      if (drawn === undefined) return;
      kernel.addScaled(known, drawn, 1, steps);
      if (isWatched) viewOf(track.jumps, steps).set(viewOf(drawn, steps));
    };
  });
}

function diffusionVariance({ v0, kappa, theta }: HestonValues, years: number): number {
  return years * (theta + (v0 - theta) * meanDecay(kappa * years));
}

/** The constants bound the biases measured against Fourier prices and fine grids; see docs/monte-carlo.md. */
function stepsFor(values: HestonValues, jumps: Jumps, { expiry, continuous }: Horizon, tolerance: number): number {
  const { kappa, sigma } = values;
  const variance = diffusionVariance(values, expiry);
  const varianceOfVariance = variance > 0 ? (sigma * expiry) ** 2 / variance : 0;
  const secondOrder = Math.sqrt((varianceOfVariance * Math.min(0.2 + 0.06 * kappa * expiry, 0.5)) / tolerance);
  if (!continuous) return secondOrder;
  const betweenNodes =
    (0.2 + 0.12 * varianceOfVariance + 0.05 * kappa * expiry + 0.4 * jumps.rate * expiry) / tolerance;
  return Math.max(secondOrder, betweenNodes ** (2 / 3));
}

/** Heston's variance with jumps, of which every model with a formula is a case. */
export function batesProcess(given: HestonValues, jumps: Jumps): Process {
  const values = { ...given, rho: given.sigma > 0 ? given.rho : 0 };
  const { v0, kappa, sigma, rho } = values;
  const { rate, meanSquare } = jumps;
  return {
    stepper: (stage) => hestonStepper(stage, v0, () => values, jumps),
    spotVolCorrelation: sigma > 0 ? () => rho : undefined,
    vol: Math.sqrt(v0),
    shiftVol: (shift) => batesProcess({ ...given, v0: (Math.sqrt(v0) + shift) ** 2 }, jumps),
    conditional: sigma > 0,
    levels: ONE_LEVEL,
    variance: (years) => diffusionVariance(values, years) + rate * years * meanSquare,
    diffusion: (years) => diffusionVariance(values, years),
    hasHeavyTail: (years) =>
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
export function constantVolProcess(sigma: number, jumps: Jumps): Process {
  return batesProcess({ v0: sigma * sigma, kappa: 0, theta: 0, sigma: 0, rho: 0 }, jumps);
}
