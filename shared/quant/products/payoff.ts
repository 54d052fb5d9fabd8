// What a product is to a pricer. Times are in years from now, and levels include the market's shift.

/** 1 for a call, or for up; −1 for a put, or for down. */
export type Sign = 1 | -1;
export const SIGNS = { call: 1, put: -1, up: 1, down: -1 } as const;

export type Operand = Amount | number;

/** A number that may differ from path to path. */
export interface Amount {
  plus(other: Operand): Amount;
  minus(other: Operand): Amount;
  times(other: Operand): Amount;
  over(other: Operand): Amount;
  max(other: Operand): Amount;
  min(other: Operand): Amount;
  /** 1 where it is at least the other, and 0 elsewhere. */
  atLeast(other: Operand): Amount;
  atMost(other: Operand): Amount;
  /** 1 less it: the chance of the opposite. */
  complement(): Amount;
  exp(): Amount;
  log(): Amount;
  sqrt(): Amount;
}

/** Spot is clear of it while strictly between the levels. */
export interface Corridor {
  lower?: number;
  upper?: number;
}

/** What a payoff may ask of its underlying's path, under any model. Every time must be 0 or one of its `dates`. */
export interface Path {
  constant(value: number): Amount;
  discount(time: number): Amount;
  spot(time: number): Amount;
  average(dates: readonly number[]): Amount;
  geometricAverage(dates: readonly number[]): Amount;
  /** ln(spot at `end` / spot at `start`) */
  logReturn(start: number, end: number): Amount;
  /** For a `terminal` payoff: a call or a put at expiry, or any amount with the same expectation. */
  terminalOption(expiry: number, strike: number, sign: Sign): Amount;
  /** For a `terminal` payoff: likewise, 1 if spot ends beyond the strike. */
  terminalDigital(expiry: number, strike: number, sign: Sign): Amount;
  /** For a `continuous` payoff: the chance that spot stays inside one of its `corridor`s from `start` to `end`. */
  survival(corridor: Corridor, start: number, end: number): Amount;
  /** For a `continuous` payoff: the highest or lowest spot from `start` to `end`. */
  extreme(sign: Sign, start: number, end: number): Amount;
  /** For a `continuous` payoff: the latest time, up to this one, that the two above may also be given. */
  nodeBefore(time: number): number;
}

/** A quantity that moves with a payoff, and whose expectation a model may know. */
export type Control =
  | { kind: "terminal-spot"; expiry: number }
  | { kind: "average" | "geometric-average"; dates: readonly number[] }
  | { kind: "geometric-option"; dates: readonly number[]; strike: number; sign: Sign };

/** What the past has already decided. */
export const STATUSES = ["knocked-in", "knocked-out", "touched", "called", "expired"] as const;
export type Status = (typeof STATUSES)[number];

/** What is paid at expiry: an amount of cash, or a call or put. */
export type Settlement = number | { strike: number; sign: Sign };

/** When spot is held against a corridor: on the `monitoring` dates, or without them all the time from `start`. */
export interface Watch extends Corridor {
  start: number;
  expiry: number;
  monitoring?: readonly number[];
}

/** Every barrier option and touch, as one claim. */
export interface BarrierClaim extends Watch {
  /** At expiry, if spot never left the corridor, and if it did. */
  ifClear: Settlement;
  ifHit: Settlement;
  /** Cash at the moment that it leaves. */
  atHit: number;
}

/** What is left of a product, once its past is taken into account. */
export interface Payoff {
  /** 0 if nothing is left to simulate. */
  expiry: number;
  /** The times at which it looks at spot. The expiry is one of them. */
  dates: readonly number[];
  /** What it pays, in money at expiry. */
  value(path: Path): Amount;
  /** All that it has paid before now, without interest. It asks the path only for constants. */
  paid?(path: Path): Amount;
  controls: Control[];
  status?: Status;
  /** Whether it watches the path between its dates, and the corridor that it so watches, if any. */
  continuous?: boolean;
  corridor?: Corridor;
  /** Whether it uses `terminalOption` and `terminalDigital`, and nothing else. */
  terminal?: boolean;
  /** The same payoff in a form that finite differences can solve, if it has one. */
  barrierClaim?: BarrierClaim;
  /** For an option that may be exercised at any time. `value` is then that of the European option of sign `simulated`. */
  american?: { strike: number; sign: Sign; simulated: Sign };
  /** The size of the amounts that it works with. Without it, that is the forward. */
  notional?: number;
  /** What a run may have missed: the rare paths on which an `option` pays, or one path's `cash` notional. */
  risk?: "option" | "cash";
  /** Levels at which the price is not smooth in today's spot, which delta and gamma must not step across. */
  kinks?: readonly number[];
  /** Levels at which what it pays jumps, and the first time after now at which spot is held against them. */
  edge?: { levels: readonly number[]; years: number };
  /** For options that start later, how long each runs. The time step must suit one of them. */
  period?: number;
}

/** The dates and expiry of a payoff that looks at spot at these times, of which some may have passed. */
export function datesAhead(times: readonly number[]): Pick<Payoff, "dates" | "expiry"> {
  return { dates: times.filter((time) => time >= 0), expiry: times[times.length - 1] };
}

export function cash(amount: number): (path: Path) => Amount {
  return (path) => path.constant(amount);
}

export function paidBy({ paid = cash(0) }: Payoff, path: Path): Amount {
  return paid(path);
}

/** A trade that has ended, but for any cash that is due now. */
export function ended(status: Status, paid: Payoff["paid"], due = 0): Payoff {
  return {
    status,
    paid,
    expiry: 0,
    dates: [],
    terminal: true,
    notional: 0,
    controls: [],
    value: cash(due),
  };
}

/** The payoff of a call or a put. */
export function option(underlying: Amount, strike: Operand, sign: Sign): Amount {
  return underlying.max(strike).minus(sign === 1 ? strike : underlying);
}

export function sumOf(path: Path, amounts: readonly Amount[]): Amount {
  return amounts.reduce((sum, amount) => sum.plus(amount), path.constant(0));
}
