// A quote is stale when it could be traded against its neighbours for a sure profit. That never happens in a live
// chain, however curved its smile, so no good quote is lost to a smoothness rule.
import { median } from "../../core/numerics/statistics.ts";
import type { Mark } from "./chain.ts";

/** Strike and prices are per unit of forward, and the prices are those of the undiscounted call. */
export interface PricedMark extends Mark {
  moneyness: number;
  callBid: number;
  callAsk: number;
}

/** A quote is judged against the smile through about so many on each side. */
const NEIGHBOURS = 5;
/** Arbitrage among quotes within this share of their neighbours' vol is the smile's own, and no one quote's fault. */
const MIN_DISTANCE = 0.04;
/** Per unit of forward: a smaller profit is rounding. */
const ROUNDING = 1e-12;

/** Whether a call spread or a put spread between the two can be bought for less than nothing. */
function spreadPays(low: PricedMark, high: PricedMark): boolean {
  const width = high.moneyness - low.moneyness;
  return high.callBid > low.callAsk + ROUNDING || low.callBid > high.callAsk + width + ROUNDING;
}

function butterflyPays(low: PricedMark, middle: PricedMark, high: PricedMark): boolean {
  const share = (middle.moneyness - low.moneyness) / (high.moneyness - low.moneyness);
  return middle.callBid > low.callAsk + share * (high.callAsk - low.callAsk) + ROUNDING;
}

/** How far a vol lies from the median of the lines through pairs of the others. */
function distanceFromSmile(mark: PricedMark, around: readonly PricedMark[]): number {
  const others = around.filter((other) => other !== mark);
  const guesses = others.flatMap((a, i) =>
    others.slice(i + 1).map((b) => a.vol + ((b.vol - a.vol) * (mark.strike - a.strike)) / (b.strike - a.strike)),
  );
  return Math.abs(mark.vol - median(guesses));
}

/** Of marks in order of strike, those that cause arbitrage by standing off the smile. */
export function findStale(marks: readonly PricedMark[]): Set<PricedMark> {
  const stale = new Set<PricedMark>();
  // With so few quotes there is no telling which of them is wrong.
  if (marks.length < NEIGHBOURS) return stale;
  const kept: PricedMark[] = [];
  for (let next = 0; next < marks.length; next++) {
    kept.push(marks[next]);
    while (kept.length > 1) {
      const last = kept.length - 1;
      const inSpread = spreadPays(kept[last - 1], kept[last]);
      if (!inSpread && !(last > 1 && butterflyPays(kept[last - 2], kept[last - 1], kept[last]))) break;
      const suspects = kept.slice(inSpread ? -2 : -3);
      const around = [...kept.slice(-NEIGHBOURS - 1), ...marks.slice(next + 1, next + NEIGHBOURS)];
      const scores = suspects.map((suspect) => distanceFromSmile(suspect, around) || 0);
      const worst = scores.indexOf(Math.max(...scores));
      if (scores[worst] < MIN_DISTANCE * suspects[worst].vol) break;
      stale.add(suspects[worst]);
      kept.splice(kept.length - suspects.length + worst, 1);
    }
  }
  return stale;
}
