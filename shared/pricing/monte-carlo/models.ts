import { InputError } from "../../errors.ts";
import type { ParameterSet, Values } from "../../models/model.ts";
import type { RoughBergomiParameters } from "../../models/rough-bergomi.ts";
import { type BatesValues, batesDynamics } from "./bates.ts";
import type { Dynamics } from "./dynamics.ts";
import { roughBergomiDynamics } from "./rough-bergomi.ts";

const PLAIN = { v0: 0, kappa: 0, theta: 0, sigma: 0, rho: 0, lambda: 0, jumpMean: 0, jumpVol: 0 };

function stochasticVol(parameters: ParameterSet): Dynamics {
  return batesDynamics({ ...PLAIN, ...(parameters as Partial<BatesValues>) });
}

function constantVol(parameters: ParameterSet): Dynamics {
  const { sigma, ...jumps } = parameters as Values;
  return stochasticVol({ ...jumps, v0: sigma * sigma });
}

const DYNAMICS = new Map<string, (parameters: ParameterSet) => Dynamics>([
  ["black-scholes", constantVol],
  ["merton", constantVol],
  ["heston", stochasticVol],
  ["bates", stochasticVol],
  ["rough-bergomi", (parameters) => roughBergomiDynamics(parameters as RoughBergomiParameters)],
]);

export function dynamicsOf(model: string, parameters: ParameterSet): Dynamics {
  const create = DYNAMICS.get(model);
  if (create) return create(parameters);
  const mend = `price Europeans with /v1/prices, or use one of ${[...DYNAMICS.keys()].join(", ")}`;
  throw new InputError("invalid-request", `${model} has no dynamics to simulate: ${mend}`, "/model");
}
