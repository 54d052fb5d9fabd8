// The value of early exercise is the gap between the option with it and the option without, on one grid. Most of the
// grid's error cancels in the gap, and the model's own European price is exact.
import type { Diffusion } from "./diffusion.ts";
import { Grid } from "./grid.ts";
import { buffers, kernel } from "./kernel.ts";
import { LastSteps } from "./last-steps.ts";
import { extentOf } from "./mesh.ts";
import { Schedule, type Vanilla } from "./schedule.ts";
import { AGE, resolutionOf, type Solution, solveClaim } from "./solve.ts";
import { TimeSteps } from "./time-steps.ts";
import { agedExchanges, type Underlying } from "./underlying.ts";

/** Nodes are evenly spaced within about this many deviations of spot, and geometrically beyond. */
const WIDTH = { oneFactor: 0.3, twoFactors: 0.45 };
/** An anchor over this many deviations from spot is passed over, as it would leave few nodes there. Bumps reach 0.2. */
const ANCHOR_REACH = 0.3;
/** A value this near that of exercise, as a share of the forward, is taken to be it. */
const AT_EXERCISE = 1e-10;
/** Under two factors the solve across the variances comes after exercise, and blurs it by up to this share of the tolerance. */
const BLUR = 0.25;

const WORTHLESS: Solution = {
  price: 0,
  delta: 0,
  gamma: 0,
  vega: 0,
  timeSlope: 0,
  isExact: false,
};

/** In place of a tolerance: the cells in spot on the first level, and the level of the finest grid. */
export interface FixedGrid {
  cells: number;
  level: number;
  /** Where to gather the nodes, as a share of the forward. Problems a bump apart can then have the same nodes. */
  anchor?: number;
}

/**
 * For options of one expiry, American or else Bermudan on `dates`: what early exercise adds to the European value.
 * `isExact` marks an option that is exercised at once.
 */
export function earlyExercisePricer(
  diffusion: Diffusion,
  underlying: Underlying,
  dates?: readonly number[],
  fixed?: FixedGrid,
): (option: Vanilla, tolerance?: number) => Solution {
  const { years, spot, forward, discount } = underlying;
  const resolution = { ...resolutionOf(diffusion), ...fixed };
  const { cells, lines } = resolution;
  const timeSteps = new TimeSteps(years, resolution.steps, diffusion.local, dates ? [] : underlying.bends);
  const schedule = new Schedule(underlying, timeSteps, dates);
  const age = AGE * years;
  const agedExchange = agedExchanges(underlying, age);
  const aged = agedExchange && new Schedule(underlying, timeSteps, dates, agedExchange);
  const { deviation, down, up } = extentOf(diffusion, years);
  const width = deviation * (diffusion.random ? WIDTH.twoFactors : WIDTH.oneFactor);
  const [below, above] = [down, up].map((distance) => Math.asinh(distance / width));
  const spacing = (below + above) / cells;
  const anchor = fixed?.anchor && Math.abs(Math.log(fixed.anchor)) < ANCHOR_REACH * deviation ? fixed.anchor : 1;

  return (option, tolerance = resolution.tolerance) => {
    if (!schedule.mayPay(option)) return WORTHLESS;
    const { sign, strike } = option;
    const exercised = (sign * (spot / forward - strike)) / discount;
    // The nodes run towards the side where the option pays.
    const centre = Math.round((sign > 0 ? below : above) / spacing);
    const allowed = (tolerance * strike) / discount;
    const atExercise = diffusion.random ? BLUR * allowed : AT_EXERCISE;
    const gridOf = (model: Diffusion, level: number, move: number): Grid => {
      const nodes = level * cells + 1;
      kernel.placeNodes(nodes, level * centre, spacing / level, sign * width, sign * width);
      for (let at = 0; at < 2 * nodes; at++) buffers.levels[at] *= anchor;
      return new Grid(model, years, nodes, level * lines, Math.log1p(move));
    };
    const agedPrice = (exercise: Schedule, level: number): number => {
      const grid = gridOf(diffusion, level, 0);
      exercise.rollBack(grid, level, option);
      return grid.read(true).price;
    };
    return solveClaim(diffusion, {
      years,
      deviation,
      cells,
      stepsOn: (level) => schedule.steps(level).length,
      tolerance: allowed,
      level: fixed?.level,
      solve(model, level, move) {
        const grid = gridOf(model, level, move);
        const lastSteps = model.random && new LastSteps(grid, schedule.lastStepsFrom(level, model.local.times));
        schedule.rollBack(lastSteps ?? grid, level, option);
        const [gap, own] = [grid.read(true), grid.read(false)];
        const timeValue = own.price - exercised;
        if (!schedule.isAmerican || exercised <= 0 || timeValue >= atExercise)
          return { ...gap, timeSlope: lastSteps?.timeSlope() ?? gap.timeSlope };
        // The pricing equation does not hold where the option is exercised: its value moves as that of exercise does.
        const timeSlope = gap.timeSlope - own.timeSlope + schedule.exerciseSlope(option);
        return { ...gap, timeSlope, isExact: timeValue > -atExercise };
      },
      carried: aged && { age, price: (level) => agedPrice(aged, level) },
    });
  };
}
