import { defineModel } from "../model.ts";
import { roughCalibrator } from "./calibrator.ts";
import { FORWARD_NETWORK } from "./network.ts";
import { valueByNetwork } from "./network-prices.ts";
import { type RoughBergomiParameters, roughBergomi } from "./parameters.ts";
import { roughBergomiProcess } from "./process.ts";

export default defineModel<RoughBergomiParameters>({
  ...roughBergomi,
  calibrator: roughCalibrator,
  european: async (parameters, grid, { surrogates }) =>
    valueByNetwork(await surrogates.live(FORWARD_NETWORK), parameters, grid),
  process: roughBergomiProcess,
  recipes: async () => ({
    [FORWARD_NETWORK]: (await import("./forward-recipe.ts")).roughForwardRecipe,
    [roughBergomi.name]: (await import("./inverse-recipe.ts")).roughInverseRecipe,
  }),
});
