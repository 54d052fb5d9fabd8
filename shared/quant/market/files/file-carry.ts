// The spot and carry that a file's own columns give.

import { groupBy, sampleOf } from "../../../core/numerics/lists.ts";
import { median } from "../../../core/numerics/statistics.ts";
import { ambiguous, quoted, unreadable } from "../../../core/tables/cells.ts";
import type { Table } from "../../../core/tables/table.ts";
import { discountFromRates } from "../curves.ts";
import { clockAt } from "../dates.ts";
import type { Forward, PricingMarket } from "../market.ts";
import type { Expiry } from "../surface.ts";
import type { Entry } from "./entries.ts";
import type { Layout } from "./layout.ts";
import { type Meaning, saysPercent } from "./meanings.ts";
import type { PriceColumn } from "./pooling.ts";
import type { Reading } from "./reading.ts";

const SAMPLE = 50;
const RATES = ["rate", "dividendYield", "borrow"] as const;
/** An "underlying price" that differs between expiries by more than this is each one's future. */
const SPOT_DRIFT = 0.003;
/** A rate in a file above this is in percent. */
export const PERCENT_RATE = 0.25;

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

/** The factors that make decimals of the rates, the yields and the costs of borrowing. A cell with a percent sign is one already. */
function rateUnits(groups: readonly Entry[][], layout: Layout, { header, sheet }: Table, reading: Reading): number[] {
  const columns = RATES.map((meaning) => {
    const parameter = meaning === "rate" ? meaning : "dividendYield";
    const position = layout.sides[0].at[meaning];
    if (position === undefined || reading.stated[parameter] !== undefined) return { unit: 1, largest: 0 };
    const isSigned = groups.some(([{ cells }]) => cells[position]?.includes("%"));
    const unit = isSigned ? 1 : saysPercent(header[position]) ? 0.01 : undefined;
    const largest = Math.max(...groups.map((group) => Math.abs(typical(group, layout, meaning) ?? 0)));
    // A workbook holds 0.04 for a cell that it shows as 4%.
    if (sheet !== undefined && unit === 0.01 && largest > 0 && largest <= PERCENT_RATE) {
      const message = `${quoted(header[position])} says percent, but its cells hold ${largest} at most, as cells formatted as percent would: take % out of the header if they are, or set ${parameter}`;
      throw ambiguous(message, parameter);
    }
    return { unit, largest };
  });
  const largest = Math.max(0, ...columns.flatMap((column) => (column.unit ? [] : column.largest)));
  if (largest > 0 && largest <= PERCENT_RATE && columns.some(({ unit }) => unit === 0.01)) {
    throw ambiguous(
      "Of the rate and the yield, one is in percent and the other has no unit: put % in its header, or set rate or dividendYield",
      "rate",
    );
  }
  if (largest > 0)
    reading.note(`Rates and yields with no unit are read as ${largest > PERCENT_RATE ? "percent" : "decimals"}.`);
  return columns.map(({ unit }) => unit ?? (largest > PERCENT_RATE ? 0.01 : 1));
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
  const [rateUnit, yieldUnit, borrowUnit] = rateUnits(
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
    const forward =
      typical(group, layout, isFuture && layout.sides[0].at.forward === undefined ? "spot" : "forward") ??
      ((spot ?? Number.NaN) * decay("dividendYield", yieldUnit) * (decay("borrow", borrowUnit) || 1)) / discount;
    return { expiry, years, forward, discount: own || undefined };
  });
  if ((stated.dividendYield ?? stated.dividends) !== undefined) {
    const rateCurve = nodes.flatMap(({ expiry, years, discount }) =>
      discount && years > 0 ? { expiry, rate: -Math.log(discount) / years } : [],
    );
    if (rateCurve.length === 0) return { spot };
    reading.note("Rates come from the file's columns.");
    return { spot, rateCurve };
  }
  const forwards = nodes.flatMap(({ expiry, forward, discount }): Forward[] =>
    forward ? [{ expiry, forward, discount }] : [],
  );
  if (forwards.length === 0) return { spot };
  reading.note("Forwards come from the file's columns.");
  return { spot, forwards };
}
