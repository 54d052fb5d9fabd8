// The value of early exercise is the gap between the option with it and the option without, on one grid. Most of the
// grid's error cancels in the gap, and the model's own European price is exact.
import type { Diffusion } from "./diffusion.ts";
import { Grid } from "./grid.ts";
import { kernel } from "./kernel.ts";
import { extentOf } from "./mesh.ts";
import { Schedule, type Vanilla } from "./schedule.ts";
import { resolutionOf, type Solution, solveClaim } from "./solve.ts";
import { TimeSteps } from "./time-steps.ts";
import type { Underlying } from "./underlying.ts";

/** Nodes are evenly spaced within about this many deviations of spot, and geometrically beyond. */
const WIDTH = { oneFactor: 0.3, twoFactors: 0.45 };
/** A value this near that of exercise, as a share of the forward, is taken to be it. */
const AT_EXERCISE = 1e-10;

const WORTHLESS: Solution = {
  price: 0,
  delta: 0,
  gamma: 0,
  vega: 0,
  timeSlope: 0,
  isExact: false,
};

/**
 * For options of one expiry, American or else Bermudan on `dates`: what early exercise adds to the European value.
 * `isExact` marks an option that is exercised at once.
 */
export function earlyExercisePricer(
  diffusion: Diffusion,
  underlying: Underlying,
  dates?: readonly number[],
): (option: Vanilla, tolerance?: number) => Solution {
  const { years, spot, forward, discount } = underlying;
  const resolution = resolutionOf(diffusion);
  const { cells, lines } = resolution;
  const schedule = new Schedule(
    underlying,
    new TimeSteps(years, resolution.steps, diffusion.local, dates ? [] : underlying.bends),
    dates,
  );
  const { deviation, down, up } = extentOf(diffusion, years);
  const width = deviation * (diffusion.random ? WIDTH.twoFactors : WIDTH.oneFactor);
  const [below, above] = [down, up].map((distance) => Math.asinh(distance / width));
  const spacing = (below + above) / cells;

  return (option, tolerance = resolution.tolerance) => {
    if (!schedule.mayPay(option)) return WORTHLESS;
    const { sign, strike } = option;
    const exercised = (sign * (spot / forward - strike)) / discount;
    // The nodes run towards the side where the option pays.
    const centre = Math.round((sign > 0 ? below : above) / spacing);
    return solveClaim(diffusion, {
      years,
      deviation,
      cells,
      stepsOn: (level) => schedule.steps(level).length,
      tolerance: (tolerance * strike) / discount,
      solve(model, level, move) {
        const nodes = level * cells + 1;
        kernel.placeNodes(nodes, level * centre, spacing / level, sign * width, sign * width);
        const grid = new Grid(model, years, nodes, level * lines, Math.log1p(move));
        schedule.rollBack(grid, level, option);
        const isExact =
          schedule.isAmerican && exercised > 0 && Math.abs(grid.read(false).price - exercised) < AT_EXERCISE;
        return { ...grid.read(true), isExact };
      },
    });
  };
}
