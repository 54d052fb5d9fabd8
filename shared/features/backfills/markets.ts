// From a file to its markets, packed in batches, and a list of where each lies.

import { chunkedBySize } from "../../core/numerics/lists.ts";
import type { TableFile } from "../../core/tables/file.ts";
import { InputError, orRefusal } from "../../errors.ts";
import type { Inputs } from "../../platform/jobs/kind.ts";
import { parse } from "../../platform/requests/parse.ts";
import { DocumentType } from "../../platform/storage/documents.ts";
import type { RateUnit } from "../../quant/market/files/rate-columns.ts";
import { readEachMarket, type UnreadMarket } from "../../quant/market/files/read-markets.ts";
import type { FileOptions } from "../../quant/market/files/reading.ts";
import type { Market, PricingMarket } from "../../quant/market/market.ts";
import { ownRequest } from "../markets/own-json.ts";
import { SnapshotRequestSchema } from "../nightly/schemas.ts";
import { sharedRateUnit } from "./rate-unit.ts";
import type { SkippedMarket } from "./schemas.ts";
import type { OwnFacts } from "./stated.ts";

export interface HowToRead {
  market?: PricingMarket;
  reading?: FileOptions;
}

/** A market, by its place among the job's batches. */
export interface Day extends Pick<Market, "underlying" | "asOf" | "tenor"> {
  batch: string;
  position: number;
  quotes: number;
  /** Of its file, where the caller overrides any. */
  own?: OwnFacts;
  /** Of its file, where that has rates with no unit. */
  rateUnit?: RateUnit;
}

export interface Listing {
  days: Day[];
  skipped: SkippedMarket[];
}

export const BATCH = new DocumentType<Market[]>("backfill-markets", 1);
/** Parsing so many takes about as long as one small fit, so reading a batch for one market of it wastes little. */
const BATCH_QUOTES = 2000;

export function skipped({ underlying, asOf, tenor, error }: UnreadMarket): SkippedMarket {
  return { underlying, asOf, tenor, reason: error.code, detail: error.message };
}

function checked(market: PricingMarket): Market | UnreadMarket {
  const outcome = orRefusal(() => parse(SnapshotRequestSchema, market));
  if (!(outcome instanceof InputError)) return outcome;
  const [underlying, asOf] = [market.underlying, market.asOf].map((text) => text && String(text).slice(0, 64));
  return { underlying, asOf, error: outcome };
}

/** What is stated wins. Where the markets differ in a stated name, date or tenor, it picks among them. */
export function withStated(markets: readonly PricingMarket[], stated: PricingMarket = {}): (Market | UnreadMarket)[] {
  const picking = (["underlying", "asOf", "tenor"] as const).filter(
    (field) => stated[field] && markets.some((market) => market[field] !== markets[0][field]),
  );
  return markets
    .filter((market) => picking.every((field) => market[field] === stated[field]))
    .map((market) => checked({ ...market, ...stated }));
}

export function marketsIn(file: TableFile, { market: stated, reading }: HowToRead): (Market | UnreadMarket)[] {
  const own = ownRequest(file);
  if (own) return withStated((own.markets ?? [own.market]).map(Object), stated);
  return readEachMarket(file, stated, reading).map((market) => ("error" in market ? market : checked(market)));
}

/** `name` keeps these batches apart from those of other shards. */
export function batchedMarkets(
  markets: readonly (Market | UnreadMarket)[],
  name: string,
  own?: OwnFacts,
): Listing & { inputs: Inputs } {
  const quotesIn = (market: Market): number => market.quotes?.length || 1;
  const batchName = (at: number): string => `markets/${name}/${at}`;
  const read = markets.flatMap((market) => ("error" in market ? [] : market));
  const [batches, rateUnit] = [chunkedBySize(read, quotesIn, BATCH_QUOTES), sharedRateUnit(read)];
  const days = batches.flatMap((batch, at) =>
    batch.map((market, position) => {
      const { underlying, asOf, tenor } = market;
      return { underlying, asOf, tenor, batch: batchName(at), position, quotes: quotesIn(market), own, rateUnit };
    }),
  );
  return {
    days,
    skipped: markets.flatMap((market) => ("error" in market ? skipped(market) : [])),
    inputs: Object.fromEntries(batches.map((batch, at) => [batchName(at), BATCH.encode(batch)])),
  };
}
