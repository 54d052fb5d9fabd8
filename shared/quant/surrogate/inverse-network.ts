// An inverse network maps a chain's features to one or more starts for the optimiser, one after another. Each is in
// solver coordinates, less the part that follows from the vol level.

import { infer, type Session } from "../../core/networks/runtime.ts";
import type { Smiles } from "../market/surface.ts";
import type { Parameterisation } from "../models/parameters.ts";
import { features } from "./features.ts";

/** The markets that the networks are trained on. */
const TRAINED_RANGE = {
  level: { min: 0.04, max: 1.8 },
  years: { min: 0.5 / 365, max: 15 },
};

export function isLikeTraining({ slices }: Smiles, level: number): boolean {
  const { level: levels, years } = TRAINED_RANGE;
  return (
    level >= levels.min &&
    level <= levels.max &&
    slices[0].years >= years.min &&
    slices[slices.length - 1].years <= years.max
  );
}

export function levelOffsets(model: Parameterisation, level: number): number[] {
  const logLevel = Math.log(level);
  return Object.values(model.parameters).map(({ levelPower = 0 }) => levelPower * logLevel);
}

export function toStarts(model: Parameterisation, outputs: Float32Array, level: number): number[][] {
  const offsets = levelOffsets(model, level);
  const starts: number[][] = [];
  for (let at = 0; at < outputs.length; at += offsets.length)
    starts.push(offsets.map((offset, i) => outputs[at + i] + offset));
  return starts;
}

/** `exogenous` is from `encodeExogenous`. */
export function networkInputs(condensed: Smiles, level: number, exogenous: readonly number[] = []): Float32Array {
  const base = features(condensed, level);
  return exogenous.length === 0 ? base : Float32Array.of(...base, ...exogenous);
}

export async function proposeStarts(
  model: Parameterisation,
  session: Session,
  condensed: Smiles,
  level: number,
  exogenous?: readonly number[],
): Promise<number[][]> {
  return toStarts(model, await infer(session, networkInputs(condensed, level, exogenous)), level);
}
