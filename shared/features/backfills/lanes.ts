// Each day is held near the one before, so a history is fitted in order. A lane is a list of whole histories.
import { groupBy } from "../../core/numerics/lists.ts";
import { dateOf } from "../../core/tables/iso-dates.ts";
import { InputError } from "../../errors.ts";
import { DocumentType } from "../../platform/storage/documents.ts";
import { readTenor } from "../../quant/market/tenors.ts";
import { supersedes } from "../nightly/latest.ts";
import type { Day } from "./markets.ts";
import { MAX_MARKETS, type SkippedMarket } from "./schemas.ts";

export const LANE = new DocumentType<Day[]>("backfill-lane", 1);
/** A second or so of work, beside which a task's own cost is small. */
const LANE_QUOTES = 5000;
/** Every shard of a round reads the list of them. */
const MAX_LANES = 1000;

type Named = Partial<Pick<Day, "underlying" | "tenor" | "asOf">>;

export const historyOf = ({ underlying, tenor }: Named): string => JSON.stringify([underlying, tenor]);

const compare = (a = "", b = ""): number => (a < b ? -1 : Number(a > b));
const swapYears = ({ tenor = "" }: Named): number => readTenor(tenor) ?? 0;

/** By underlying, tenor and date. */
export function byHistoryThenDay(a: Named, b: Named): number {
  return compare(a.underlying, b.underlying) || swapYears(a) - swapYears(b) || compare(a.asOf, b.asOf);
}

export function superseded({ underlying, tenor, asOf }: Named, takenAsOf: string): SkippedMarket {
  const other = asOf === takenAsOf ? "one that comes later in the files" : `that of ${takenAsOf}`;
  const detail = `A history has one calibration a date, and takes ${other}`;
  return { underlying, asOf, tenor, reason: "superseded", detail };
}

function latestOfEachDate(days: readonly Day[]): { kept: Day[]; skipped: SkippedMarket[] } {
  const [kept, skipped]: [Day[], SkippedMarket[]] = [[], []];
  for (const rivals of groupBy(days, (day) => historyOf(day) + dateOf(day.asOf)).values()) {
    const latest = rivals.reduce((held, day) => (supersedes(day.asOf, held.asOf) ? day : held));
    kept.push(latest);
    for (const day of rivals) if (day !== latest) skipped.push(superseded(day, latest.asOf));
  }
  return { kept: kept.sort(byHistoryThenDay), skipped };
}

export function lanesOf(days: readonly Day[]): { lanes: Day[][]; skipped: SkippedMarket[] } {
  const { kept, skipped } = latestOfEachDate(days);
  if (days.length > MAX_MARKETS)
    throw new InputError(
      "too-large",
      `A backfill may have ${MAX_MARKETS} markets, and this has ${days.length}: split it`,
    );
  const quotesIn = (some: Day[]): number => some.reduce((sum, { quotes }) => sum + quotes, 0);
  const size = Math.max(LANE_QUOTES, quotesIn(kept) / MAX_LANES);
  const lanes: Day[][] = [];
  let room = 0;
  for (const history of groupBy(kept, historyOf).values()) {
    if (room <= 0) {
      lanes.push([]);
      room = size;
    }
    room -= quotesIn(history);
    lanes[lanes.length - 1].push(...history);
  }
  return { lanes, skipped };
}
