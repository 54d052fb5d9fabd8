// Where a fit misses its quotes, in few enough numbers to keep with its summary.
import { rounded } from "../../core/numerics/statistics.ts";
import type { Span, Surface } from "../../quant/market/surface.ts";
import type { Miss } from "./schemas.ts";

/**
 * As shares of the quote's vol, how far the model may lie outside a spread, or from a mark that has none. At a vol of
 * 20% they are 0.1 and 0.5 vol points: about the half-spreads of the most liquid index options, and of a stock's.
 */
const ALLOWED = { pastSpread: 0.005, fromMark: 0.025 };
/** Among more quotes than this, one that is missed alone is more likely to be wrong than the model. */
const SPARSE = 10;
/** A smooth model crosses a smile only a few times. Past that, the largest misses are kept. */
const MAX_MISSES = 6;

/** Each run of strikes over which the model stays on one side of the quotes, from its first miss to its last. */
export function missesOver(
  { strike, vol, bidVol, askVol }: Surface,
  modelVols: Float64Array,
  { start, end }: Span,
): Miss[] | undefined {
  const found: (Miss & { total: number })[] = [];
  for (let at = start; at < end; ) {
    const isAbove = modelVols[at] > vol[at];
    let first = -1;
    let last = -1;
    let count = 0;
    let total = 0;
    for (; at < end && modelVols[at] > vol[at] === isAbove; at++) {
      const hasSpread = bidVol[at] < askVol[at];
      const edge = !hasSpread ? vol[at] : isAbove ? askVol[at] : bidVol[at];
      const beyond = isAbove ? modelVols[at] - edge : edge - modelVols[at];
      if (!(beyond > (hasSpread ? ALLOWED.pastSpread : ALLOWED.fromMark) * vol[at])) continue;
      if (count++ === 0) first = at;
      last = at;
      total += beyond;
    }
    if (count < (end - start > SPARSE ? 2 : 1)) continue;
    found.push({
      fromStrike: strike[first],
      toStrike: strike[last],
      error: rounded((isAbove ? total : -total) / count, 2),
      total,
    });
  }
  if (found.length === 0) return undefined;
  const kept = found.length > MAX_MISSES ? found.toSorted((a, b) => b.total - a.total).slice(0, MAX_MISSES) : found;
  return found.flatMap((miss) =>
    kept.includes(miss) ? { fromStrike: miss.fromStrike, toStrike: miss.toStrike, error: miss.error } : [],
  );
}
