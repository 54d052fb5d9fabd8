import { withoutSearch } from "../../calibration/global.ts";
import { valueByDupire } from "../local-vol/prices.ts";
import { localVolatilityOf } from "../local-vol/spline.ts";
import { defineModel } from "../model.ts";
import { calibrateSlv } from "./calibrator.ts";
import { slvDynamics } from "./dynamics.ts";
import { leverageError, leverageWarnings } from "./leverage-error.ts";
import { hestonSlv, type SlvParameters } from "./parameters.ts";

export default defineModel<SlvParameters>({
  ...hestonSlv,
  calibrator: { ...withoutSearch(calibrateSlv), followsSpreads: true },
  european: async ({ localVols }, grid) => ({ valuations: valueByDupire(localVols, grid), warnings: [] }),
  localVol: localVolatilityOf,
  onLocalVol: slvDynamics,
  dynamicsWarnings: (parameters) => leverageWarnings(leverageError(parameters)),
});
