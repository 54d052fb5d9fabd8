// The lowest and highest that fixings show of an underlying.
import type { Fixing, History } from "./fixings.ts";
import { levelOf, type Underlying } from "./underlying.ts";

export type Range = Pick<Fixing, "low" | "high">;
type DatedRange = Range & Pick<Fixing, "years">;

/** The range of no spot at all. */
export const NO_RANGE: Range = { low: Infinity, high: 0 };

export const joined = (a: Range, b: Range): Range => ({ low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) });

/** The underlying whenever every asset has a fixing. Assets need not reach their lows at once, so it has no range. */
function jointFixings(underlying: Underlying, histories: readonly History[], days: readonly Fixing[]): DatedRange[] {
  return days.flatMap(({ years, date }) => {
    const spots = histories.flatMap((history) => history.at(years, date)?.spot ?? []);
    if (spots.length < histories.length) return [];
    const level = levelOf(underlying, spots);
    return { years, low: level, high: level };
  });
}

/**
 * What the `watched` fixings of each asset show, and the `times` at which the whole underlying was seen. Both lists are
 * in the order of the underlying's assets.
 */
export function rangeSeen(
  underlying: Underlying,
  histories: readonly History[],
  watched: readonly (readonly Fixing[])[] = histories.map(({ all }) => all),
): Range & { times: number[] } {
  const { kind, weights } = underlying;
  const whole: readonly DatedRange[] = kind === "single" ? watched[0] : jointFixings(underlying, histories, watched[0]);
  let { low, high } = whole.reduce(joined, NO_RANGE);
  // One asset alone takes a worst-of down or a best-of up, even on a day when the others have no fixing.
  for (const [i, fixings] of watched.entries()) {
    if (kind === "worst-of") low = Math.min(low, fixings.reduce(joined, NO_RANGE).low * weights[i]);
    if (kind === "best-of") high = Math.max(high, fixings.reduce(joined, NO_RANGE).high * weights[i]);
  }
  return { low, high, times: whole.map(({ years }) => years) };
}
