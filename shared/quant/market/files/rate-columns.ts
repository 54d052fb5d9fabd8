// The figures in a file's columns of carry, and the units of its rates.
import { cached, sampleOf } from "../../../core/numerics/lists.ts";
import { median, rounded } from "../../../core/numerics/statistics.ts";
import { ambiguous, quoted, unreadable } from "../../../core/tables/cells.ts";
import type { Table } from "../../../core/tables/table.ts";
import type { InputError } from "../../../errors.ts";
import type { PricingMarket } from "../market.ts";
import { BASIS_POINT } from "../swaps.ts";
import type { Entry } from "./entries.ts";
import type { Layout } from "./layout.ts";
import { type Meaning, saysPercent } from "./meanings.ts";
import { AS_IT_IS, type Reading } from "./reading.ts";

const SAMPLE = 50;
/** A column's size in a whole file is that of so many rows, less so many of the largest. */
const [FILE_SAMPLE, STRAY_CELLS] = [1000, 4];
const RATES = ["rate", "dividendYield", "borrow"] as const;
/** A rate in a file above this is in percent. */
export const PERCENT_RATE = 0.25;
/** From this up to `PERCENT_RATE`, a rate is as likely a low one in percent as a high one in decimals. */
export const DOUBTFUL_RATE = 0.1;
/** From this up to `DOUBTFUL_RATE`, a column may well hold decimals, beside the 0.4 of the lira or of a share that is hard to borrow. */
const USUAL_DECIMAL = 0.01;
/** Forwards that were computed from a file's own rates grow at them to within this share, whatever the day count or compounding. */
const SAME_CARRY = 0.1;
/** From the first on, a bare cost of borrowing is more likely in another unit. From the second, "repo" is more likely the whole rate of financing. */
const [UNLIKELY_BORROW, UNLIKELY_REPO] = [0.1, 0.02];

export const RATE_UNITS = ["decimal", "percent"] as const;
export type RateUnit = (typeof RATE_UNITS)[number];
const UNIT_NOTES: Record<RateUnit, string> = {
  decimal: "Rates and yields with no unit are read as decimals.",
  percent: "Rates and yields with no unit are read as percent.",
};

/** How a market's rates were read, if its file has some that show no unit. */
export const bareRateUnitOf = ({ source }: PricingMarket): RateUnit | undefined =>
  RATE_UNITS.find((unit) => source?.notes.includes(UNIT_NOTES[unit]));

/** The middle value of a column over some entries. */
export function typical(
  entries: readonly Entry[],
  { sides: [{ at }], readNumber }: Layout,
  meaning: Meaning,
): number | undefined {
  const position = at[meaning];
  if (position === undefined) return undefined;
  const isRate = RATES.some((rate) => rate === meaning);
  const values = sampleOf(entries, SAMPLE).map(({ cells }) => readNumber(cells[position]) ?? Number.NaN);
  const [{ cells, quote }] = entries;
  if (meaning === "forward" && Number.isNaN(readNumber(cells[position]))) {
    const message = `Line ${quote.line}: the forward ${quoted(cells[position])} is not a number, or has another decimal mark than the rest`;
    throw unreadable(message);
  }
  const known = values.filter((value) =>
    isRate ? Number.isFinite(value) : value > 0 || (meaning === "forward" && value < 0),
  );
  return known.length > 0 ? median(known) : undefined;
}

interface RateColumn {
  name: string;
  /** The factor that makes decimals, if the column shows it. A cell with a percent sign is one already. */
  unit?: number;
  largest: number;
  position: number;
}

export const unitInHeader = (name: string): number | undefined =>
  saysPercent(name) ? 0.01 : /bps?\W*$/i.test(name) ? BASIS_POINT : undefined;

export function unitInDoubt(largest: number): InputError {
  const message = `The file's rates or yields reach ${largest}, and may be decimals or percent: set rateUnit`;
  return ambiguous(message, "rateUnit", RATE_UNITS);
}

function rateColumn(
  groups: readonly Entry[][],
  layout: Layout,
  { header }: Table,
  meaning: Meaning,
): RateColumn | undefined {
  const position = layout.sides[0].at[meaning];
  if (position === undefined) return undefined;
  const name = header[position];
  const isSigned = groups.some(([{ cells }]) => cells[position]?.includes("%"));
  const largest = Math.max(...groups.map((group) => Math.abs(typical(group, layout, meaning) ?? 0)));
  return { name, unit: isSigned ? 1 : unitInHeader(name), largest, position };
}

const largestInFiles = new WeakMap<Table["rows"], Map<number, number>>();

/** A column's largest figure over all of a file's markets, but for a few stray cells. */
function largestInFile({ rows }: Table, { readNumber }: Layout, position: number): number {
  const known = largestInFiles.get(rows) ?? new Map<number, number>();
  largestInFiles.set(rows, known);
  return cached(known, position, () => {
    const sizes = sampleOf(rows, FILE_SAMPLE).map(({ cells }) => Math.abs(readNumber(cells[position]) || 0));
    return sizes.sort((a, b) => b - a)[STRAY_CELLS] ?? 0;
  });
}

/** What a market's other columns say of its carry. */
export interface OtherCarry {
  hasDiscounts: boolean;
  hasForwards: boolean;
  /** A year, from the spot to the last expiry's forward. NaN if either is missing. */
  growth: number;
  /** That expiry's rate less its yield, as the file has them. NaN without a yield. */
  netRate: number;
}

/** Of the columns that show no unit. A day of low rates in percent looks like decimals, so the rest of the file counts too. */
function bareUnit(
  bare: readonly RateColumn[],
  layout: Layout,
  table: Table,
  { growth }: OtherCarry,
  { options }: Reading,
): number {
  if (options.rateUnit) return options.rateUnit === "percent" ? 0.01 : 1;
  const own = Math.max(0, ...bare.map(({ largest }) => largest));
  const mayBeDecimal =
    bare.some(({ largest }) => largest >= USUAL_DECIMAL && largest < DOUBTFUL_RATE) || growth > own / 2;
  if (own >= 1 || (own > PERCENT_RATE && !mayBeDecimal)) return 0.01;
  const elsewhere = Math.max(own, ...bare.map(({ position }) => largestInFile(table, layout, position)));
  if (elsewhere <= PERCENT_RATE) return 1;
  if (elsewhere >= 1) return 0.01;
  throw unitInDoubt(elsewhere);
}

/** Costs of borrowing run from basis points to over 100%, so a bare one takes the unit of the first of the `others`. */
function borrowUnit(
  own: RateColumn,
  others: readonly RateColumn[],
  unitOfBare: (bare: readonly RateColumn[]) => number,
  reading: Reading,
): number {
  const { name, unit, largest } = own;
  const beside = others.filter((other) => other.largest > 0);
  const bare = beside.length > 0 ? beside.filter((other) => other.unit === undefined) : [own];
  const found = unit ?? (beside[0]?.unit === undefined ? unitOfBare(bare) : 0.01);
  if (!unit && largest > 0) reading.note(`${quoted(name)} is read as ${found === 1 ? "decimals" : "percent"}.`);
  const borrow = largest * found;
  const isFinancing = /repo/i.test(name) && borrow >= UNLIKELY_REPO;
  if (reading.options.verify === false || (!isFinancing && (unit || borrow < UNLIKELY_BORROW))) return found;
  const advice = isFinancing ? "If it is a rate of financing, set columns.borrow=none" : "Put % or bp in its header";
  const message = `${quoted(name)} would add ${rounded(100 * borrow, 3)}% a year to the yield. ${advice}. If it is right as it is, set verify=false`;
  throw ambiguous(message, "verify", [{ label: "Leave it out", parameters: { "columns.borrow": "none" } }, AS_IT_IS]);
}

/** The factors that make decimals of the rates, the yields and the costs of borrowing. */
export function rateUnits(
  groups: readonly Entry[][],
  layout: Layout,
  table: Table,
  other: OtherCarry,
  reading: Reading,
): number[] {
  const { stated } = reading;
  const [rate, dividendYield, borrow] = RATES.map((meaning) => rateColumn(groups, layout, table, meaning));
  const used = [
    (stated.rate ?? stated.rateCurve) === undefined && !other.hasDiscounts ? rate : undefined,
    (stated.dividendYield ?? stated.dividends) === undefined && !other.hasForwards ? dividendYield : undefined,
    stated.dividendYield ? undefined : borrow,
  ];
  used.forEach((column, i) => {
    // A workbook holds 0.04 for a cell that it shows as 4%.
    if (table.sheet === undefined || column?.unit !== 0.01 || column.largest === 0 || column.largest > PERCENT_RATE)
      return;
    const parameter = i === 0 ? "rate" : "dividendYield";
    const message = `${quoted(column.name)} says percent, but its cells hold ${column.largest} at most, as cells formatted as percent would: take % out of the header if they are, or set ${parameter}`;
    throw ambiguous(message, parameter);
  });
  const pair = used.slice(0, 2);
  const unitOfBare = (bare: readonly RateColumn[]): number => bareUnit(bare, layout, table, other, reading);
  const isBare = (column: RateColumn | undefined): column is RateColumn => !!column?.largest && !column.unit;
  // A column that is not used still shows the unit of the one beside it.
  const [bare, [needed]] = [[rate, dividendYield].filter(isBare), pair.filter(isBare)];
  const unit = needed ? unitOfBare(bare) : undefined;
  // Unless it was overridden for being in another.
  const isBesideStated = stated.rate !== undefined || !!stated.dividendYield;
  if (needed && isBesideStated && unit !== unitOfBare([needed])) throw unitInDoubt(needed.largest);
  const others = [rate, dividendYield].filter((column) => column !== undefined);
  const isMixed = (stated.rate ?? stated.dividendYield) === undefined && others.some((column) => column.unit === 0.01);
  if (unit === 1 && !reading.options.rateUnit && isMixed) {
    throw ambiguous(
      "Of the rate and the yield, one is in percent and the other has no unit: put % in its header, or set rate or dividendYield",
      "rate",
    );
  }
  // Beside an ordinary rate, a high yield is a cost of borrowing, so the first column decides.
  const first = needed ? Math.min(bare[0].largest, needed.largest) : 0;
  const isBorneOut = Math.abs(other.growth / other.netRate - 1) < SAME_CARRY;
  if (unit === 1 && !reading.options.rateUnit && first >= DOUBTFUL_RATE && !isBorneOut) throw unitInDoubt(first);
  if (unit) reading.note(UNIT_NOTES[unit === 1 ? "decimal" : "percent"]);
  return [
    ...pair.map((column) => column?.unit ?? unit ?? 1),
    used[2] ? borrowUnit(used[2], others, unitOfBare, reading) : 1,
  ];
}
