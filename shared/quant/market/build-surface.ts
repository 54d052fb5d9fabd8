import { checkBudget } from "../../core/numerics/budget.ts";
import { rounded } from "../../core/numerics/statistics.ts";
import { timeText } from "../../core/tables/data-table.ts";
import { faultAt, InputError } from "../../errors.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { arbitrageWarnings } from "./arbitrage.ts";
import { type Mark, markedVol, readChain, type Series } from "./chain.ts";
import { type ResolvedCarry, resolveCarry } from "./chain-carry.ts";
import { checkCarry, givenCarry } from "./curves.ts";
import { clockAt } from "./dates.ts";
import type { Exclusion } from "./exclusions.ts";
import { type FitRange, withinRange } from "./fit-range.ts";
import { withListedForwards } from "./listed-forwards.ts";
import { MAX_LOG_MONEYNESS, MAX_RATE, MIN_VOL, MIN_WEIGHT } from "./magnitudes.ts";
import type { Forward, Market, Quote, Weighting } from "./market.ts";
import { minimumTick, premiumVols } from "./premium-vols.ts";
import { shifted, unshifted } from "./shift.ts";
import type { Slice, Surface } from "./surface.ts";
import { noUsableQuote } from "./unusable.ts";
import { applyWeighting } from "./weights.ts";

export interface BuiltSurface {
  surface: Surface;
  weighting: Weighting;
  /** In the order of the caller's quotes. */
  excluded: Exclusion[];
  /** The forwards of expiries that have no fitted quote: those stated, and those outside the range. */
  otherForwards: Forward[];
  implied: ResolvedCarry["implied"];
  warnings: Warning[];
}

/** Rates this high exist, but are more often a fraction of a percent typed as such. */
const UNUSUAL_RATE = 0.25;
/** With no strike within 20 times the forward, the units differ; but a rate near zero may be far from every strike. */
const MAX_NEAREST_LOG_MONEYNESS = Math.log(20);
/** A normal vol of so many forwards a year was typed in percent or basis points. */
const MAX_NORMAL_VOL_PER_FORWARD = 4;
/** Stands in for a forward near zero in that test, since the vol of a rate does not shrink with the rate. */
const TYPICAL_RATE = 0.02;

function emptySurface(size: number, slices: Slice[], { shift, volType }: Market): Surface {
  const buffer = new ArrayBuffer(size * (6 * 8 + 4));
  const column = (position: number): Float64Array => new Float64Array(buffer, position * 8 * size, size);
  return {
    slices,
    shift,
    isNormal: volType === "normal",
    logMoneyness: column(0),
    vol: column(1),
    weight: column(2),
    strike: column(3),
    bidVol: column(4),
    askVol: column(5),
    index: new Int32Array(buffer, 6 * 8 * size, size),
  };
}

/** Fills one slice with its marks and converted premiums, merged by strike. */
function fillSlice(surface: Surface, slice: Slice, quotes: readonly Quote[], marks: number[], converted: Mark[]): void {
  for (let i = 1; i < marks.length; i++) {
    if (quotes[marks[i]].strike >= quotes[marks[i - 1]].strike) continue;
    marks.sort((a, b) => quotes[a].strike - quotes[b].strike);
    break;
  }
  const { shift = 0 } = surface;
  for (let at = slice.start, marked = 0, priced = 0; at < slice.end; at++) {
    const fromPremium =
      priced < converted.length &&
      (marked === marks.length || quotes[converted[priced].index].strike < quotes[marks[marked]].strike);
    const mark = fromPremium ? converted[priced++] : undefined;
    const index = mark ? mark.index : marks[marked++];
    const quote = quotes[index];
    const bidVol = mark ? mark.bidVol : (quote.bidVol ?? Number.NaN);
    const askVol = mark ? mark.askVol : (quote.askVol ?? Number.NaN);
    const twoSided = bidVol <= askVol;
    surface.index[at] = index;
    surface.strike[at] = quote.strike;
    surface.logMoneyness[at] = Math.log((quote.strike + shift) / (slice.forward + shift));
    surface.vol[at] = mark ? mark.vol : markedVol(quote);
    surface.bidVol[at] = twoSided ? bidVol : Number.NaN;
    surface.askVol[at] = twoSided ? askVol : Number.NaN;
    surface.weight[at] = Math.max(quote.weight ?? 1, MIN_WEIGHT);
  }
}

function checkUnits({ logMoneyness, strike, vol, index, shift = 0, isNormal }: Surface, slice: Slice): void {
  const { expiry, forward, start, end } = slice;
  const areRates = Math.max(forward, strike[end - 1]) < MAX_RATE;
  if (
    !areRates &&
    (logMoneyness[start] > MAX_NEAREST_LOG_MONEYNESS || logMoneyness[end - 1] < -MAX_NEAREST_LOG_MONEYNESS)
  ) {
    const message = `At ${timeText(expiry)} the strikes run from ${strike[start]} to ${strike[end - 1]} and the forward is ${forward}: give them in the same unit`;
    throw new InputError("invalid-market", message, ["market", "quotes", index[start], "strike"]);
  }
  for (let at = start; isNormal && at < end; at++) {
    if (vol[at] < MAX_NORMAL_VOL_PER_FORWARD * Math.max(forward + shift, TYPICAL_RATE)) continue;
    const message = `The normal vol ${vol[at]} looks like percent or basis points beside the forward ${forward}. Write 85 basis points as the decimal 0.0085`;
    throw new InputError("invalid-request", message, ["market", "quotes", index[at], "impliedVol"]);
  }
}

function checkMagnitudes({ logMoneyness, strike, vol, index, shift = 0, isNormal }: Surface, slice: Slice): void {
  const floor = isNormal ? MIN_VOL * (slice.forward + shift) : MIN_VOL;
  for (let at = slice.start; at < slice.end; at++) {
    if (!(Math.abs(logMoneyness[at]) <= MAX_LOG_MONEYNESS)) {
      const detail = `${strike[at]} is too far from the forward, ${slice.forward}: give them in the same unit`;
      throw faultAt(["market", "quotes", index[at], "strike"], detail, "invalid-market");
    }
    if (!(vol[at] >= floor)) {
      const detail = `Its vol, ${vol[at]}, is below the floor of ${floor}: correct the quote or leave it out`;
      throw faultAt(["market", "quotes", index[at]], detail, "invalid-market");
    }
  }
}

export function rateWarnings(market: Pick<Market, "rate" | "dividendYield" | "rateCurve">): Warning[] {
  const isUnusual = (rate = 0): boolean => Math.abs(rate) >= UNUSUAL_RATE;
  const { rate, dividendYield, rateCurve } = market;
  const rates = { rate, dividendYield, "A rate of rateCurve": rateCurve?.find(({ rate }) => isUnusual(rate))?.rate };
  const [field, value = 0] = Object.entries(rates).find(([, each]) => isUnusual(each)) ?? [];
  if (!field) return [];
  const percent = rounded(100 * value, 6);
  return [{ code: "unusual-rate", message: `${field} is a decimal, and was read as ${percent}% a year.` }];
}

/** A market's usable quotes as European vols with their carry and weights, and a reason for each of the rest. */
export function buildSurface(stated: Market, weighting?: Weighting, range?: FitRange): BuiltSurface {
  const moved = shifted(stated);
  const clock = clockAt(moved.asOf);
  const chain = readChain(moved.quotes, clock, moved.volType === "normal");
  const market = withListedForwards(moved, chain.series, clock);
  const given = givenCarry(market, clock);
  const carry = resolveCarry(market, given, chain);
  const tick = minimumTick(chain);

  const slices: Slice[] = [];
  const contents: { series: Series; converted: Mark[] }[] = [];
  let size = 0;
  for (const series of chain.series) {
    const { expiry, years, forward, discount, marks, premiums } = series;
    if (premiums.length > 0) checkBudget();
    if (forward !== undefined) checkCarry(years, forward, discount);
    const converted = premiums.length > 0 ? premiumVols(carry.market, carry.given, chain, series, tick) : [];
    const count = marks.length + converted.length;
    if (count === 0 || forward === undefined) continue;
    slices.push({ expiry, years, forward: unshifted(forward, market.shift), discount, start: size, end: size + count });
    contents.push({ series, converted });
    size += count;
  }
  const { excluded } = chain;
  if (size === 0) throw noUsableQuote(stated, chain);

  const whole = emptySurface(size, slices, market);
  contents.forEach(({ series, converted }, i) => {
    fillSlice(whole, slices[i], stated.quotes, series.marks, converted);
    checkUnits(whole, slices[i]);
    checkMagnitudes(whole, slices[i]);
  });
  const leaveOut = (index: number, reason: Exclusion["reason"]): number =>
    excluded.push({ index, reason, line: stated.quotes[index].line });
  const surface = range ? withinRange(whole, range, clock, leaveOut) : whole;
  const hasSpreads = surface.bidVol.some((bidVol) => bidVol >= 0);
  for (const { years } of slices) given.nodes.delete(years);
  const otherForwards = Array.from(given.nodes.values(), ({ expiry, forward, discount }) => {
    return { expiry, forward: unshifted(forward, market.shift), discount };
  });
  for (const { expiry, years, forward, discount } of range ? slices : [])
    if (!surface.slices.some((kept) => kept.years === years)) otherForwards.push({ expiry, forward, discount });
  return {
    surface,
    otherForwards,
    implied: carry.implied,
    weighting: applyWeighting(surface, hasSpreads, weighting),
    excluded: excluded.sort((a, b) => a.index - b.index),
    warnings: [...carry.warnings, ...rateWarnings(market), ...arbitrageWarnings(surface)],
  };
}
