// The spot and carry that a file's own columns give.

import { groupBy, sampleOf } from "../../../core/numerics/lists.ts";
import { median, rounded } from "../../../core/numerics/statistics.ts";
import { ambiguous, quoted, unreadable } from "../../../core/tables/cells.ts";
import type { Table } from "../../../core/tables/table.ts";
import { carryCurve } from "../carry.ts";
import { discountFromRates } from "../curves.ts";
import { clockAt } from "../dates.ts";
import type { Forward, PricingMarket } from "../market.ts";
import type { Expiry } from "../surface.ts";
import { BASIS_POINT } from "../swaps.ts";
import type { Entry } from "./entries.ts";
import type { Layout } from "./layout.ts";
import { type Meaning, saysPercent } from "./meanings.ts";
import type { PriceColumn } from "./pooling.ts";
import { AS_IT_IS, type Reading } from "./reading.ts";

const SAMPLE = 50;
const RATES = ["rate", "dividendYield", "borrow"] as const;
/** An "underlying price" that differs between expiries by more than this is each one's future. */
const SPOT_DRIFT = 0.003;
/** A rate in a file above this is in percent. */
export const PERCENT_RATE = 0.25;
/** From the first on, a bare cost of borrowing is more likely in another unit. From the second, "repo" is more likely the whole rate of financing. */
const [UNLIKELY_BORROW, UNLIKELY_REPO] = [0.1, 0.02];

/** The middle value of a column over some entries. */
function typical(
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

export function priceColumn(entries: readonly Entry[], layout: Layout, { header }: Table): PriceColumn | undefined {
  const position = layout.sides[0].at.spot;
  if (position === undefined) return undefined;
  const byExpiry = new Map<Expiry, number>();
  for (const [expiry, group] of groupBy(entries, ({ quote }) => quote.expiry)) {
    const price = typical(group, layout, "spot");
    if (price) byExpiry.set(expiry, price);
  }
  return { byExpiry, isHeadedSpot: /spot/i.test(header[position]) };
}

function hasPairs(group: readonly Entry[]): boolean {
  const puts = new Set(group.filter(({ quote }) => quote.type === "put").map(({ quote }) => quote.strike));
  return group.some(({ quote }) => quote.type === "call" && puts.has(quote.strike));
}

interface RateColumn {
  name: string;
  /** The factor that makes decimals, if the column shows it. A cell with a percent sign is one already. */
  unit?: number;
  largest: number;
}

const unitBySize = (largest: number): number => (largest > PERCENT_RATE ? 0.01 : 1);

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
  const inHeader = saysPercent(name) ? 0.01 : /bps?\W*$/i.test(name) ? BASIS_POINT : undefined;
  const largest = Math.max(...groups.map((group) => Math.abs(typical(group, layout, meaning) ?? 0)));
  return { name, unit: isSigned ? 1 : inHeader, largest };
}

/** Costs of borrowing run from basis points to over 100%, so a bare one takes the unit of the first of the `others`. */
function borrowUnit({ name, unit, largest }: RateColumn, others: readonly RateColumn[], reading: Reading): number {
  const beside = others.filter((other) => other.largest > 0);
  const bare = beside.filter((other) => other.unit === undefined);
  const sizes = (bare.length > 0 ? bare : [{ largest }]).map((each) => each.largest);
  const found = unit ?? (beside[0]?.unit === undefined ? unitBySize(Math.max(...sizes)) : 0.01);
  if (!unit && largest > 0) reading.note(`${quoted(name)} is read as ${found === 1 ? "decimals" : "percent"}.`);
  const borrow = largest * found;
  const isFinancing = /repo/i.test(name) && borrow >= UNLIKELY_REPO;
  if (reading.options.verify === false || (!isFinancing && (unit || borrow < UNLIKELY_BORROW))) return found;
  const advice = isFinancing ? "If it is a rate of financing, set columns.borrow=none" : "Put % or bp in its header";
  const message = `${quoted(name)} would add ${rounded(100 * borrow, 3)}% a year to the yield. ${advice}. If it is right as it is, set verify=false`;
  throw ambiguous(message, "verify", [{ label: "Leave it out", parameters: { "columns.borrow": "none" } }, AS_IT_IS]);
}

/** The factors that make decimals of the rates, the yields and the costs of borrowing. */
function rateUnits(groups: readonly Entry[][], layout: Layout, table: Table, reading: Reading): number[] {
  const { stated } = reading;
  const [rate, dividendYield, borrow] = RATES.map((meaning) => rateColumn(groups, layout, table, meaning));
  const used = [
    stated.rate === undefined ? rate : undefined,
    stated.dividendYield === undefined ? dividendYield : undefined,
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
  const largest = Math.max(...pair.map((column) => (!column || column.unit ? 0 : column.largest)));
  if (largest > 0 && largest <= PERCENT_RATE && pair.some((column) => column?.unit === 0.01)) {
    throw ambiguous(
      "Of the rate and the yield, one is in percent and the other has no unit: put % in its header, or set rate or dividendYield",
      "rate",
    );
  }
  if (largest > 0)
    reading.note(`Rates and yields with no unit are read as ${largest > PERCENT_RATE ? "percent" : "decimals"}.`);
  const others = [rate, dividendYield].filter((column) => column !== undefined);
  return [
    ...pair.map((column) => column?.unit ?? unitBySize(largest)),
    used[2] ? borrowUnit(used[2], others, reading) : 1,
  ];
}

export function carryInFile(
  entries: Entry[],
  layout: Layout,
  table: Table,
  asOf: string,
  titleSpot: number | undefined,
  reading: Reading,
): PricingMarket {
  const { stated } = reading;
  const groups = [...groupBy(entries, ({ quote }) => quote.expiry)];
  const spots = groups.flatMap(([, group]) => typical(group, layout, "spot") ?? []);
  // Crypto exchanges give each expiry's future as its underlying, however near the index that lies.
  const isCoinFuture =
    entries[0].symbol?.venue === "crypto" && /underlying/i.test(table.header[layout.sides[0].at.spot ?? -1] ?? "");
  const isFuture = spots.some((spot) => Math.abs(spot / spots[0] - 1) > (isCoinFuture ? 0 : SPOT_DRIFT));
  const [bid, ask] = [typical(entries, layout, "spotBid"), typical(entries, layout, "spotAsk")];
  const inColumns = spots.length > 0 && !isFuture ? median(spots) : bid && ask ? (bid + ask) / 2 : undefined;
  const spot = stated.spot ?? inColumns ?? titleSpot;
  if (titleSpot && (stated.spot ?? inColumns) === undefined) reading.note(`The spot, ${titleSpot}, is from the title.`);
  // Parity in the quotes is better than a vendor's model of the carry, and the caller's word is better than either.
  if (stated.forwards || (!layout.hasVols && groups.some(([, group]) => hasPairs(group)))) return { spot };

  const clock = clockAt(asOf);
  const statedDiscount = discountFromRates(stated, clock);
  const [rateUnit, yieldUnit, lendingUnit] = rateUnits(
    groups.map(([, group]) => group),
    layout,
    table,
    reading,
  );
  const nodes = groups.map(([expiry, group]) => {
    const years = clock(expiry, ["expiry"]);
    const decay = (meaning: Meaning, unit: number): number =>
      Math.exp(-(typical(group, layout, meaning) ?? Number.NaN) * unit * years);
    const own =
      (stated.rate ?? stated.rateCurve) === undefined
        ? (typical(group, layout, "discount") ?? decay("rate", rateUnit))
        : Number.NaN;
    const discount = own || (statedDiscount(years) ?? Number.NaN);
    const lent = decay("borrow", lendingUnit) || 1;
    const forward =
      typical(group, layout, isFuture && layout.sides[0].at.forward === undefined ? "spot" : "forward") ??
      ((spot ?? Number.NaN) * decay("dividendYield", yieldUnit) * lent) / discount;
    return { expiry, years, forward, lent, discount: own || undefined };
  });
  if ((stated.dividendYield ?? stated.dividends) !== undefined) {
    const live = nodes.filter(({ years }) => years > 0);
    const rates = live.flatMap(({ expiry, years, discount }) =>
      discount ? { expiry, rate: -Math.log(discount) / years } : [],
    );
    if (rates.length > 0) reading.note("Rates come from the file's columns.");
    const carry = rates.length > 0 ? { spot, rateCurve: rates } : { spot };
    if (live.every(({ lent }) => lent === 1)) return carry;
    if (stated.dividendYield) {
      reading.note("The stated dividendYield is taken to include the cost of borrowing.");
      return carry;
    }
    const { forwardAt } = carryCurve({ ...stated, asOf, ...carry });
    reading.note("The file's cost of borrowing lowers the forwards.");
    const forwards = live.flatMap(({ expiry, years, lent }): Forward[] => {
      const forward = forwardAt(years);
      return forward ? [{ expiry, forward: forward * lent }] : [];
    });
    return { ...carry, forwards };
  }
  const forwards = nodes.flatMap(({ expiry, forward, discount }): Forward[] =>
    forward ? [{ expiry, forward, discount }] : [],
  );
  if (forwards.length === 0) return { spot };
  reading.note("Forwards come from the file's columns.");
  return { spot, forwards };
}
