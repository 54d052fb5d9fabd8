import { thinned } from "../../../core/numerics/lists.ts";
import { clamp } from "../../../core/numerics/statistics.ts";
import {
  type Driver,
  type Dynamics,
  HEAVY_VARIANCE,
  type Horizon,
  type Stage,
  stepLengths,
} from "../../pricers/monte-carlo/dynamics.ts";
import { kernel } from "../../pricers/monte-carlo/workspace.ts";
import { type RoughBergomiParameters, totalVariance } from "./parameters.ts";
import { volterraTable } from "./volterra.ts";

/** Parameters that share the Volterra paths of one hurst. */
export type RoughVariant = Omit<RoughBergomiParameters, "hurst">;

const STRIDES = [1, 2];
/** With a positive rho, a rise in spot feeds its own vol. This much of that makes the upper tail heavy. */
const HEAVY_FEEDBACK = 0.2;

/** The power of the step in the error: Gassiat, "Weak error rates of numerical schemes for rough volatility" (2023). */
function orderOf(hurst: number): number {
  return Math.min(3 * hurst + 0.5, 1);
}

/**
 * The hybrid scheme samples the part of the Volterra process that the increments leave open. At a low hurst that part
 * is most of its variance, yet it averages out within a step, so sampling it converges very slowly. Here it is
 * integrated out: a step takes the expected variance given the increments, and spot's correlation with the increment
 * falls by the ratio of the expected vol to the root of that variance.
 */
function driverOf(hurst: number, { times, steps, noise, workspace }: Stage): Driver<RoughVariant> {
  const motion = noise.motion();
  const levels = STRIDES.map((stride) => {
    const nodes = thinned(times, stride);
    const { table, factors, variances } = volterraTable(hurst, nodes);
    const count = nodes.length - 1;
    const [weights, state, volterra] = [workspace.table(table), workspace.rows(factors), workspace.rows(count)];
    const advance = (): number => kernel.volterra(weights, count, stride, factors, state, motion, volterra);
    return { stride, nodes, count, variances, volterra, advance };
  });
  return {
    advance() {
      for (const level of levels) level.advance();
    },
    stepper({ eta, rho, forwardVariance }, level) {
      const { stride, nodes, count, variances, volterra } = levels[level];
      const totals = nodes.map((time) => totalVariance(forwardVariance, time));
      const constants = stepLengths(nodes).flatMap((years, step) => {
        const forward = Math.max((totals[step + 1] - totals[step]) / years, 1e-30);
        const open = Math.max(nodes[step] ** (2 * hurst) - variances[step], 0);
        return [
          Math.log(forward) / 2 - (eta * eta * variances[step]) / 4,
          years,
          rho * Math.exp((-eta * eta * open) / 8),
        ];
      });
      const table = workspace.table(constants);
      return () =>
        kernel.roughBergomi(table, count, stride, eta, volterra, motion, steps.known, steps.own, steps.total);
    },
  };
}

/** A fit to the bias that is left after extrapolation. It falls more slowly the rougher and wilder the variance. */
function stepsFor({ hurst, eta }: RoughBergomiParameters, { expiry, continuous }: Horizon, tolerance: number): number {
  const wildness = eta * eta * expiry ** (2 * hurst);
  const order = clamp(orderOf(hurst) + 0.08 - 0.085 * (0.5 - hurst) * (wildness - 3), 0.2, 1);
  const atNodes = ((0.02 * wildness) / tolerance) ** (1 / order);
  const betweenNodes = continuous ? ((0.01 + 0.07 * wildness) / tolerance) ** (1 / Math.min(hurst + 0.5, order)) : 0;
  return Math.max(atNodes, betweenNodes, 8);
}

export function roughBergomiDynamics(parameters: RoughBergomiParameters): Dynamics<RoughVariant> {
  const { hurst, forwardVariance } = parameters;
  const excess = 1 / (2 ** orderOf(hurst) - 1);
  return {
    variant: parameters,
    driver: (stage) => driverOf(hurst, stage),
    vol: Math.sqrt(Math.min(...forwardVariance.map(({ value }) => value))),
    shiftVol: (shift) => ({
      ...parameters,
      forwardVariance: forwardVariance.map(({ until, value }) => ({ until, value: (Math.sqrt(value) + shift) ** 2 })),
    }),
    conditional: true,
    // Richardson extrapolation from every second time, on the same noise.
    levels: STRIDES.map((stride) => ({ stride, weight: stride === 1 ? 1 + excess : -excess })),
    leverage: 0,
    variance: (years) => totalVariance(forwardVariance, years),
    diffusion: (years) => totalVariance(forwardVariance, years),
    hasHeavyTail({ eta, rho, forwardVariance: curve }, years) {
      const variance = totalVariance(curve, years);
      return variance > HEAVY_VARIANCE || rho * eta * years ** hurst * Math.sqrt(variance) > HEAVY_FEEDBACK;
    },
    unseen: () => 0,
    minStepsPerYear: 0,
    maxSteps: 512,
    stepsFor: (horizon, tolerance) => stepsFor(parameters, horizon, tolerance),
    cost: (steps) => 1.5 * steps,
  };
}
