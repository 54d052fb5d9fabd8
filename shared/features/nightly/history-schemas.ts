import * as z from "zod";
import { PAGE_QUERY, pageSchema } from "../../platform/requests/schemas.ts";
import { CalibrationIdSchema } from "../calibrations/request-schemas.ts";
import { CalibrationSchema } from "../calibrations/schemas.ts";
import { UnderlyingSchema } from "../markets/schemas.ts";
import { ModelNameSchema } from "../models/schemas.ts";

export const HistoryQuerySchema = z.strictObject({
  underlying: UnderlyingSchema,
  model: ModelNameSchema,
  source: z
    .enum(["all", "nightly"])
    .default("all")
    .meta({ description: "Every stored calibration, or only those of the nightly run." }),
  format: z.enum(["json", "csv"]).optional().meta({ description: "By default, as the Accept header asks." }),
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .max(1000)
    .default(400)
    .meta({ description: "The most calibrations to return. A page also ends at 20,000 rows of parameters." }),
  cursor: PAGE_QUERY.cursor,
});
export type HistoryQuery = Omit<z.infer<typeof HistoryQuerySchema>, "format">;

const { asOf, path, parameters } = CalibrationSchema.shape;

const SmileShapeSchema = z
  .object({
    atTheMoney: z.number().meta({ description: "The vol at the forward." }),
    skew: z.number().meta({ description: "The vol one standard deviation up less that one down, over `atTheMoney`." }),
    curvature: z.number().meta({ description: "The mean of those two vols over `atTheMoney`, less one." }),
  })
  .meta({
    id: "SmileShape",
    description: "For SVI and SABR: the smile at three months, or as near to that as the expiries reach.",
  });

const HistoryPointSchema = z
  .object({
    id: CalibrationIdSchema,
    asOf,
    path,
    parameters,
    smile: SmileShapeSchema.optional(),
    rmse: z.number().meta({ description: "Unweighted, in vol." }),
  })
  .meta({ id: "HistoryPoint", description: "One calibration's parameters." });
export type HistoryPoint = z.infer<typeof HistoryPointSchema>;

export const HistorySchema = pageSchema("History", HistoryPointSchema);
