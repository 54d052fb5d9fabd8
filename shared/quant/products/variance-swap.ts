import type { Expiry } from "../market/surface.ts";
import { datesAhead, type Payoff, sumOf } from "./payoff.ts";
import { logReturns } from "./returns.ts";
import type { TermReader } from "./terms.ts";

export interface VarianceSwapTerms {
  fixings: readonly Expiry[];
  /** A vol. */
  strike: number;
  notional: number;
}

/** The realised annual variance, less the strike squared. */
export function varianceSwap({ fixings, strike, notional }: VarianceSwapTerms, read: TermReader): Payoff {
  const times = read.schedule("fixings", fixings);
  const years = times[times.length - 1] - times[0];
  const { past, ahead } = logReturns(times, read);
  const accrued = past.reduce((sum, logReturn) => sum + logReturn ** 2, 0) / years - read.decimal(strike) ** 2;
  return {
    ...datesAhead(times),
    notional,
    value(path) {
      const squares = ahead(path).map((logReturn) => logReturn.times(logReturn));
      return sumOf(path, squares).over(years).plus(accrued).times(notional);
    },
    controls: [],
  };
}
