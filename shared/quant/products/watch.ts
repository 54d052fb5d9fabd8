// Watching spot against a corridor, which barrier options, touches and notes share.
import type { Expiry } from "../market/surface.ts";
import { type Amount, type Corridor, datesAhead, type Path, type Payoff, sumOf, type Watch } from "./payoff.ts";
import { NO_RANGE, type Range } from "./ranges.ts";
import type { TermReader } from "./terms.ts";

export interface WatchTerms {
  /** The times at which spot is watched. Without them, it is watched all the time from `start`, or else from now. */
  monitoring?: readonly Expiry[];
  start?: Expiry;
}

/** What is still to be watched, and the lowest and highest spot of what has been. */
export interface Watching extends Omit<Watch, keyof Corridor> {
  /** Whether today's spot counts. */
  isWatchedNow: boolean;
  /** It reads no further than `isEnough`, so that a trade which has ended needs no later fixings. */
  past(isEnough?: (spot: number) => boolean): Range;
}

/** The stretches over which a payment at the hit is discounted as one. Their error falls as the square of this. */
const DISCOUNT_STRETCHES = 24;

export function readWatching(terms: WatchTerms, expiry: number, read: TermReader): Watching {
  if (terms.monitoring && terms.start !== undefined) read.refuse("start", "give start or monitoring, not both");
  if (!terms.monitoring) {
    const start = terms.start === undefined ? Math.min(0, expiry) : read.time("start", terms.start);
    if (terms.start !== undefined && start >= expiry) read.refuse("start", "it must come before expiry");
    read.isWatchedFromNow = terms.start === undefined && expiry > 0;
    const past: Watching["past"] = () => {
      if (start >= 0) return NO_RANGE;
      return terms.start === undefined ? read.rangeWithoutStart(expiry) : read.rangeBetween(start, expiry);
    };
    return { start: Math.max(start, 0), expiry, isWatchedNow: start <= 0 && expiry > 0, past };
  }
  const times = read.scheduleUntil("monitoring", terms.monitoring, expiry);
  const past: Watching["past"] = (isEnough) => {
    const range = { ...NO_RANGE };
    for (const time of times.filter((each) => each < 0)) {
      const spot = read.fixing(time);
      range.low = Math.min(range.low, spot);
      range.high = Math.max(range.high, spot);
      if (isEnough?.(spot)) break;
    }
    return range;
  };
  return { start: 0, expiry, monitoring: datesAhead(times).dates, isWatchedNow: times.includes(0), past };
}

/** When spot left the corridor, if it has. */
export function hitSoFar(watching: Watching, corridor: Corridor, read: TermReader): "past" | "now" | undefined {
  const { lower = 0, upper = Infinity } = corridor;
  const isOutside = (spot: number): boolean => spot <= lower || spot >= upper;
  const { low, high } = watching.past(isOutside);
  if (low <= lower || high >= upper) return "past";
  read.isHitNow = watching.isWatchedNow && read.spot !== undefined && isOutside(read.spot);
  return read.isHitNow ? "now" : undefined;
}

export function watchOf({ start, expiry, monitoring }: Watching, corridor: Corridor): Watch {
  return { ...corridor, start, expiry, monitoring };
}

/** What a pricer must know of a payoff that watches so. */
export function traitsOf({ lower, upper, start, expiry, monitoring }: Watch) {
  const levels = [lower, upper].filter((level) => level !== undefined);
  const first = monitoring ? monitoring.find((time) => time > 0) : start;
  return {
    dates: [...(monitoring ?? (start > 0 ? [start] : [])), expiry],
    expiry,
    continuous: !monitoring,
    corridor: monitoring ? undefined : { lower, upper },
    kinks: (monitoring ? monitoring[0] : start) === 0 ? levels : undefined,
    edge: first ? { levels, years: first } : undefined,
  } satisfies Partial<Payoff>;
}

/** The chance that spot is still inside the corridor at a time. */
export function survivalUntil(path: Path, watch: Watch, time: number): Amount {
  const { lower, upper, start, monitoring } = watch;
  if (!monitoring) return path.survival({ lower, upper }, start, time);
  const spots = monitoring.filter((date) => date <= time).map((date) => path.spot(date));
  if (spots.length === 0) return path.constant(1);
  const below = lower === undefined ? 0 : spots.reduce((low, spot) => low.min(spot)).atMost(lower);
  const above = upper === undefined ? 0 : spots.reduce((high, spot) => high.max(spot)).atLeast(upper);
  return path.constant(0).plus(below).max(above).complement();
}

/** 1 paid at the moment that spot leaves the corridor, in money at expiry. */
export function paidAtHit(path: Path, watch: Watch): Amount {
  const { start, expiry, monitoring } = watch;
  // A near barrier is hit early, so the stretches start short.
  const ends = Array.from({ length: DISCOUNT_STRETCHES }, (_, i) =>
    path.nodeBefore(start + (expiry - start) * (i / DISCOUNT_STRETCHES) ** 2),
  );
  const times = monitoring ?? [...new Set([...ends, expiry])];
  let alive = path.constant(1);
  const payments = times.map((time, i) => {
    const before = alive;
    alive = monitoring
      ? alive.min(survivalUntil(path, { ...watch, monitoring: [time] }, time))
      : survivalUntil(path, watch, time);
    const earliest = monitoring ? time : times[Math.max(i - 1, 0)];
    return before.minus(alive).times(path.discount(earliest).plus(path.discount(time)).times(0.5));
  });
  return sumOf(path, payments).over(path.discount(expiry));
}
