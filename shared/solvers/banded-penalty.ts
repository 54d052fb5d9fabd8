// Minimises ½ xᵀHx + gᵀx + ½ Σ min(0, rowᵀx + value)² where H and the rows are banded, by Newton's method on the rows
// that are violated (Mangasarian, "A finite Newton method for classification", 2002).
import { dot, zeros } from "../numerics/linear-algebra.ts";

/** A linearised inequality, already weighted. It reads the variables from `first` on. */
export interface Row {
  first: number;
  slopes: number[];
  value: number;
}

const MAX_ROUNDS = 25;
/** A step that promises less than this share of the gain so far is the last. */
const SHORTFALL = 1e-3;

export function rowValue({ first, slopes, value }: Row, x: Float64Array): number {
  let sum = value;
  for (let i = 0; i < slopes.length; i++) sum += slopes[i] * x[first + i];
  return sum;
}

/**
 * Along the step the function is piecewise quadratic, with a knot wherever a row changes sign, so its least is found
 * exactly. `promised` is the gain of the whole step if no row did.
 */
function searchLine(
  slope: number,
  curvature: number,
  values: number[],
  changes: number[],
): Record<"share" | "gain" | "promised", number> {
  let first = slope;
  let second = curvature;
  const crossing: number[] = [];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < 0) {
      first += values[i] * changes[i];
      second += changes[i] * changes[i];
    }
    if (values[i] < 0 !== values[i] + changes[i] < 0) crossing.push(i);
  }
  const promised = -0.5 * first;
  let share = 0;
  let gain = 0;
  const advance = (to: number): void => {
    gain -= (to - share) * (first + 0.5 * (to + share) * second);
    share = to;
  };
  for (const i of crossing.sort((a, b) => values[b] / changes[b] - values[a] / changes[a])) {
    const knot = -values[i] / changes[i];
    if (first + knot * second >= 0) break;
    advance(knot);
    const sign = values[i] < 0 ? -1 : 1;
    first += sign * values[i] * changes[i];
    second += sign * changes[i] * changes[i];
  }
  advance(Math.min(-first / second, 1));
  return { share, gain, promised };
}

export class BandedPenalty {
  /** The lower band of H: entry (i, j) is at `entry(i, j)`. */
  readonly matrix: Float64Array;
  readonly gradient: Float64Array;
  private readonly band: number;
  private readonly factor: Float64Array;
  private readonly target: Float64Array;

  /** No row, and no row of H's lower triangle, is longer than `band`. */
  constructor(size: number, band: number) {
    this.band = band;
    this.matrix = new Float64Array(size * band);
    this.factor = new Float64Array(size * band);
    this.target = new Float64Array(size);
    this.gradient = new Float64Array(size);
  }

  entry(row: number, column: number): number {
    return (row + 1) * (this.band - 1) + column;
  }

  /** Near the minimum: it ends once a whole Newton step would gain little beside what has been gained. */
  solve(rows: readonly Row[]): Float64Array {
    const x = new Float64Array(this.gradient.length);
    const values = zeros(rows.length);
    const changes = zeros(rows.length);
    for (let i = 0; i < rows.length; i++) values[i] = rows[i].value;
    for (let round = 0, gained = 0; round < MAX_ROUNDS; round++) {
      const direction = this.minimumWith(rows, values);
      for (let i = 0; i < rows.length; i++) changes[i] = rowValue(rows[i], direction) - values[i];
      for (let i = 0; i < x.length; i++) direction[i] -= x[i];
      const slope = dot(this.gradient, direction) + (round === 0 ? 0 : this.product(direction, x));
      const { share, gain, promised } = searchLine(slope, this.product(direction, direction), values, changes);
      if (!(gain > 0)) break;
      for (let i = 0; i < x.length; i++) x[i] += share * direction[i];
      for (let i = 0; i < rows.length; i++) values[i] += share * changes[i];
      gained += gain;
      if (promised < SHORTFALL * gained || Math.abs(promised - gain) < 1e-9 * gain) break;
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
    const x = this.target;
    x.set(this.gradient);
    for (let index = 0; index < rows.length; index++) {
      if (values[index] >= 0) continue;
      const { first, slopes, value } = rows[index];
      for (let i = 0, base = this.entry(first, first); i < slopes.length; i++, base += band - 1) {
        const slope = slopes[i];
        x[first + i] += slope * value;
        for (let j = 0; j <= i; j++) factor[base + j] += slope * slopes[j];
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
