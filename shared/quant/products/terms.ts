import { dateOf, hasTime } from "../../core/tables/iso-dates.ts";
import { faultAt, type Place } from "../../errors.ts";
import type { CarryCurve } from "../market/carry.ts";
import type { Expiry } from "../market/surface.ts";
import { type Calendar, type Fixing, type History, onTick, TICK } from "./fixings.ts";
import { joined, type Range, rangeSeen } from "./ranges.ts";
import { levelOf, type Underlying } from "./underlying.ts";

/** What terms are read against, for one asset. */
export interface Setting {
  name?: string;
  carry: Calendar & Pick<CarryCurve, "forwardAt">;
  /** With the shift added, as the fixings have it. */
  spot?: number;
  shift: number;
  fixings: History;
  /** An earlier market, from which a trade with no start was watched if it has expired since. */
  earlier?: { years: number; spot: number; known: ReadonlySet<Expiry> };
}

type Field = string | readonly [string, number];
type Written = { time: Expiry; years: number; field: Field };

/** A history with a longer gap than this, in years, lacks more than a weekend with holidays. */
const LONGEST_CLOSURE = 6 / 365;

/**
 * A product reads each of its terms through one of these methods, which is how it says what the term means. Times come
 * back as years: negative once they are fixed, and 0 for now.
 */
export class TermReader {
  /** What has been read, for the warnings about likely slips. */
  readonly levels: number[] = [];
  readonly decimals: number[] = [];
  hasGaps = false;
  isHitNow = false;
  /** Whether spot is watched from now for want of a start, so that the past does not count. */
  isWatchedFromNow = false;
  /** The underlying now, if the market has a spot. */
  readonly spot?: number;

  private readonly underlying: Underlying;
  private readonly parts: Setting[];
  private readonly place: Place;
  private readonly written = new Map<number, Written>();

  constructor(underlying: Underlying, settings: readonly Setting[], place: Place) {
    this.underlying = underlying;
    this.parts = underlying.assets.map((asset) => settings[asset]);
    this.place = place;
    const spots = this.parts.flatMap(({ spot }) => spot ?? []);
    if (spots.length === this.parts.length) this.spot = levelOf(underlying, spots);
    if (underlying.kind !== "single") this.takesRatios();
  }

  refuse(field: Field | undefined, detail: string): never {
    throw faultAt(this.placeOf(field), detail);
  }

  /** A strike or barrier, in the underlying's unit. */
  level(field: Field, value: number): number {
    const level = value + this.parts[0].shift;
    this.levels.push(level);
    return level > 0 ? level : this.refuse(field, "it must be positive, after any shift");
  }

  optionalLevel(field: Field, value: number | undefined): number | undefined {
    return value === undefined ? undefined : this.level(field, value);
  }

  /** A coupon, return or vol, which is seldom past 1. */
  decimal<Value extends number | undefined>(value: Value): Value {
    if (value !== undefined) this.decimals.push(value);
    return value;
  }

  /** Says that the payoff divides by the underlying. */
  takesRatios(): void {
    if (this.parts.some(({ shift }) => shift > 0))
      this.refuse(undefined, "it takes ratios of the underlying, which mean nothing in a market with a shift");
  }

  /** Says that the payoff cannot be written on several assets. */
  takesOneAsset(): void {
    if (this.underlying.kind !== "single") this.refuse("on", "this kind is written on one underlying");
  }

  /** The forward of the first asset at a time that was read, or NaN if the market has none then. */
  forward(time: number): number {
    return time > 0 ? (this.parts[0].carry.forwardAt(time) ?? Number.NaN) : Number.NaN;
  }

  time(field: Field, time: Expiry): number {
    const { carry } = this.parts[0];
    return this.placed(field, time, carry.isNow(time) ? 0 : carry.clock(time, this.placeOf(field)));
  }

  /** A trade's last time. It may have passed only if it has a fixing, so that a slip is not taken for an old trade. */
  expiry(field: Field, time: Expiry): number {
    const years = this.parts[0].carry.clock(time, this.placeOf(field));
    if (years <= 0 && !this.isFixed(onTick(years), time))
      this.refuse(field, `${time} has passed: give a time after asOf, or its fixing if the trade has expired`);
    return this.placed(field, time, years);
  }

  /** Rising times, of which the last is the trade's expiry. */
  schedule(field: string, times: readonly Expiry[]): number[] {
    const read = (time: Expiry, i: number): number =>
      i === times.length - 1 ? this.expiry([field, i], time) : this.time([field, i], time);
    return this.rising(field, times.map(read));
  }

  /** Rising times up to an expiry. One on the date of a timed expiry stands for that. */
  scheduleUntil(field: string, times: readonly Expiry[], expiry: number): number[] {
    const last = this.written.get(expiry)?.time;
    const lastDay = typeof last === "string" && dateOf(last);
    const years = times.map((time, i) => (time === lastDay ? expiry : this.time([field, i], time)));
    if (this.rising(field, years).some((time) => time > expiry)) this.refuse(field, "leave out the times after expiry");
    return years;
  }

  /** The underlying at a time that was read, and has passed. */
  fixing(time: number): number {
    const spots = this.fixingsAt(time).map(({ spot }) => spot);
    return levelOf(this.underlying, spots);
  }

  /** The lowest and highest that the fixings show, from a time that was read and has passed until now or `end`. */
  rangeBetween(start: number, end: number): Range {
    const { time } = this.written.get(start) as Written;
    const isWholeDay = typeof time === "string" && !hasTime(time);
    const firsts = this.fixingsAt(start);
    // The range of the start's own fixing may have come before the trade.
    const isLater = (fixing: Fixing, part: number): boolean =>
      fixing.years > (isWholeDay ? firsts[part].years : start) && fixing.date !== firsts[part].date;
    const range = this.rangeUntil(start, end, isLater);
    const first = this.fixing(start);
    return joined(range, { low: first, high: first });
  }

  /** The same for a trade with no start, which has expired. */
  rangeWithoutStart(expiry: number): Range {
    const spots = this.parts.flatMap(({ earlier }) => earlier?.spot ?? []);
    const first = spots.length > 0 ? levelOf(this.underlying, spots) : this.fixing(expiry);
    const isNew = ({ date }: Fixing, part: number): boolean => this.parts[part].earlier?.known.has(date) === false;
    const start = this.parts[0].earlier?.years ?? expiry;
    return joined(this.rangeUntil(start, expiry, isNew), { low: first, high: first });
  }

  /** Frees what only the reading needed, since a payoff may keep its reader alive. */
  close(): void {
    this.written.clear();
  }

  private fixingsAt(time: number): Fixing[] {
    const { years, time: date, field } = this.written.get(time) as Written;
    return this.parts.map(({ name, fixings }) => {
      const found = fixings.at(years, date);
      if (found) return found;
      const whose = name === undefined ? "The fixing" : `${name}'s fixing`;
      return this.refuse(field, `${whose} on ${date} is missing: add it to the market's fixings`);
    });
  }

  /** An end that has passed counts with its own fixing, whatever time of day that bears. */
  private rangeUntil(start: number, end: number, isWatched: (fixing: Fixing, part: number) => boolean): Range {
    const lasts = end < 0 ? this.fixingsAt(end) : [];
    const histories = this.parts.map(({ fixings }) => fixings);
    const watched = histories.map(({ all }, part) =>
      all.filter((fixing) => (fixing.years <= end || fixing === lasts[part]) && isWatched(fixing, part)),
    );
    const { times, ...range } = rangeSeen(this.underlying, histories, watched);
    const seen = [start, ...times, Math.min(end, 0)];
    this.hasGaps ||= seen.some((each, i) => each - seen[i - 1] > LONGEST_CLOSURE);
    return range;
  }

  private placed(field: Field, time: Expiry, given: number): number {
    const years = onTick(given);
    const read = years === 0 && this.isFixed(years, time) ? -TICK : years;
    this.written.set(read, { time, years, field });
    return read;
  }

  private isFixed(years: number, time: Expiry): boolean {
    return this.parts.every(({ fixings }) => fixings.at(years, time) !== undefined);
  }

  private rising(field: string, years: number[]): number[] {
    const early = years.findIndex((time, i) => time <= years[i - 1]);
    return early < 0 ? years : this.refuse([field, early], "put the times in strictly rising order");
  }

  private placeOf(field: Field = [] as never): Place {
    return [...this.place, ...(typeof field === "string" ? [field] : field)];
  }
}
