// A note that redeems early once spot is at or above a trigger. Autocallables and Phoenix notes are cases of it.
import type { Expiry } from "../market/surface.ts";
import { type Amount, cash, datesAhead, ended, type Path, type Payoff } from "./payoff.ts";
import type { TermReader } from "./terms.ts";

export interface NoteTerms {
  observations: readonly Expiry[];
  notional: number;
  /** For each observation, as a share of the notional. */
  coupon: number;
  protection: number;
  strike: number;
}

interface Observation {
  time: number;
  /** Infinity where the note cannot be called. */
  trigger: number;
  /** The spot from which the coupon is paid. It is at most the trigger. */
  couponBarrier: number;
}

export interface Note extends Pick<NoteTerms, "notional" | "coupon" | "strike"> {
  observations: readonly Observation[];
  /** Whether a coupon that is missed is paid with the next that is not. */
  memory: boolean;
  /** The chance that the holder of a note that was never called bears the fall from the strike. */
  knockedIn(path: Path): Amount;
}

export function readObservations({ observations }: NoteTerms, read: TermReader): number[] {
  read.takesRatios();
  const times = read.schedule("observations", observations);
  if (times[0] === 0)
    read.refuse(["observations", 0], "leave out today, or give its fixing: each observation may redeem the note");
  return times;
}

/** What the past has paid, the coupons that it leaves owed, and whether it has called the note. */
export function pastOf({ observations, memory, notional, coupon }: Omit<Note, "knockedIn">, read: TermReader) {
  let [arrears, coupons, isCalled] = [0, 0, false];
  for (const { time, trigger, couponBarrier } of observations.filter((each) => each.time < 0)) {
    const spot = read.fixing(time);
    if (spot >= couponBarrier) coupons += arrears + 1;
    arrears = memory && spot < couponBarrier ? arrears + 1 : 0;
    isCalled = spot >= trigger;
    if (isCalled) break;
  }
  return { arrears, isCalled, paid: cash(notional * (coupons * coupon + Number(isCalled))) };
}

export function notePayoff(note: Note, read: TermReader): Payoff {
  const { notional, coupon, strike, memory } = note;
  const past = pastOf(note, read);
  if (past.isCalled) return ended("called", past.paid);
  const { dates, expiry } = datesAhead(note.observations.map(({ time }) => time));
  const ahead = note.observations.filter(({ time }) => time >= 0);
  const levelsOf = ({ trigger, couponBarrier }: Observation): number[] =>
    [trigger, couponBarrier].filter(Number.isFinite);
  const next = ahead.find(({ time }) => time > 0);
  return {
    dates,
    expiry,
    kinks: dates[0] === 0 ? levelsOf(ahead[0]) : undefined,
    edge: next && { levels: levelsOf(next), years: next.time },
    notional,
    paid: past.paid,
    risk: "cash",
    value(path) {
      let [alive, missed, paid] = [1, past.arrears, 0].map((value) => path.constant(value));
      for (const { time, trigger, couponBarrier } of ahead) {
        const [called, earned] = [trigger, couponBarrier].map((level) => path.spot(time).atLeast(level));
        const coupons = earned.times(missed.plus(1).times(coupon));
        paid = paid.plus(alive.times(called.plus(coupons)).times(path.discount(time)));
        if (memory) missed = missed.plus(1).times(earned.complement());
        alive = alive.times(called.complement());
      }
      const loss = note.knockedIn(path).times(path.spot(expiry).over(strike).min(1).complement());
      return paid.over(path.discount(expiry)).plus(alive.times(loss.complement())).times(notional);
    },
    controls: [{ kind: "average", dates: [expiry] }],
  };
}

/** A knock-in that looks only at the last spot. */
export function endsBelow(level: number, expiry: number): Note["knockedIn"] {
  return (path) => path.spot(expiry).atLeast(level).complement();
}
