import { gradient } from "../../../core/numerics/complex-expression.ts";
import type { Grid } from "../../market/surface.ts";
import type { Cumulant } from "./kernel.ts";
import { type FourierPricer, type Pass, pricerCache, type Task } from "./pricer.ts";

const pricerOf = pricerCache(({ model, cumulant, parameters }) =>
  gradient(
    cumulant,
    Object.keys(model.parameters).map((name) => parameters[name]),
  ),
);

/** A grid, with vols near the model's if they are known. */
export type VolGrid = Grid & { vol?: Float64Array };

/** A model's implied vols on one grid, for one set of parameters after another. Each call overwrites the last. */
export interface VolPricer {
  readonly vols: Float64Array;
  /** The estimated error of each vol. It is above the tolerance only where no contour could meet that. */
  readonly errors: Float64Array;
  compute(vector: readonly number[]): Float64Array;
  /** Computes the vols and returns their derivatives, one parameter's column after another. */
  computeJacobian(vector: readonly number[]): Float64Array;
}

export class ImpliedVols implements VolPricer, Task {
  readonly grid: Grid;
  readonly tolerance: number;
  readonly expectedVols: Float64Array | undefined;
  channels = 1;
  readonly vols: Float64Array;
  readonly errors: Float64Array;
  private derivatives: Float64Array | undefined;
  private readonly pricer: FourierPricer;

  constructor(model: Cumulant, grid: VolGrid, tolerance: number) {
    this.grid = grid;
    this.tolerance = tolerance;
    this.expectedVols = grid.vol;
    this.pricer = pricerOf(model);
    const count = grid.logMoneyness.length;
    const columns = new Float64Array(2 * count);
    this.vols = columns.subarray(0, count);
    this.errors = columns.subarray(count);
  }

  compute(vector: readonly number[]): Float64Array {
    this.channels = 1;
    this.pricer.run(vector, this);
    return this.vols;
  }

  computeJacobian(vector: readonly number[]): Float64Array {
    const columns = vector.length - (this.pricer.kernel.model.constants?.length ?? 0);
    this.channels = 1 + columns;
    this.derivatives ??= new Float64Array(columns * this.vols.length);
    this.pricer.run(vector, this);
    return this.derivatives;
  }

  accept(point: number, slot: number, pass: Pass): void {
    const { totalVols, perVega, sums, capacity } = this.pricer.kernel;
    const { vols, derivatives } = this;
    const perSum = perVega[slot] / pass.rootYears;
    vols[point] = pass.error < Infinity ? totalVols[slot] / pass.rootYears : NaN;
    this.errors[point] = pass.error * perSum;
    if (!derivatives) return;
    for (let channel = 1; channel < this.channels; channel++) {
      derivatives[(channel - 1) * vols.length + point] =
        perSum < Infinity ? sums[channel * capacity + slot] * perSum : 0;
    }
  }
}
