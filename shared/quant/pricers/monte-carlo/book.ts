import { onTick } from "../../products/fixings.ts";
import type { Payoff } from "../../products/payoff.ts";
import { levelOf, type Underlying } from "../../products/underlying.ts";
import type { Scheme } from "./grid.ts";
import type { Process } from "./process.ts";

export interface Curve {
  /** At 0 it is the spot. */
  forward(years: number): number;
  discount(years: number): number;
}

/** How one asset moves. */
export interface Dynamics {
  process: Process;
  curve: Curve;
  /** When `curve` may step down for a cash dividend, if not at the asset's own times. */
  exTimes?: readonly number[];
}

export interface Asset extends Dynamics {
  /** Absent where the market gives only forwards. Like them, it includes the shift. */
  spot?: number;
  shift: number;
  /** The change in a forward for each unit of today's spot. */
  forwardPerSpot(years: number): number;
  /** When cash dividends go ex, and the forward steps down. */
  exTimes: readonly number[];
  /** When the forward curve bends. */
  bends?: readonly number[];
  /** Whether its forwards are futures, which do not move with the rate. */
  onFutures?: boolean;
}

export interface Trade {
  payoff: Payoff;
  underlying: Underlying;
  quantity: number;
  /** A probe is priced on the book's paths, but has no say in their number or their steps. */
  isProbe?: boolean;
}

/** Trades that share their paths. */
export interface Book {
  assets: readonly Asset[];
  trades: readonly Trade[];
  /** For several assets, a factor L of their correlation matrix L·Lᵀ, by rows. */
  loadings?: readonly (readonly number[])[];
}

/** Up to this many barrier levels each get their chance of survival. More share one draw of the path's extremes. */
const MAX_SURVIVALS = 8;
/** Costs, in Heston steps: of a trade, of each of its dates, and of watching one level over one step. */
const [TRADE_COST, DATE_COST, WATCH_COST] = [0.5, 0.1, 0.3];

export const keyOf = ({ kind, assets, weights }: Underlying): string => `${kind} ${assets} ${weights}`;

/** What is known of a trade's underlying: of several assets, the worst that any of them says. */
export function outlookOf({ assets }: Pick<Book, "assets">, { underlying }: Trade) {
  const parts = underlying.assets.map((asset) => assets[asset]);
  const most = (read: (process: Process) => number): number => Math.max(...parts.map(({ process }) => read(process)));
  const forward = (years: number): number =>
    levelOf(
      underlying,
      parts.map(({ curve }) => curve.forward(years)),
    );
  return { most, forward, discount: parts[0].curve.discount };
}

/** The size of the amounts that a trade works with. */
export function notionalOf(book: Book, trade: Trade): number {
  return trade.payoff.notional ?? outlookOf(book, trade).forward(trade.payoff.expiry);
}

/** What one grid must do for all these processes. */
export function schemeOf(processes: readonly Process[]): Required<Scheme> {
  const { levels } = processes.reduce((a, b) => (b.levels.length > a.levels.length ? b : a));
  const strideOf = (some: Scheme["levels"]): number => some[some.length - 1].stride;
  return {
    levels,
    minStepsPerYear: Math.max(
      ...processes.map((each) => (each.minStepsPerYear * strideOf(levels)) / strideOf(each.levels)),
    ),
    breaks: [...new Set(processes.flatMap(({ breaks = [] }) => breaks.map(onTick)))],
  };
}

function watchedLevels(trades: readonly Trade[]): Set<string> {
  const levels = trades.flatMap(({ payoff: { corridor }, underlying }) =>
    [corridor?.lower, corridor?.upper].flatMap((level) => (level === undefined ? [] : `${keyOf(underlying)} ${level}`)),
  );
  return new Set(levels);
}

/** Whether barriers are held against drawn extremes. That is noisier, but its cost does not grow with their number. */
export function drawsExtremes({ trades }: Book): boolean {
  return watchedLevels(trades).size > MAX_SURVIVALS;
}

/** The work of one path of every asset, counted in Heston steps. */
export function pathCost({ assets }: Book, times: readonly number[]): number {
  const steps = times.length - 1;
  return assets.reduce((sum, { process }) => sum + process.cost(steps, times[steps]), 0);
}

/** The work of these trades' payoffs on one path. */
export function payoffCost({ assets }: Book, trades: readonly Trade[], times: readonly number[]): number {
  const own = trades.reduce((sum, { payoff }) => sum + TRADE_COST + DATE_COST * payoff.dates.length, 0);
  const watched = new Map(
    trades.flatMap(({ payoff, underlying }) =>
      payoff.continuous ? [[keyOf(underlying), underlying.assets.length]] : [],
    ),
  );
  const sweeps = [...watched.values()].reduce((sum, parts) => sum + parts * parts, 0);
  const levels = Math.min(watchedLevels(trades).size, MAX_SURVIVALS);
  const { length } = schemeOf(assets.map(({ process }) => process)).levels;
  return length * (own + WATCH_COST * times.length * (sweeps + levels));
}
