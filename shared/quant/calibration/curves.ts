// What the fits of all models with pieces in time share.
import type { Linearisation } from "../../core/solvers/levenberg-marquardt.ts";
import { flattened, type Piecewise } from "../models/piecewise.ts";
import { Box } from "./box.ts";
import type { FitSettings } from "./calibrator.ts";

/** In `fixed` and `bounds`, a column's name stands for its cell in every piece. */
export function piecewiseBox(model: Piecewise, count: number, settings: FitSettings): Box {
  const table = { ...model.parameters, ...model.rows.columns };
  const { names, ranges, isDefault } = new Box(table, settings);
  const bounds = flattened(model, count, Object.fromEntries(names.map((name, i) => [name, ranges[i]])));
  return new Box(flattened(model, count, table), isDefault ? {} : { bounds });
}

/** The sum of the squared steps from each piece's coordinates to the next piece's. */
export function roughness(model: Piecewise, point: readonly number[]): number {
  const width = Object.keys(model.rows.columns).length;
  let sum = 0;
  for (let i = Object.keys(model.parameters).length + width; i < point.length; i++) {
    sum += (point[i] - point[i - width]) ** 2;
  }
  return sum;
}

/** Adds `strength` times the roughness to a linearisation. */
export function addRoughness(model: Piecewise, point: readonly number[], strength: number, at: Linearisation): void {
  const width = Object.keys(model.rows.columns).length;
  const size = point.length;
  for (let later = Object.keys(model.parameters).length + width; later < size; later++) {
    const earlier = later - width;
    const step = point[later] - point[earlier];
    at.cost += strength * step * step;
    at.gradient[later] += strength * step;
    at.gradient[earlier] -= strength * step;
    at.normal[later * size + later] += strength;
    at.normal[earlier * size + earlier] += strength;
    at.normal[later * size + earlier] -= strength;
    at.normal[earlier * size + later] -= strength;
  }
}
