// Minimises ½ xᵀHx + gᵀx + ½ Σ min(0, rowᵀx + value)² where H and the rows are banded, by Newton's method on the rows
// that are violated (Mangasarian, "A finite Newton method for classification", 2002).
import { dot } from "../numerics/linear-algebra.ts";

/** A linearised inequality, already weighted. It reads the variables from `first` on. */
export interface Row {
  first: number;
  slopes: number[];
  value: number;
}

const MAX_ROUNDS = 25;

export function rowValue({ first, slopes, value }: Row, x: Float64Array): number {
  let sum = value;
  for (let i = 0; i < slopes.length; i++) sum += slopes[i] * x[first + i];
  return sum;
}

export class BandedPenalty {
  /** The lower band of H: entry (i, j) is at `entry(i, j)`. */
  readonly matrix: Float64Array;
  readonly gradient: Float64Array;
  private readonly band: number;
  private readonly factor: Float64Array;

  /** No row, and no row of H's lower triangle, is longer than `band`. */
  constructor(size: number, band: number) {
    this.band = band;
    this.matrix = new Float64Array(size * band);
    this.factor = new Float64Array(size * band);
    this.gradient = new Float64Array(size);
  }

  entry(row: number, column: number): number {
    return (row + 1) * (this.band - 1) + column;
  }

  solve(rows: readonly Row[]): Float64Array {
    const x = new Float64Array(this.gradient.length);
    const values = rows.map(({ value }) => value);
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const target = this.minimumWith(rows, values);
      const changes = rows.map((row, i) => rowValue(row, target) - values[i]);
      if (values.every((value, i) => value < 0 === value + changes[i] < 0)) return target;

      // Along the line to the target the function is piecewise quadratic, so Newton's method finds its least exactly.
      for (let i = 0; i < x.length; i++) target[i] -= x[i];
      const curvature = this.product(target, target);
      const slope = dot(this.gradient, target) + this.product(target, x);
      let share = 1;
      for (let refinement = 0, before = 0; refinement < MAX_ROUNDS && share !== before; refinement++) {
        let [first, second] = [slope, curvature];
        for (let i = 0; i < values.length; i++) {
          if (values[i] + share * changes[i] >= 0) continue;
          first += values[i] * changes[i];
          second += changes[i] * changes[i];
        }
        [before, share] = [share, Math.max(-first / second, 0.1 * share)];
      }
      for (let i = 0; i < x.length; i++) x[i] += share * target[i];
      for (let i = 0; i < values.length; i++) values[i] += share * changes[i];
    }
    return x;
  }

  /** aᵀHb */
  private product(a: Float64Array, b: Float64Array): number {
    let sum = 0;
    for (let row = 0; row < a.length; row++) {
      const base = this.entry(row, 0);
      sum += this.matrix[base + row] * a[row] * b[row];
      for (let column = Math.max(0, row - this.band + 1); column < row; column++) {
        sum += this.matrix[base + column] * (a[row] * b[column] + a[column] * b[row]);
      }
    }
    return sum;
  }

  /** The least of the quadratic that counts the rows whose present value is negative. */
  private minimumWith(rows: readonly Row[], values: readonly number[]): Float64Array {
    const { factor, band } = this;
    factor.set(this.matrix);
    const x = this.gradient.slice();
    for (let index = 0; index < rows.length; index++) {
      if (values[index] >= 0) continue;
      const { first, slopes, value } = rows[index];
      for (let i = 0; i < slopes.length; i++) {
        x[first + i] += slopes[i] * value;
        for (let j = 0, base = this.entry(first + i, first); j <= i; j++) factor[base + j] += slopes[i] * slopes[j];
      }
    }
    // Cholesky within the band, with the forward substitution. The diagonal holds reciprocals.
    for (let row = 0; row < x.length; row++) {
      const start = Math.max(0, row - band + 1);
      const base = this.entry(row, 0);
      let pivot = factor[base + row];
      let right = -x[row];
      for (let column = start; column < row; column++) {
        const other = this.entry(column, 0);
        let sum = factor[base + column];
        for (let k = start; k < column; k++) sum -= factor[base + k] * factor[other + k];
        sum *= factor[other + column];
        factor[base + column] = sum;
        pivot -= sum * sum;
        right -= sum * x[column];
      }
      factor[base + row] = 1 / Math.sqrt(Math.max(pivot, 1e-14 * factor[base + row]));
      x[row] = right * factor[base + row];
    }
    for (let row = x.length - 1; row >= 0; row--) {
      const base = this.entry(row, 0);
      x[row] *= factor[base + row];
      for (let column = Math.max(0, row - band + 1); column < row; column++)
        x[column] -= factor[base + column] * x[row];
    }
    return x;
  }
}
