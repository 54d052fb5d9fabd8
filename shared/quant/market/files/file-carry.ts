// The spot and carry that a file's own columns give.

import { groupBy } from "../../../core/numerics/lists.ts";
import { median } from "../../../core/numerics/statistics.ts";
import type { Table } from "../../../core/tables/table.ts";
import { carryCurve } from "../carry.ts";
import { discountFromRates } from "../curves.ts";
import { clockAt } from "../dates.ts";
import type { Forward, PricingMarket } from "../market.ts";
import type { Expiry } from "../surface.ts";
import type { Entry } from "./entries.ts";
import type { Layout } from "./layout.ts";
import type { Meaning } from "./meanings.ts";
import type { PriceColumn } from "./pooling.ts";
import { type OtherCarry, rateUnits, typical } from "./rate-columns.ts";
import type { Reading } from "./reading.ts";

/** An "underlying price" that differs between expiries by more than this is each one's future. */
const SPOT_DRIFT = 0.003;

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
  const forwardIn = (group: Entry[]): number | undefined =>
    typical(group, layout, isFuture && layout.sides[0].at.forward === undefined ? "spot" : "forward");
  const chains = groups.map(([, group]) => group);
  const yearsTo = ([{ quote }]: Entry[]): number => clock(quote.expiry, ["expiry"]);
  const last = chains.reduce((a, b) => (yearsTo(b) > yearsTo(a) ? b : a));
  const growth = Math.log((forwardIn(last) ?? Number.NaN) / (spot ?? Number.NaN)) / yearsTo(last);
  const netRate = (typical(last, layout, "rate") ?? 0) - (typical(last, layout, "dividendYield") ?? Number.NaN);
  const other: OtherCarry = {
    hasDiscounts: chains.every((group) => typical(group, layout, "discount")),
    hasForwards: chains.every(forwardIn),
    growth,
    netRate,
  };
  const [rateUnit, yieldUnit, lendingUnit] = rateUnits(chains, layout, table, other, reading);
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
    const forward = forwardIn(group) ?? ((spot ?? Number.NaN) * decay("dividendYield", yieldUnit) * lent) / discount;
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
