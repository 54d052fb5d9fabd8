import * as z from "zod";
import { CalibrationIdSchema } from "../../../shared/features/calibrations/request-schemas.ts";
import { getCalibration } from "../../../shared/features/calibrations/store.ts";
import { sensitivityOf } from "../../../shared/features/learning/sensitivity.ts";
import { SensitivitySchema } from "../../../shared/features/learning/sensitivity-schemas.ts";
import { jsonReply, type Route, route } from "../route.ts";

export const sensitivityRoute: Route = route({
  method: "get",
  path: "/v1/calibrations/{id}/sensitivity",
  operationId: "getCalibrationSensitivity",
  summary: "See which quotes move which parameters",
  description: "For the exact optimum nearest to the calibration, and for the live network. Fourier models only.",
  tags: ["Calibrations"],
  params: z.object({ id: CalibrationIdSchema }),
  responses: { 200: jsonReply("Each parameter's gradient by each quote's vol.", SensitivitySchema) },
  async handle({ params }, services, context) {
    const calibration = await getCalibration(services.store, params.id);
    return context.json(await sensitivityOf(calibration, services));
  },
});
