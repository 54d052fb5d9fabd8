import { ENGINES } from "../calibration/engines.ts";
import type { Page } from "../contract/common.ts";
import type { ModelInfo } from "../contract/models.ts";
import type { Parameter, Values } from "../models/model.ts";
import type { Services } from "./services.ts";

function describe(table: Values<string, Parameter>, within?: string): ModelInfo["parameters"] {
  return Object.entries(table).map(([name, { description, bounds }]) => ({ name, description, ...bounds, within }));
}

export async function listModels(services: Services): Promise<Page<ModelInfo>> {
  const data = Object.values(ENGINES).map(async ({ model, network }): Promise<ModelInfo> => {
    const { name, description, parameters, rows } = model;
    return {
      name,
      description,
      parameters: [...describe(parameters), ...(rows ? describe(rows.columns, rows.name) : [])],
      surrogate: network && (await services.surrogates.live(network)).record.version,
    };
  });
  return { data: await Promise.all(data) };
}
