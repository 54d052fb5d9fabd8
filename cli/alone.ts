import { localServices } from "../infra/local/services.ts";
import type { Calibration } from "../shared/contract/calibration.ts";
import { CalibrationRequestSchema } from "../shared/contract/calibration-request.ts";
import { parse } from "../shared/contract/parse.ts";
import { calibrate } from "../shared/service/calibrations.ts";
import { type Services, systemClock } from "../shared/service/services.ts";
import { MemoryStore } from "../shared/storage/memory-store.ts";
import { shippedSurrogates } from "../shared/surrogate/surrogates.ts";
import { dataFolder } from "./serve.ts";

/** Calibrates in this process. The data folder is opened only for `previous`, or for `store: true`. */
export function calibrateAlone(fields: Record<string, unknown>): Promise<Calibration> {
  const request = parse(CalibrationRequestSchema, { store: false, ...fields });
  const services: Services =
    request.store || request.previous
      ? localServices(dataFolder())
      : {
          store: new MemoryStore(),
          commonStore: new MemoryStore(),
          queue: { send: async () => {} },
          surrogates: shippedSurrogates,
          now: systemClock,
        };
  return calibrate(request, services);
}
