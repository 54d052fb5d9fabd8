import { InputError } from "../../errors.ts";
import { FOURIER_MODELS } from "../models/registry.ts";
import { roughEngine } from "../models/rough-bergomi/calibrator.ts";
import { sabrFitter } from "../models/sabr/fitter.ts";
import { sviFitter } from "../models/svi/fitter.ts";
import type { Engine } from "./calibrator.ts";
import { fourierEngine } from "./fourier-calibrator.ts";
import { sliceEngine } from "./smiles/slice-calibrator.ts";

/** Every model that the service calibrates and prices, by name. */
export const ENGINES: Readonly<Record<string, Engine>> = Object.fromEntries(
  [...FOURIER_MODELS.map(fourierEngine), roughEngine, sliceEngine(sviFitter), sliceEngine(sabrFitter)].map((engine) => [
    engine.model.name,
    engine,
  ]),
);

/** The engine of a model, if it can work in the market's kind of vol. */
export function engineFor(model: string, market: { volType?: "black" | "normal" }): Engine {
  const engine = ENGINES[model];
  if (market.volType !== "normal" || engine.takesNormalVols) return engine;
  const able = Object.keys(ENGINES).filter((name) => ENGINES[name].takesNormalVols);
  throw new InputError(
    "invalid-request",
    `${model} takes only Black vols. For normal vols use ${able.join(" or ")}`,
    "/market/volType",
  );
}
