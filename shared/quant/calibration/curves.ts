// What the fits of all models with pieces in time share.
import type { Linearisation } from "../../core/solvers/levenberg-marquardt.ts";
import { flattened, type Piecewise } from "../models/piecewise.ts";
import { Box, type Constraints } from "./box.ts";

/** In `fixed` and `bounds`, a column's name stands for its cell in every piece. */
export function piecewiseBox(model: Piecewise, count: number, settings: Constraints): Box {
  const table = { ...model.parameters, ...model.termStructure.columns };
  const { names, ranges, isDefault } = new Box(table, settings);
  const bounds = flattened(model, count, Object.fromEntries(names.map((name, i) => [name, ranges[i]])));
  return new Box(flattened(model, count, table), isDefault ? {} : { bounds });
}

/** The weights that a difference gives to one column's coordinates in neighbouring pieces. */
export type Difference = readonly number[];
export const STEP: Difference = [-1, 1];
export const BEND: Difference = [1, -2, 1];

/** Adds `strength` times the sum of the squared differences to a linearisation. */
export function addRoughness(
  at: Linearisation,
  model: Piecewise,
  point: readonly number[],
  weights: Difference,
  strength: number,
): void {
  const width = Object.keys(model.termStructure.columns).length;
  const size = point.length;
  for (let first = Object.keys(model.parameters).length; first + (weights.length - 1) * width < size; first++) {
    let difference = 0;
    for (let i = 0; i < weights.length; i++) difference += weights[i] * point[first + i * width];
    at.cost += strength * difference * difference;
    for (let i = 0; i < weights.length; i++) {
      const row = first + i * width;
      at.gradient[row] += weights[i] * strength * difference;
      for (let j = 0; j < weights.length; j++)
        at.normal[row * size + first + j * width] += weights[i] * weights[j] * strength;
    }
  }
}
