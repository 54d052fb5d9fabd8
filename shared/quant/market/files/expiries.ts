// Gives each entry its expiry, to the hour where that is known.
import { ambiguous, memoized, quoted, unreadable } from "../../../core/tables/cells.ts";
import { dateOf, hasTime, offsetOf } from "../../../core/tables/iso-dates.ts";
import { inNewYork, newYorkOffsetOn } from "../../../core/tables/zones.ts";
import type { InputError } from "../../../errors.ts";
import type { Expiry } from "../surface.ts";
import { readTenor } from "../tenors.ts";
import type { Entry } from "./entries.ts";
import type { Layout } from "./layout.ts";
import {
  CRYPTO_EXPIRY,
  exchangeOffset,
  settlementDate,
  settlesAtOpen,
  US_CLOSE,
  US_LAST_TRADE,
  US_OPEN,
} from "./listing.ts";
import type { Reading } from "./reading.ts";
import { distinct } from "./selection.ts";
import type { Venue } from "./symbols.ts";

/** Whole numbers past this, in a column that names no unit, may as well be days or months as years. */
export const MAX_PLAIN_YEARS = 10;

export const UNITS_IN_A_YEAR = [
  ["years", 1],
  ["days", 365],
  ["months", 12],
] as const;

type DateReader = (cell: string) => string | undefined;

/** As exchanges write a contract's month: 202607, 07.2026 or 26.07. */
const MONTH_IN_FIGURES = /^\s*(20\d\d[.,]?(0[1-9]|1[0-2])|(0?[1-9]|1[0-2])[.,]20[1-4]\d|[23]\d[.,](0[1-9]|1[0-2]))\s*$/;
/** Whole numbers that reach this, with nothing under a year beside them, are as often months: 1, 3, 6, 9. */
const LIKE_MONTHS = 3;

function unitInDoubt(cell: string): InputError {
  return ambiguous(
    `The expiry ${quoted(cell)} has no unit: set expiryUnit to days, months or years, or write tenors such as 2W`,
    "expiryUnit",
    UNITS_IN_A_YEAR.map(([name]) => name),
  );
}

/** Refuses numbers with no unit that would pass for years one by one, but not together. */
function checkPlainYears(entries: readonly Entry[], { sides: [{ at }], readNumber }: Layout): void {
  const cells = distinct(entries, ({ expiry }) => expiry);
  if (cells.every((cell) => MONTH_IN_FIGURES.test(cell)))
    throw unreadable(`The expiry ${quoted(cells[0])} names only a month. Write its day too, such as 2026-03-20`);
  const counts = cells.map((cell) => readNumber(cell) ?? Number.NaN);
  const isOfSwaps = at.tenor !== undefined;
  if (!isOfSwaps && counts.length > 1 && counts.every(Number.isInteger) && counts.some((count) => count >= LIKE_MONTHS))
    throw unitInDoubt(cells[0]);
}

function expiryReader(
  entries: readonly Entry[],
  layout: Layout,
  readDate: DateReader,
  reading: Reading,
): (cell: string) => Expiry | undefined {
  const [{ at }] = layout.sides;
  const { expiryUnit } = reading.options;
  const unit = UNITS_IN_A_YEAR.find(([name]) =>
    expiryUnit ? name === expiryUnit : at.expiry === undefined && at[name] !== undefined,
  );
  let isChecked = unit !== undefined;
  return (cell) => {
    const written = readDate(cell) ?? readTenor(cell);
    const count = layout.readNumber(cell) ?? Number.NaN;
    if (written !== undefined || Number.isNaN(count)) return written;
    if (unit && unit[0] !== "years") return count / unit[1];
    if (!isChecked) {
      checkPlainYears(entries, layout);
      reading.note("Expiries that are numbers with no unit are read as years.");
      isChecked = true;
    }
    if (count <= MAX_PLAIN_YEARS || !Number.isInteger(count) || expiryUnit || reading.options.columns?.years)
      return count;
    throw unitInDoubt(cell);
  };
}

/** Sets each quote's expiry, and returns `asOf` on the same clock. */
export function setExpiries(
  entries: Entry[],
  layout: Layout,
  readDate: DateReader,
  venue: Venue,
  stamp: string,
  reading: Reading,
): string {
  const { settlement } = layout.sides[0].at;
  const isMorning = ({ cells, root }: Entry): boolean =>
    settlement === undefined ? settlesAtOpen(root) : /^\s*(1\b|am|true|open)/i.test(cells[settlement] ?? "");
  const hasMornings = entries.some(isMorning);
  const mayBeMorning = venue === "us" && settlement === undefined && entries[0].root === undefined;
  const close =
    reading.options.expiryTime ??
    (venue === "crypto" ? CRYPTO_EXPIRY : venue === "us" || hasMornings ? US_CLOSE : undefined);
  // After the close the quotes stand still, so a later stamp on the exchange's clock means the close.
  const local = venue === "us" ? inNewYork(stamp) : "";
  const seen = local.slice(11) >= US_LAST_TRADE ? dateOf(local) : stamp;
  const read = expiryReader(entries, layout, readDate, reading);
  let timeOfDay = "";

  const resolver = (hour: string | undefined) =>
    memoized((cell): Expiry | undefined => {
      const expiry = read(cell);
      if (typeof expiry !== "string") return expiry;
      if (hasTime(expiry)) {
        timeOfDay ||= expiry.slice(10);
        return expiry;
      }
      const date = settlementDate(expiry);
      if (date !== expiry) reading.note("Saturday expiries are moved to the Friday on which they settled.");
      if (!hour && hasTime(seen))
        reading.note("The hour of expiry is not known, so times count whole days: set expiryTime.");
      if (mayBeMorning)
        reading.note("No root or column says which options settle in the morning, so all expire at the close.");
      return hour ? `${date}T${hour}${exchangeOffset(seen, venue, date)}` : date;
    });
  const [atOpen, atClose] = [resolver(US_OPEN), resolver(hasTime(seen) ? close : undefined)];
  for (const entry of entries) {
    const expiry = (hasMornings && isMorning(entry) ? atOpen : atClose)(entry.expiry);
    if (expiry === undefined) {
      const message = `Line ${entry.quote.line}: ${quoted(entry.expiry)} is not an expiry. Write a date with its year, such as 2026-03-20, or a tenor such as 3M`;
      throw unreadable(message);
    }
    entry.quote.expiry = expiry;
  }
  if (hasMornings) reading.note(`Options that settle in the morning expire at ${US_OPEN}, and the rest at ${close}.`);
  const offset = /[+-]\d\d:\d\d$/.exec(timeOfDay)?.[0];
  if (offset && hasTime(seen) && !offsetOf(seen)) {
    reading.note(
      `The time of the quotes has no zone, and is read ${venue === "us" ? "as New York's" : "in that of the expiries"}.`,
    );
    return seen + (venue === "us" ? newYorkOffsetOn(seen) : offset);
  }
  // A bare date would count from midnight to an expiry with an hour; it stands for the hour at which options expire.
  return hasTime(seen) ? seen : seen + (hasMornings ? `T${close}` : timeOfDay);
}
