import { InputError } from "../../errors.ts";
import type { Page } from "../../platform/requests/schemas.ts";
import type { Services } from "../../platform/services.ts";
import type { Model } from "../../quant/models/model.ts";
import type { Parameter, Values } from "../../quant/models/parameters.ts";
import { MODELS, modelsWith } from "../../quant/models/registry.ts";
import type { ModelInfo } from "./schemas.ts";

function describe(table: Values<string, Parameter>, within?: string): ModelInfo["parameters"] {
  return Object.entries(table).map(([name, { description, bounds }]) => ({ name, description, ...bounds, within }));
}

export async function listModels(services: Services): Promise<Page<ModelInfo>> {
  const data = Object.values(MODELS).map(async (model): Promise<ModelInfo> => {
    const { name, description, parameters, termStructure } = model;
    const { network } = model.calibrator;
    return {
      name,
      description,
      parameters: [
        ...describe(parameters),
        ...(termStructure ? describe({ ...termStructure.columns, ...termStructure.lists }, termStructure.name) : []),
      ],
      surrogate: network && (await services.surrogates.live(network)).record.version,
    };
  });
  return { data: await Promise.all(data) };
}

/** A model, if it can work in the market's kind of vol. */
export function modelFor(name: string, { volType }: { volType?: "black" | "normal" }): Model {
  const model = MODELS[name];
  if (volType !== "normal" || model.takesNormalVols) return model;
  const able = modelsWith("takesNormalVols").map((each) => each.name);
  const message = `${name} takes only Black vols. For normal vols use ${able.join(" or ")}`;
  throw new InputError("invalid-request", message, "/market/volType");
}
