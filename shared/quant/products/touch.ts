import type { Expiry } from "../market/surface.ts";
import { barrierPayoff, type DoubleBarrier, type Outcomes, readCorridor, type SingleBarrier } from "./barrier-claim.ts";
import type { Payoff } from "./payoff.ts";
import type { TermReader } from "./terms.ts";
import { readWatching, type WatchTerms } from "./watch.ts";

export type NoTouchTerms = WatchTerms & (SingleBarrier | DoubleBarrier) & { expiry: Expiry; payout: number };
export type OneTouchTerms = NoTouchTerms & { paid: "at-hit" | "at-expiry" };

function touch(terms: NoTouchTerms, outcomes: Partial<Outcomes>, read: TermReader): Payoff {
  const watching = readWatching(terms, read.expiry("expiry", terms.expiry), read);
  const all = { ifClear: 0, ifHit: 0, atHit: 0, ...outcomes };
  return barrierPayoff(all, readCorridor(terms, read), watching, "touched", read);
}

/** Cash at expiry if spot never reaches a level, or either of two. */
export function noTouch(terms: NoTouchTerms, read: TermReader): Payoff {
  return touch(terms, { ifClear: terms.payout }, read);
}

/** Cash if it does. */
export function oneTouch(terms: OneTouchTerms, read: TermReader): Payoff {
  return touch(terms, terms.paid === "at-hit" ? { atHit: terms.payout } : { ifHit: terms.payout }, read);
}
