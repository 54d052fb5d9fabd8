import * as z from "zod";
import { WarningSchema } from "../../platform/requests/schemas.ts";
import { MAX_STEPS } from "../../quant/pricers/monte-carlo/grid.ts";
import { MAX_PATHS } from "../../quant/pricers/monte-carlo/limits.ts";
import { InstrumentIdSchema, InstrumentSchema } from "./instrument-schemas.ts";
import { PRICING_SOURCE } from "./option-schemas.ts";

const MAX_INSTRUMENTS = 500;
export const DEFAULT_PATHS = 2 ** 17;

export const SimulationRequestSchema = z
  .strictObject({
    ...PRICING_SOURCE,
    instruments: z
      .array(InstrumentSchema)
      .min(1)
      .max(MAX_INSTRUMENTS)
      .meta({ description: "A book. It shares its paths." }),
    paths: z
      .int()
      .min(1000)
      .max(MAX_PATHS)
      .optional()
      .meta({
        description: `The number of paths; ${DEFAULT_PATHS} if \`targetError\` is left out too. A power of two does best.`,
      }),
    targetError: z.number().positive().optional().meta({
      description: "In place of `paths`: the largest standard error allowed on any price, in currency.",
    }),
    stepsPerYear: z
      .number()
      .min(1)
      .max(365 * MAX_STEPS)
      .optional()
      .meta({
        description:
          "The least time steps a year. Without it, they are chosen to keep the bias below the standard error.",
      }),
    greeks: z.boolean().default(false).meta({ description: "Whether to give delta, gamma and vega." }),
    seed: z.int().default(0).meta({ description: "The same seed gives the same prices on any number of workers." }),
  })
  .meta({ id: "SimulationRequest" });
export type SimulationRequest = z.infer<typeof SimulationRequestSchema>;

const EstimateSchema = z
  .object({
    value: z.number().meta({ description: "The estimate." }),
    standardError: z.number().meta({ description: "Its standard error, in the same unit." }),
  })
  .meta({ id: "Estimate" });

const SimulatedPriceSchema = z
  .object({
    id: InstrumentIdSchema,
    price: z.number().meta({ description: "The present value, in currency.", example: 5.098 }),
    standardError: z
      .number()
      .meta({ description: "In currency. 1.96 of it each way is a 95% interval.", example: 0.0002 }),
    delta: EstimateSchema.optional().meta({
      description: "The change in price per unit of spot, or of the forward if there is no spot.",
    }),
    gamma: EstimateSchema.optional().meta({ description: "The change in delta per unit of the same." }),
    vega: EstimateSchema.optional().meta({
      description: "The change in price per 1.00 of `sigma`, of √`v0`, or of every forward vol.",
    }),
  })
  .meta({ id: "SimulatedPrice" });

export const SimulationSchema = z
  .object({
    prices: z.array(SimulatedPriceSchema).meta({ description: "In the order of `instruments`." }),
    paths: z.int().meta({ description: "The number of paths behind the prices." }),
    steps: z.int().meta({ description: "The number of time steps in each path." }),
    warnings: z.array(WarningSchema).meta({ description: "Reasons for care." }),
  })
  .meta({ id: "Simulation" });
export type Simulation = z.infer<typeof SimulationSchema>;
