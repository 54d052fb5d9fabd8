// A smile with its size taken out: ln(vol / mean vol) as a cubic spline in z = k / √(expected total variance).
// Rough Bergomi's smiles are held this way, whether a network or a simulation gives them.
import { clamp } from "../../../core/numerics/statistics.ts";

export const KNOT_COUNT = 28;
/** Knots are even in asinh(z / BEND), so closest near the money. */
const BEND = 0.4;
/** The first knot and the gap between knots, in that measure. They reach from z = −13 to z = 10. */
const FIRST = -4.2;
const SPACING = 0.3;

export const KNOTS: readonly number[] = Array.from(
  { length: KNOT_COUNT },
  (_, i) => BEND * Math.sinh(FIRST + SPACING * i),
);

export class StandardSmile {
  /** The derivative with respect to z at the latest `at`. */
  slope = 0;
  /** Of cubic B-splines, with two more at each end that continue the smile in a straight line. */
  private readonly coefficients: number[];

  /** From the values at the knots, by the fourth-order quasi-interpolant of de Boor and Fix (1973). */
  constructor(values: ArrayLike<number>) {
    const last = KNOT_COUNT - 1;
    const extended = (i: number): number =>
      i < 0
        ? values[0] + i * (values[1] - values[0])
        : i > last
          ? values[last] + (i - last) * (values[last] - values[last - 1])
          : values[i];
    this.coefficients = [];
    for (let i = -2; i <= last + 2; i++)
      this.coefficients.push((8 * extended(i) - extended(i - 1) - extended(i + 1)) / 6);
  }

  at(z: number): number {
    const root = Math.sqrt(z * z + BEND * BEND);
    const position = (Math.sign(z) * Math.log((Math.abs(z) + root) / BEND) - FIRST) / SPACING + 1;
    const cell = clamp(Math.floor(position), 0, KNOT_COUNT);
    const u = clamp(position - cell, 0, 1);
    const { coefficients: c } = this;
    const linear = (c[cell + 2] - c[cell]) / 2;
    const quadratic = (c[cell] + c[cell + 2]) / 2 - c[cell + 1];
    const cubic = (c[cell + 3] - c[cell]) / 6 + (c[cell + 1] - c[cell + 2]) / 2;
    const rise = linear + u * (2 * quadratic + 3 * u * cubic);
    this.slope = rise / (SPACING * root);
    return (
      (c[cell] + 4 * c[cell + 1] + c[cell + 2]) / 6 +
      u * (linear + u * (quadratic + u * cubic)) +
      rise * (position - cell - u)
    );
  }
}
