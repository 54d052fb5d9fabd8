import { MODELS } from "../../quant/models/registry.ts";
import { outlookOf } from "../../quant/pricers/monte-carlo/book.ts";
import { warningAbout } from "../../quant/pricers/monte-carlo/warnings.ts";
import { rangeSeen } from "../../quant/products/ranges.ts";
import { liveTrades } from "../../quant/risk/sensitivity.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import type { BookSpec, ReadBook } from "./book.ts";
import { hasPrevious, type ReadEarlier, readEarlier } from "./book-earlier.ts";
import { contextOf, type Pinned } from "./book-sources.ts";
import { isFittedToAmerican, type PricedPoint } from "./doubts.ts";
import { sourceWarnings } from "./source.ts";

const FAR_LEVEL = 5;
/** Zero rates that differ by more than this are more likely of two currencies than of two option chains. */
const RATE_GAP = 0.01;

type ReadTrades = Pick<ReadBook, "assets" | "trades" | "readers">;

/** Where a trade leans on one of its assets' smiles. One that names no level leans on the money. */
function pointsOf(book: ReadTrades, index: number, asset: number): PricedPoint[] {
  const trade = book.trades[index];
  const { kind, assets, weights } = trade.underlying;
  const years = trade.payoff.expiry;
  // One asset alone takes a worst-of or a best-of to a level. A basket gets there when all move alike.
  const forward =
    kind === "basket"
      ? outlookOf(book, trade).forward(years)
      : weights[assets.indexOf(asset)] * book.assets[asset].curve.forward(years);
  const levels = [...new Set(book.readers[index].levels)];
  return (levels.length > 0 ? levels : [forward]).map((level) => ({ years, logMoneyness: Math.log(level / forward) }));
}

function warningsOfSource(source: Pinned, book: ReadTrades, asset: number): Warning[] {
  const live = liveTrades(book, asset);
  const points = live.flatMap((index) => pointsOf(book, index, asset));
  const horizon = Math.max(0, ...live.map((index) => book.trades[index].payoff.expiry));
  const ofPaths =
    (horizon > 0 && MODELS[source.model].dynamicsWarnings?.(source.parameters, contextOf(source), horizon)) || [];
  return [...sourceWarnings(source, horizon, points), ...ofPaths];
}

const prefixed = (prefix: string | undefined, warnings: Warning[]): Warning[] =>
  warnings.map(({ code, message }) => ({ code, message: prefix === undefined ? message : `${prefix}: ${message}` }));

function underlyingWarnings(spec: BookSpec, book: ReadBook, earlier: ReadEarlier | undefined): Warning[] {
  return spec.underlyings.flatMap((source, asset) => {
    const ofEarlier = earlier
      ? warningsOfSource(earlier.sources[asset], { ...earlier.book, readers: earlier.readers }, asset)
      : [];
    return prefixed(source.name, [...warningsOfSource(source, book, asset), ...prefixed("In previous", ofEarlier)]);
  });
}

/** Terms and markets that can be priced, but are more often slips. */
export function bookWarnings(spec: BookSpec, book: ReadBook): Warning[] {
  const { assets, trades, readers, settings } = book;
  const earlier = hasPrevious(spec) ? readEarlier(spec, book) : undefined;
  // What a trade paid at an expiry since `previous` is part of its change in value.
  const hasGapsThatCount = (earlier?.readersNow ?? readers).map(({ hasGaps }, i) => {
    const { status } = trades[i].payoff;
    return (
      hasGaps && (status === undefined || (status === "expired" && (earlier?.book.trades[i].payoff.expiry ?? 0) > 0))
    );
  });
  const isFar = readers.map(({ levels }, i) => {
    const { expiry } = trades[i].payoff;
    const forward = expiry > 0 && outlookOf(book, trades[i]).forward(expiry);
    return forward !== false && levels.some((level) => Math.abs(Math.log(level / forward)) > Math.log(FAR_LEVEL));
  });
  const hasOtherRates = trades.map(({ underlying, payoff: { expiry } }) => {
    const logs = underlying.assets.map((asset) => Math.log(assets[asset].curve.discount(expiry)));
    return Math.max(...logs) - Math.min(...logs) > RATE_GAP * expiry;
  });
  const hasUnseenHit = trades.map(({ payoff: { corridor, status }, underlying }, i) => {
    if (!corridor || status || !readers[i].isWatchedFromNow) return false;
    const { lower = 0, upper = Infinity } = corridor;
    const histories = underlying.assets.map((asset) => settings[asset].fixings);
    const { low, high } = rangeSeen(underlying, histories);
    return low <= lower || high >= upper;
  });
  const sources = trades.map(({ underlying }) => spec.underlyings[underlying.assets[0]]);
  const isLiveOption = (kind: string, i: number): boolean =>
    spec.instruments[i].kind === kind && trades[i].payoff.expiry > 0 && trades[i].underlying.kind === "single";
  const hasOwnExercise = (i: number): boolean =>
    assets[trades[i].underlying.assets[0]].process.exercisedUnder?.() !== undefined;
  return [
    ...warningAbout(
      "european-exercise",
      sources.map(({ market }, i) => isLiveOption("european", i) && market.exercise === "american"),
      "the market's options are American, and this is priced as European. For a listed option, use the kind american.",
    ),
    ...warningAbout(
      "early-exercise-added",
      sources.map((source, i) => isLiveOption("american", i) && !isFittedToAmerican(source) && !hasOwnExercise(i)),
      "the model has no pricer of early exercise, so that is valued under Black-Scholes at the European price's vol.",
    ),
    ...warningAbout(
      "unusual-level",
      isFar,
      `a level is over ${FAR_LEVEL} times from the forward. Levels are in currency, not shares of spot, but near 1 on a worstOf or bestOf.`,
    ),
    ...warningAbout(
      "unusual-decimal",
      readers.map(({ decimals }) => decimals.some((decimal) => Math.abs(decimal) > 1)),
      "a coupon, floor, cap or vol is past 100%. These are decimals: write 0.04 for 4%.",
    ),
    ...warningAbout(
      "barrier-reached",
      readers.map(({ isHitNow }) => isHitNow),
      "spot is at or past the barrier already, so the option is knocked in or out. Check its direction.",
    ),
    ...warningAbout(
      "past-not-watched",
      hasUnseenHit,
      "a fixing is past its barrier, and does not count because the trade has no start. Give start, or 0 for a new trade.",
    ),
    ...warningAbout(
      "sparse-fixings",
      hasGapsThatCount,
      "the fixings since start skip more than six days somewhere, and a hit or an extreme in such a gap is not seen.",
    ),
    ...warningAbout(
      "follows-futures-curve",
      trades.map(
        ({ payoff, underlying }) => !payoff.terminal && underlying.assets.some((asset) => assets[asset].onFutures),
      ),
      "the path rolls along the curve of futures. For an option on one future, give its price as spot, and a dividendYield equal to the rate.",
    ),
    ...warningAbout(
      "different-rates",
      hasOtherRates,
      "the rates of its underlyings differ by over 1%. It is discounted at those of the first, and there is no quanto adjustment.",
    ),
    ...underlyingWarnings(spec, book, earlier),
  ];
}
