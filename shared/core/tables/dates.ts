// Dates and times as people spell them, brought to ISO 8601.
import { ambiguous, quoted } from "./cells.ts";
import { instantOf } from "./iso-dates.ts";
import { offsetOfZone, ZONE_NAMES } from "./zones.ts";

export type DateOrder = "dmy" | "mdy" | "ymd";

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const MONTH = `(${MONTHS.join("|")})[a-z]{0,6}\\.?`;
const YEAR = "'?(\\d{4}|\\d\\d)(?![\\d:])";
const YEAR_FIRST = /(?<!\d)(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)/;
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:\.0)?(?!\d)/;
const YEAR_LAST = /(?<![\d.])(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)/;
const DAY_FIRST = new RegExp(`(?<![\\d.:])(\\d\\d?)(?:st|nd|rd|th|\\.)?[- /]?${MONTH}[-, /]{0,2}${YEAR}`, "i");
const MONTH_FIRST = new RegExp(`\\b${MONTH}[- /]?(\\d\\d?)(?:st|nd|rd|th)?(?:[-, /]{1,2}|(?='))${YEAR}`, "i");
/** The patterns that cannot be taken for a number. */
const SPELT_DATES = [YEAR_FIRST, YEAR_LAST, MONTH_FIRST, DAY_FIRST];
const TIME = new RegExp(
  `(?<![\\d:+-])(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.\\d+)?)?\\s?([ap]m)?\\s?(?:(?:UTC|GMT)?([+-])(\\d\\d?):?(\\d\\d)?|(${ZONE_NAMES})\\b)?`,
  "i",
);
export const SPREADSHEET_DAYS_TO_1970 = 25_569;
/** Longer than any date, and short enough that no pattern can take long. */
const MAX_LENGTH = 120;

const twoDigits = (value: string | number): string => String(value).padStart(2, "0");

/** An ISO date, from a year of two or four digits and a month's number or English name. */
export function isoDate(year: string, month: string | number, day: string): string | undefined {
  const century = year.length > 2 ? "" : Number(year) < 80 ? "20" : "19";
  const number = Number(month) || MONTHS.indexOf(String(month).toLowerCase()) + 1;
  const date = `${century}${year}-${twoDigits(number)}-${twoDigits(day)}`;
  return Number.isNaN(instantOf(date)) ? undefined : date;
}

/** The ISO date in a text, without its time. */
export function dateIn(cell: string, order: DateOrder): string | undefined {
  const text = cell.slice(0, MAX_LENGTH);
  let match = YEAR_FIRST.exec(text) ?? COMPACT.exec(text);
  if (match) return isoDate(match[1], match[2], match[3]);
  match = YEAR_LAST.exec(text);
  if (match && order === "ymd") return match[4].length > 2 ? undefined : isoDate(match[1], match[3], match[4]);
  if (match) return order === "dmy" ? isoDate(match[4], match[3], match[1]) : isoDate(match[4], match[1], match[3]);
  match = MONTH_FIRST.exec(text);
  if (match) return isoDate(match[3], match[1], match[2]);
  match = DAY_FIRST.exec(text);
  return match ? isoDate(match[3], match[2], match[1]) : undefined;
}

/** Such as "T16:00" or "T16:00:30-04:00", or nothing. */
export function timeIn(text: string, date: string): string {
  const [, hours, minutes, seconds = "00", half, sign, ahead, aheadMinutes = "00", zone] = TIME.exec(text) ?? [];
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  // Midnight is how databases and spreadsheets write a date with no time.
  if (!(hour < 24 && Number(minutes) < 60) || hour + Number(minutes) === 0) return "";
  const offset = sign
    ? `${sign}${twoDigits(ahead)}:${aheadMinutes}`
    : zone
      ? offsetOfZone(zone.toUpperCase(), date)
      : "";
  return `T${twoDigits(hour)}:${minutes}${seconds === "00" ? "" : `:${seconds}`}${offset}`;
}

/** A spreadsheet's day number, or Unix seconds, milliseconds or microseconds. */
function fromCount(text: string): string | undefined {
  const isSerial = /^[3-6]\d{4}([.,]\d+)?$/.test(text);
  if (!isSerial && !/^[12]\d{9}(\d{3}){0,3}(\.0)?$/.test(text)) return undefined;
  const minutes = Math.round(1440 * (Number(text.replace(",", ".")) - SPREADSHEET_DAYS_TO_1970));
  const iso = new Date(isSerial ? 60_000 * minutes : 1000 * Number(text.slice(0, 10))).toISOString();
  return iso.slice(0, 10) + timeIn(iso.slice(11, isSerial ? 19 : undefined), iso);
}

/** The ISO date or date-time written in words or figures somewhere in a text. */
export function findDate(cell: string, order: DateOrder): string | undefined {
  const text = cell.trim().slice(0, MAX_LENGTH);
  const date = dateIn(text, order);
  return date && date + timeIn(text, date);
}

export function withoutDates(text: string): string {
  return SPELT_DATES.reduce((rest, date) => rest.replace(date, "|"), text);
}

export function hasSeveralDates(text: string): boolean {
  const patterns = [COMPACT, ...SPELT_DATES];
  const first = patterns.find((date) => date.test(text));
  const rest = first ? text.replace(first, " | ") : "";
  // A compact date is found only at the start of a text.
  return [rest, ...rest.split(/[\s,/-]+/)].some((part) => patterns.some((date) => date.test(part)));
}

/** The ISO date or date-time in a cell that is known to hold one. */
export function readDate(cell: string, order: DateOrder): string | undefined {
  return findDate(cell, order) ?? fromCount(cell.trim());
}

/** Which comes first in dates such as 03/04/26, from all those in a file. `usual` settles it where none shows. */
export function dayOrMonthFirst(cells: readonly string[], usual?: DateOrder): DateOrder {
  let doubtful: string | undefined;
  for (const cell of cells) {
    const match = YEAR_FIRST.test(cell) ? null : YEAR_LAST.exec(cell.slice(0, MAX_LENGTH));
    if (!match) continue;
    const [first, second] = [Number(match[1]), Number(match[3])];
    if (second > 12) return "mdy";
    if (first > 12 || match[2] === ".") return "dmy";
    if (first !== second) doubtful ??= match[0];
  }
  if (!doubtful || usual) return usual ?? "mdy";
  throw ambiguous(`${quoted(doubtful)} may have the day or the month first: set dateOrder to dmy or mdy`, "dateOrder", [
    "dmy",
    "mdy",
  ]);
}
