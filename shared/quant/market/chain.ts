import { rounded } from "../../core/numerics/statistics.ts";
import { faultAt, InputError } from "../../errors.ts";
import type { CarryNode } from "./curves.ts";
import type { Clock } from "./dates.ts";
import type { Exclusion, ExclusionReason } from "./exclusions.ts";
import { MAX_VOL, MIN_YEARS } from "./magnitudes.ts";
import { MAX_EXPIRIES, type Quote } from "./market.ts";
import type { Expiry } from "./surface.ts";

/** A premium turned into a European vol. */
export interface Mark {
  index: number;
  strike: number;
  vol: number;
  /** NaN where the quote has no bid and ask. */
  bidVol: number;
  askVol: number;
}

/** A quote given as a premium. A lone price is both its bid and its ask. */
export interface Premium {
  index: number;
  strike: number;
  isCall: boolean;
  bid: number;
  ask: number;
  twoSided: boolean;
}

/** The quotes of one expiry. */
export interface Series extends CarryNode {
  expiry: Expiry;
  /** Positions of the quotes given as vols. */
  marks: number[];
  /** By strike, the put before the call. */
  premiums: Premium[];
  /** The range over which puts are listed from below, and calls from above, with or without a bid. */
  lowestPut: number;
  highestCall: number;
}

/** A market's quotes by expiry, less those that are unusable whatever the carry. */
export interface Chain {
  series: Series[];
  excluded: Exclusion[];
  exclude(index: number, reason: ExclusionReason): void;
}

/** A market with no Black vol below this was typed in percent, though one wing may reach MAX_VOL. */
const MAX_LOWEST_VOL = 4;

export function markedVol({ impliedVol, bidVol = 0, askVol = 0 }: Quote): number {
  return impliedVol ?? (bidVol + askVol) / 2;
}

function refuse(index: number, field: string, detail: string): never {
  throw faultAt(["market", "quotes", index, field], detail);
}

function refusePercent(quotes: readonly Quote[], index: number): never {
  const vol = markedVol(quotes[index]);
  const field = quotes[index].impliedVol === undefined ? "bidVol" : "impliedVol";
  refuse(index, field, `${vol} looks like percent. Vols are decimals: write ${rounded(vol / 100, 6)}`);
}

function faultOf(bid: number | undefined, ask: number | undefined): ExclusionReason | undefined {
  if (!bid) return "no-bid";
  if (!ask) return "no-ask";
  return bid > ask ? "crossed" : undefined;
}

function addPremium(series: Series, quote: Quote, index: number): ExclusionReason | undefined {
  const { strike, type } = quote;
  if (type === undefined) refuse(index, "type", 'A quote with a price needs its type: "call" or "put"');
  const isCall = type === "call";
  if (isCall) series.highestCall = Math.max(series.highestCall, strike);
  else series.lowestPut = Math.min(series.lowestPut, strike);
  const twoSided = quote.bid !== undefined || quote.ask !== undefined;
  const bid = (twoSided ? quote.bid : quote.price) ?? 0;
  const ask = (twoSided ? quote.ask : quote.price) ?? 0;
  const fault = faultOf(bid, ask);
  if (!fault) series.premiums.push({ index, strike, isCall, bid, ask, twoSided });
  return fault;
}

function faultOfMark(quote: Quote, index: number): ExclusionReason | undefined {
  if (quote.impliedVol === 0) refuse(index, "impliedVol", "A vol must be above 0: correct the quote or leave it out");
  if (quote.impliedVol !== undefined) return undefined;
  if (quote.bidVol === undefined && quote.askVol === undefined) {
    refuse(index, "impliedVol", "A quote needs impliedVol, or price, or bid and ask");
  }
  return faultOf(quote.bidVol, quote.askVol);
}

function sortPremiums(series: Series, chain: Chain): void {
  const order = (a: Premium, b: Premium): number => a.strike - b.strike || Number(a.isCall) - Number(b.isCall);
  series.premiums = series.premiums.sort(order).filter((premium, i, all) => {
    const repeats = i > 0 && order(all[i - 1], premium) === 0;
    if (repeats) chain.exclude(premium.index, "duplicate");
    return !repeats;
  });
}

export function readChain(quotes: readonly Quote[], clock: Clock, isNormal: boolean): Chain {
  const byYears = new Map<number, Series>();
  const byExpiry = new Map<Expiry, Series>();
  const excluded: Exclusion[] = [];
  function exclude(index: number, reason: ExclusionReason): void {
    const { line } = quotes[index];
    excluded.push(line === undefined ? { index, reason } : { index, reason, line });
  }
  function open(expiry: Expiry, index: number): Series {
    const years = clock(expiry, ["market", "quotes", index, "expiry"]);
    const series = byYears.get(years) ?? {
      expiry,
      years,
      forward: undefined,
      discount: undefined,
      marks: [],
      premiums: [],
      lowestPut: Infinity,
      highestCall: -Infinity,
    };
    byYears.set(years, series);
    byExpiry.set(expiry, series);
    if (byYears.size <= MAX_EXPIRIES) return series;
    throw new InputError("too-large", `A market may have at most ${MAX_EXPIRIES} expiries`, ["market", "quotes"]);
  }

  let series: Series | undefined;
  let lowest = -1;
  let lowestVol = Infinity;
  for (let index = 0; index < quotes.length; index++) {
    const quote = quotes[index];
    if (quote.expiry !== series?.expiry) series = byExpiry.get(quote.expiry) ?? open(quote.expiry, index);
    let fault: ExclusionReason | undefined;
    if (series.years < MIN_YEARS) fault = "expired";
    else if (quote.weight === 0) fault = "zero-weight";
    else if (quote.bid !== undefined || quote.ask !== undefined || quote.price !== undefined) {
      fault = addPremium(series, quote, index);
    } else {
      fault = faultOfMark(quote, index);
      if (!fault) series.marks.push(index);
      if (!fault && !isNormal) {
        const vol = markedVol(quote);
        if (vol > MAX_VOL) refusePercent(quotes, index);
        if (vol < lowestVol) {
          lowest = index;
          lowestVol = vol;
        }
      }
    }
    if (fault) exclude(index, fault);
  }
  if (lowest >= 0 && lowestVol > MAX_LOWEST_VOL) refusePercent(quotes, lowest);

  const live = [...byYears.values()].filter(({ marks, premiums }) => marks.length + premiums.length > 0);
  const chain = { series: live.sort((a, b) => a.years - b.years), excluded, exclude };
  for (const each of live) if (each.premiums.length > 1) sortPremiums(each, chain);
  return chain;
}
