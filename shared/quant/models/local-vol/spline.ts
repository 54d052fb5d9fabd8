import { clamp } from "../../../core/numerics/statistics.ts";
import type { LocalVolatility } from "../../pricers/local-volatility.ts";
import type { KnotRange, LocalVolParameters, Stretch } from "./parameters.ts";

/** A cubic B-spline is not zero on this many cells, so this many control points shape any one place. */
export const SPLINE_ORDER = 4;

/**
 * A uniform cubic B-spline whose end points repeat for ever. It has two continuous derivatives, lies within the range
 * of its control points, and is flat from one spacing beyond its knots.
 */
export class KnotSpline {
  readonly count: number;
  /** Between knots, in asinh(k / width). */
  readonly spacing: number;
  private readonly width: number;
  private readonly origin: number;
  private readonly flatBelow: number;
  private readonly flatAbove: number;
  private readonly scratch = new Float64Array(SPLINE_ORDER);

  constructor({ lowest, highest, width }: KnotRange, count: number) {
    this.count = count;
    this.width = width;
    this.origin = Math.asinh(lowest / width);
    this.spacing = (Math.asinh(highest / width) - this.origin) / (count - 1);
    this.flatBelow = this.knot(-1);
    this.flatAbove = this.knot(count);
  }

  /** The log-moneyness of a knot. */
  knot(index: number): number {
    return this.width * Math.sinh(this.origin + index * this.spacing);
  }

  /** Writes the weights of four control points at `offset`, and gives the first one's index. It may be out of range. */
  basis(k: number, weights: Float64Array, offset: number): number {
    const position = this.positionOf(k);
    const cell = Math.floor(position);
    const past = position - cell;
    const left = 1 - past;
    weights[offset] = (left * left * left) / 6;
    weights[offset + 1] = 2 / 3 - past * past * (1 - past / 2);
    weights[offset + 2] = 2 / 3 - left * left * (1 - left / 2);
    weights[offset + 3] = (past * past * past) / 6;
    return cell - 1;
  }

  at(points: readonly number[], k: number): number {
    const first = this.basis(k, this.scratch, 0);
    let sum = 0;
    for (let i = 0; i < SPLINE_ORDER; i++) sum += this.scratch[i] * points[clamp(first + i, 0, this.count - 1)];
    return sum;
  }

  /** The line that joins the control points. */
  polygonAt(points: readonly number[], k: number): number {
    const position = clamp(this.positionOf(k), 0, this.count - 1);
    const cell = Math.min(Math.floor(position), this.count - 2);
    return points[cell] + (position - cell) * (points[cell + 1] - points[cell]);
  }

  /** In knots from the first. */
  private positionOf(k: number): number {
    if (k <= this.flatBelow) return -1;
    if (k >= this.flatAbove) return this.count;
    // Math.asinh takes several times as long.
    const size = Math.abs(k) / this.width;
    return (Math.sign(k) * Math.log(size + Math.sqrt(size * size + 1)) - this.origin) / this.spacing;
  }
}

export function logVolOf(stretch: Stretch): (k: number) => number {
  const spline = new KnotSpline(stretch, stretch.vols.length);
  const points = stretch.vols.map(Math.log);
  return (k) => spline.at(points, k);
}

/** The position of the stretch that holds a time. An expiry belongs to the stretch that it ends. */
export function stretchAt(stretches: readonly Stretch[], years: number): number {
  const position = stretches.findIndex((stretch) => stretch.years >= years);
  return position < 0 ? stretches.length - 1 : position;
}

export function localVolatilityOf({ localVols }: LocalVolParameters): LocalVolatility {
  const logVols = localVols.map(logVolOf);
  return {
    times: localVols.map(({ years }) => years),
    variances(years, logMoneyness, into) {
      const logVol = logVols[stretchAt(localVols, years)];
      for (let i = 0; i < logMoneyness.length; i++) into[i] = Math.exp(2 * logVol(logMoneyness[i]));
    },
  };
}
