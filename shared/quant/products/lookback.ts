import type { EuropeanTerms } from "./european.ts";
import { option, type Payoff, SIGNS, type Sign } from "./payoff.ts";
import type { TermReader } from "./terms.ts";
import { readWatching, traitsOf, type WatchTerms } from "./watch.ts";

export interface LookbackTerms extends Omit<EuropeanTerms, "strike">, WatchTerms {
  strike?: number;
}

/** With a strike, the option is on the best spot. Without one, the best spot is the strike. */
export function lookback(terms: LookbackTerms, read: TermReader): Payoff {
  const strike = read.optionalLevel("strike", terms.strike);
  const watching = readWatching(terms, read.expiry("expiry", terms.expiry), read);
  const { start, expiry, monitoring } = watching;
  const sign = SIGNS[terms.type];
  const side = (strike === undefined ? -sign : sign) as Sign;
  const better = side === 1 ? "max" : "min";
  const { low, high } = watching.past();
  const bestSoFar = high === 0 ? [] : [side === 1 ? high : low];
  // Past this level, today's spot itself raises what the option pays.
  const toBeat = [...bestSoFar, ...(strike === undefined ? [] : [strike])];
  return {
    ...traitsOf(watching),
    corridor: undefined,
    edge: undefined,
    kinks: watching.isWatchedNow && toBeat.length > 0 ? [Math[better](...toBeat)] : undefined,
    risk: "option",
    value(path) {
      const ahead = monitoring?.map((time) => path.spot(time)) ?? [path.extreme(side, start, expiry)];
      const best = [...ahead, ...bestSoFar.map((level) => path.constant(level))].reduce((a, b) => a[better](b));
      return strike === undefined ? option(path.spot(expiry), best, sign) : option(best, strike, sign);
    },
    controls: [{ kind: "average", dates: [expiry] }],
  };
}
