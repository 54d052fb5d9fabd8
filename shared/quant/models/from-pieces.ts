import { piecewiseCalibrator } from "../calibration/piecewise-calibrator.ts";
import { valuePiecewise } from "../pricers/fourier/piecewise.ts";
import type { Process } from "../pricers/monte-carlo/process.ts";
import type { Model } from "./model.ts";
import {
  type PiecewiseFourierModel,
  type PiecewiseParameters,
  type PiecewiseValues,
  splitPieces,
} from "./piecewise.ts";

/** All that follows from a cumulant whose parameters change in pieces of time: Fourier prices, and a calibrator. */
export function fromPieces<Name extends string, Column extends string>(
  model: PiecewiseFourierModel<Name, Column>,
  process?: (values: PiecewiseValues<Name, Column>) => Process,
): Model<PiecewiseParameters<Name, Column>> {
  const { name, description, parameters, termStructure } = model;
  return {
    name,
    description,
    parameters,
    termStructure,
    calibrator: piecewiseCalibrator(model),
    european: async (values, grid) => ({
      valuations: valuePiecewise(model, splitPieces(values), grid),
      warnings: [],
    }),
    process: process && ((values) => process(splitPieces(values))),
  };
}
