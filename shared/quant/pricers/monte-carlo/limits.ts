import { InputError } from "../../../errors.ts";
import type { Book } from "./book.ts";
import { ROUNDING } from "./estimate.ts";
import { MAX_STEPS, tooManySteps } from "./grid.ts";
import type { Goal } from "./run.ts";

/** The work of one job, counted in Heston path-steps. */
export const MAX_WORK = 3e10;
export const MAX_PATHS = 2 ** 30;
/** The distinct dates of a book. */
export const MAX_DATES = 4000;
/** The dates of all its instruments together. */
const MAX_LOOKS = 50_000;
/** Past this variance of the log spot, the paths that make up the forward are too rare to be sampled. */
const MAX_VARIANCE = 16;
/** The most that one path may cost, beside its payoffs. */
const MAX_PATH_COST = 200_000;

/** Refuses a book that cannot be simulated well, or a target that cannot be met. */
export function checkLimits({ process, payoffs, market }: Book, goal: Goal): void {
  const dates = payoffs.flatMap((payoff) => payoff.dates);
  const distinct = new Set([...dates, ...market.breaks]).size;
  if (distinct > MAX_DATES || dates.length > MAX_LOOKS) {
    const message = `A book may have ${MAX_LOOKS} dates, of which ${MAX_DATES} distinct with the ex-dates, and this one has ${dates.length} and ${distinct}: split it`;
    throw new InputError("too-large", message, ["instruments"]);
  }
  const horizon = Math.max(...payoffs.map(({ expiry }) => expiry));
  const steps = horizon * Math.max(process.minStepsPerYear, goal.stepsPerYear ?? 0) + process.levels.length * distinct;
  if (steps > MAX_STEPS || process.cost(steps, horizon) > MAX_PATH_COST) throw tooManySteps();
  if (!(process.variance(horizon) <= MAX_VARIANCE)) {
    const message = `The log spot's variance passes ${MAX_VARIANCE}, which paths cannot sample: check that vols are decimals`;
    throw new InputError("model-breakdown", message, ["parameters"]);
  }
  const finest = 2 * ROUNDING * Math.max(...payoffs.map(({ expiry, notional }) => notional ?? market.forward(expiry)));
  if ("targetError" in goal && goal.targetError < finest) {
    const message = `targetError is in currency, and single precision allows no less than ${finest.toPrecision(2)} for this book`;
    throw new InputError("invalid-request", message, ["targetError"]);
  }
}
