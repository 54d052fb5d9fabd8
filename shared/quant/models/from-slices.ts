import type { Warning } from "../../warnings/catalogue.ts";
import { datedSlices, type SliceFitter, sliceCalibrator } from "../calibration/smiles/slice-calibrator.ts";
import { valueSlices } from "../pricers/smiles/slice-prices.ts";
import { localVolOfSmiles, missWarnings, type SmilesFit } from "./local-vol/from-smiles.ts";
import type { Model, SmileContext } from "./model.ts";
import type { ParameterSet } from "./parameters.ts";

const HELD_BY_MONEYNESS: Warning = {
  code: "smile-held-by-moneyness",
  message:
    "With beta below 1, the smile depends on the level of the forward. Books, barriers and early exercise hold each Black vol at its strike over forward, both with any shift, and do not hold the parameters. Their delta, gamma, theta and rho therefore differ from those of European options priced outside a book. With normal vols, a larger shift narrows the gap",
};

/** All that follows from a formula for one expiry's smile and the way to fit it. */
export function fromSlices<Slice>(fitter: SliceFitter<Slice>): Model {
  const { model: smile } = fitter;
  const { name, description, parameters, termStructure } = smile;
  // A request's prices and its warnings share one fit.
  const fits = new WeakMap<SmileContext, { values: ParameterSet; fit: SmilesFit }>();
  function fitOf(values: ParameterSet, context: SmileContext): SmilesFit {
    const known = fits.get(context);
    if (known?.values === values) return known.fit;
    const slices = datedSlices(smile, values);
    const expiries = slices.map(({ years }) => years);
    const fit = localVolOfSmiles(expiries, context, (grid) => valueSlices(smile, slices, grid));
    fits.set(context, { values, fit });
    return fit;
  }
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
    localVol: (values, context) => fitOf(values, context).local,
    dynamicsWarnings: (values, context, horizon) => [
      ...missWarnings(fitOf(values, context), horizon),
      ...(datedSlices(smile, values).some(({ slice }) => smile.dependsOnLevel?.(slice)) ? [HELD_BY_MONEYNESS] : []),
    ],
  };
}
