import { faultAt, InputError, pointerTo, type Where } from "../../errors.ts";
import { MAX_YEARS } from "./market.ts";
import type { Expiry } from "./surface.ts";

export const DAY_MS = 86_400_000;
const YEAR_MS = 365 * DAY_MS;
const DATE_LENGTH = "2000-01-01".length;
const ISO = /^(\d{4})-(\d\d)-(\d\d)(T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)?)?$/;

/** Milliseconds since 1970, or NaN for text that is no ISO date or date-time. A time with no offset is read as UTC. */
export function instantOf(text: string): number {
  const match = ISO.exec(text);
  if (!match) return Number.NaN;
  const [month, day] = [Number(match[2]) - 1, Number(match[3])];
  const midnight = Date.UTC(Number(match[1]), month, day);
  // Date.UTC would roll 30 February over into March.
  if (month < 0 || month > 11 || day < 1 || midnight >= Date.UTC(Number(match[1]), month + 1, 1)) return Number.NaN;
  if (!match[4]) return midnight;
  return Date.parse(match[5] ? text : `${text}Z`);
}

export function hasTime(text: string): boolean {
  return text.length > DATE_LENGTH;
}

export function dateOf(text: string): string {
  return text.slice(0, DATE_LENGTH);
}

/** Such as "Z" or "-05:00", or nothing. */
export function offsetOf(text: string): string {
  return ISO.exec(text)?.[5] ?? "";
}

function checkedInstant(text: string, where: Where): number {
  const instant = instantOf(text);
  if (!Number.isNaN(instant)) return instant;
  const remedy = "write a date that exists as 2026-03-20, or a date-time as 2026-03-20T16:00:00-04:00";
  throw faultAt(where, `"${text.slice(0, 40)}" is not a date: ${remedy}`);
}

/** The instant of `asOf` from which to count to an expiry that has a time. */
function startFor(expiry: string, asOf: string, where: Where): number {
  const [own, offset] = [offsetOf(asOf), offsetOf(expiry)];
  if (!offset) return instantOf(asOf.slice(0, asOf.length - own.length));
  if (own || !hasTime(asOf) || !/[1-9]/.test(offset)) return instantOf(asOf);
  const message = `${expiry} has an offset and asOf, ${asOf}, has none: write both with an offset, or both on one clock without`;
  throw faultAt(where, message);
}

/** Years from `asOf` to an expiry; zero or negative when it has passed. `where` names the field in an error. */
export type Clock = (expiry: Expiry, where: Where) => number;

/** ACT/365F. An expiry with no time of day counts whole days from the date of `asOf`; one with no offset is on its clock. */
export function clockAt(asOf: string | undefined): Clock {
  if (asOf !== undefined) checkedInstant(asOf, ["market", "asOf"]);
  const today = instantOf(dateOf(asOf ?? ""));
  const known = new Map<string, number>();

  function yearsToDate(expiry: string, where: Where): number {
    const instant = checkedInstant(expiry, where);
    if (asOf === undefined) {
      throw new InputError("invalid-request", `${pointerTo(where)} is a date, so the market needs asOf`, [
        "market",
        "asOf",
      ]);
    }
    const years = (instant - (hasTime(expiry) ? startFor(expiry, asOf, where) : today)) / YEAR_MS;
    known.set(expiry, years);
    return years;
  }

  return (expiry, where) => {
    const years = typeof expiry === "number" ? expiry : (known.get(expiry) ?? yearsToDate(expiry, where));
    if (years <= MAX_YEARS) return years;
    const remedy = "give an ISO date in quotes, or a number of years (not days)";
    throw faultAt(where, `${expiry} is over ${MAX_YEARS} years away: ${remedy}`);
  };
}
