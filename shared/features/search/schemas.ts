import * as z from "zod";
import { CONSTANTS, FUNCTIONS } from "../../core/expressions/language.ts";
import { METHODS, type MethodName } from "../../core/solvers/vectors.ts";

const MAX_VARIABLES = 100;
const MAX_MAGNITUDE = 1e100;

const method = z.enum(Object.keys(METHODS) as MethodName[]).meta({
  description: "Differential evolution (the default), a genetic algorithm, a particle swarm, or simulated annealing.",
});
const islands = z.int().min(1).max(1000).meta({ description: "Populations that evolve in parallel; 4 by default." });
const population = z.int().min(4).max(5000).meta({ description: "Members of each island." });
const generations = z.int().min(1).max(100_000).meta({ description: "Generations after the first population." });
const seed = z.int().meta({ description: "The same seed and request give the same result; 1 by default." });

export const OptimizerSchema = z
  .strictObject({
    method,
    islands,
    population,
    generations,
    seed,
    polish: z.boolean().meta({ description: "False gives the evolution's own best point, with no local descent." }),
    warmStart: z.boolean().meta({ description: "False keeps the fast path's guesses out of the first population." }),
  })
  .partial()
  .meta({ id: "Optimizer", description: "How to search. Population and generations default to suit the problem." });

const point = z.record(z.string(), z.number()).meta({ description: "The value of each variable." });
const value = z.number().meta({ description: "The formula's value, or a calibration's weighted RMSE in vol." });
const evaluations = z.int().meta({ description: "Points evaluated, on all islands and in all polishes." });

export const SearchReportSchema = z
  .object({
    method,
    islands,
    population,
    generations,
    seed,
    evaluations,
    history: z
      .array(
        z
          .object({ generation: z.int().meta({ description: "0 is the first population." }), value })
          .meta({ id: "SearchStep" }),
      )
      .meta({ description: "The best value so far, at up to about 100 generations." }),
    minima: z
      .array(
        z
          .object({
            slice: z.int().optional().meta({ description: "The slice, from 0, where each is searched alone." }),
            point,
            value,
          })
          .meta({ id: "LocalMinimum" }),
      )
      .meta({ description: "The ten best distinct points at which polishes ended, best first." }),
  })
  .meta({ id: "SearchReport", description: "What a global search did and found." });
export type SearchReport = z.infer<typeof SearchReportSchema>;

const bound = (description: string): z.ZodNumber =>
  z.number().min(-MAX_MAGNITUDE).max(MAX_MAGNITUDE).meta({ description });

export const BOUNDS = { min: bound("The lowest value allowed."), max: bound("The highest value allowed.") };

const VariableSchema = z
  .strictObject(BOUNDS)
  .refine(({ min, max }) => min <= max, "min is above max: swap them")
  .meta({ id: "VariableBounds", description: "Equal bounds fix a variable." });

export function variablesOf<Variable extends z.ZodType>(variable: Variable): z.ZodRecord<z.ZodString, Variable> {
  return z
    .record(z.string(), variable)
    .refine((variables) => {
      const count = Object.keys(variables).length;
      return count >= 1 && count <= MAX_VARIABLES;
    }, `Give from 1 to ${MAX_VARIABLES} variables`)
    .meta({ description: "The bounds of each variable, by name." });
}

export const ExpressionSchema = z
  .string()
  .max(20_000)
  .meta({
    description: `Arithmetic with + - * / ^, comparisons, a ? b : c, ${[...CONSTANTS.keys(), ...FUNCTIONS.keys()].join(", ")}.`,
  });

export const MinimizationRequestSchema = z
  .strictObject({
    expression: ExpressionSchema,
    variables: variablesOf(VariableSchema),
    optimizer: OptimizerSchema.optional(),
  })
  .meta({ id: "MinimizationRequest", description: "A formula to minimise in a box." });
export type MinimizationRequest = z.infer<typeof MinimizationRequestSchema>;

export const MinimizationSchema = z
  .object({ point, value, evaluations, search: SearchReportSchema })
  .meta({ id: "Minimization", description: "The lowest point found." });
export type Minimization = z.infer<typeof MinimizationSchema>;
