import { mean } from "../../core/numerics/statistics.ts";
import type { OptionType } from "../market/market.ts";
import type { Expiry } from "../market/surface.ts";
import { type Amount, type Control, datesAhead, option, type Path, type Payoff, SIGNS } from "./payoff.ts";
import type { TermReader } from "./terms.ts";

interface Averaging {
  type: OptionType;
  fixings: readonly Expiry[];
  average: "arithmetic" | "geometric";
}

export interface AsianTerms extends Averaging {
  strike: number;
}

export interface AverageStrikeTerms extends Averaging {
  /** The last fixing, if absent. */
  expiry?: Expiry;
}

/** The average over these times, of which the share `weight` still lies ahead on `dates`, and the rest came to `past`. */
function averageOver(times: readonly number[], isArithmetic: boolean, read: TermReader) {
  if (!isArithmetic) read.takesRatios();
  const { dates } = datesAhead(times);
  const fixed = times.filter((time) => time < 0).map((time) => read.fixing(time));
  const weight = dates.length / times.length;
  const past = fixed.length === 0 ? 0 : (1 - weight) * mean(isArithmetic ? fixed : fixed.map(Math.log));
  const value = (path: Path): Amount => {
    if (dates.length === 0) return path.constant(isArithmetic ? past : Math.exp(past));
    if (isArithmetic) return path.average(dates).times(weight).plus(past);
    const ahead = path.geometricAverage(dates);
    return fixed.length === 0 ? ahead : ahead.log().times(weight).plus(past).exp();
  };
  const kinds = dates.length === 0 ? [] : (["average", "geometric-average"] as const);
  return { dates, weight, past, value, controls: kinds.map((kind): Control => ({ kind, dates })) };
}

/** A call or a put on the average. */
export function asian(terms: AsianTerms, read: TermReader): Payoff {
  const times = read.schedule("fixings", terms.fixings);
  const strike = read.level("strike", terms.strike);
  const sign = SIGNS[terms.type];
  const isArithmetic = terms.average === "arithmetic";
  const { dates, weight, past, value, controls } = averageOver(times, isArithmetic, read);
  // A seasoned Asian is a share of a new one, struck at what the rest of the average must reach.
  const strikeAhead = (strike - past) / weight;
  if (isArithmetic && strikeAhead > 0) controls.unshift({ kind: "geometric-option", dates, strike: strikeAhead, sign });
  return { ...datesAhead(times), risk: "option", value: (path) => option(value(path), strike, sign), controls };
}

/** A call or a put on spot at expiry, struck at the average. */
export function averageStrike(terms: AverageStrikeTerms, read: TermReader): Payoff {
  const stated = terms.expiry === undefined ? undefined : read.expiry("expiry", terms.expiry);
  const times =
    stated === undefined
      ? read.schedule("fixings", terms.fixings)
      : read.scheduleUntil("fixings", terms.fixings, stated);
  const expiry = stated ?? times[times.length - 1];
  const { value, controls } = averageOver(times, terms.average === "arithmetic", read);
  return {
    ...datesAhead([...times, expiry]),
    risk: "option",
    value: (path) => option(path.spot(expiry), value(path), SIGNS[terms.type]),
    controls: [...controls, { kind: "average", dates: [expiry] }],
  };
}
