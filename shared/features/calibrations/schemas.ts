import * as z from "zod";
import { count, figure } from "../../platform/requests/fields.ts";
import { pageSchema, WarningSchema } from "../../platform/requests/schemas.ts";
import { AnnuitySchema, CONVENTIONS } from "../markets/convention-schemas.ts";
import {
  CARRY_LISTS,
  EventSchema,
  ExclusionSchema,
  ExpirySchema,
  FileSourceSchema,
  ForwardSchema,
  OptionTypeSchema,
  WeightingSchema,
} from "../markets/schemas.ts";
import { ModelNameSchema, ParametersSchema } from "../models/schemas.ts";
import { BoundsSchema, CalibrationIdSchema, FitRangeSchema, FixedSchema, PieceEndsSchema } from "./request-schemas.ts";

const TIME = { expiry: ExpirySchema, years: figure("The time to expiry in years.", 0.25) };

const ERRORS = {
  rmse: figure("The root mean square of model vol less market vol, unweighted, as a decimal.", 0.0131),
  maxError: figure("The largest absolute vol error.", 0.05),
  quotesUsed: count("How many quotes were fitted.", 104),
  withinSpread: figure(
    "Of the quotes with a bid below their ask, the share whose model vol lies between them.",
    0.9,
  ).optional(),
};
export type FitErrors = z.infer<z.ZodObject<typeof ERRORS>>;

const MissSchema = z
  .object({
    fromStrike: figure("The first strike that is missed.", 3200),
    toStrike: figure("The last.", 3900),
    error: figure(
      "The mean distance in vol above the asks, or below the bids if negative; or else from the marks.",
      0.012,
    ),
  })
  .meta({ id: "Miss", description: "A run of strikes at which the model lies on one side of the quotes." });
export type Miss = z.infer<typeof MissSchema>;

const ExpiryFitSchema = z
  .object({
    ...TIME,
    ...ERRORS,
    lowestStrike: figure("The lowest strike that was fitted. Absent if it was made by 0.1.0.", 3200).optional(),
    highestStrike: figure("The highest.", 5600).optional(),
    misses: z.array(MissSchema).optional().meta({
      description: "Where the model is outside the spreads by over 0.5% of the vol, or from marks by over 2.5% of it.",
    }),
  })
  .meta({ id: "ExpiryFit" });

const FitSchema = z
  .object({
    ...ERRORS,
    weightedRmse: figure("The root of the objective: the RMSE under the weights in use.", 0.0124),
    quotesExcluded: count("How many quotes were left out.", 3),
    byExpiry: z.array(ExpiryFitSchema).meta({ description: "The fit of each expiry." }),
  })
  .meta({ id: "Fit", description: "How well the parameters reprice the quotes." });

const UsedForwardSchema = z
  .object({
    ...TIME,
    forward: figure("The forward, in the currency of the strikes.", 4474.3),
    discount: figure(
      "The discount factor to expiry. Absent if the market has none and its vols need none.",
      0.9986,
    ).optional(),
    annuity: AnnuitySchema.optional(),
  })
  .meta({ id: "UsedForward" });

export const FittedQuoteSchema = z
  .object({
    index: count("The quote's position in the request, from 0."),
    ...TIME,
    strike: figure("In currency.", 4400),
    type: OptionTypeSchema.optional().meta({
      description: "Present only if the option that was quoted is in the money.",
    }),
    pillar: z
      .string()
      .optional()
      .meta({ description: "How it was quoted, if not by strike: such as 25P, ATM or +50bp." }),
    marketVol: figure("The European vol that was fitted, as a decimal.", 0.3726),
    modelVol: figure("The model's vol, as a decimal.", 0.39),
    bidVol: figure("The vol of the bid.").optional(),
    askVol: figure("The vol of the ask.").optional(),
    weight: figure("The factor on its squared error. Weights average 1.", 1),
    outvoted: z
      .boolean()
      .optional()
      .meta({ description: "True if a `local-vol` fit follows its neighbours, far from it." }),
  })
  .meta({ id: "FittedQuote" });
export type FittedQuote = z.infer<typeof FittedQuoteSchema>;

const FittedEventSchema = z
  .object({
    ...EventSchema.shape,
    isImplied: z
      .boolean()
      .optional()
      .meta({ description: "True if the fit set `move`, or cut the one that was given." }),
  })
  .meta({ id: "FittedEvent" });

const UsedDividendSchema = z
  .object({
    ...CARRY_LISTS.dividends.unwrap().element.shape,
    isImplied: z
      .boolean()
      .optional()
      .meta({ description: "True if the quotes gave it. Its date is then an estimate." }),
  })
  .meta({ id: "UsedDividend" });

const SolverSchema = z
  .object({
    surrogate: z
      .string()
      .optional()
      .meta({ description: "The version of the live network, if one was asked for a start." }),
    iterations: count("Levenberg-Marquardt steps, over all starts.", 2),
    stop: z.enum(["converged", "stalled", "iteration-limit", "unpolished"]).meta({
      description: "Why the last descent ended. `stalled` means that no step could improve the fit further.",
    }),
    starts: count("How many starts were tried.", 1).optional(),
    fallback: z.enum(["poor-start", "unfamiliar-chain", "constrained", "not-converged"]).optional().meta({
      description: "Why starts other than the network's were tried, if they were.",
    }),
  })
  .meta({ id: "Solver", description: "How the parameters were found." });

const SteadinessSchema = z
  .object({
    cost: figure("The rise in the weighted RMSE over that of the best fit, as a share of it.", 0.003),
    held: z.array(z.string()).meta({ description: "The parameters that were stopped at the largest move of one day." }),
  })
  .meta({ id: "Steadiness", description: "What staying near `previous` cost a Fourier model." });

export const CalibrationSchema = z
  .object({
    id: CalibrationIdSchema.optional().meta({ description: "Absent if the request said `store: false`." }),
    createdAt: z.string().meta({ description: "When it was made, in ISO 8601.", example: "2026-06-01T16:30:00.000Z" }),
    model: ModelNameSchema,
    underlying: z.string().meta({ description: "As in the market.", example: "DAX" }),
    asOf: z.string().meta({ description: "As in the market.", example: "2002-07-05" }),
    ...CONVENTIONS,
    spot: figure("As in the market, or implied from American quotes, with the warning `implied-spot`.").optional(),
    rate: figure("As in the market.").optional(),
    dividendYield: figure("As in the market.").optional(),
    ...CARRY_LISTS,
    dividends: z
      .array(UsedDividendSchema)
      .optional()
      .meta({ description: "As in the market, or implied from American quotes." }),
    exogenous: z.record(z.string(), z.number()).optional().meta({ description: "As in the market." }),
    exercise: z.enum(["european", "american"]).optional().meta({
      description: "That of the market, and so of the options that are priced from it. Absent if it was made by 0.1.0.",
    }),
    onFutures: z.boolean().optional().meta({ description: "As in the market." }),
    shift: figure("As in the market.").optional(),
    volType: z
      .enum(["black", "normal"])
      .optional()
      .meta({ description: "As in the market. Every vol in this reply is of that kind." }),
    path: z
      .enum(["fast", "global"])
      .meta({ description: "Whether it came from the fast path or from a global search." }),
    weighting: WeightingSchema,
    range: FitRangeSchema.optional(),
    fixed: FixedSchema.optional(),
    bounds: BoundsSchema.optional(),
    matchAtTheMoney: z.boolean().optional().meta({ description: "As in the request." }),
    pieceEnds: PieceEndsSchema.optional(),
    whatIf: z.boolean().optional().meta({ description: "As in the request." }),
    previous: CalibrationIdSchema.optional(),
    steadiness: SteadinessSchema.optional(),
    parameters: ParametersSchema,
    standardErrors: ParametersSchema,
    indicators: z.record(z.string(), z.number()).optional().meta({
      description:
        "Figures particular to the model. `fellerMargin` is 2·kappa·theta − sigma²; below 0 the variance can reach zero.",
    }),
    fit: FitSchema,
    forwards: z.array(UsedForwardSchema).meta({ description: "The carry used at each expiry." }),
    otherForwards: z
      .array(ForwardSchema)
      .optional()
      .meta({ description: "The market's forwards at expiries with no fitted quote." }),
    events: z.array(FittedEventSchema).optional().meta({ description: "The market's events that lie ahead." }),
    quotes: z.array(FittedQuoteSchema).optional().meta({ description: "The fitted quotes, by expiry and strike." }),
    excluded: z.array(ExclusionSchema).optional().meta({ description: "The quotes left out." }),
    source: FileSourceSchema.optional(),
    warnings: z.array(WarningSchema).meta({ description: "Reasons for care." }),
    solver: SolverSchema,
    computeMs: figure("The time from the parsed request to the fit, in milliseconds.", 0.5),
  })
  .meta({ id: "Calibration" });
export type Calibration = z.infer<typeof CalibrationSchema>;

export const CalibrationListSchema = pageSchema("CalibrationList", CalibrationSchema);
