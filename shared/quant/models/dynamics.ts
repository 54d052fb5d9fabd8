// How a model moves, for each pricer: by a capability of its own, or else through its local vol.
import type { Process } from "../pricers/monte-carlo/process.ts";
import type { Diffusion } from "../pricers/pde/diffusion.ts";
import { localVolProcess } from "./local-vol/process.ts";
import type { Model, SmileContext } from "./model.ts";
import type { ParameterSet } from "./parameters.ts";

export function diffusionOf(model: Model, parameters: ParameterSet, context: SmileContext): Diffusion | undefined {
  if (model.diffusion) return model.diffusion(parameters);
  const local = model.localVol?.(parameters, context);
  const { onLocalVol } = model;
  if (!local || !onLocalVol) return local && { local };
  const { diffusion } = onLocalVol(parameters, local);
  const { later } = local;
  if (!later) return diffusion;
  // What is built on a local vol with dated events keeps them on their dates too.
  return {
    ...diffusion,
    local: { ...diffusion.local, later: (years) => onLocalVol(parameters, later(years)).diffusion.local },
  };
}

export function pathsOf(model: Model, parameters: ParameterSet, context: SmileContext): Process | undefined {
  if (model.process) return model.process(parameters);
  const local = model.localVol?.(parameters, context);
  return local && (model.onLocalVol?.(parameters, local).process ?? localVolProcess(local));
}
