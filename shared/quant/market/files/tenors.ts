import { findDate } from "../../../core/tables/dates.ts";

const TENOR = /^(\d+(?:\.\d+)?)\s?(d|w|m|y)(?:ays?|eeks?|ks?|o|onths?|ears?|rs?)?$/i;
const YEARS_PER_UNIT: Record<string, number> = { d: 1 / 365, w: 7 / 365, m: 1 / 12, y: 1 };
const MAX_LENGTH = 120;

/** The years in a tenor such as 3M. */
export function readTenor(cell: string): number | undefined {
  const match = TENOR.exec(cell.trim().slice(0, MAX_LENGTH));
  return match ? Number(match[1]) * YEARS_PER_UNIT[match[2].toLowerCase()] : undefined;
}

export function isExpiryLabel(cell: string): boolean {
  return (readTenor(cell) ?? findDate(cell, "dmy") ?? findDate(cell, "mdy")) !== undefined;
}
