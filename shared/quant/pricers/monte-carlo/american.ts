// An American option in a book: the paths give its European price, and finite differences add its early exercise.
import { clamp, mean } from "../../../core/numerics/statistics.ts";
import { earlyValuer } from "../pde/american.ts";
import { type Diffusion, withVolShift } from "../pde/diffusion.ts";
import type { Underlying } from "../pde/underlying.ts";
import type { Asset, Book, Curve, Trade } from "./book.ts";
import type { Process } from "./process.ts";
import type { Scenario } from "./simulate.ts";
import { INSTANT } from "./steps.ts";

/**
 * Every scenario takes the same grid, so that most of its error cancels between them. Under two factors, a lower level
 * has too few variances to follow the exercise boundary. `error` is about what is left in a price, as a share of the strike.
 */
const GRIDS = { oneFactor: { cells: 96, level: 4, error: 3e-6 }, twoFactors: { cells: 32, level: 4, error: 2e-5 } };
/** A smaller step in the forward, as a share of it, is drift and no dividend. */
const LEAST_DIVIDEND = 1e-6;
/** The most that early exercise is taken to gain for each unit of the European price. Far out, the ratio is 0 over 0. */
const MAX_SHARE = 10;

/** The process, with early exercise under a diffusion. That is made only once an option needs it. */
export function exercisedUnder(process: Process, make: () => Diffusion | undefined): Process {
  let diffusion: Diffusion | undefined;
  const own = (): Diffusion | undefined => (diffusion ??= make());
  const changed = (next: Process, change: (from: Diffusion) => Diffusion): Process =>
    exercisedUnder(next, () => own() && change(own() as Diffusion));
  const { later } = process;
  return {
    ...process,
    exercisedUnder: own,
    shiftVol: (shift) => changed(process.shiftVol(shift), (from) => withVolShift(from, shift)),
    later:
      later &&
      ((years) => changed(later(years), (from) => ({ ...from, local: from.local.later?.(years) ?? from.local }))),
  };
}

/** The underlying as it is seen from `start`. Its cash dividends are the steps in the scenario's own forward. */
function underlyingOf(asset: Asset, curve: Curve, exTimes: readonly number[], start: number, end: number): Underlying {
  const discountAt = (years: number): number => curve.discount(start + years) / curve.discount(start);
  const [years, forward] = [end - start, curve.forward(end)];
  const common = { years, forward, discount: discountAt(years) };
  if (asset.onFutures) return { ...common, spot: forward, dividends: [], curves: { discount: discountAt } };

  const rising = exTimes.filter((time) => time > start + INSTANT && time <= end).sort((a, b) => a - b);
  const distinct = rising.filter((time, i) => i === 0 || time - rising[i - 1] > INSTANT);
  const dividends = distinct.flatMap((time) => {
    const step = curve.forward(time - INSTANT) - curve.forward(time + INSTANT);
    const keptByYield = asset.forwardPerSpot(time) * asset.curve.discount(time);
    return step > LEAST_DIVIDEND * forward ? { years: time - start, amount: step / keptByYield } : [];
  });
  // Rounding may put an ex-date a hair before the curve's own step, and an expiry on that date has time steps in between.
  const forwardAt = (time: number): number => {
    const isEx = dividends.some((dividend) => time >= dividend.years && time < dividend.years + INSTANT);
    return curve.forward(start + time + (isEx ? INSTANT : 0));
  };
  const [curves, bends] = [{ forward: forwardAt, discount: discountAt }, asset.bends?.map((time) => time - start)];
  return { ...common, spot: curve.forward(start), dividends, curves, bends };
}

export interface Exercised {
  replicates: number[];
  /** The least error that the grid leaves in them. */
  gridError: number;
  /**
   * The gap between the last two grids, signed, so that its difference between scenarios estimates their error in a Greek.
   * All of it counts, since extrapolation gains little near the exercise boundary.
   */
  gridBias: number;
  /** Whether it is best exercised at once. */
  isExercised?: boolean;
}

const withoutGrid = (replicates: number[]): Exercised => ({ replicates, gridError: 0, gridBias: 0 });

/**
 * A trade's present value on each replicate, from that of its simulated payoff. Black-Scholes's early exercise is solved
 * once, at the vol of their mean, and follows each replicate to first order, so that their scatter is still the error.
 */
export function withEarlyExercise(book: Book, scenario: Scenario, trade: Trade, replicates: number[]): Exercised {
  const { american, expiry } = trade.payoff;
  if (!american) return withoutGrid(replicates);
  const { strike, sign, simulated } = american;
  const [position] = trade.underlying.assets;
  const [asset, { start = 0, assets }] = [book.assets[position], scenario];
  const { process, curve, exTimes = asset.exTimes } = assets[position];
  const [forward, discount, centre] = [curve.forward(expiry), curve.discount(expiry), mean(replicates)];
  const intrinsic = (side: number): number => discount * Math.max(side * (forward - strike), 0);
  const timeValue = centre - intrinsic(simulated);
  const european = timeValue + intrinsic(sign);
  if (expiry <= start + INSTANT) return withoutGrid(replicates.map((each) => european + each - centre));

  const underlying = underlyingOf(asset, curve, exTimes, start, expiry);
  const diffusion = process.exercisedUnder?.();
  const { error, ...size } = diffusion?.random ? GRIDS.twoFactors : GRIDS.oneFactor;
  // Nodes that moved with spot would slide past the strike and the exercise boundary, and gamma would magnify that.
  const grid = { ...size, anchor: asset.curve.forward(expiry) / forward };
  const unit = discount * forward;
  // With a European vega of 1, that of Black-Scholes's early exercise is its gain for each unit of the European price.
  const valuation = { price: timeValue / unit, impliedVol: 1, vega: 1, delta: 0, gamma: 0, timeSlope: 0 };
  const early = earlyValuer(diffusion, { underlying, grid })({ sign, strike: strike / forward }, valuation);
  const premium = unit * Math.max(early.price, 0);
  const exercised = curve.discount(start) * sign * (underlying.spot - strike);
  if (early.isExact || european + premium < exercised)
    return { ...withoutGrid(replicates.map(() => exercised)), isExercised: true };
  const slope = diffusion ? 1 : 1 + clamp(early.vega, -1, MAX_SHARE);
  return {
    replicates: replicates.map((each) => european + premium + slope * (each - centre)),
    gridError: Math.min(error * strike, premium),
    gridBias: unit * (early.gap ?? 0),
  };
}
