// Dates and times as numbers, to the fraction of a second, and fast enough for a column of ticks.
import { type DateOrder, findDate, isoDate, readDate, SPREADSHEET_DAYS_TO_1970 } from "./dates.ts";
import { DAY_MS, dateOf, instantOf } from "./iso-dates.ts";
import { plainDecimal } from "./numbers.ts";
import { ZONE_NAMES } from "./zones.ts";

const CLOCK = /^\s*(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s?([ap]m)?\s*$/i;
/** What may follow a time of day: am or pm, and a zone. */
const AFTER_CLOCK = new RegExp(
  `^\\s?([ap]m)?\\s?((?:UTC|GMT)?[+-]\\d\\d?:?(?:\\d\\d)?|${ZONE_NAMES}|E[SD]?T)?\\s*$`,
  "i",
);
const STARTS_AS_DATE =
  /^\s*(\d|(mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b)/i;
/** A month or a quarter, as 2024-12, 2024M12, 202412, 1990Q1, 12/2024, Q1 1990 and Jan 2010 name one. */
const PERIODS = [
  /^(?<year>(?:19|20)\d\d)(?:[-/m](?<month>\d\d?)|(?<compact>\d\d)|[- ]?q(?<quarter>[1-4]))$/i,
  /^(?:(?<month>\d\d?(?=[-/])|[a-z]{3})[a-z]{0,6}|q(?<quarter>[1-4]))[-/ ](?<year>(?:19|20)\d\d)$/i,
];
/** The days that a spreadsheet counts for the years 1954 to 2091. */
const SPREADSHEET_DAYS = [20_000, 70_000];
/** Unix seconds from 1973 to 2096. A count of milli-, micro- or nanoseconds is so many times that. */
const [UNIX_SECONDS, UNIX_UNITS] = [
  [1e8, 4e9],
  [1, 1e3, 1e6, 1e9],
];
const [ZERO, POINT, COMMA, COLON] = [..."0.,:"].map((character) => character.charCodeAt(0));
/** Longer than any date, and short enough that no pattern can take long. */
const MAX_LENGTH = 120;
const HOUR_MS = DAY_MS / 24;

export const isClock = (cell: string): boolean => CLOCK.test(cell);

/** Whether a cell is written as a date, and does not merely hold one, as an option's symbol does. */
export const isDate = (cell: string): boolean =>
  STARTS_AS_DATE.test(cell) && (findDate(cell, "dmy") ?? findDate(cell, "mdy")) !== undefined;

export const isDateOrClock = (cell: string): boolean => isClock(cell) || isDate(cell);

/** The instant at which a month or a quarter begins, or NaN. */
export function periodStart(cell: string): number {
  const { year, month, compact, quarter } = PERIODS.map((form) => form.exec(cell.trim())).find(Boolean)?.groups ?? {};
  return year ? instantOf(isoDate(year, month ?? compact ?? 3 * Number(quarter) - 2, "1") ?? "") : Number.NaN;
}

const hourOf = (hours: number, half: string | undefined): number =>
  half ? (hours % 12) + (/p/i.test(half) ? 12 : 0) : hours;

/** Seconds since midnight, or NaN. */
export function readClock(cell: string): number {
  const [, hours, minutes, seconds = "0", half] = CLOCK.exec(cell) ?? [];
  const isValid = Number(hours) < 24 && Number(minutes) < 60;
  return isValid
    ? 3600 * hourOf(Number(hours), half) + 60 * Number(minutes) + Number(seconds.replace(",", "."))
    : Number.NaN;
}

function fromCount(count: number): number {
  if (count >= SPREADSHEET_DAYS[0] && count < SPREADSHEET_DAYS[1])
    return Math.round(DAY_MS * (count - SPREADSHEET_DAYS_TO_1970));
  for (const unit of UNIX_UNITS) {
    if (count >= unit * UNIX_SECONDS[0] && count < unit * UNIX_SECONDS[1])
      return unit === 1 ? 1000 * count : count / (unit / 1000);
  }
  return Number.NaN;
}

const digitAt = (text: string, at: number): number => {
  const digit = text.charCodeAt(at) - ZERO;
  return digit >= 0 && digit < 10 ? digit : Number.NaN;
};
const twoDigitsAt = (text: string, at: number): number => 10 * digitAt(text, at) + digitAt(text, at + 1);

/** The start of the hour in a date-time, from its text before the minutes and its text after the seconds. */
function instantOfHour(start: string, end: string, order: DateOrder): number {
  const [, day, hours] = /^(.*?)(\d\d?):$/.exec(start) ?? [];
  const [rest, half, zone = ""] = AFTER_CLOCK.exec(end) ?? [];
  const date = day && readDate(day, order);
  if (!date || rest === undefined || !(Number(hours) < 24)) return Number.NaN;
  // At noon, since midnight would be taken for a date with no time, and lose its zone.
  const noon = instantOf(readDate(`${dateOf(date)} 12:00 ${zone}`, order) ?? "");
  return noon + HOUR_MS * (hourOf(Number(hours), half) - 12);
}

/**
 * A reader of milliseconds since 1970, which gives NaN for what is no date. A time with no zone is read as UTC.
 * The cell is the text from `from` up to `to`.
 */
export function instantReader(order: DateOrder): (text: string, from?: number, to?: number) => number {
  // Ticks share their date, hour and zone with the row before, so those are read only when they change.
  let [lastStart, lastEnd, lastHour] = ["", "", Number.NaN];
  let [lastDate, lastDay] = ["", Number.NaN];

  function withoutClock(cell: string): number {
    if (cell !== lastDate) {
      lastDay = fromCount(Number(cell.replace(",", "."))) || instantOf(findDate(cell, order) ?? "");
      if (Number.isNaN(lastDay)) lastDay = periodStart(cell);
      lastDate = cell;
    }
    return lastDay;
  }

  return (text, from = 0, to = text.length) => {
    let start = lastStart;
    if (!start || text.slice(from, from + start.length) !== start) {
      const count = fromCount(plainDecimal(text, from, to, POINT));
      if (count) return count;
      const cell = text.slice(from, Math.min(to, from + MAX_LENGTH));
      start = cell.slice(0, cell.indexOf(":") + 1);
      if (!start) return withoutClock(cell);
    }
    let at = from + start.length + 2;
    const minutes = twoDigitsAt(text, at - 2);
    let seconds = 0;
    if (text.charCodeAt(at) === COLON) {
      seconds = twoDigitsAt(text, at + 1);
      at += 3;
    }
    let fraction = 0;
    let divisor = 1;
    if (at < to && (text.charCodeAt(at) === POINT || text.charCodeAt(at) === COMMA)) {
      for (at++; digitAt(text, at) >= 0; at++, divisor *= 10) fraction = 10 * fraction + digitAt(text, at);
    }
    const end = text.slice(at, Math.min(to, at + MAX_LENGTH));
    if (start !== lastStart || end !== lastEnd)
      [lastStart, lastEnd, lastHour] = [start, end, instantOfHour(start, end, order)];
    if (!(minutes < 60 && seconds <= 60)) return Number.NaN;
    return lastHour + 60_000 * minutes + 1000 * seconds + (1000 * fraction) / divisor;
  };
}

/** The shortest ISO 8601 that holds an instant, to the millisecond, with no zone. */
export function isoOf(instant: number): string {
  return new Date(instant).toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, "");
}
