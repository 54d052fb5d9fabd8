// Dates and times as numbers, to the fraction of a second, and fast enough for a column of ticks.
import { type DateOrder, findDate, readDate, SPREADSHEET_DAYS_TO_1970 } from "./dates.ts";
import { DAY_MS, dateOf, instantOf } from "./iso-dates.ts";
import { ZONE_NAMES } from "./zones.ts";

const CLOCK = /^\s*(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s?([ap]m)?\s*$/i;
/** What may follow a time of day: am or pm, and a zone. */
const AFTER_CLOCK = new RegExp(
  `^\\s?([ap]m)?\\s?((?:UTC|GMT)?[+-]\\d\\d?:?(?:\\d\\d)?|${ZONE_NAMES}|E[SD]?T)?\\s*$`,
  "i",
);
const STARTS_AS_DATE =
  /^\s*(\d|(mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b)/i;
/** Unix time from 1973 to 2096, in seconds or in thousandths of them, of those, or of those again. */
const UNIX_TIME = /^([1-3]\d{9}|[1-9]\d{8})(\d{3}|\d{6}|\d{9})?(?:\.(\d+))?$/;
const SPREADSHEET_DAY = /^[2-6]\d{4}([.,]\d+)?$/;
const [ZERO, POINT, COMMA, COLON] = [..."0.,:"].map((character) => character.charCodeAt(0));
const HOUR_MS = DAY_MS / 24;

export const isClock = (cell: string): boolean => CLOCK.test(cell);

/** Whether a cell is written as a date, and does not merely hold one, as an option's symbol does. */
export const isDate = (cell: string): boolean =>
  STARTS_AS_DATE.test(cell) && (findDate(cell, "dmy") ?? findDate(cell, "mdy")) !== undefined;

export const isDateOrClock = (cell: string): boolean => isClock(cell) || isDate(cell);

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

function fromCount(text: string): number {
  if (SPREADSHEET_DAY.test(text))
    return Math.round(DAY_MS * (Number(text.replace(",", ".")) - SPREADSHEET_DAYS_TO_1970));
  const [, seconds, finer = "", fraction = ""] = UNIX_TIME.exec(text) ?? [];
  return Number(`${seconds}.${finer}${fraction}e3`);
}

const digitAt = (text: string, at: number): number => {
  const digit = text.charCodeAt(at) - ZERO;
  return digit >= 0 && digit < 10 ? digit : Number.NaN;
};
const twoDigitsAt = (text: string, at: number): number => 10 * digitAt(text, at) + digitAt(text, at + 1);

/** A reader of milliseconds since 1970, which gives NaN for what is no date. A time with no zone is read as UTC. */
export function instantReader(order: DateOrder): (cell: string) => number {
  // Ticks share their date, hour and zone with the row before, so those are read only when they change.
  let [lastStart, lastEnd, lastHour] = ["", "", Number.NaN];

  function instantOfHour(start: string, end: string): number {
    const [, day, hours] = /^(.*?)(\d\d?)$/.exec(start) ?? [];
    const [rest, half, zone = ""] = AFTER_CLOCK.exec(end) ?? [];
    const date = day && readDate(day, order);
    if (!date || rest === undefined || !(Number(hours) < 24)) return Number.NaN;
    // At noon, since midnight would be taken for a date with no time, and lose its zone.
    const noon = instantOf(readDate(`${dateOf(date)} 12:00 ${zone}`, order) ?? "");
    return noon + HOUR_MS * (hourOf(Number(hours), half) - 12);
  }

  return (cell) => {
    const colon = cell.indexOf(":");
    if (colon < 0) {
      if (cell === lastStart && lastEnd === ":") return lastHour;
      const count = fromCount(cell.trim());
      [lastStart, lastEnd, lastHour] = [cell, ":", count || instantOf(findDate(cell, order) ?? "")];
      return lastHour;
    }
    const minutes = twoDigitsAt(cell, colon + 1);
    let [seconds, at] = [0, colon + 3];
    if (cell.charCodeAt(at) === COLON) {
      seconds = twoDigitsAt(cell, at + 1);
      at += 3;
    }
    let [fraction, divisor] = [0, 1];
    if (cell.charCodeAt(at) === POINT || cell.charCodeAt(at) === COMMA) {
      for (at++; digitAt(cell, at) >= 0; at++, divisor *= 10) fraction = 10 * fraction + digitAt(cell, at);
    }
    const [start, end] = [cell.slice(0, colon), cell.slice(at)];
    if (start !== lastStart || end !== lastEnd)
      [lastStart, lastEnd, lastHour] = [start, end, instantOfHour(start, end)];
    if (!(minutes < 60 && seconds <= 60)) return Number.NaN;
    return lastHour + 60_000 * minutes + 1000 * seconds + (1000 * fraction) / divisor;
  };
}

/** The shortest ISO 8601 that holds an instant, to the millisecond, with no zone. */
export function isoOf(instant: number): string {
  return new Date(instant).toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, "");
}
