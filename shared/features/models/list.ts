import { InputError } from "../../errors.ts";
import type { Page } from "../../platform/requests/schemas.ts";
import type { Services } from "../../platform/services.ts";
import { ENGINES } from "../../quant/calibration/engines.ts";
import type { FourierModel, Parameter, Values } from "../../quant/models/parameters.ts";
import { FOURIER_MODELS } from "../../quant/models/registry.ts";
import type { ModelInfo } from "./schemas.ts";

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

/** `what` is the thing that only the Fourier models have. */
export function fourierModel(name: string, what: string, pointer?: string): FourierModel {
  const model = FOURIER_MODELS.find((each) => each.name === name);
  if (model) return model;
  const names = FOURIER_MODELS.map((each) => each.name).join(", ");
  throw new InputError("invalid-request", `${what} is for ${names}, and not for ${name}`, pointer);
}
