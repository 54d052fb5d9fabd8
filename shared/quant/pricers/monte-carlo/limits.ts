import { InputError } from "../../../errors.ts";
import { type Book, notionalOf, outlookOf, schemeOf } from "./book.ts";
import { ROUNDING } from "./estimate.ts";
import { MAX_STEPS, tooManySteps } from "./grid.ts";

export type Goal = { seed: number; stepsPerYear?: number } & ({ paths: number } | { targetError: number });

/** The work of a job's prices, counted in Heston path-steps. */
export const MAX_WORK = 3e10;
export const MAX_PATHS = 2 ** 30;
/** The distinct dates ahead of a book. */
export const MAX_DATES = 4000;
/** The dates ahead of all its instruments together, each counted once for each of its assets. */
const MAX_BOOK_DATES = 500_000;
/** Past this variance of the log spot, the paths that make up the forward are too rare to be sampled. */
const MAX_VARIANCE = 16;
/** The most that one asset's path may cost, beside its payoffs. */
const MAX_PATH_COST = 200_000;

/** Refuses a book that cannot be simulated well, or a target that cannot be met. */
export function checkLimits(book: Book, goal: Goal): void {
  const { assets, trades } = book;
  const dates = trades.reduce((sum, { payoff, underlying }) => sum + payoff.dates.length * underlying.assets.length, 0);
  const distinct = new Set([
    ...trades.flatMap(({ payoff }) => payoff.dates),
    ...assets.flatMap(({ exTimes }) => exTimes),
  ]).size;
  if (distinct > MAX_DATES || dates > MAX_BOOK_DATES) {
    const message = `A book may have ${MAX_BOOK_DATES} dates ahead, of which ${MAX_DATES} distinct with the ex-dates, and this one has ${dates} and ${distinct}: split it`;
    throw new InputError("too-large", message, ["instruments"]);
  }
  const horizon = Math.max(...trades.map(({ payoff }) => payoff.expiry));
  const { levels, minStepsPerYear } = schemeOf(assets.map(({ process }) => process));
  const steps = horizon * Math.max(minStepsPerYear, goal.stepsPerYear ?? 0) + levels.length * distinct;
  if (steps > MAX_STEPS || assets.some(({ process }) => process.cost(steps, horizon) > MAX_PATH_COST))
    throw tooManySteps();
  if (
    !trades.every((trade) => outlookOf(book, trade).most((each) => each.variance(trade.payoff.expiry)) <= MAX_VARIANCE)
  ) {
    const message = `The log spot's variance passes ${MAX_VARIANCE}, which paths cannot sample: check that vols are decimals`;
    throw new InputError("model-breakdown", message, ["parameters"]);
  }
  const finest = 2 * ROUNDING * Math.max(...trades.map((trade) => (trade.isProbe ? 0 : notionalOf(book, trade))));
  if ("targetError" in goal && goal.targetError < finest) {
    const message = `targetError is in currency, and single precision allows no less than ${finest.toPrecision(2)} for this book`;
    throw new InputError("invalid-request", message, ["targetError"]);
  }
}

export function overflow(): InputError {
  const message = "The simulation overflows: check the size and units of the parameters";
  return new InputError("model-breakdown", message, ["parameters"]);
}
