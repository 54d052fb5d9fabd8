// A training example is one array of floats: a market's features, the optimiser's answer, and the shape of the
// objective around that answer, which says how much each kind of miss costs.

import { Random } from "../../core/numerics/random.ts";
import type { LeastSquares, Minimum } from "../../core/solvers/levenberg-marquardt.ts";
import { FourierCalibration } from "../calibration/fourier-calibration.ts";
import { descend } from "../calibration/multi-start.ts";
import type { Smiles } from "../market/surface.ts";
import type { FourierModel, Parameterisation } from "../models/parameters.ts";
import { FEATURE_COUNT, features } from "../surrogate/features.ts";
import { levelOffsets } from "../surrogate/inverse-network.ts";
import { syntheticMarket } from "./synthetic-market.ts";

/** Where each part of an example starts. */
export interface ExampleLayout {
  parameters: number;
  /** The optimum, as the network should give it. */
  label: number;
  /** −1 or 1 where the optimum is on its lower or upper bound. */
  pinned: number;
  /** The objective's gradient and Gauss-Newton matrix, relative to its value. */
  gradient: number;
  normal: number;
  length: number;
}

/** `inputs` counts the features and any exogenous inputs after them. */
export function exampleLayout(model: Parameterisation, inputs = FEATURE_COUNT): ExampleLayout {
  const parameters = Object.keys(model.parameters).length;
  const after = (vectors: number): number => inputs + vectors * parameters;
  return {
    parameters,
    label: after(0),
    pinned: after(1),
    gradient: after(2),
    normal: after(3),
    length: after(3 + parameters),
  };
}

/** Misses are measured against at least this RMSE, as a share of the vol level, so that perfect fits do not dominate. */
export const SMALLEST_RMSE = 0.01;

export interface Labelled {
  /** Condensed. */
  smiles: Smiles;
  level: number;
  objective: LeastSquares;
}

export function toExample(
  model: Parameterisation,
  { smiles, level, objective }: Labelled,
  optimum: Minimum,
): Float32Array {
  const layout = exampleLayout(model);
  const offsets = levelOffsets(model, level);
  const scale = 1 / (optimum.cost + (SMALLEST_RMSE * level) ** 2);
  const example = new Float32Array(layout.length);
  example.set(features(smiles, level));
  optimum.point.forEach((coordinate, i) => {
    example[layout.label + i] = coordinate - offsets[i];
    example[layout.pinned + i] = coordinate <= objective.lower[i] ? -1 : coordinate >= objective.upper[i] ? 1 : 0;
    example[layout.gradient + i] = example[layout.pinned + i] === 0 ? 0 : optimum.gradient[i] * scale;
  });
  example.set(
    optimum.normal.map((entry) => entry * scale),
    layout.normal,
  );
  return example;
}

/** A synthetic market with the best of the minima that the model's own starts lead to. */
export function solvedMarket(
  model: FourierModel,
  random: Random,
): { quotes: Smiles; calibration: FourierCalibration; optimum: Minimum } {
  const quotes = syntheticMarket(random, { model });
  const calibration = new FourierCalibration(model, quotes);
  return { quotes, calibration, optimum: descend(calibration.objective, calibration.otherStarts()).best };
}

/** `count` examples, one after another. The keys name the random stream. */
export function syntheticExamples(model: FourierModel, count: number, ...keys: number[]): Float32Array {
  const { length } = exampleLayout(model);
  const examples = new Float32Array(count * length);
  const random = new Random(...keys);
  for (let made = 0; made < count; ) {
    const { calibration, optimum } = solvedMarket(model, random);
    const example = toExample(model, calibration, optimum);
    if (optimum.cost < Infinity && example.every(Number.isFinite)) examples.set(example, length * made++);
  }
  return examples;
}
