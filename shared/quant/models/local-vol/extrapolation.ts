import { indices } from "../../../core/numerics/lists.ts";
import { rounded } from "../../../core/numerics/statistics.ts";
import { DIGITS, type Stretch } from "./parameters.ts";
import { KnotSpline } from "./spline.ts";

/** What holds beyond the last expiry is taken from at least this share of the time up to it. */
const LEAST_SHARE = 0.1;
/** The added stretch holds for ever. It only needs an end that is later than the last expiry's. */
const NOMINAL_END = 2;

/**
 * The last stretch holds for ever, and a short one is unfit to: from a morning expiry to that evening's, variance grows
 * at several times its daily rate. So it is followed by one with the mean local variance of the last few.
 */
export function stretchBeyond(stretches: readonly Stretch[]): Stretch | undefined {
  const { years, lowest, highest, width, vols } = stretches[stretches.length - 1];
  const first = stretches.findIndex((stretch) => stretch.years > (1 - LEAST_SHARE) * years);
  if (first === stretches.length - 1) return undefined;
  const startOf = (position: number): number => stretches[position - 1]?.years ?? 0;
  const spline = new KnotSpline({ lowest, highest, width }, vols.length);
  const variances = vols.map(() => 0);
  for (let position = first; position < stretches.length; position++) {
    const stretch = stretches[position];
    const share = (stretch.years - startOf(position)) / (years - startOf(first));
    const [own, points] = [new KnotSpline(stretch, stretch.vols.length), stretch.vols.map(Math.log)];
    for (const knot of indices(vols.length))
      variances[knot] += share * Math.exp(2 * own.polygonAt(points, spline.knot(knot)));
  }
  const mean = variances.map((variance) => rounded(Math.sqrt(variance), DIGITS));
  return { years: NOMINAL_END * years, lowest, highest, width, vols: mean };
}
