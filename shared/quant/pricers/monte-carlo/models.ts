import { InputError } from "../../../errors.ts";
import { batesDynamics } from "../../models/heston/process.ts";
import type { ParameterSet, Values } from "../../models/parameters.ts";
import type { RoughBergomiParameters } from "../../models/rough-bergomi/parameters.ts";
import { roughBergomiDynamics } from "../../models/rough-bergomi/process.ts";
import type { Dynamics } from "./dynamics.ts";
import { exponentialJumps, type Jumps, normalJumps } from "./jumps.ts";

const NO_JUMPS = normalJumps({ lambda: 0, jumpMean: 0, jumpVol: 0 });

function constantVol({ sigma }: Values, jumps: Jumps): Dynamics {
  return batesDynamics({ v0: sigma * sigma, kappa: 0, theta: 0, sigma: 0, rho: 0 }, jumps);
}

const DYNAMICS = new Map<string, (values: Values) => Dynamics>([
  ["black-scholes", (values) => constantVol(values, NO_JUMPS)],
  ["merton", (values) => constantVol(values, normalJumps(values))],
  ["kou", (values) => constantVol(values, exponentialJumps(values))],
  ["heston", (values) => batesDynamics(values, NO_JUMPS)],
  ["bates", (values) => batesDynamics(values, normalJumps(values))],
  ["rough-bergomi", (values) => roughBergomiDynamics(values as ParameterSet as RoughBergomiParameters)],
]);

export function dynamicsOf(model: string, parameters: ParameterSet): Dynamics {
  const create = DYNAMICS.get(model);
  if (create) return create(parameters as Values);
  const mend = `price Europeans with /v1/prices, or use one of ${[...DYNAMICS.keys()].join(", ")}`;
  throw new InputError("invalid-request", `${model} has no dynamics to simulate: ${mend}`, "/model");
}
