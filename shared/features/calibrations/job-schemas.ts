import * as z from "zod";
import { OptimizerSchema, SearchReportSchema } from "../search/schemas.ts";
import { CalibrationRequestSchema } from "./request-schemas.ts";
import { CalibrationSchema } from "./schemas.ts";

export const GlobalCalibrationRequestSchema = z
  .strictObject({
    ...CalibrationRequestSchema.shape,
    polish: z.boolean().optional().meta({ description: "The default of `optimizer.polish`.", default: true }),
    optimizer: OptimizerSchema.optional(),
  })
  .meta({ id: "GlobalCalibrationRequest", description: "A calibration request, and how to search." });
export type GlobalCalibrationRequest = z.infer<typeof GlobalCalibrationRequestSchema>;

export const GlobalCalibrationSchema = z
  .object({
    ...CalibrationSchema.shape,
    computeMs: z.number().meta({ description: "The time from submission to the end of the search, in milliseconds." }),
    search: SearchReportSchema,
  })
  .meta({ id: "GlobalCalibration", description: "A calibration, and the search that found it." });
export type GlobalCalibration = z.infer<typeof GlobalCalibrationSchema>;
