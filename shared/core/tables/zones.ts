// Time zones as files abbreviate them.
import { DAY_MS, dateOf, instantOf, offsetOf } from "./iso-dates.ts";

// biome-ignore format: a table
const FIXED_ZONES: Record<string, string> = {
  Z: "Z", UTC: "Z", GMT: "Z", BST: "+01:00", CET: "+01:00", CEST: "+02:00", HKT: "+08:00", SGT: "+08:00", JST: "+09:00",
};
/** By their first letter, as in CT, CST or CDT. A time in New York's own zone needs no offset. */
const HOURS_BEHIND_NEW_YORK: Record<string, number> = { C: 1, M: 2, P: 3 };

/** A pattern for the abbreviations that `offsetOfZone` knows. */
export const ZONE_NAMES = `${Object.keys(FIXED_ZONES).join("|")}|[CMP][SD]?T`;

let newYork: Intl.DateTimeFormat | undefined;

function newYorkOffset(instant: number): string {
  newYork ??= new Intl.DateTimeFormat("en-US", { timeZone: "America/New_York", timeZoneName: "longOffset" });
  return newYork.format(instant).slice(-6);
}

export function newYorkOffsetOn(date: string): string {
  return newYorkOffset(instantOf(dateOf(date)) + DAY_MS / 2);
}

/** A stamp that has an offset, as the same instant in New York. */
export function inNewYork(stamp: string): string {
  if (!offsetOf(stamp)) return stamp;
  const offset = newYorkOffset(instantOf(stamp));
  const local = new Date(instantOf(stamp) + (Number.parseInt(offset, 10) * DAY_MS) / 24).toISOString();
  return local.slice(0, 19).replace(/:00$/, "") + offset;
}

export function offsetOfZone(zone: string, date: string): string {
  if (FIXED_ZONES[zone]) return FIXED_ZONES[zone];
  const hours = HOURS_BEHIND_NEW_YORK[zone[0]] - Number.parseInt(newYorkOffsetOn(date), 10);
  return `-${String(hours).padStart(2, "0")}:00`;
}
