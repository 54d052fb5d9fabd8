import { dateOf } from "../../core/tables/iso-dates.ts";
import { faultAt } from "../../errors.ts";
import type { CarryCurve } from "../market/carry.ts";
import type { Expiry } from "../market/surface.ts";

/** Times are rounded to about a thirtieth of a second, so that two ways of writing one date give one time. */
export const TICK = 2 ** -30;

export function onTick(years: number): number {
  return Math.round(years / TICK) * TICK || Math.sign(years) * TICK;
}

export interface StatedFixing {
  date: Expiry;
  spot: number;
  /** The day's range, for what is watched all the time. */
  low?: number;
  high?: number;
}

export interface Fixing extends Required<StatedFixing> {
  /** Negative, for today's too. */
  years: number;
}

export type Calendar = Pick<CarryCurve, "clock" | "isNow">;

export type History = Pick<Fixings, "all" | "at">;

/** One asset's past. Fixings after now are not used, so one history can serve every valuation date. */
export class Fixings {
  /** Oldest first. */
  readonly all: readonly Fixing[];
  private readonly byTime = new Map<number, Fixing>();
  private readonly byDate = new Map<string, Fixing>();

  constructor(stated: readonly StatedFixing[], { clock, isNow }: Calendar, shift: number) {
    stated.forEach(({ date, spot, low = spot, high = spot }, i) => {
      const place = ["market", "fixings", i] as const;
      // The clock would take today's date for an expiry that is listed later today.
      const years = (isNow(date) ? 0 : onTick(clock(date, [...place, "date"]))) || -TICK;
      if (!(low <= spot && spot <= high)) throw faultAt(place, `on ${date}, spot must lie from low to high`);
      if (!(low + shift > 0)) throw faultAt(place, `the fixing on ${date} must be positive, after any shift`);
      const fixing = { date, years, spot: spot + shift, low: low + shift, high: high + shift };
      const twin = this.byTime.get(years) ?? fixing;
      if (twin.spot !== fixing.spot) throw faultAt(place, `two different fixings are given for ${date}: keep one`);
      const range = { low: Math.min(twin.low, fixing.low), high: Math.max(twin.high, fixing.high) };
      if (years < 0) this.byTime.set(years, { ...fixing, ...range });
    });
    this.all = [...this.byTime.values()].sort((a, b) => a.years - b.years);
    for (const fixing of this.all) if (typeof fixing.date === "string") this.byDate.set(dateOf(fixing.date), fixing);
  }

  /** The fixing at that very time, or else the last of that day. */
  at(years: number, date: Expiry): Fixing | undefined {
    return this.byTime.get(years || -TICK) ?? this.lastOn(date);
  }

  /** These fixings, where a day that has none yet takes the one that a `later` history has. */
  completedBy(later: Fixings): History {
    const at: History["at"] = (years, date) => {
      const borrowed = later.lastOn(date);
      return this.at(years, date) ?? (borrowed && { ...borrowed, years: years || -TICK });
    };
    return { all: this.all, at };
  }

  private lastOn(date: Expiry): Fixing | undefined {
    return typeof date === "string" ? this.byDate.get(dateOf(date)) : undefined;
  }
}
