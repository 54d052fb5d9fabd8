import type { Calibration } from "../../shared/contract/calibration.ts";
import { CalibrationRequestSchema } from "../../shared/contract/calibration-request.ts";
import { parse } from "../../shared/contract/parse.ts";
import { calibrate } from "../../shared/service/calibrations.ts";
import { transientServices } from "../../shared/service/services.ts";
import { dataFolder } from "./data-folder.ts";
import { localServices } from "./services.ts";

/** Calibrates in this process. The data folder is opened only for `previous`, or for `store: true`. */
export function calibrateAlone(fields: Record<string, unknown>): Promise<Calibration> {
  const request = parse(CalibrationRequestSchema, { store: false, ...fields });
  const services = request.store || request.previous ? localServices(dataFolder()) : transientServices();
  return calibrate(request, services);
}
