import { type LeastSquares, type Linearisation, weightedSquares } from "../../core/solvers/levenberg-marquardt.ts";
import type { Smiles } from "../market/surface.ts";
import { coordinateSlope, type FourierModel } from "../models/parameters.ts";
import { ImpliedVols } from "../pricers/fourier/implied-vols.ts";
import type { Box } from "./box.ts";

/** The pricer's tolerance while searching. Its error estimate is cautious: real errors are near a hundredth of this. */
const SEARCH_TOLERANCE = 5e-4;

/** The weighted mean of squared vol errors, or Infinity where a vol is missing. */
export function meanSquare({ vol, weight }: Smiles, modelVols: Float64Array): number {
  let sum = 0;
  let mass = 0;
  for (let i = 0; i < vol.length; i++) {
    sum += weight[i] * (modelVols[i] - vol[i]) ** 2;
    mass += weight[i];
  }
  return Number.isNaN(sum) ? Infinity : sum / mass;
}

/** The weighted mean of squared vol errors, as a function of solver coordinates. */
export class VolObjective implements LeastSquares {
  readonly lower: readonly number[];
  readonly upper: readonly number[];
  /** Holds the vols of the latest point. */
  readonly pricer: ImpliedVols;
  private readonly smiles: Smiles;
  private readonly box: Box;
  private readonly perMass: number;

  constructor(model: FourierModel, smiles: Smiles, box: Box, tolerance = SEARCH_TOLERANCE) {
    this.lower = box.lower;
    this.upper = box.upper;
    this.pricer = new ImpliedVols(model, smiles, tolerance);
    this.smiles = smiles;
    this.box = box;
    let mass = 0;
    for (const weight of smiles.weight) mass += weight;
    this.perMass = 1 / mass;
  }

  cost(point: readonly number[]): number {
    return meanSquare(this.smiles, this.pricer.compute(this.box.vectorAt(point)));
  }

  linearise(point: readonly number[]): Linearisation {
    const vector = this.box.vectorAt(point);
    const jacobian = this.pricer.computeJacobian(vector);
    const at = weightedSquares(this.pricer.vols, this.smiles.vol, this.smiles.weight, jacobian);
    const slopes = vector.map((value, i) => coordinateSlope(this.box.parameters[i], value));
    at.cost *= this.perMass;
    for (let row = 0; row < slopes.length; row++) {
      const factor = slopes[row] * this.perMass;
      at.gradient[row] *= factor;
      for (let column = 0; column < slopes.length; column++)
        at.normal[row * slopes.length + column] *= factor * slopes[column];
    }
    return at;
  }
}
