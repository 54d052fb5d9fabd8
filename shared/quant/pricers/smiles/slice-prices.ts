import { rounded } from "../../../core/numerics/statistics.ts";
import { InputError } from "../../../errors.ts";
import { bachelierPrice, bachelierTotalVol } from "../../market/bachelier.ts";
import { blackPrice, impliedTotalVol } from "../../market/black.ts";
import type { ForwardGrid } from "../../market/surface.ts";
import type { SmilePoint } from "../../models/parameters.ts";
import type { Valuation } from "../valuation.ts";
import type { Dated, SliceModel } from "./slice-model.ts";

/** Greeks are central differences over this share of a standard deviation, of the vol, or of the time. */
const BUMP = 1e-3;

function priceAtVol({ forward, k, years, isNormal }: SmilePoint, vol: number): number {
  const totalVol = vol * Math.sqrt(years);
  return isNormal ? bachelierPrice(Math.abs(Math.expm1(k)), totalVol / forward) : blackPrice(k, totalVol);
}

function volOfPrice({ forward, k, years, isNormal }: SmilePoint, price: number): number {
  return (
    (isNormal ? forward * bachelierTotalVol(Math.abs(Math.expm1(k)), price) : impliedTotalVol(k, price)) /
    Math.sqrt(years)
  );
}

function checkedVol<Slice>(model: SliceModel<Slice>, slice: Slice, point: SmilePoint): number {
  const vol = model.vol(slice, point);
  if (vol > 0 && vol < Infinity) return vol;
  const where = `${rounded(point.years, 4)} years and log-strike ${rounded(point.k, 4)}`;
  const message = `The ${model.name} formula breaks down at ${where}: it gives no positive vol there. Use a nearer strike or expiry, or other parameters`;
  throw new InputError("model-breakdown", message, ["parameters"]);
}

/**
 * The out-of-the-money price on a forward of 1, and the vol where one slice gives it. Between slices it mixes their
 * prices at equal moneyness, which adds no arbitrage (Gatheral and Jacquier, 2014, lemma 5.1).
 */
function priceAt<Slice>(
  model: SliceModel<Slice>,
  slices: readonly Dated<Slice>[],
  point: SmilePoint,
): { price: number; vol?: number } {
  const later = slices.find(({ years }) => years >= point.years);
  const earlier = slices.findLast(({ years }) => years <= point.years);
  if (!earlier || !later || earlier === later) {
    const { slice, years } = earlier ?? slices[0];
    const vol = checkedVol(model, model.extend(slice, years, point.years), point);
    return { price: priceAtVol(point, vol), vol };
  }
  const ends = [earlier, later].map(({ slice, years }) => {
    const own = { ...point, years };
    return {
      price: priceAtVol(own, checkedVol(model, slice, own)),
      deviation: checkedVol(model, slice, { ...own, k: 0 }) * Math.sqrt(years),
    };
  });
  // The weight that keeps the total variance at the money linear in time.
  const elapsed = (point.years - earlier.years) / (later.years - earlier.years);
  const deviation = Math.sqrt((1 - elapsed) * ends[0].deviation ** 2 + elapsed * ends[1].deviation ** 2);
  const share = (elapsed * (ends[0].deviation + ends[1].deviation)) / (ends[0].deviation + deviation);
  return { price: (1 - share) * ends[0].price + share * ends[1].price };
}

/** Delta and gamma of the option at a point, given its price and vol there. */
export function forwardGreeks(
  priceOf: (point: SmilePoint) => number,
  point: SmilePoint,
  price: number,
  vol: number,
): Pick<Valuation, "delta" | "gamma"> {
  const { forward, k, years, isNormal } = point;
  const step = BUMP * Math.min((vol * Math.sqrt(years)) / (isNormal ? forward : 1), 1);
  const [up, down] = [1 + step, 1 - step].map((factor) => {
    const intrinsic = Math.max((k >= 0 ? 1 : -1) * (factor - Math.exp(k)), 0);
    return factor * priceOf({ ...point, forward: forward * factor, k: k - Math.log(factor) }) + intrinsic;
  });
  return { delta: (up - down) / (2 * step), gamma: (up - 2 * price + down) / step ** 2 };
}

/** The parameters are held as the forward moves, and vega is to a parallel move of the smile. */
function valueAt<Slice>(model: SliceModel<Slice>, slices: readonly Dated<Slice>[], point: SmilePoint): Valuation {
  const { years } = point;
  const { price, vol = volOfPrice(point, price) } = priceAt(model, slices, point);
  if (Number.isNaN(vol)) return { price, delta: 0, gamma: 0, vega: 0, timeSlope: 0 };

  // Time only runs one way, and the slope may change at a slice's expiry.
  const [sooner, soonest] = [1, 2].map(
    (steps) => priceAt(model, slices, { ...point, years: years * (1 - 0.01 * steps * BUMP) }).price,
  );
  return {
    price,
    impliedVol: vol,
    ...forwardGreeks((moved) => priceAt(model, slices, moved).price, point, price, vol),
    vega:
      (priceAtVol(point, vol * (1 + 0.01 * BUMP)) - priceAtVol(point, vol * (1 - 0.01 * BUMP))) / (0.02 * BUMP * vol),
    timeSlope: (3 * price - 4 * sooner + soonest) / (0.02 * BUMP * years),
  };
}

export function valueSlices<Slice>(
  model: SliceModel<Slice>,
  slices: readonly Dated<Slice>[],
  grid: ForwardGrid,
): Valuation[] {
  const { logMoneyness, shift = 0, isNormal = false } = grid;
  const forwards = slices.map(({ years }) => grid.forwardAt?.(years));
  return grid.slices.flatMap(({ years, forward, start, end }) => {
    // Only the slices on either side count, and the one before them for a step back in time.
    const first = Math.max(slices.findLastIndex((slice) => slice.years <= years) - 1, 0);
    // Each slice was fitted on the forward of its own expiry.
    const rebased = slices.slice(first, first + 3).map((own, i) => {
      const ratio = (forward + shift) / ((forwards[first + i] ?? forward) + shift);
      return { ...own, slice: model.rebased?.(own.slice, ratio, isNormal) ?? own.slice };
    });
    return Array.from(logMoneyness.subarray(start, end), (k) =>
      valueAt(model, rebased, { forward: forward + shift, k, years, isNormal }),
    );
  });
}

/** Whether a butterfly around the strike costs less than nothing, or a vol there is not positive. */
export function hasNegativeDensity<Slice>(model: SliceModel<Slice>, slice: Slice, point: SmilePoint): boolean {
  const step =
    0.01 * Math.min((model.vol(slice, point) * Math.sqrt(point.years)) / (point.isNormal ? point.forward : 1), 1);
  const [below, middle, above] = [1 - step, 1, 1 + step].map((factor) => {
    const moved = { ...point, k: point.k + Math.log(factor) };
    const vol = model.vol(slice, moved);
    return vol > 0 ? priceAtVol(moved, vol) + Math.max((point.k >= 0 ? -1 : 1) * Math.expm1(moved.k), 0) : NaN;
  });
  return !(below - 2 * middle + above > -1e-12 * middle - 1e-290);
}
