import { localServices } from "../infra/local/services.ts";
import type { Calibration } from "../shared/contract/calibration.ts";
import { CalibrationRequestSchema } from "../shared/contract/calibration-request.ts";
import { parse } from "../shared/contract/parse.ts";
import { calibrate } from "../shared/service/calibrations.ts";

/** Calibrates in this process. The data folder is touched only for `previous`, or for `store: true`. */
export function calibrateAlone(request: Record<string, unknown>): Promise<Calibration> {
  const services = localServices(process.env.SMILEFIT_DATA ?? ".smilefit");
  return calibrate(parse(CalibrationRequestSchema, { store: false, ...request }), services);
}
