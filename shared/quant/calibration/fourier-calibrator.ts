import type { FourierModel, Values } from "../models/parameters.ts";
import { encodeExogenous } from "../surrogate/exogenous.ts";
import { proposeStarts } from "../surrogate/inverse-network.ts";
import type { Calibrator, FitSettings, Tools } from "./calibrator.ts";
import { guardedDescent } from "./fast-path.ts";
import { FourierCalibration } from "./fourier-calibration.ts";
import { leastSquaresSearch } from "./global.ts";

export async function askNetwork(
  calibration: FourierCalibration,
  { exogenous }: Pick<FitSettings, "exogenous">,
  tools: Tools,
): Promise<{ surrogate: string; starts: number[][] }> {
  const { model, smiles, level, box } = calibration;
  const { record, session } = await tools.surrogates.live(model.name);
  const starts = await proposeStarts(model, session, smiles, level, encodeExogenous(record.exogenous, exogenous));
  return { surrogate: record.version, starts: starts.map((start) => box.clamped(start)) };
}

export function fourierCalibrator(model: FourierModel): Calibrator<Values> {
  return {
    network: model.name,

    async calibrate(surface, settings, tools) {
      const calibration = new FourierCalibration(model, surface, settings);
      const { surrogate, starts } = await askNetwork(calibration, settings, tools);
      if (settings.polish === false) {
        const costs = starts.map((start) => calibration.objective.cost(start));
        return calibration.unpolishedFit(starts[costs.indexOf(Math.min(...costs))], { surrogate });
      }
      const { best, iterations, starts: tried, fallback, warnings } = guardedDescent(calibration, starts, tools);
      return calibration.polishedFit(best, { surrogate, iterations, starts: tried, fallback }, warnings);
    },

    search(surface, settings, tools) {
      const calibration = new FourierCalibration(model, surface, settings);
      const warmStarts = async (): Promise<number[][]> => (await askNetwork(calibration, settings, tools)).starts;
      return {
        problems: [leastSquaresSearch(calibration.objective, calibration.box, warmStarts)],
        finish: async ([point], polish) => calibration.finish(point, polish),
      };
    },
  };
}
