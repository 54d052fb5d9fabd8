import { calibrate } from "../../shared/features/calibrations/calibrate.ts";
import { CalibrationRequestSchema } from "../../shared/features/calibrations/request-schemas.ts";
import type { Calibration } from "../../shared/features/calibrations/schemas.ts";
import { getCalibration } from "../../shared/features/calibrations/store.ts";
import { transientServices } from "../../shared/features/transient-services.ts";
import { parse } from "../../shared/platform/requests/parse.ts";
import { dataFolder } from "./data-folder.ts";
import { localServices } from "./services.ts";

/** Calibrates in this process. The data folder is opened only for `previous`, or for `store: true`. */
export function calibrateAlone(fields: Record<string, unknown>): Promise<Calibration> {
  const request = parse(CalibrationRequestSchema, { store: false, ...fields });
  const services = request.store || request.previous ? localServices(dataFolder()) : transientServices();
  return calibrate(request, services);
}

export function storedCalibration(id: string): Promise<Calibration> {
  return getCalibration(localServices(dataFolder()).store, id);
}
