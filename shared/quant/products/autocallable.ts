import { endsBelow, type NoteTerms, notePayoff, readObservations } from "./note.ts";
import type { Payoff } from "./payoff.ts";
import type { TermReader } from "./terms.ts";

export interface AutocallableTerms extends NoteTerms {
  trigger: number;
}

/** A note that pays all its coupons so far when it is called, and none otherwise. */
export function autocallable(terms: AutocallableTerms, read: TermReader): Payoff {
  const times = readObservations(terms, read);
  const trigger = read.level("trigger", terms.trigger);
  const note = {
    observations: times.map((time) => ({ time, trigger, couponBarrier: trigger })),
    notional: terms.notional,
    coupon: read.decimal(terms.coupon),
    strike: read.level("strike", terms.strike),
    memory: true,
    knockedIn: endsBelow(read.level("protection", terms.protection), times[times.length - 1]),
  };
  return notePayoff(note, read);
}
