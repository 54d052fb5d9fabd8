import * as z from "zod";
import { instantOf } from "../../core/tables/iso-dates.ts";
import { PAGE_QUERY } from "../../platform/requests/schemas.ts";
import { tenorAsYears } from "../../quant/market/fit-range.ts";
import { MAX_PIECES } from "../../quant/pricers/fourier/piecewise.ts";
import { MarketSchema, UnderlyingSchema, WeightingSchema } from "../markets/schemas.ts";
import { ModelNameSchema } from "../models/schemas.ts";

export const EXAMPLE_CALIBRATION_ID = "cal_zd3xk2f4bffff5c0e1a9b7d24c38e";
export const CalibrationIdSchema = z
  .string()
  .max(64)
  .meta({ description: "The id of a stored calibration.", example: EXAMPLE_CALIBRATION_ID });

export const DetailSchema = z
  .enum(["quotes", "summary"])
  .meta({ id: "Detail", description: "`summary` leaves out `quotes` and `excluded`." });

export const FixedSchema = z
  .record(z.string().max(64), z.number())
  .meta({ id: "Fixed", description: "Parameters to hold at these values, by name.", example: { kappa: 2 } });

export const BoundsSchema = z
  .record(
    z.string().max(64),
    z
      .strictObject({
        min: z.number().optional().meta({ description: "The lower bound, if not the default." }),
        max: z.number().optional().meta({ description: "The upper bound, if not the default." }),
      })
      .meta({ id: "Bound" }),
  )
  .meta({
    id: "Bounds",
    description: "Bounds that replace the defaults, by parameter name.",
    example: { rho: { min: -0.9, max: 0 } },
  });

const expiryLimit = (description: string, example: string) =>
  z
    .union([z.string(), z.number().min(0)], "Give a tenor such as 3M, an ISO date or a number of years")
    .refine(
      (limit) => typeof tenorAsYears(limit) === "number" || !Number.isNaN(instantOf(String(limit))),
      "Give a tenor such as 3M, an ISO date or a number of years",
    )
    .optional()
    .meta({ description: `${description}: a tenor, a date or a number of years.`, example });

const HALF = "Give the delta of an option out of the money, as a decimal below 0.5: write 5 delta as 0.05";
const deltaLimit = (description: string) =>
  z.number().min(0, HALF).lt(0.5, HALF).optional().meta({ description, example: 0.05 });

export const FitRangeSchema = z
  .strictObject({
    minExpiry: expiryLimit("The first expiry to fit", "1W"),
    maxExpiry: expiryLimit("The last expiry to fit", "2Y"),
    minDelta: deltaLimit(
      "The least forward delta to fit, of the put or call that is out of the money, at its own vol.",
    ),
    minPutDelta: deltaLimit("Replaces `minDelta` below the forward."),
    minCallDelta: deltaLimit("Replaces `minDelta` above the forward."),
  })
  .meta({
    id: "FitRange",
    description: "Which quotes to fit. The others still imply the carry, and are listed in `excluded`.",
  });

export const PieceEndsSchema = z
  .array(z.number().positive())
  .max(MAX_PIECES - 1)
  .refine((ends) => ends.every((end, i) => i === 0 || end > ends[i - 1]), {
    error: "Put the times in strictly rising order",
  })
  .meta({
    id: "PieceEnds",
    description:
      "For `piecewise-heston`: the times in years at which its parameters may change, in place of standard tenors.",
    example: [0.25, 1],
  });

export const CalibrationRequestSchema = z
  .strictObject({
    model: ModelNameSchema,
    market: MarketSchema,
    weighting: WeightingSchema.optional(),
    range: FitRangeSchema.optional(),
    fixed: FixedSchema.optional(),
    bounds: BoundsSchema.optional(),
    polish: z
      .boolean()
      .optional()
      .meta({ description: "False gives the network's own answer, with no optimiser step.", default: true }),
    allowArbitrage: z.boolean().optional().meta({
      description: "For `svi`: fit each slice freely, and report its arbitrage instead of preventing it.",
      default: false,
    }),
    matchAtTheMoney: z.boolean().optional().meta({
      description: "For `sabr`: each slice passes exactly through the quote nearest its forward.",
      default: false,
    }),
    pieceEnds: PieceEndsSchema.optional(),
    previous: CalibrationIdSchema.optional().meta({
      description:
        "An earlier calibration of this model. Of the fits within 1% of the best RMSE, the reply is one near it.",
    }),
    whatIf: z.boolean().optional().meta({
      description: "True if the market is a scenario, and no mark. The calibration then stays off the history's line.",
      default: false,
    }),
    store: z
      .boolean()
      .optional()
      .meta({ description: "False keeps nothing, and the reply then has no `id`.", default: true }),
    detail: DetailSchema.optional(),
  })
  .meta({ id: "CalibrationRequest" });
export type CalibrationRequest = z.infer<typeof CalibrationRequestSchema>;

export const CalibrationQuerySchema = z.strictObject({ detail: DetailSchema.optional() });

export const CalibrationListQuerySchema = z.strictObject({
  underlying: UnderlyingSchema.optional().meta({
    description: "Only this underlying, spelt exactly as in its markets.",
  }),
  model: ModelNameSchema.optional(),
  ...PAGE_QUERY,
});
export type CalibrationListQuery = z.infer<typeof CalibrationListQuerySchema>;
