// How a model moves, for each pricer: by a capability of its own, or else through its local vol.
import type { Process } from "../pricers/monte-carlo/process.ts";
import type { Diffusion } from "../pricers/pde/diffusion.ts";
import { localVolProcess } from "./local-vol/process.ts";
import type { Model, SmileContext } from "./model.ts";
import type { ParameterSet } from "./parameters.ts";

export function diffusionOf(model: Model, parameters: ParameterSet, context: SmileContext): Diffusion | undefined {
  if (model.diffusion) return model.diffusion(parameters);
  const local = model.localVol?.(parameters, context);
  return local && (model.onLocalVol?.(parameters, local).diffusion ?? { local });
}

export function pathsOf(model: Model, parameters: ParameterSet, context: SmileContext): Process | undefined {
  if (model.process) return model.process(parameters);
  const local = model.localVol?.(parameters, context);
  return local && (model.onLocalVol?.(parameters, local).process ?? localVolProcess(local));
}
