// Dupire's forward equation, ∂C/∂t = ½ v K² ∂²C/∂K², on a grid of strikes. There it is the law of a martingale that
// jumps between neighbouring nodes, so its prices hold no arbitrage whatever the local vol. The vol is constant in time
// over a stretch, which is crossed in one step that is exact to about 1e-9, by inverting a Laplace transform. So the
// prices are those of the diffusion, and a simulation gives them back.

import { zeros } from "../../../core/numerics/linear-algebra.ts";
import { clamp } from "../../../core/numerics/statistics.ts";
import type { Linearisation } from "../../../core/solvers/levenberg-marquardt.ts";
import { type DupireKernel, dupireKernel } from "./kernel.ts";
import { MAX_KNOTS } from "./parameters.ts";
import { type KnotSpline, SPLINE_ORDER } from "./spline.ts";
import { StrikeGrid } from "./strike-grid.ts";

/** A time value below this is lost in the step's error, and ends the range of nodes that are solved for. */
const NEGLIGIBLE = 1e-14;
/** In a stretch, prices spread by less than that past this many of its standard deviations. */
const REACH = 7.5;
/** While no log vol moves further than this, a Jacobian is good enough to keep: the chord method. */
const SAME_JACOBIAN = 0.1;
/** The grid's scale, as a share of the first stretch's width. */
const GRID_SCALE = 0.5;

/** The out-of-the-money price at each node of a grid, at one time. It is zero outside `first` to `last`. */
export interface TimeValues {
  grid: StrikeGrid;
  values: Float64Array;
  first: number;
  last: number;
}

/** Today's, on a grid that suits a first stretch of this width. */
export function timeValuesToday(width: number): TimeValues {
  const grid = new StrikeGrid(GRID_SCALE * width);
  return { grid, values: new Float64Array(grid.size), first: grid.centre, last: grid.centre };
}

const isWithin = (a: readonly number[], b: readonly number[], distance: number): boolean =>
  a.length === b.length && a.every((x, i) => Math.abs(x - b[i]) <= distance);

/** One stretch of time from given prices. All share the kernel's memory, so only the latest one made may be used. */
export class ForwardStep {
  /** By node, after `solve`: what the price gains over the stretch, and its final rate of gain, per stretch. */
  readonly gain: Float64Array;
  readonly rate: Float64Array;
  /** By node, for `linearise`: half a loss's gradient by the prices, and the upper band of its Gauss-Newton matrix. */
  readonly slope: Float64Array;
  readonly curvature: Float64Array;
  readonly spline: KnotSpline;
  private readonly kernel: DupireKernel;
  private readonly start: TimeValues;
  private readonly duration: number;
  /** The control points of the latest solution, and the nodes that it moved. */
  private point: readonly number[] = [];
  private first: number;
  private last: number;
  /** Where the kernel's Jacobian was taken, and its lowest node. */
  private differentiated?: { point: readonly number[]; from: number };

  constructor(start: TimeValues, spline: KnotSpline, duration: number) {
    this.kernel = dupireKernel();
    const { gain, rate, slope, curvature, coupling, mass, firstPoints, pointWeights } = this.kernel;
    [this.gain, this.rate, this.slope, this.curvature] = [gain, rate, slope, curvature];
    [this.start, this.spline, this.duration] = [start, spline, duration];
    const { grid, values } = start;
    this.first = this.last = grid.centre;
    coupling.set(grid.couplings);
    this.kernel.cells.set(grid.cells);
    this.kernel.logStrikes.set(grid.logStrikes);
    for (let node = 0; node < grid.size; node++)
      firstPoints[node] = SPLINE_ORDER + spline.basis(grid.logStrikes[node], pointWeights, SPLINE_ORDER * node);
    for (const array of [mass, gain, rate]) array.fill(0, 0, grid.size);
    for (let node = start.first - 1; node <= start.last + 1; node++) {
      mass[node] =
        coupling[node] * (values[node + 1] - values[node]) - coupling[node - 1] * (values[node] - values[node - 1]);
    }
    mass[grid.centre] += 1;
  }

  /** Crosses the stretch at these control points of the log vol. */
  solve(logVols: readonly number[]): void {
    if (isWithin(logVols, this.point, 0)) return;
    const { exports, points } = this.kernel;
    const { grid, first, last } = this.start;
    // Each end point repeats.
    for (let i = 0; i < logVols.length + 2 * SPLINE_ORDER; i++)
      points[i] = logVols[clamp(i - SPLINE_ORDER, 0, logVols.length - 1)];
    exports.setVariances(grid.size, this.duration);
    for (const array of [this.gain, this.rate]) array.fill(0, this.first, this.last + 1);
    this.point = logVols;
    this.first = exports.reach(first, grid.first, REACH);
    this.last = exports.reach(last, grid.last, REACH);
    exports.advance(this.first, this.last);
  }

  /** After `solve`: the loss that `slope` and `curvature` describe on these nodes, by the control points. Clears them. */
  linearise(cost: number, from: number, to: number): Linearisation {
    const { exports, gradient, normal } = this.kernel;
    const { count } = this.spline;
    this.differentiate(from);
    exports.linearise(from, to, count);
    this.slope.fill(0, from, to + 1);
    this.curvature.fill(0, SPLINE_ORDER * from, SPLINE_ORDER * (to + 1));
    const at = { cost, gradient: zeros(count), normal: zeros(count * count) };
    for (let row = 0; row < count; row++) {
      at.gradient[row] = gradient[row];
      for (let column = 0; column < count; column++)
        at.normal[row * count + column] = normal[row * MAX_KNOTS + column] + normal[column * MAX_KNOTS + row];
    }
    return at;
  }

  /** After `solve`: the prices at the end of the stretch. */
  end(): TimeValues {
    const { grid, values: before } = this.start;
    const values = new Float64Array(grid.size);
    const [first, last] = [-1, 1].map((direction) => {
      let node = grid.centre;
      for (; node >= this.first && node <= this.last; node += direction) {
        const value = before[node] + Math.max(this.gain[node], 0);
        if (value < NEGLIGIBLE && node !== grid.centre) break;
        values[node] = value;
      }
      return node - direction;
    });
    return { grid, values, first, last };
  }

  private differentiate(from: number): void {
    const { differentiated: held, point } = this;
    if (held && held.from <= from && isWithin(point, held.point, SAME_JACOBIAN)) return;
    const { exports, basis, firstPoints, pointWeights } = this.kernel;
    const { size } = this.start.grid;
    if (!held) {
      basis.fill(0, 0, size * MAX_KNOTS);
      for (let node = 0; node < size; node++) {
        for (let i = 0; i < SPLINE_ORDER; i++) {
          const knot = clamp(firstPoints[node] - SPLINE_ORDER + i, 0, point.length - 1);
          basis[node * MAX_KNOTS + knot] += pointWeights[SPLINE_ORDER * node + i];
        }
      }
    }
    exports.differentiate(this.first, this.last, from, size, point.length);
    this.differentiated = { point, from };
  }
}
