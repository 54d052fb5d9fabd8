import { type LocalVolatility, shiftedBy } from "../../pricers/local-volatility.ts";
import { NO_JUMPS } from "../../pricers/monte-carlo/jumps.ts";
import type { Process } from "../../pricers/monte-carlo/process.ts";
import type { Diffusion, SquareRootVariance } from "../../pricers/pde/diffusion.ts";
import { batesProcess } from "../heston/process.ts";
import { kernel, localVolProcess, STEP_COST, traitsOf, VolTables } from "../local-vol/process.ts";
import { leverageFor } from "./leverage.ts";
import type { SlvParameters } from "./parameters.ts";

/**
 * Where the variance is often near 0 the leverage is large, and the bias of calls out of the money was measured at up
 * to this many times that of Heston alone. The excess fades once kappa times the expiry passes `REVERSIONS`.
 */
const LEVERED_BIAS = 10;
const REVERSIONS = 4;

/** Vega moves the surface's local vols and keeps E[v | x], which hardly changes with them. */
function leveragedProcess(
  surface: LocalVolatility,
  random: SquareRootVariance,
  leverageOf: (surface: LocalVolatility) => LocalVolatility,
): Process {
  const heston = batesProcess(random, NO_JUMPS);
  const leverage = leverageOf(surface);
  const vols = new VolTables(leverage, surface);
  const traits = traitsOf(surface, vols);
  return {
    ...traits,
    stepper(stage) {
      const { logRatio, variance, skew } = stage.track;
      const track = { ...stage.track, conditioning: undefined };
      const drive = heston.stepper({ ...stage, track, needsSpot: true, isWatched: false });
      const { steps, tables } = vols.load(stage, random.rho * random.sigma);
      return () => {
        drive();
        kernel.leverage(steps, stage.times.length - 1, tables, logRatio, variance, skew, Number(stage.isWatched));
      };
    },
    spotVolCorrelation: heston.spotVolCorrelation,
    shiftVol: (shift) => leveragedProcess(shiftedBy(surface, shift), random, leverageOf),
    hasHeavyTail: (years) => traits.hasHeavyTail(years) || heston.hasHeavyTail(years),
    get breaks() {
      return vols.breaks();
    },
    minStepsPerYear: heston.minStepsPerYear,
    stepsFor: (horizon, tolerance) =>
      Math.hypot(
        Math.max(
          heston.stepsFor(horizon, tolerance),
          heston.stepsFor(
            { expiry: horizon.expiry },
            (tolerance * (1 + (random.kappa * horizon.expiry) / REVERSIONS)) / LEVERED_BIAS,
          ),
        ),
        vols.stepsFor(horizon, tolerance),
      ),
    cost: (steps) => (1 + STEP_COST) * steps,
  };
}

/** Undefined with no vol of variance, where the leverage undoes Heston's variance altogether and leaves local vol. */
export function mixedVariance({ v0, kappa, theta, sigma, rho, mixing }: SlvParameters): SquareRootVariance | undefined {
  return mixing * sigma > 0 ? { v0, kappa, theta, sigma: mixing * sigma, rho } : undefined;
}

export function slvDynamics(
  parameters: SlvParameters,
  surface: LocalVolatility,
): { diffusion: Diffusion; process: Process } {
  const random = mixedVariance(parameters);
  if (!random) return { diffusion: { local: surface }, process: localVolProcess(surface) };
  const { squared } = leverageFor(surface, random);
  return {
    diffusion: { local: squared(surface), random, shiftVol: (shift) => squared(shiftedBy(surface, shift)) },
    process: leveragedProcess(surface, random, squared),
  };
}
