import type { Architecture } from "../../core/networks/network.ts";
import type { Session } from "../../core/networks/runtime.ts";
import type { Loss } from "../../core/networks/trainer.ts";
import type { FourierModel } from "../models/parameters.ts";
import { FOURIER_MODELS } from "../models/registry.ts";
import { roughForwardRecipe } from "../models/rough-bergomi/forward-recipe.ts";
import { roughInverseRecipe } from "../models/rough-bergomi/inverse-recipe.ts";
import { FORWARD_NETWORK } from "../models/rough-bergomi/network.ts";
import { roughBergomi } from "../models/rough-bergomi/parameters.ts";
import { FEATURE_COUNT } from "../surrogate/features.ts";
import { rowLayout, syntheticRows } from "./examples.ts";
import { inverseLoss } from "./inverse-loss.ts";
import { scoreNetwork } from "./scores.ts";

/** How one shipped network is made. */
export interface Recipe {
  architecture: Architecture;
  examples: number;
  steps: number;
  batchSize: number;
  peakRate: number;
  rowLength: number;
  /** `count` rows, one after another. The keys name the random stream. */
  rows(count: number, ...keys: number[]): Float32Array | Promise<Float32Array>;
  loss: Loss;
  score(session: Session): Promise<Record<string, number>>;
}

/** A network's size is time on every request, so it is only as large as saves a polishing step. */
const SIZES = {
  oneParameter: { width: 16, blocks: 1, examples: 20_000, steps: 2000 },
  oneMinimum: { width: 96, blocks: 3, examples: 160_000, steps: 12_000 },
  severalMinima: { width: 128, blocks: 4, examples: 80_000, steps: 6000 },
};
/** A model with so many parameters needs this many times the examples and steps. */
const LARGE = { parameters: 8, factor: 3 };

function inverseRecipe(model: FourierModel): Recipe {
  const layout = rowLayout(model);
  const outputs = layout.parameters * (model.minima ?? 1);
  const { width, blocks, examples, steps } =
    SIZES[outputs === 1 ? "oneParameter" : model.minima ? "severalMinima" : "oneMinimum"];
  const factor = layout.parameters >= LARGE.parameters ? LARGE.factor : 1;
  return {
    architecture: { inputs: FEATURE_COUNT, width, blocks, outputs },
    examples: factor * examples,
    steps: factor * steps,
    batchSize: 512,
    peakRate: 2e-3,
    rowLength: layout.length,
    rows: (count, ...keys) => syntheticRows(model, count, ...keys),
    loss: inverseLoss(layout),
    score: (session) => scoreNetwork(model, session, 2000),
  };
}

/** By the name of the network. */
export const RECIPES: Readonly<Record<string, Recipe>> = {
  ...Object.fromEntries(FOURIER_MODELS.map((model) => [model.name, inverseRecipe(model)])),
  [FORWARD_NETWORK]: roughForwardRecipe,
  [roughBergomi.name]: roughInverseRecipe,
};
