import { datedSlices, type SliceFitter, sliceCalibrator } from "../calibration/smiles/slice-calibrator.ts";
import { valueSlices } from "../pricers/smiles/slice-prices.ts";
import { localVolOfSmiles } from "./local-vol/from-smiles.ts";
import type { Model } from "./model.ts";

/** All that follows from a formula for one expiry's smile and the way to fit it. */
export function fromSlices<Slice>(fitter: SliceFitter<Slice>): Model {
  const { model: smile } = fitter;
  const { name, description, parameters, termStructure } = smile;
  return {
    name,
    description,
    parameters,
    termStructure,
    calibrator: sliceCalibrator(fitter),
    async european(values, grid) {
      const slices = datedSlices(smile, values);
      return { valuations: valueSlices(smile, slices, grid), warnings: fitter.faults(slices, grid) };
    },
    localVol(values, context) {
      const slices = datedSlices(smile, values);
      const expiries = slices.map(({ years }) => years);
      return localVolOfSmiles(expiries, context, (grid) => valueSlices(smile, slices, grid));
    },
  };
}
