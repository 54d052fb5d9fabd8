// Minimises ½ xᵀHx + gᵀx + ½ Σ min(0, rowᵀx + value)² where H and the rows are banded, by Newton's method on the rows
// that are violated (Mangasarian, "A finite Newton method for classification", 2002).
import { zeros } from "../numerics/linear-algebra.ts";

/** A linearised inequality, already weighted. It reads the variables from `first` on. */
export interface Inequality {
  first: number;
  slopes: number[];
  value: number;
}

const MAX_ROUNDS = 25;
/** A step that promises less than this share of the gain so far is the last. */
const SHORTFALL = 1e-3;

export function slackAt({ first, slopes, value }: Inequality, x: Float64Array): number {
  let sum = value;
  for (let i = 0; i < slopes.length; i++) sum += slopes[i] * x[first + i];
  return sum;
}

/**
 * Along the step the function is piecewise quadratic, with a knot wherever a row changes sign, so its least is found
 * exactly. The step ends at the least of the first piece, whose `curvature` so gives its slope too. `promised` is the
 * gain of the whole step if no row changed sign.
 */
function searchLine(
  curvature: number,
  values: number[],
  changes: number[],
): Record<"share" | "gain" | "promised", number> {
  let first = -curvature;
  let second = curvature;
  const crossing: number[] = [];
  for (let i = 0; i < values.length; i++) if (values[i] < 0 !== values[i] + changes[i] < 0) crossing.push(i);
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
  private readonly block: number;
  private readonly band: number;
  /** H and g with the rows that are counted. */
  private readonly counted: { matrix: Float64Array; gradient: Float64Array };
  private readonly factor: Float64Array;
  private readonly target: Float64Array;

  /** The variables come in blocks. Neither H nor a row joins any but neighbouring blocks. */
  constructor(blocks: number, block: number) {
    const size = blocks * block;
    this.block = block;
    this.band = 2 * block;
    this.matrix = new Float64Array(size * this.band);
    this.gradient = new Float64Array(size);
    this.counted = { matrix: this.matrix.slice(), gradient: this.gradient.slice() };
    this.factor = this.matrix.slice();
    this.target = this.gradient.slice();
  }

  entry(row: number, column: number): number {
    return (row + 1) * (this.band - 1) + column;
  }

  /** Near the minimum: it ends once a whole Newton step would gain little beside what has been gained. */
  solve(rows: readonly Inequality[]): Float64Array {
    const x = new Float64Array(this.gradient.length);
    const values = zeros(rows.length);
    const changes = zeros(rows.length);
    for (let i = 0; i < rows.length; i++) values[i] = rows[i].value;
    const isCounted = rows.map(() => false);
    this.counted.matrix.set(this.matrix);
    this.counted.gradient.set(this.gradient);
    for (let round = 0, gained = 0; round < MAX_ROUNDS; round++) {
      for (let i = 0; i < rows.length; i++) {
        if (values[i] < 0 === isCounted[i]) continue;
        isCounted[i] = !isCounted[i];
        this.count(rows[i], isCounted[i] ? 1 : -1);
      }
      const direction = this.minimum();
      for (let i = 0; i < rows.length; i++) changes[i] = slackAt(rows[i], direction) - values[i];
      for (let i = 0; i < x.length; i++) direction[i] -= x[i];
      const { share, gain, promised } = searchLine(this.curvatureAlong(direction), values, changes);
      if (!(gain > 0)) break;
      for (let i = 0; i < x.length; i++) x[i] += share * direction[i];
      for (let i = 0; i < rows.length; i++) values[i] += share * changes[i];
      gained += gain;
      if (promised < SHORTFALL * gained || Math.abs(promised - gain) < 1e-9 * gain) break;
    }
    return x;
  }

  /** Of the latest quadratic, from its Cholesky factor. */
  private curvatureAlong(direction: Float64Array): number {
    const { factor, band } = this;
    let sum = 0;
    for (let column = 0, size = direction.length; column < size; column++) {
      let at = this.entry(column, column);
      let part = direction[column] / factor[at];
      for (let row = column + 1, end = Math.min(size, column + band); row < end; row++) {
        at += band - 1;
        part += factor[at] * direction[row];
      }
      sum += part * part;
    }
    return sum;
  }

  /** Adds a row's square to the quadratic, or with a sign of −1, takes it out. */
  private count({ first, slopes, value }: Inequality, sign: number): void {
    const { matrix, gradient } = this.counted;
    for (let i = 0, base = this.entry(first, first); i < slopes.length; i++, base += this.band - 1) {
      const slope = sign * slopes[i];
      gradient[first + i] += slope * value;
      for (let j = 0; j <= i; j++) matrix[base + j] += slope * slopes[j];
    }
  }

  private firstColumn(row: number): number {
    return Math.max(row - (row % this.block) - this.block, 0);
  }

  /** The least of the quadratic. */
  private minimum(): Float64Array {
    const { factor, target: x } = this;
    factor.set(this.counted.matrix);
    x.set(this.counted.gradient);
    // Cholesky within the band, with the forward substitution. The diagonal holds reciprocals.
    for (let row = 0; row < x.length; row++) {
      const start = this.firstColumn(row);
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
      for (let column = this.firstColumn(row); column < row; column++) x[column] -= factor[base + column] * x[row];
    }
    return x;
  }
}
