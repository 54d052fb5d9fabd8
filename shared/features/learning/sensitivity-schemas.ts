import * as z from "zod";
import { WarningSchema } from "../../platform/requests/schemas.ts";
import { CalibrationIdSchema } from "../calibrations/request-schemas.ts";
import { ExpirySchema } from "../markets/schemas.ts";
import { ModelNameSchema, ParametersSchema } from "../models/schemas.ts";

const ResponseSchema = z
  .object({
    parameters: ParametersSchema,
    gradients: z.record(z.string(), z.array(z.number())).meta({
      description:
        "For each parameter, its derivative by the vol of each of `quotes`. Times 0.01, it is the move for one vol point.",
    }),
  })
  .meta({ id: "ParameterResponse", description: "Parameters, and how they move with the quotes." });

export const SensitivitySchema = z
  .object({
    id: CalibrationIdSchema,
    model: ModelNameSchema,
    surrogate: z.string().meta({ description: "The version of the live network, which `network` describes." }),
    quotes: z
      .array(
        z
          .object({
            index: z.int().meta({ description: "The quote's position in the request, from 0." }),
            expiry: ExpirySchema,
            strike: z.number().meta({ description: "In currency." }),
          })
          .meta({ id: "SensitiveQuote" }),
      )
      .meta({ description: "The fitted quotes, in the order of each gradient." }),
    optimum: ResponseSchema,
    network: ResponseSchema,
    ratio: z.number().optional().meta({
      description:
        "How many times further noise in the quotes moves the network's answer than the optimum. Absent if no parameter is free.",
    }),
    warnings: z.array(WarningSchema).meta({ description: "Reasons for care." }),
  })
  .meta({ id: "Sensitivity", description: "Each parameter's gradient by each quote." });
export type Sensitivity = z.infer<typeof SensitivitySchema>;
