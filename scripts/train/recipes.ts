import { modelsWith } from "../../shared/quant/models/registry.ts";
import type { Recipe } from "../../shared/quant/training/recipe.ts";

/** By the name of the network. */
export const RECIPES: Readonly<Record<string, Recipe>> = Object.assign(
  {},
  ...(await Promise.all(modelsWith("recipes").map((model) => model.recipes()))),
);
