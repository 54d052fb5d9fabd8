import { withoutSearch } from "../../calibration/global.ts";
import { defineModel } from "../model.ts";
import { calibrateLocalVol } from "./calibrator.ts";
import { type LocalVolParameters, localVol } from "./parameters.ts";
import { valueByDupire } from "./prices.ts";
import { localVolatilityOf } from "./spline.ts";

export default defineModel<LocalVolParameters>({
  ...localVol,
  calibrator: {
    ...withoutSearch(async (surface, settings) => calibrateLocalVol(surface, settings)),
    followsSpreads: true,
  },
  european: async ({ localVols }, grid) => ({ valuations: valueByDupire(localVols, grid), warnings: [] }),
  localVol: localVolatilityOf,
});
