import * as z from "zod";
import { figure } from "../../platform/requests/fields.ts";
import { WarningSchema } from "../../platform/requests/schemas.ts";
import { STATUSES } from "../../quant/products/payoff.ts";
import { ExpirySchema } from "../markets/schemas.ts";
import { InstrumentIdSchema, UnderlyingNameSchema } from "./instrument-schemas.ts";

const ESTIMATE = {
  value: figure("The estimate."),
  standardError: figure("Its standard error, in the same unit. It includes the bias of a finite difference."),
};
const EstimateSchema = z.object(ESTIMATE).meta({ id: "Estimate" });
const estimate = (description: string) => EstimateSchema.meta({ description });

const PRICE = {
  price: figure("The present value, in currency.", 5.098),
  standardError: figure("In currency. 1.96 of it each way is a 95% interval.", 0.0002),
};

const GREEKS = {
  delta: estimate("The change in price per unit of spot, or of the forward if there is no spot.").optional(),
  gamma: estimate("The change in delta per unit of the same.").optional(),
  vega: estimate("The change in price per 1.00 of `sigma`, of √`v0`, or of every forward or local vol.").optional(),
  quoteVega: estimate("With `risk.vegaByExpiry`: the change in price per 1.00 of all the quoted vols.").optional(),
};
const GreeksSchema = z.object(GREEKS).meta({ id: "UnderlyingGreeks" });
export type Greeks = z.infer<typeof GreeksSchema>;

const ChangeSchema = z
  .object({
    value: estimate("The value now, and what has been paid meanwhile, less its value on `previous`."),
    spot: estimate("The effect of the move in spot alone."),
    vol: estimate("The effect of the new model and parameters alone."),
    carry: estimate("The effect of the new rates, dividends and forwards alone."),
    time: estimate("The effect of the days that have passed alone."),
    rest: estimate("What is left: what the four do together, and the fixings between the two dates."),
  })
  .meta({ id: "Change", description: "The change in value since `previous`, in currency." });

const RISK = {
  ...GREEKS,
  byUnderlying: z.record(z.string(), GreeksSchema).optional().meta({
    description: "In place of `delta`, `gamma` and the vegas, where there are several underlyings: those to each.",
  }),
  rho: estimate("The change in price per 1.00 of every zero rate, with spot and dividends held.").optional(),
  theta: estimate("The change in price over the next day, times 365, with spot and the parameters held.").optional(),
  change: ChangeSchema.optional(),
};

const SimulatedPriceSchema = z
  .object({
    id: InstrumentIdSchema,
    line: z.int().optional().meta({ description: "Its line, if it came from a file." }),
    kind: z.string().optional().meta({ description: "As in the request." }),
    quantity: figure("As in the request. The figures here are for one unit.").optional(),
    status: z
      .enum(STATUSES)
      .optional()
      .meta({ description: "What the fixings, or today's spot, have already decided." }),
    ...PRICE,
    ...RISK,
  })
  .meta({ id: "SimulatedPrice" });
export type SimulatedPrice = z.infer<typeof SimulatedPriceSchema>;

const ExpiryVegaSchema = z
  .object({
    underlying: UnderlyingNameSchema.optional(),
    expiry: ExpirySchema,
    years: figure("The time to that expiry."),
    ...ESTIMATE,
  })
  .meta({ id: "ExpiryVega" });

const LadderPointSchema = z
  .object({
    spotShift: figure("The move in every spot, as a share of it."),
    volShift: figure("What was added to every quoted vol."),
    price: figure("The book's value there, in currency."),
    standardError: figure("That of its difference from the book's value now."),
  })
  .meta({ id: "LadderPoint" });

const TotalSchema = z
  .object({
    ...PRICE,
    ...RISK,
    vegaByExpiry: z.array(ExpiryVegaSchema).optional().meta({
      description: "The change in value per 1.00 of the quoted vols of each expiry. They add up to a parallel shift.",
    }),
    ladder: z.array(LadderPointSchema).optional().meta({ description: "Each spot shift at each vol shift." }),
  })
  .meta({ id: "BookTotal", description: "The whole book, with its quantities." });
export type Total = z.infer<typeof TotalSchema>;

const RepricingSchema = z
  .object({
    underlying: UnderlyingNameSchema.optional(),
    options: z
      .int()
      .meta({ description: "How many quotes were repriced: near the money, at expiries near the book's." }),
    rmse: figure("The root mean square of simulated vol less quoted vol, as a decimal."),
    maxError: figure("The largest such gap."),
    modelRmse: figure("The same against the model's own vols, which leaves only the simulation's error."),
    standardError: figure("The root mean square of the simulated vols' standard errors."),
  })
  .meta({ id: "Repricing" });
export type Repricing = z.infer<typeof RepricingSchema>;

const BookWarningSchema = WarningSchema.extend({
  instruments: z
    .array(z.int())
    .optional()
    .meta({ description: "Those that it concerns, from 0, if it is not about the whole book." }),
}).meta({ id: "BookWarning" });

export const SimulationSchema = z
  .object({
    prices: z.array(SimulatedPriceSchema).meta({ description: "In the order of `instruments`." }),
    total: TotalSchema.optional().meta({ description: "The whole book. A job that version 0.1.0 finished has none." }),
    repricing: z.array(RepricingSchema).optional().meta({
      description: "For each calibration, how well the book's own paths give its quotes back.",
    }),
    paths: z.int().meta({ description: "The number of paths behind the prices." }),
    steps: z.int().meta({ description: "The number of time steps in each path." }),
    riskPaths: z
      .int()
      .optional()
      .meta({ description: "The least number behind any of the risk, which is lower for a large book." }),
    sticky: z.literal("moneyness").optional().meta({
      description: "What is held when spot moves: each Black vol at its strike over forward, both with any shift.",
    }),
    warnings: z.array(BookWarningSchema).meta({ description: "Reasons for care." }),
  })
  .meta({ id: "Simulation" });
export type Simulation = z.infer<typeof SimulationSchema>;
