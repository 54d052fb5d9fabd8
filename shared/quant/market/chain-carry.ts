// Gives each expiry of a chain its forward and discount factor: what the caller stated, else what parity implies.

import { indices } from "../../core/numerics/lists.ts";
import { median } from "../../core/numerics/statistics.ts";
import { InputError } from "../../errors.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import type { Underlying } from "../pricers/pde/underlying.ts";
import { EarlyExercise, underlyingsOf } from "./american.ts";
import type { Chain, Series } from "./chain.ts";
import { type CarryNode, carryCurves, type GivenCarry, missingCarry } from "./curves.ts";
import type { PricingMarket } from "./market.ts";
import { type Estimate, type Pair, pairsOf, parityDiscount, parityForward, pooledRate } from "./parity.ts";

/** More pairs than this, nearest the money, add staleness faster than precision. */
const EUROPEAN_PAIRS = 60;
/** Further from the money, an American pair says more about early exercise than about the forward. */
const AMERICAN_PAIRS = 8;
const MAX_AMERICAN_ROUNDS = 25;
/** The rounds end when no forward or discount factor moves by this share, which is far below any spread. */
/** A pair on the edge of being an outlier can drop in and out for ever, so this many rounds with no gain end the search. */
const MAX_STALLS = 3;
const CARRY_TOLERANCE = 2e-5;
/** Stated carry is doubted when parity differs by its own error and this much more: of the forward, and in rate. */
const FORWARD_SLACK = 0.001;
const RATE_SLACK = 0.01;
/** A discount factor's error is a regression's standard error, which stale pairs that err together can pass severalfold. */
const DISCOUNT_ERRORS = 5;
/** A short expiry gets the slack of this many years, since fees and settlement lags move its discount more than rates do. */
const MIN_SLACK_YEARS = 0.5;
/** As a share of spot: how far above its exercise value rounding may leave a price that has no spread. */
const PRICE_ROUNDING = 1e-6;
/** An implied rate is uncertain if its error is past both of these: in itself, and in the discount factor. */
const UNCERTAIN = { rate: 0.004, discount: 0.001 };
/** A rate read through early exercise is doubted by this share of the correction, as errors in it feed back on the rate. */
const EXERCISE_DOUBT = 0.05;

interface Evidence {
  series: Series;
  stated: CarryNode;
  quoted: Pair[];
  /** The quoted pairs as European prices. */
  pairs: Pair[];
  /** Of American pairs, from the latest round, where the next one starts its search. */
  totalVols?: number[];
  forward?: Estimate;
  discount?: Estimate;
}

/** Each pair's vol comes from its option that is out of the money. */
function asEuropean(underlying: Underlying, evidence: Evidence): Pair[] {
  const pairs = evidence.quoted;
  const early = new EarlyExercise(underlying);
  const outside = pairs.map(({ strike }) => ({ strike, isCall: strike >= underlying.spot }));
  const prices = pairs.map(({ call, put }, i) => (outside[i].isCall ? call : put));
  const totalVols = early.totalVols(outside, prices, evidence.totalVols);
  evidence.totalVols = totalVols;
  const usable = indices(pairs.length).filter((i) => !Number.isNaN(totalVols[i]));
  const premiums = early.premiums(
    usable.map((i) => ({ strike: pairs[i].strike, isCall: !outside[i].isCall })),
    usable.map((i) => totalVols[i]),
  );
  return usable.map((i, position) => {
    const { strike, call, put, noise } = pairs[i];
    const inside = (outside[i].isCall ? put : call) - premiums[position];
    const european = early.europeanPrice(outside[i], totalVols[i]);
    return outside[i].isCall
      ? { strike, call: european, put: inside, noise }
      : { strike, call: inside, put: european, noise };
  });
}

/** An American option at its exercise value obeys no parity. */
function isExercised({ strike, call, put, noise }: Pair, spot: number): boolean {
  return (strike > spot ? put : call) - Math.abs(strike - spot) <= noise / 2 + PRICE_ROUNDING * spot;
}

/** Parity's slope is a discount factor. One outside this range is no rate's doing, but that of a wrong unit. */
const POSSIBLE_SLOPES = { min: 0.02, max: 2 };
/** A slope is believed only if its standard error is below this. */
const MAX_SLOPE_ERROR = 0.1;
/** Calls and puts that have changed places give a slope near −1. This lies halfway from 0. */
const SWAPPED_SLOPE = -0.5;
/** Premiums in coin are a share of the coin's price, so beside strikes in the thousands they are below this. */
const MAX_COIN_PREMIUM_PER_STRIKE = 3e-4;
/** Strikes so many premiums apart are over 100 standard deviations apart, and would not all be bid at any vol. */
const MAX_STRIKE_SPAN_IN_PREMIUMS = 300;
/** The strikes reach the forward if it lies within this share of their span from their middle: half, and a little more. */
const FORWARD_REACH = 0.55;

/** Whether an expiry's strikes lie around the money, and too far apart for premiums of at most `largest` a unit of strike. */
function isTooWideFor(largest: number, { premiums, lowestPut, highestCall, forward = 0 }: Series): boolean {
  if (premiums.length <= 2) return false;
  const [low, high] = [premiums[0].strike, premiums[premiums.length - 1].strike];
  const reachesForward = Math.abs(forward - (low + high) / 2) < FORWARD_REACH * (high - low);
  return (lowestPut < highestCall || reachesForward) && 1 - low / high > MAX_STRIKE_SPAN_IN_PREMIUMS * largest;
}

/** Premiums in coin are tiny beside their strikes, and in any wrong unit they give parity an impossible slope. */
function checkPremiumUnit(evidence: readonly Evidence[]): void {
  let largest = 0;
  for (const { series } of evidence)
    for (const { ask, strike } of series.premiums) largest = Math.max(largest, ask / strike);
  const slopes = evidence.flatMap(({ discount }) =>
    discount && discount.error < MAX_SLOPE_ERROR ? [discount.value] : [],
  );
  const slope = slopes.length > 0 ? median(slopes) : 1;
  const areCoin = largest < MAX_COIN_PREMIUM_PER_STRIKE && evidence.some(({ series }) => isTooWideFor(largest, series));
  if (slope > POSSIBLE_SLOPES.min && slope < POSSIBLE_SLOPES.max && !areCoin) return;
  const message =
    slope < SWAPPED_SLOPE
      ? "Calls rise with the strike and puts fall: the types are the wrong way round"
      : 'The premiums are not in the currency of the strikes. If they are in the underlying (coin), set premiumIn to "underlying"; otherwise rescale them (in a file, with strikeScale)';
  throw new InputError("invalid-market", message, ["market", "premiumIn"]);
}

type RateCurve = ReturnType<typeof pooledRate>;

function impliedRate(evidence: readonly Evidence[]): RateCurve | undefined {
  const estimates = evidence.flatMap(({ series: { years }, discount }) =>
    discount && discount.value > 0 ? [{ years, ...discount }] : [],
  );
  return estimates.length > 0 ? pooledRate(estimates) : undefined;
}

/** One pass of parity over every expiry. Returns the largest relative change in a forward or discount factor. */
function applyParity(market: PricingMarket, given: GivenCarry, evidence: readonly Evidence[]): number {
  const inCoin = market.premiumIn === "underlying";
  for (const each of inCoin ? [] : evidence) {
    // A known forward or prepaid forward is one more point on the line, which lets a single pair fix the slope.
    const { forward, years } = each.stated;
    const prepaid = given.prepaidForward(years, given.discount);
    const known = forward === undefined ? prepaid && { strike: 0, call: prepaid } : { strike: forward, call: 0 };
    const lone =
      each.pairs.length === 1 && each.stated.discount === undefined && known && known.strike !== each.pairs[0].strike;
    each.discount = parityDiscount(lone ? [{ ...known, put: 0, noise: 0 }, ...each.pairs] : each.pairs);
  }
  const rateAt = impliedRate(evidence);
  let change = 0;
  for (const each of evidence) {
    const { series, stated } = each;
    const discount = stated.discount ?? (rateAt && Math.exp(-series.years * rateAt(series.years).value));
    if (inCoin) {
      const growth = Math.exp((market.dividendYield ?? 0) * series.years);
      each.forward = parityForward(each.pairs, ({ strike, call, put }) => strike / (1 - growth * (call - put)));
    } else if (discount !== undefined) {
      each.forward = parityForward(each.pairs, ({ strike, call, put }) => strike + (call - put) / discount);
    }
    const forward = stated.forward ?? each.forward?.value;
    const moved = (now?: number, before?: number): number => (now && before ? Math.abs(now / before - 1) : 0);
    change = Math.max(change, moved(forward, series.forward), moved(discount, series.discount));
    series.forward = forward;
    // A premium in coin is worth the spot today and the forward at expiry, and their ratio discounts.
    series.discount =
      discount ?? (inCoin && forward && market.spot ? coinPrepaid(market, series) / forward : undefined);
  }
  return change;
}

function coinPrepaid({ spot = 0, dividendYield = 0 }: PricingMarket, { years }: Series): number {
  return spot * Math.exp(-dividendYield * years);
}

function contradictions(market: PricingMarket, evidence: readonly Evidence[]): Warning[] {
  const found = evidence.flatMap(({ series, stated, forward, discount: slope }) => {
    const { expiry, years } = series;
    const isCoin = market.premiumIn === "underlying" && market.spot !== undefined;
    const discount = isCoin && forward ? { value: coinPrepaid(market, series) / forward.value, error: 0 } : slope;
    const differs = (value: number | undefined, implied: Estimate, slack: number): boolean =>
      value !== undefined && Math.abs(value - implied.value) > slack;
    const tell = (what: string, value = 0, implied = 0): string[] => [
      `At ${expiry} the given carry makes the ${what} ${value.toPrecision(6)}, but put-call parity implies ${implied.toPrecision(6)}`,
    ];
    if (forward && differs(stated.forward, forward, forward.error + FORWARD_SLACK * forward.value)) {
      return tell("forward", stated.forward, forward.value);
    }
    if (
      discount &&
      differs(
        stated.discount,
        discount,
        DISCOUNT_ERRORS * discount.error + RATE_SLACK * Math.max(years, MIN_SLACK_YEARS),
      )
    ) {
      return tell("discount factor", stated.discount, discount.value);
    }
    return [];
  });
  if (found.length === 0) return [];
  const others = found.length > 1 ? ` (${found.length} expiries disagree)` : "";
  const message = `${found[0]}${others}. The given carry was used; leave it out to use parity's.`;
  return [{ code: "carry-contradicts-parity", message }];
}

function uncertainRate(evidence: readonly Evidence[], asQuoted: RateCurve | undefined): Warning[] {
  const last = evidence.findLast((each) => each.stated.discount === undefined && each.discount)?.series;
  const rate = last && impliedRate(evidence)?.(last.years);
  if (!rate) return [];
  const doubt = Math.hypot(rate.error, EXERCISE_DOUBT * (rate.value - (asQuoted?.(last.years) ?? rate).value));
  if (doubt < UNCERTAIN.rate || doubt * last.years < UNCERTAIN.discount) return [];
  const [value, error] = [rate.value, doubt].map((decimal) => (100 * decimal).toFixed(1));
  const message = `Put-call parity fixes the rate to ${last.expiry} only as ${value}% ± ${error}%, and prices are discounted at it: give rate or rateCurve`;
  return [{ code: "uncertain-rate", message }];
}

function implyFromParity(market: PricingMarket, given: GivenCarry, chain: Chain): Warning[] {
  const isAmerican = market.exercise === "american";
  const evidence = chain.series.map((series): Evidence => {
    const near = pairsOf(series.premiums, isAmerican ? AMERICAN_PAIRS : EUROPEAN_PAIRS);
    const spot = isAmerican && !market.onFutures ? market.spot : undefined;
    const quoted = spot === undefined ? near : near.filter((pair) => !isExercised(pair, spot));
    return {
      series,
      stated: { years: series.years, forward: series.forward, discount: series.discount },
      quoted,
      pairs: quoted,
    };
  });
  applyParity(market, given, evidence);
  if (market.premiumIn !== "underlying") checkPremiumUnit(evidence);
  const asQuoted = impliedRate(evidence);
  // Early exercise depends on the carry and parity on the European prices, so the two are settled in turn.
  let [leastChange, stalls] = [Infinity, 0];
  for (let round = 0; isAmerican && round < MAX_AMERICAN_ROUNDS; round++) {
    const underlyingOf = underlyingsOf(market, given, chain.series);
    for (const each of evidence) {
      if (each.series.forward === undefined || each.series.discount === undefined) continue;
      each.pairs = asEuropean(underlyingOf(each.series), each);
    }
    const change = applyParity(market, given, evidence);
    if (change >= leastChange) stalls++;
    leastChange = Math.min(leastChange, change);
    if (change < CARRY_TOLERANCE || stalls === MAX_STALLS) break;
  }
  return [...contradictions(market, evidence), ...uncertainRate(evidence, asQuoted)];
}

/** Sets each series' forward and discount. A forward stays undefined only beyond the last one that parity implies. */
export function resolveCarry(market: PricingMarket, given: GivenCarry, chain: Chain): Warning[] {
  const all = chain.series;
  const givenNodes = [...given.nodes.values()];
  let stated: ReturnType<typeof carryCurves> | undefined;
  for (const series of all) {
    const node = given.nodes.get(series.years);
    series.forward = node?.forward;
    series.discount = node?.discount;
    if (series.discount !== undefined) continue;
    stated ??= carryCurves(market.spot, given, givenNodes);
    series.discount = stated.discount(series.years);
    if (givenNodes.length === 0) series.forward = stated.forward(series.years);
  }
  const warnings = all.some(({ premiums }) => premiums.length > 0) ? implyFromParity(market, given, chain) : [];

  if (all.some(({ forward }) => forward === undefined)) {
    const known = all.filter(({ forward, years }) => forward !== undefined && !given.nodes.has(years));
    const nodes = [...givenNodes, ...known];
    const last = Math.max(...nodes.map(({ years }) => years));
    const curves = carryCurves(market.spot, given, nodes);
    for (const series of all.filter(({ forward }) => forward === undefined)) {
      const { years, premiums, marks, discount, expiry } = series;
      if (years < last || given.prepaidForward(years, curves.discount)) series.forward = curves.forward(years);
      if (series.forward !== undefined || (nodes.length > 0 && marks.length === 0)) continue;
      const paired = pairsOf(premiums, 1).length > 0;
      throw missingCarry(paired && discount === undefined ? "discount" : "forward", `expiry ${expiry}`);
    }
  }
  return warnings;
}
