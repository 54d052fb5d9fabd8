import * as z from "zod";
import { PAGE_QUERY, pageSchema } from "../../platform/requests/schemas.ts";
import { tenorAsYears } from "../../quant/market/fit-range.ts";
import { CalibrationIdSchema } from "../calibrations/request-schemas.ts";
import { CalibrationSchema } from "../calibrations/schemas.ts";
import { SwapTenorSchema } from "../markets/convention-schemas.ts";
import { UnderlyingSchema } from "../markets/schemas.ts";
import { FORMAT_QUERY, MARKS_QUERY, MarksSchema, TenorMarksSchema } from "../marks/schemas.ts";
import { ModelNameSchema } from "../models/schemas.ts";

export const HistoryQuerySchema = z.strictObject({
  underlying: UnderlyingSchema,
  model: ModelNameSchema,
  tenor: SwapTenorSchema.optional().meta({
    description: "For swaptions: only this swap tenor. By default, all of them.",
  }),
  source: z
    .enum(["all", "nightly"])
    .default("all")
    .meta({ description: "Every stored calibration, or only those of nightly runs and backfills." }),
  ...MARKS_QUERY,
  tenors: MARKS_QUERY.tenors
    .refine(
      (tenors) => tenors?.every((tenor) => Number(tenorAsYears(tenor)) > 0) ?? true,
      "History is at constant maturity: give tenors such as 1M,3M, or years",
    )
    .meta({
      description: "Adds each calibration's `marks` at these tenors. A page then ends at 500 of them.",
      example: "1M,3M",
    }),
  ...FORMAT_QUERY,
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

const SETTINGS = {
  fixed: true,
  bounds: true,
  range: true,
  weighting: true,
  matchAtTheMoney: true,
  pieceEnds: true,
} as const;

const SmileShapeSchema = z
  .object({
    atTheMoney: z.number().meta({ description: "The vol at the forward." }),
    skew: z.number().meta({ description: "The vol one standard deviation up less that one down, over `atTheMoney`." }),
    curvature: z.number().meta({ description: "The mean of those two vols over `atTheMoney`, less one." }),
  })
  .meta({
    id: "SmileShape",
    description:
      "For a model with parameters at each expiry: the smile at three months, or as near to that as the expiries reach.",
  });

const HistoryPointSchema = z
  .object({
    id: CalibrationIdSchema,
    asOf,
    tenor: SwapTenorSchema.optional(),
    path,
    volType: CalibrationSchema.shape.volType.meta({
      description: "The kind of every vol here: in `marks`, `smile` and `rmse`. One history may hold both kinds.",
    }),
    shift: CalibrationSchema.shape.shift,
    parameters,
    smile: SmileShapeSchema.optional(),
    marks: z.array(TenorMarksSchema).optional().meta({
      description: "Present if `tenors` was given. It is empty if the calibration has no forward at one of them.",
    }),
    markConventions: MarksSchema.pick({ deltaType: true, forwardDeltaAfter: true, atmType: true, butterfly: true })
      .optional()
      .meta({ description: "Those of `marks`: the query's, or else the calibration's own." }),
    markWarnings: z
      .array(z.string())
      .optional()
      .meta({ description: "The codes of the warnings about `marks`, or of their refusal." }),
    settings: CalibrationSchema.pick(SETTINGS).optional().meta({
      description:
        "What the fit was asked for, which tells a what-if from the usual fit. Absent with `source=nightly`.",
    }),
    whatIf: z.boolean().optional().meta({
      description: "True if its request said so, or if it was made over a day before its `asOf`.",
    }),
    rmse: z.number().meta({ description: "Unweighted, in vol." }),
    warnings: z.array(z.string()).optional().meta({ description: "The codes of the calibration's own warnings." }),
  })
  .meta({ id: "HistoryPoint", description: "One calibration's parameters." });
export type HistoryPoint = z.infer<typeof HistoryPointSchema>;

export const HistorySchema = pageSchema("History", HistoryPointSchema);
