// What the stages of a training share.

import type { FourierModel } from "../../models/model.ts";
import { readExamples } from "../../service/example-store.ts";
import { fourierModel } from "../../service/models.ts";
import { type Network, type Release, readNetwork } from "../../service/network-store.ts";
import type { Services } from "../../service/services.ts";
import { fromOnnx, type Weights } from "../../surrogate/network.ts";
import { type RealMarket, type Solved, solveReal } from "../../training/real-markets.ts";
import type { Regression } from "../../training/regression.ts";
import { type Workload, withInputs } from "../../training/tuning.ts";
import type { Step } from "../kind.ts";
import { SCRATCH } from "../records.ts";

export interface Spec extends Workload {
  model: string;
  seed: number;
  /** The release and version that were live at submission. */
  release: Release;
  parent: string;
  /** The variables asked for, if any were. */
  exogenous?: string[];
}

/** Real markets of a stretch of days. */
export interface Stretch {
  /** Latest first. */
  days: string[];
  keys: string[];
}

export interface Survey {
  training: Stretch;
  heldOut: Stretch;
  /** Of the training markets. */
  optima: number[][];
  regressions: Regression[];
}

export type Stage = "survey" | "examples" | "tuning" | "gate";

/** The survey is empty during its own stage. */
export type TrainingStep = Step<Spec, { stage: Stage; survey: Survey; tuned: number }>;

export const modelOf = (name: string): FourierModel => fourierModel(name, "Retraining", "/model");

export const scratchKey = ({ job }: TrainingStep, name: string): string => `${SCRATCH}${job.id}/training/${name}`;

export async function readMarkets(model: FourierModel, keys: readonly string[], services: Services): Promise<Solved[]> {
  const examples = await readExamples(services.commonStore, keys);
  return examples.flatMap((example) => solveReal(model, example as RealMarket) ?? []);
}

export async function readParent({ spec, services }: TrainingStep): Promise<Network> {
  const network = await readNetwork(services.commonStore, spec.model, spec.parent);
  if (!network) throw new Error(`Network ${spec.parent} has gone from the store`);
  return network;
}

/** The parent's weights, with the inputs that the candidate will have. */
export function startingWeights({ record, onnx }: Network, { regressions }: Survey): Weights {
  return withInputs(fromOnnx(onnx), record.exogenous ?? [], regressions);
}
