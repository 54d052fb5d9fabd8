// Signs, in the levels of its expiries, that a file holds two underlyings of like price which share no expiry.
import { groupBy } from "../../../core/numerics/lists.ts";
import type { Expiry } from "../surface.ts";

/** One expiry's forward. */
export interface Level {
  expiry: Expiry;
  years: number;
  forward: number;
}

/** A file's column of the underlying's price, which may be the spot or each expiry's future. */
export interface PriceColumn {
  byExpiry: ReadonlyMap<Expiry, number>;
  isHeadedSpot: boolean;
}

/** Of the price: more than it moves while a chain is being saved. */
const LEAST_GAP = 0.02;
/** Of the forward: the error that stale pairs and early exercise leave in it. */
const FORWARD_NOISE = 0.003;
/** A year: the carry of most shares and indices is within the first of zero, and that of two within the second of each other. */
const [USUAL_CARRY, CARRY_SPREAD] = [0.12, 0.05];
/** In years. Seasons take a commodity away from a level and back no faster: power peaks in summer and in winter. */
const SHORTEST_SEASON = 0.45;

const logRatio = (from: Level, to: Level): number => Math.log(to.forward / from.forward);

/** Whether one carry, give or take its spread, leads from each level to the next in every curve. */
function shareCarry(curves: readonly Level[][]): boolean {
  let [lowest, highest] = [-USUAL_CARRY, USUAL_CARRY];
  for (const curve of curves) {
    for (let i = 1; i < curve.length; i++) {
      const years = curve[i].years - curve[i - 1].years;
      const [carry, slack] = [logRatio(curve[i - 1], curve[i]) / years, CARRY_SPREAD / 2 + FORWARD_NOISE / years];
      [lowest, highest] = [Math.max(lowest, carry - slack), Math.min(highest, carry + slack)];
    }
  }
  return lowest <= highest;
}

/**
 * Three expiries at which the forward leaves one smooth curve for another and comes back, if every expiry lies on one
 * of the two. Dividends only ever step down, and seasons are slower and less even.
 */
export function roundTrip(levels: readonly Level[]): [from: Level, away: Level, back: Level] | undefined {
  const curves: Level[][] = [levels.slice(0, 1), []];
  let [on, trip] = [0, undefined as ReturnType<typeof roundTrip>];
  for (let i = 1; i < levels.length; i++) {
    const [before, level] = [levels[i - 1], levels[i]];
    if (Math.abs(logRatio(before, level)) > LEAST_GAP + (USUAL_CARRY / 2) * (level.years - before.years)) {
      on = 1 - on;
      const left = curves[on].at(-1);
      if (left && level.years - left.years < SHORTEST_SEASON) trip ??= [left, before, level];
    }
    curves[on].push(level);
  }
  // One expiry apart from the rest is more often stale, and is left to the market's own checks.
  return curves.every(({ length }) => length > 1) && shareCarry(curves) ? trip : undefined;
}

/**
 * The lowest and highest of a column's prices, if they are the spots of different underlyings. Expiries may share a
 * future as they share a spot, but they then share their forward too.
 */
export function twoSpots(
  { byExpiry, isHeadedSpot }: PriceColumn,
  byParity: readonly Level[],
): [number, number] | undefined {
  const prices = [...new Set(byExpiry.values())].sort((a, b) => a - b);
  const [lowest, highest] = [prices[0], prices[prices.length - 1]];
  if (prices.length === byExpiry.size || !(highest > (1 + LEAST_GAP) * lowest)) return undefined;
  if (byParity.length === 0) return isHeadedSpot ? [lowest, highest] : undefined;
  const sharing = [...groupBy(byParity, ({ expiry }) => byExpiry.get(expiry)).values()].filter(
    ({ length }) => length > 1,
  );
  const drifting = sharing.filter((some) => Math.abs(logRatio(some[0], some[some.length - 1])) > FORWARD_NOISE);
  return 2 * drifting.length > sharing.length ? [lowest, highest] : undefined;
}
