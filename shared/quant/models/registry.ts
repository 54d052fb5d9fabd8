import { InputError, type Where } from "../../errors.ts";
import bates from "./bates/model.ts";
import blackScholes from "./black-scholes/model.ts";
import heston from "./heston/model.ts";
import hestonSlv from "./heston-slv/model.ts";
import kou from "./kou/model.ts";
import localVol from "./local-vol/model.ts";
import merton from "./merton/model.ts";
import type { Model } from "./model.ts";
import piecewiseHeston from "./piecewise-heston/model.ts";
import roughBergomi from "./rough-bergomi/model.ts";
import sabr from "./sabr/model.ts";
import svi from "./svi/model.ts";

const ALL = [
  // In the order of every list of models.
  blackScholes,
  merton,
  kou,
  heston,
  bates,
  piecewiseHeston,
  roughBergomi,
  svi,
  sabr,
  localVol,
  hestonSlv,
];

export const MODELS: Readonly<Record<string, Model>> = Object.fromEntries(ALL.map((model) => [model.name, model]));

export type ModelWith<Capability extends keyof Model> = Model & Required<Pick<Model, Capability>>;

export function modelsWith<Capability extends keyof Model>(capability: Capability): ModelWith<Capability>[] {
  return ALL.filter((model): model is ModelWith<Capability> => model[capability] !== undefined);
}

/** Refuses a model that lacks the capability, and names those that have it. `purpose` begins the message. */
export function modelWith<Capability extends keyof Model>(
  name: string,
  capability: Capability,
  purpose: string,
  at?: Where,
): ModelWith<Capability> {
  const able = modelsWith(capability);
  const model = able.find((each) => each.name === name);
  if (model) return model;
  const names = able.map((each) => each.name).join(", ");
  throw new InputError("invalid-request", `${purpose} is for ${names}, and not for ${name}`, at);
}
