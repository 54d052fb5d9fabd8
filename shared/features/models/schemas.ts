import * as z from "zod";
import { pageSchema } from "../../platform/requests/schemas.ts";
import type {
  Parameter,
  Parameterisation,
  ParameterSet,
  TermStructure,
  Values,
} from "../../quant/models/parameters.ts";
import { MODELS } from "../../quant/models/registry.ts";
import { ExpirySchema } from "../markets/schemas.ts";

const ALL = Object.values(MODELS);
/** One for each of a market's expiries, and one for the time beyond them. */
const MAX_ROWS = 501;

export const ModelNameSchema = z
  .enum(ALL.map(({ name }) => name))
  .meta({ id: "ModelName", description: "A model that GET /v1/models lists.", example: "heston" });

const TIME_FIELDS: Record<TermStructure["time"], z.ZodRawShape> = {
  until: { until: z.number().positive().meta({ description: "The time in years at which this row ends." }) },
  slice: {
    expiry: ExpirySchema.optional(),
    years: z.number().positive().meta({ description: "The time to this slice's expiry, in years." }),
  },
};

/** The fields of all the tables, each optional, with its meaning in each model that has it. */
function mergedFields(tables: [model: string, table: Values<string, Parameter>][]): z.ZodRawShape {
  const meanings = new Map<string, Map<string, string[]>>();
  for (const [model, table] of tables) {
    for (const [name, { description }] of Object.entries(table)) {
      const models = meanings.get(name) ?? new Map<string, string[]>();
      meanings.set(name, models.set(description, [...(models.get(description) ?? []), model]));
    }
  }
  return Object.fromEntries(
    [...meanings].map(([name, models]) => {
      const description = [...models].map(([meaning, names]) => `${names.join(", ")}: ${meaning}`).join(" ");
      return [name, z.number().optional().meta({ description })];
    }),
  );
}

function listFields(
  lists: TermStructure["lists"] = {},
  itemOf: (name: string, list: Parameter) => z.ZodNumber,
): z.ZodRawShape {
  return Object.fromEntries(
    Object.entries(lists).map(([name, list]) => {
      const { minLength, maxLength, description } = list;
      return [name, z.array(itemOf(name, list)).min(minLength).max(maxLength).meta({ description })];
    }),
  );
}

function mergedTermStructures(): z.ZodRawShape {
  const owners = ALL.flatMap(({ name, termStructure }) => (termStructure ? [{ model: name, termStructure }] : []));
  return Object.fromEntries(
    [...new Set(owners.map(({ termStructure }) => termStructure.name))].map((name) => {
      const sharing = owners.filter(({ termStructure }) => termStructure.name === name);
      const columns = mergedFields(sharing.map(({ model, termStructure }) => [model, termStructure.columns]));
      const id = `${name[0].toUpperCase()}${name.slice(1)}Row`;
      const { time, lists } = sharing[0].termStructure;
      const row = z
        .strictObject({ ...TIME_FIELDS[time], ...columns, ...listFields(lists, () => z.number()) })
        .meta({ id });
      const description = sharing.map(({ model, termStructure }) => `${model}: ${termStructure.description}`).join(" ");
      return [name, z.array(row).max(MAX_ROWS).optional().meta({ description })];
    }),
  );
}

/** One type for every model, which suits generated clients. `parametersSchemaOf` is the exact check. */
export const ParametersSchema = z
  .strictObject({ ...mergedFields(ALL.map(({ name, parameters }) => [name, parameters])), ...mergedTermStructures() })
  .meta({
    id: "Parameters",
    description: "The parameters of one model, all of its own and no others.",
    example: { v0: 0.04, kappa: 1.5, theta: 0.04, sigma: 0.3, rho: -0.7 },
  }) as unknown as z.ZodType<ParameterSet, ParameterSet>;

function exactNumber(name: string, { domain, description }: Parameter): z.ZodNumber {
  const error = `${name} must be a number from ${domain.min} to ${domain.max}, not in percent. ${description}`;
  return z.number({ error }).min(domain.min, { error }).max(domain.max, { error });
}

function exactFields(table: Values<string, Parameter>): z.ZodRawShape {
  return Object.fromEntries(Object.entries(table).map(([name, parameter]) => [name, exactNumber(name, parameter)]));
}

function exactSchema({ parameters, termStructure }: Parameterisation): z.ZodType {
  if (!termStructure) return z.strictObject(exactFields(parameters));
  const time = termStructure.time === "until" ? "until" : "years";
  const list = z
    .array(
      z.strictObject({
        ...TIME_FIELDS[termStructure.time],
        ...exactFields(termStructure.columns),
        ...listFields(termStructure.lists, exactNumber),
      }),
    )
    .min(1)
    .refine((items) => items.every((row, i) => i === 0 || Number(row[time]) > Number(items[i - 1][time])), {
      error: `Put the rows in strictly rising order of ${time}`,
    });
  return z.strictObject({ ...exactFields(parameters), [termStructure.name]: list });
}

const exactSchemas = new Map<Parameterisation, z.ZodType>();

/** Checks that a request's `parameters` are this model's, and that it is defined there. */
export function parametersSchemaOf(model: Parameterisation): z.ZodType {
  const schema = exactSchemas.get(model) ?? z.object({ parameters: exactSchema(model) });
  exactSchemas.set(model, schema);
  return schema;
}

const ParameterInfoSchema = z
  .object({
    name: z.string().meta({ description: "As in `parameters`, `fixed` and `bounds`.", example: "kappa" }),
    description: z.string().meta({ description: "Its meaning and unit." }),
    min: z.number().meta({ description: "The default lower bound of a calibration." }),
    max: z.number().meta({ description: "The default upper bound of a calibration." }),
    within: z
      .string()
      .optional()
      .meta({ description: "The list in each of whose rows it stands, if it is not a single number." }),
  })
  .meta({ id: "ParameterInfo" });

const ModelInfoSchema = z
  .object({
    name: ModelNameSchema,
    description: z.string().meta({ description: "What the model is." }),
    parameters: z.array(ParameterInfoSchema).meta({ description: "Its parameters." }),
    surrogate: z
      .string()
      .optional()
      .meta({ description: "The version of the live network that starts its fast path, if one does." }),
  })
  .meta({ id: "ModelInfo" });
export type ModelInfo = z.infer<typeof ModelInfoSchema>;

export const ModelListSchema = pageSchema("ModelList", ModelInfoSchema, "Every model.");
