import { type LeastSquares, type Linearisation, weightedSquares } from "../../core/solvers/levenberg-marquardt.ts";
import type { Smiles } from "../market/surface.ts";
import { coordinateSlope } from "../models/parameters.ts";
import type { VolPricer } from "../pricers/fourier/implied-vols.ts";
import type { Box } from "./box.ts";

/** What a calibration minimises, in solver coordinates. */
export interface Objective extends LeastSquares {
  cost(point: readonly number[]): number;
}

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
export class VolObjective implements Objective {
  readonly lower: readonly number[];
  readonly upper: readonly number[];
  /** Holds the vols of the latest point. */
  readonly pricer: VolPricer;
  private readonly smiles: Smiles;
  private readonly box: Box;
  private readonly perMass: number;

  constructor(pricer: VolPricer, smiles: Smiles, box: Box) {
    this.lower = box.lower;
    this.upper = box.upper;
    this.pricer = pricer;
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
