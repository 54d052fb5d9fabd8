import { InputError } from "../../errors.ts";
import type { CarryCurve } from "../../quant/market/carry.ts";
import { dateOf } from "../../quant/market/dates.ts";
import type { Expiry } from "../../quant/market/surface.ts";
import type { Payoff } from "../../quant/pricers/monte-carlo/payoff.ts";
import {
  asian,
  autocallable,
  barrier,
  cliquet,
  digital,
  european,
  lookback,
  varianceSwap,
  worthless,
} from "../../quant/pricers/monte-carlo/payoffs.ts";
import { warningAbout } from "../../quant/pricers/monte-carlo/warnings.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import type { Instrument } from "./instrument-schemas.ts";

/** Times are rounded to about a thirtieth of a second, so that two ways of writing one date give one node. */
const TICKS_PER_YEAR = 2 ** 30;
const LEVELS = ["strike", "barrier", "trigger", "protection"];
const DECIMALS = ["coupon", "localFloor", "localCap", "globalFloor", "globalCap"];
const FAR_LEVEL = 5;
const SHIFTABLE = ["european", "digital", "barrier", "lookback"];

function refuse(pointer: string, mend: string): never {
  throw new InputError("invalid-request", `${pointer}: ${mend}`, pointer);
}

function termsAmong(instrument: Instrument, names: readonly string[]): [string, number][] {
  return Object.entries(instrument).filter(
    (term): term is [string, number] => names.includes(term[0]) && term[1] !== undefined,
  );
}

// A variance swap's strike is a vol.
const levelsOf = (each: Instrument): [string, number][] =>
  termsAmong(each, each.kind === "variance-swap" ? [] : LEVELS);
const decimalsOf = (each: Instrument): [string, number][] =>
  termsAmong(each, each.kind === "variance-swap" ? ["strike"] : DECIMALS);

/** The same instrument on the underlying plus a shift, where all its levels must be positive. */
export function shiftedTerms(instrument: Instrument, shift: number, pointer: string): Instrument {
  const takesRatios =
    instrument.kind === "asian" ? instrument.average === "geometric" : !SHIFTABLE.includes(instrument.kind);
  if (shift > 0 && takesRatios)
    refuse(pointer, "it takes ratios of the underlying, which mean nothing in a market with a shift");
  const moved = levelsOf(instrument).map(([name, level]) => {
    return level + shift > 0
      ? [name, level + shift]
      : refuse(`${pointer}/${name}`, "it must be positive, after any shift");
  });
  return { ...instrument, ...Object.fromEntries(moved) };
}

/** Whether a barrier that is watched now has been reached already. */
function isReached(instrument: Instrument, { spot, isNow }: CarryCurve): boolean {
  if (instrument.kind !== "barrier" || !isNow(instrument.monitoring?.[0] ?? 0) || spot === undefined) return false;
  return instrument.direction === "up" ? spot >= instrument.barrier : spot <= instrument.barrier;
}

/** Terms that can be priced, but are more often slips. */
export function termWarnings(
  instruments: readonly Instrument[],
  carry: CarryCurve,
  forwards: readonly number[],
): Warning[] {
  return [
    ...warningAbout(
      "unusual-level",
      instruments.map((each, i) =>
        levelsOf(each).some(([, level]) => Math.abs(Math.log(level / forwards[i])) > Math.log(FAR_LEVEL)),
      ),
      `a level is over ${FAR_LEVEL} times from the forward. Levels are in currency, not shares of spot.`,
    ),
    ...warningAbout(
      "unusual-decimal",
      instruments.map((each) => decimalsOf(each).some(([, decimal]) => Math.abs(decimal) > 1)),
      "a coupon, floor, cap or vol is past 100%. These are decimals: write 0.04 for 4%.",
    ),
    ...warningAbout(
      "barrier-reached",
      instruments.map((each) => isReached(each, carry)),
      "spot is at or past the barrier already, so the option is knocked in or out. Check its direction.",
    ),
  ];
}

/** Turns an instrument's dates into years, checks its terms against each other, and gives its payoff. */
export function payoffOf(instrument: Instrument, carry: CarryCurve, pointer: string): Payoff {
  const yearsTo = (time: Expiry, field: string): number =>
    Math.max(Math.round(carry.years(time, `${pointer}/${field}`) * TICKS_PER_YEAR), 1) / TICKS_PER_YEAR;
  const schedule = (times: Expiry[], field: string): number[] => {
    const years = times.map((time, i) =>
      i === 0 && times.length > 1 && carry.isNow(time) ? 0 : yearsTo(time, `${field}/${i}`),
    );
    const early = years.findIndex((time, i) => time <= years[i - 1]);
    return early < 0 ? years : refuse(`${pointer}/${field}/${early}`, "put the times in strictly rising order");
  };
  const dated = <Terms extends { expiry: Expiry; monitoring?: Expiry[] }>(terms: Terms) => {
    const expiry = yearsTo(terms.expiry, "expiry");
    const lastDay = typeof terms.expiry === "string" && dateOf(terms.expiry);
    const watched = terms.monitoring?.map((time) => (time === lastDay ? terms.expiry : time));
    const monitoring = watched && schedule(watched, "monitoring");
    if (monitoring?.some((time) => time > expiry)) refuse(`${pointer}/monitoring`, "leave out the times after expiry");
    return { ...(terms as Omit<Terms, "expiry" | "monitoring">), expiry, monitoring };
  };

  switch (instrument.kind) {
    case "european":
      return european(dated(instrument));
    case "digital":
      return digital(dated(instrument));
    case "barrier": {
      const terms = dated(instrument);
      if (!isReached(instrument, carry)) return barrier(terms);
      return terms.knock === "in" ? european(terms) : worthless(terms);
    }
    case "lookback":
      return lookback(dated(instrument));
    case "asian":
      return asian({ ...instrument, fixings: schedule(instrument.fixings, "fixings") });
    case "variance-swap":
      return varianceSwap({ ...instrument, fixings: schedule(instrument.fixings, "fixings") });
    case "autocallable":
      if (carry.isNow(instrument.observations[0]))
        refuse(`${pointer}/observations/0`, "leave out today: each observation may redeem the note");
      return autocallable({ ...instrument, observations: schedule(instrument.observations, "observations") });
    case "cliquet":
      for (const scope of ["local", "global"] as const) {
        const isCrossed = (instrument[`${scope}Floor`] ?? -Infinity) > (instrument[`${scope}Cap`] ?? Infinity);
        if (isCrossed) refuse(`${pointer}/${scope}Floor`, `keep it at or below ${scope}Cap`);
      }
      return cliquet({ ...instrument, resets: schedule(instrument.resets, "resets") });
  }
}
