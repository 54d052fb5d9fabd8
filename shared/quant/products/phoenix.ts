import { endsBelow, type Note, type NoteTerms, notePayoff, pastOf, readObservations } from "./note.ts";
import { ended, type Payoff } from "./payoff.ts";
import type { TermReader } from "./terms.ts";
import { hitSoFar, readWatching, survivalUntil, traitsOf, type WatchTerms, watchOf } from "./watch.ts";

export interface PhoenixTerms extends NoteTerms, WatchTerms {
  /** One for all the observations that may call it, or one for each. */
  triggers: readonly number[];
  /** The first observation that may call it, counted from 1. */
  firstCall?: number;
  /** One for all the observations, or one for each. */
  couponBarriers: readonly number[];
  memory: boolean;
  knockIn: "at-maturity" | "any-time";
}

function levelsFor(count: number, field: string, levels: readonly number[], read: TermReader): number[] {
  if (levels.length !== 1 && levels.length !== count)
    read.refuse(field, `give one level for all, or ${count} with one for each observation, and not ${levels.length}`);
  const given = levels.map((level, i) => read.level([field, i], level));
  return Array.from({ length: count }, (_, i) => given[i] ?? given[0]);
}

/** A note that pays a coupon at each observation where spot is at or above a barrier. */
export function phoenix(terms: PhoenixTerms, read: TermReader): Payoff {
  const { notional, memory, firstCall = 1 } = terms;
  const times = readObservations(terms, read);
  const expiry = times[times.length - 1];
  if (firstCall > times.length) read.refuse("firstCall", `there are only ${times.length} observations`);
  const triggers = levelsFor(times.length - firstCall + 1, "triggers", terms.triggers, read);
  const observations = levelsFor(times.length, "couponBarriers", terms.couponBarriers, read).map((barrier, i) => {
    const trigger = triggers[i + 1 - firstCall] ?? Infinity;
    return { time: times[i], trigger, couponBarrier: Math.min(barrier, trigger) };
  });
  const lower = read.level("protection", terms.protection);
  const note = {
    observations,
    notional,
    memory,
    coupon: read.decimal(terms.coupon),
    strike: read.level("strike", terms.strike),
  };
  const withKnockIn = (knockedIn: Note["knockedIn"]): Payoff => notePayoff({ ...note, knockedIn }, read);

  if (terms.knockIn === "at-maturity") {
    if ((terms.monitoring ?? terms.start) !== undefined)
      read.refuse("knockIn", "with start or monitoring, make it any-time");
    return withKnockIn(endsBelow(lower, expiry));
  }
  const { isCalled, paid } = pastOf(note, read);
  if (isCalled) return ended("called", paid);
  if (times[0] < 0 && (terms.monitoring ?? terms.start) === undefined)
    read.refuse("start", "the note is already running, so say from when its knock-in has been watched");
  const watching = readWatching(terms, expiry, read);
  if (hitSoFar(watching, { lower }, read)) return { ...withKnockIn((path) => path.constant(1)), status: "knocked-in" };

  const watch = watchOf(watching, { lower });
  const payoff = withKnockIn((path) => survivalUntil(path, watch, expiry).complement());
  const { dates, kinks = [], continuous, corridor } = traitsOf(watch);
  return {
    ...payoff,
    continuous,
    corridor,
    dates: [...dates, ...payoff.dates],
    kinks: [...kinks, ...(payoff.kinks ?? [])],
  };
}
