// What a discovery may be judged by. An objective is a schema and a line here, and one file in quant/discovery/objectives.
import * as z from "zod";
import type { Objective } from "../../quant/discovery/objective.ts";
import { DEFAULT_WINDOWS, distribution } from "../../quant/discovery/objectives/distribution.ts";
import { hedging } from "../../quant/discovery/objectives/hedging.ts";
import { regression } from "../../quant/discovery/objectives/regression.ts";
import { trading } from "../../quant/discovery/objectives/trading.ts";

export const column = (description: string): z.ZodString => z.string().min(1).max(256).meta({ description });
const kind = <Kind extends string>(name: Kind): z.ZodLiteral<Kind> =>
  z.literal(name).meta({ description: "Which objective this is." });
const price = column("The column of prices, oldest first.");
const cost = z
  .number()
  .min(0)
  .max(0.1, "cost is a share of the value traded, at most 0.1: write one basis point as 0.0001")
  .meta({ description: "The cost of a trade, as a share of its value: 0.0001 is one basis point." });

export const ObjectiveSchema = z
  .discriminatedUnion("kind", [
    z
      .strictObject({ kind: kind("regression"), target: column("The column to explain.") })
      .meta({ id: "RegressionObjective", description: "The least squared error." }),
    z
      .strictObject({
        kind: kind("trading"),
        price,
        cost,
        rowsPerYear: z
          .number()
          .positive()
          .max(1e12)
          .optional()
          .meta({ description: "Adds `annualSharpe` to the measures." }),
      })
      .meta({
        id: "TradingObjective",
        description: "The highest Sharpe ratio, after costs, of a position from -1 to 1.",
      }),
    z
      .strictObject({
        kind: kind("distribution"),
        price,
        windows: z
          .array(z.int().min(10).max(5000))
          .min(1)
          .max(6)
          .refine((windows) => new Set(windows).size === windows.length, "Give each window once")
          .optional()
          .meta({
            description: `The lengths in rows of the past windows to blend; ${DEFAULT_WINDOWS.join(", ")} by default.`,
          }),
      })
      .meta({
        id: "DistributionObjective",
        description: "The least CRPS of a forecast of the log return to the next row.",
      }),
    z
      .strictObject({
        kind: kind("hedging"),
        price,
        type: z.enum(["call", "put"]).meta({ description: "The option that is sold." }),
        strikeRatio: z
          .number()
          .min(0.1)
          .max(10)
          .meta({ description: "Its strike over the spot at which it is struck." }),
        rows: z.int().min(1).max(10_000).meta({ description: "Its life, in rows." }),
        cost,
        riskAversion: z
          .number()
          .min(1e-3)
          .max(1e4)
          .meta({ description: "Of exponential utility, with amounts as shares of the first spot." }),
      })
      .meta({ id: "HedgingObjective", description: "The seller's least indifference price of an option." }),
  ])
  .meta({ id: "DiscoveryObjective", description: "What a discovery is judged by." });
export type ObjectiveRequest = z.infer<typeof ObjectiveSchema>;

const OBJECTIVES: { [Terms in ObjectiveRequest as Terms["kind"]]: (terms: Terms) => Objective } = {
  regression,
  trading,
  distribution,
  hedging,
};

export function objectiveOf(request: ObjectiveRequest): Objective {
  return (OBJECTIVES[request.kind] as (terms: ObjectiveRequest) => Objective)(request);
}
