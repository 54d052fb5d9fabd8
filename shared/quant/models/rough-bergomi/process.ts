import { clamp } from "../../../core/numerics/statistics.ts";
import {
  HEAVY_VARIANCE,
  type Horizon,
  type Process,
  type Stage,
  stepLengths,
} from "../../pricers/monte-carlo/process.ts";
import { varianceFirst } from "../../pricers/monte-carlo/variance-first.ts";
import { operations, type Row } from "../../pricers/monte-carlo/workspace.ts";
import { type RoughBergomiParameters, totalVariance } from "./parameters.ts";
import { volterraTable } from "./volterra.ts";

const kernel = operations<"roughBergomi" | "volterra">();

const STRIDES = [1, 2];
/** With a positive rho, a rise in spot feeds its own vol. This much of that makes the upper tail heavy. */
const HEAVY_FEEDBACK = 0.2;

/** The power of the step in the error: Gassiat, "Weak error rates of numerical schemes for rough volatility" (2023). */
function orderOf(hurst: number): number {
  return Math.min(3 * hurst + 0.5, 1);
}

/** The Volterra process at the start of each step, and its variances. Processes of one hurst share it. */
function volterraOf(hurst: number, motion: Row, { times, workspace, shared }: Stage) {
  return shared(`volterra ${hurst} ${motion}`, () => {
    const { table, factors, variances } = volterraTable(hurst, times);
    const steps = times.length - 1;
    const [weights, state, volterra] = [workspace.table(table), workspace.rows(factors), workspace.rows(steps)];
    return {
      result: { volterra, variances },
      fill: () => kernel.volterra(weights, steps, factors, state, motion, volterra),
    };
  });
}

/**
 * The hybrid scheme samples the part of the Volterra process that the increments leave open. At a low hurst that part
 * is most of its variance, yet it averages out within a step, so sampling it converges very slowly. Here it is
 * integrated out: a step takes the expected variance given the increments, and spot's correlation with the increment
 * falls by the ratio of the expected vol to the root of that variance.
 */
function stepperOf({ hurst, eta, rho, forwardVariance }: RoughBergomiParameters, stage: Stage): () => void {
  const { times, track, workspace } = stage;
  const motion = stage.volMotion();
  const { volterra, variances } = volterraOf(hurst, motion, stage);
  const totals = times.map((time) => totalVariance(forwardVariance, time));
  const steps = stepLengths(times).map((years, step) => {
    const forward = Math.max((totals[step + 1] - totals[step]) / years, 1e-30);
    const open = Math.max(times[step] ** (2 * hurst) - variances[step], 0);
    return {
      logVol: Math.log(forward) / 2 - (eta * eta * variances[step]) / 4,
      years,
      correlation: rho * Math.exp((-eta * eta * open) / 8),
    };
  });
  const table = workspace.records("RoughStep", steps);
  return varianceFirst(stage, ({ known, own }) => () => {
    kernel.roughBergomi(table, steps.length, eta, volterra, motion, known, own, track.variance);
  });
}

/**
 * At the money, the bias that extrapolation leaves, in deviations of a path's payoff, is about scale·w / steps^order, where w
 * is the variance of the log variance at expiry. It falls more slowly than theory says the lower hurst and the higher w.
 * scripts/step-bias.ts measures the bias, fits these to it, and checks the rule against it.
 */
export const BIAS = {
  scale: 0.02,
  /** The order is the theory's plus `orderGain`, less `orderLoss`·(½ − hurst)·(w − `usualVariance`), from `leastOrder` to 1. */
  orderGain: 0.08,
  orderLoss: 0.085,
  usualVariance: 3,
  leastOrder: 0.2,
  /** Watching between the nodes adds (`watchBase` + `watchScale`·w) / steps^(hurst + ½). */
  watchBase: 0.01,
  watchScale: 0.07,
  /** Away from the money it can be many times that. It is up to this times (½ − hurst)·w of what extrapolation corrects. */
  residual: 0.3,
};
/** On fewer, the coarse level is too coarse to extrapolate from. */
const FEWEST_STEPS = 8;
/** Past this, the bias falls too slowly to pay for the steps. */
const MOST_STEPS = 512;

/** Each part of the bias, as size / steps^order. */
export function biasLaws(
  { hurst, eta }: Pick<RoughBergomiParameters, "hurst" | "eta">,
  { expiry, continuous }: Horizon,
  rule = BIAS,
) {
  const w = eta * eta * expiry ** (2 * hurst);
  const order = clamp(
    orderOf(hurst) + rule.orderGain - rule.orderLoss * (0.5 - hurst) * (w - rule.usualVariance),
    rule.leastOrder,
    1,
  );
  const watching = { size: rule.watchBase + rule.watchScale * w, order: Math.min(hurst + 0.5, order) };
  return [{ size: rule.scale * w, order }, ...(continuous ? [watching] : [])];
}

/** Extrapolation at too high an order falls short, but by less than it corrects. */
export function residualShare(
  { hurst, eta }: Pick<RoughBergomiParameters, "hurst" | "eta">,
  expiry: number,
  rule = BIAS,
): number {
  return Math.min(rule.residual * (0.5 - hurst) * eta * eta * expiry ** (2 * hurst), 1);
}

function stepsFor(parameters: RoughBergomiParameters, horizon: Horizon, tolerance: number): number {
  return Math.max(
    ...biasLaws(parameters, horizon).map(({ size, order }) => (size / tolerance) ** (1 / order)),
    FEWEST_STEPS,
  );
}

export function roughBergomiProcess(parameters: RoughBergomiParameters): Process {
  const { hurst, eta, rho, forwardVariance } = parameters;
  const excess = 1 / (2 ** orderOf(hurst) - 1);
  return {
    stepper: (stage) => stepperOf(parameters, stage),
    spotVolCorrelation: () => rho,
    vol: Math.sqrt(Math.min(...forwardVariance.map(({ value }) => value))),
    shiftVol: (shift) =>
      roughBergomiProcess({
        ...parameters,
        forwardVariance: forwardVariance.map(({ until, value }) => ({ until, value: (Math.sqrt(value) + shift) ** 2 })),
      }),
    conditional: true,
    // Richardson extrapolation from every second time, on the same noise.
    levels: STRIDES.map((stride) => ({ stride, weight: stride === 1 ? 1 + excess : -excess })),
    residual: (expiry) => residualShare(parameters, expiry),
    variance: (years) => totalVariance(forwardVariance, years),
    diffusion: (years) => totalVariance(forwardVariance, years),
    hasHeavyTail(years) {
      const variance = totalVariance(forwardVariance, years);
      return variance > HEAVY_VARIANCE || rho * eta * years ** hurst * Math.sqrt(variance) > HEAVY_FEEDBACK;
    },
    unseen: () => 0,
    minStepsPerYear: 0,
    maxSteps: MOST_STEPS,
    stepsFor: (horizon, tolerance) => stepsFor(parameters, horizon, tolerance),
    cost: (steps) => 1.5 * steps,
  };
}
