import { barrierPayoff, type DoubleBarrier, readCorridor, type SingleBarrier } from "./barrier-claim.ts";
import type { EuropeanTerms } from "./european.ts";
import { type Payoff, SIGNS } from "./payoff.ts";
import type { TermReader } from "./terms.ts";
import { readWatching, type WatchTerms } from "./watch.ts";

export type BarrierTerms = EuropeanTerms &
  WatchTerms &
  (SingleBarrier | DoubleBarrier) & {
    knock: "in" | "out";
    /** Paid at the hit by a knock-out, and at expiry by a knock-in that never came in. */
    rebate?: number;
  };

/** A call or a put that starts or ends when spot reaches a level, or either of two. */
export function barrier(terms: BarrierTerms, read: TermReader): Payoff {
  const { rebate = 0 } = terms;
  const vanilla = { strike: read.level("strike", terms.strike), sign: SIGNS[terms.type] };
  const watching = readWatching(terms, read.expiry("expiry", terms.expiry), read);
  const outcomes =
    terms.knock === "in"
      ? { ifClear: rebate, ifHit: vanilla, atHit: 0 }
      : { ifClear: vanilla, ifHit: 0, atHit: rebate };
  return barrierPayoff(outcomes, readCorridor(terms, read), watching, `knocked-${terms.knock}`, read);
}
