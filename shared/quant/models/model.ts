import type { Calibrator, Tools } from "../calibration/calibrator.ts";
import type { ForwardGrid } from "../market/surface.ts";
import type { LocalVolatility } from "../pricers/local-volatility.ts";
import type { Process } from "../pricers/monte-carlo/process.ts";
import type { SliceModel } from "../pricers/smiles/slice-model.ts";
import type { Valuations } from "../pricers/valuation.ts";
import type { Recipe } from "../training/recipe.ts";
import type { FourierModel, Parameterisation, ParameterSet } from "./parameters.ts";

/** What a smile may depend on besides its parameters. */
export type SmileContext = Pick<ForwardGrid, "shift" | "isNormal" | "forwardAt">;

/** All of one model. Every optional member is a capability, which code asks for in place of a model's name. */
export interface Model<Parameters = ParameterSet> extends Parameterisation {
  calibrator: Calibrator;
  european(parameters: Parameters, grid: ForwardGrid, tools: Tools): Promise<Valuations>;
  takesNormalVols?: true;
  cumulant?: FourierModel;
  /** A formula for the smile at each expiry. */
  smile?: SliceModel<unknown>;
  /** Its paths, for Monte Carlo. */
  process?(parameters: Parameters): Process;
  /** The one-factor diffusion that gives its European prices. */
  localVol?(parameters: Parameters, context: SmileContext): LocalVolatility;
  /** How its shipped networks are made, by their names. Only training loads them. */
  recipes?(): Promise<Record<string, Recipe>>;
  /** The cumulant that labels real markets, where its network can be retrained on them. */
  retraining?: FourierModel;
  /** The cumulant to differentiate, where its parameters' sensitivity to the quotes can be given. */
  sensitivity?: FourierModel;
}

/** Forgets the type of a model's parameters. Requests are checked against its table of them before they reach it. */
export function defineModel<Parameters>(model: Model<Parameters>): Model {
  return model as Model<unknown>;
}
