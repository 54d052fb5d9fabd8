import type { Warning } from "../../warnings/catalogue.ts";
import type { Calibrator, Tools } from "../calibration/calibrator.ts";
import type { Calibrated, QuoteSensitivity } from "../calibration/fourier-sensitivity.ts";
import type { ForwardGrid } from "../market/surface.ts";
import type { LocalVolatility } from "../pricers/local-volatility.ts";
import type { Process } from "../pricers/monte-carlo/process.ts";
import type { Diffusion } from "../pricers/pde/diffusion.ts";
import type { Valuations } from "../pricers/valuation.ts";
import type { Learner } from "../training/learner.ts";
import type { Recipe } from "../training/recipe.ts";
import type { FourierModel, Parameterisation, ParameterSet } from "./parameters.ts";

/** What a smile may depend on besides its parameters. */
export type SmileContext = Pick<ForwardGrid, "shift" | "isNormal" | "forwardAt">;

/** All of one model. Every optional member is a capability, which code asks for in place of a model's name. */
export interface Model<Parameters = ParameterSet> extends Parameterisation {
  calibrator: Calibrator<Parameters>;
  european(parameters: Parameters, grid: ForwardGrid, tools: Tools): Promise<Valuations>;
  takesNormalVols?: true;
  /** Its expiries are fitted each alone, so any calendar arbitrage in the quotes stays in its prices. */
  keepsCalendarArbitrage?: true;
  cumulant?: FourierModel;
  /** Its paths, for Monte Carlo. */
  process?(parameters: Parameters): Process;
  /** The one-factor diffusion that gives its European prices. */
  localVol?(parameters: Parameters, context: SmileContext): LocalVolatility;
  /** Its equation for finite differences, where that is not the one of `localVol`. */
  diffusion?(parameters: Parameters): Diffusion;
  /** Where it has the European prices of its `localVol` but moves otherwise: how it moves, given that local vol. */
  onLocalVol?(parameters: Parameters, surface: LocalVolatility): { diffusion: Diffusion; process: Process };
  /** What is to be said of its simulated prices and its finite differences up to a time, and not of its European prices. */
  dynamicsWarnings?(parameters: Parameters, context: SmileContext, horizon: number): Warning[];
  /** How its shipped networks are made, by their names. Only training loads them. */
  recipes?(): Promise<Record<string, Recipe>>;
  /** How its network learns from real markets. Only retraining loads it. */
  retraining?(): Promise<Learner<Parameters>>;
  /** How a calibration's parameters move with each quote. */
  sensitivity?(calibrated: Calibrated<Parameters>, tools: Tools): Promise<QuoteSensitivity>;
}

/** Forgets the type of a model's parameters. Requests are checked against its table of them before they reach it. */
export function defineModel<Parameters>(model: Model<Parameters>): Model {
  return model as Model<unknown>;
}
