import { checkBudget } from "../../../core/numerics/budget.ts";
import { rounded } from "../../../core/numerics/statistics.ts";
import { InputError } from "../../../errors.ts";
import type { ForwardGrid } from "../../market/surface.ts";
import type { SmilePoint } from "../../models/parameters.ts";
import type { Valuation } from "../valuation.ts";
import { priceAtVol, vegaAtVol } from "./at-vol.ts";
import type { Dated, SliceModel } from "./slice-model.ts";

/** Delta and gamma are central differences over this share of a standard deviation. */
const BUMP = 1e-3;
/** A butterfly that tests for a negative density is this share of a standard deviation wide. */
const BUTTERFLY_WIDTH = 0.01;
/** Theta is a difference of total variance over this share of the time. It is exact between slices. */
const TIME_BUMP = 1e-5;

/** The vols over one stretch of time between slices. NaN where the formula gives no positive vol. */
export type Smile = (point: SmilePoint) => number;

const positive = (vol: number): number => (vol > 0 && vol < Infinity ? vol : NaN);

/**
 * Total variance is linear in time at each moneyness. So a flat smile stays flat, and a calendar spread between the
 * slices is worth something wherever theirs is. No theorem keeps its density positive. Searches of SVI and SABR slices
 * find it negative only where a slice admits arbitrage itself, and a test repeats a short one.
 */
function between<Slice>(model: SliceModel<Slice>, earlier: Dated<Slice>, later: Dated<Slice>): Smile {
  return ({ forward, k, years, isNormal }) => {
    const last = positive(model.vol(later.slice, { forward, k, years: later.years, isNormal }));
    if (years === later.years) return last;
    const first = positive(model.vol(earlier.slice, { forward, k, years: earlier.years, isNormal }));
    const elapsed = (years - earlier.years) / (later.years - earlier.years);
    return Math.sqrt(((1 - elapsed) * first * first * earlier.years + elapsed * last * last * later.years) / years);
  };
}

/** The smile of the stretch that ends at or after a time, for options on this forward. */
export function smileAt<Slice>(
  model: SliceModel<Slice>,
  slices: readonly Dated<Slice>[],
  { shift = 0, isNormal = false, forwardAt }: ForwardGrid,
  { years, forward }: { years: number; forward: number },
): Smile {
  // Each slice was fitted on the forward of its own expiry.
  const rebased = (own: Dated<Slice>): Dated<Slice> => {
    if (!model.rebased) return own;
    const ratio = (forward + shift) / ((forwardAt?.(own.years) ?? forward) + shift);
    return { years: own.years, slice: model.rebased(own.slice, ratio, isNormal) };
  };
  const next = slices.findIndex((slice) => slice.years >= years);
  const nearest = rebased(slices.at(next) as Dated<Slice>);
  if (next > 0) return between(model, rebased(slices[next - 1]), nearest);
  return (point) => positive(model.vol(model.extend(nearest.slice, nearest.years, point.years), point));
}

/** A standard deviation of the forward, as a share of it and at most all of it. */
function relativeDeviation({ forward, years, isNormal }: SmilePoint, vol: number): number {
  return Math.min((vol * Math.sqrt(years)) / (isNormal ? forward : 1), 1);
}

/** Delta and gamma of the option at a point, given its price and vol there. */
export function forwardGreeks(
  priceOf: (point: SmilePoint) => number,
  point: SmilePoint,
  price: number,
  vol: number,
): Pick<Valuation, "delta" | "gamma"> {
  const { forward, k } = point;
  const step = BUMP * relativeDeviation(point, vol);
  const [up, down] = [1 + step, 1 - step].map((factor) => {
    const intrinsic = Math.max((k >= 0 ? 1 : -1) * (factor - Math.exp(k)), 0);
    return factor * priceOf({ ...point, forward: forward * factor, k: k - Math.log(factor) }) + intrinsic;
  });
  return { delta: (up - down) / (2 * step), gamma: (up - 2 * price + down) / step ** 2 };
}

/** The parameters are held as the forward moves, and vega is to a parallel move of the smile. */
function valueAt(name: string, smile: Smile, point: SmilePoint): Valuation {
  const volAt = (at: SmilePoint): number => {
    const vol = smile(at);
    if (vol > 0) return vol;
    const where = `${rounded(point.years, 4)} years and log-strike ${rounded(point.k, 4)}`;
    const message = `The ${name} formula breaks down at ${where}: it gives no positive vol there. Use a nearer strike or expiry, or other parameters`;
    throw new InputError("model-breakdown", message, ["parameters"]);
  };
  const { years } = point;
  const vol = volAt(point);
  const [price, vega] = [priceAtVol(point, vol), vegaAtVol(point, vol)];
  // Time only runs one way, and at a slice's own expiry the slope is that of the stretch before it.
  const sooner = years * (1 - TIME_BUMP);
  const forwardVariance = (vol * vol * years - volAt({ ...point, years: sooner }) ** 2 * sooner) / (years - sooner);
  return {
    price,
    impliedVol: vol,
    ...forwardGreeks((moved) => priceAtVol(moved, volAt(moved)), point, price, vol),
    vega,
    timeSlope: (vega * forwardVariance) / (2 * vol * years),
  };
}

export function valueSlices<Slice>(
  model: SliceModel<Slice>,
  slices: readonly Dated<Slice>[],
  grid: ForwardGrid,
): Valuation[] {
  const { logMoneyness, shift = 0, isNormal = false } = grid;
  return grid.slices.flatMap((expiry) => {
    checkBudget();
    const { years, forward, start, end } = expiry;
    const smile = smileAt(model, slices, grid, expiry);
    return Array.from(logMoneyness.subarray(start, end), (k) =>
      valueAt(model.name, smile, { forward: forward + shift, k, years, isNormal }),
    );
  });
}

/**
 * Whether the density is negative at the strike, or on balance beyond it, or a vol there is not positive. Far out,
 * Hagan's prices are convex again, but no longer fall towards nothing.
 */
export function hasNegativeDensity(smile: Smile, point: SmilePoint): boolean {
  const step = BUTTERFLY_WIDTH * relativeDeviation(point, smile(point));
  const [below, middle, above] = [1 - step, 1, 1 + step].map((factor) => {
    const moved = { ...point, k: point.k + Math.log(factor) };
    const vol = smile(moved);
    return vol > 0 ? priceAtVol(moved, vol) + Math.max((point.k >= 0 ? -1 : 1) * Math.expm1(moved.k), 0) : NaN;
  });
  // With Black vols the forward stays positive, so a put's price falls at least in proportion to its strike.
  const spread = point.k >= 0 ? middle - above : (point.isNormal ? 1 : 1 - step) * middle - below;
  return !(Math.min(below - 2 * middle + above, spread) > -1e-12 * middle - 1e-290);
}
