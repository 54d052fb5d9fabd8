// Fine-tuning a live network: what a budget buys, the examples, and the changes made to its weights.

import { mapWeights, type Weights } from "../../core/networks/network.ts";
import type { ExogenousInput } from "../../core/networks/surrogate.ts";
import { randomBatch } from "../../core/networks/trainer.ts";
import type { Random } from "../../core/numerics/random.ts";
import type { FourierModel, Values } from "../models/parameters.ts";
import { encodeExogenous } from "../surrogate/exogenous.ts";
import { FEATURE_COUNT } from "../surrogate/features.ts";
import { solvedMarket, toRow } from "./examples.ts";
import { neighboursOf, type Solved } from "./real-markets.ts";
import { drawVariables, type Regression } from "./regression.ts";

export type Source = "real" | "near" | "broad";

/** Rows of each source in a batch. A new market is learnt quickly; most of the work is not forgetting the others. */
const BATCH: Record<Source, number> = { real: 8, near: 88, broad: 416 };
export const PEAK_RATE = 1.5e-4;
/** The shares of rows that lack all variables and each one, so that a request may lack them too. */
const ABSENT = { all: 0.25, each: 0.15 };
/** The share of broad rows that get meaningless values, as when another desk uses the same name. */
const MISLEADING = 0.03;

const STEP_SECONDS = 0.025;

export interface Workload {
  nearRows: number;
  broadRows: number;
  steps: number;
}

/** From typical costs on one core, not from a clock, so that a job's result depends only on its data. */
export function workloadOf(model: FourierModel, seconds: number): Workload {
  const cost = model.minima ? { near: 0.009, broad: 0.012 } : { near: 0.0015, broad: 0.004 };
  // Steps grow slowly, because many passes over the same broad rows lose what the network knew of the others.
  const steps = Math.ceil(40 * Math.sqrt(seconds));
  const rest = Math.max(seconds - STEP_SECONDS * steps, seconds / 2);
  return { nearRows: Math.ceil((0.1 * rest) / cost.near), broadRows: Math.ceil((0.9 * rest) / cost.broad), steps };
}

function rowsOf({ calibration, optimum }: Solved, inputs: readonly ExogenousInput[], values?: Values): Float32Array[] {
  const row = toRow(calibration.model, calibration, optimum);
  if (!(optimum.cost < Infinity && row.every(Number.isFinite))) return [];
  const variables = encodeExogenous(inputs, values);
  return [Float32Array.of(...row.subarray(0, FEATURE_COUNT), ...variables, ...row.subarray(FEATURE_COUNT))];
}

/** Each market with its variables and without. */
export function realRows(markets: readonly Solved[], inputs: readonly ExogenousInput[]): Float32Array[] {
  return markets.flatMap((market) => [...rowsOf(market, inputs, market.exogenous), ...rowsOf(market, inputs)]);
}

export function nearRows(
  markets: readonly Solved[],
  { optima, regressions }: { optima: readonly number[][]; regressions: readonly Regression[] },
  count: number,
  random: Random,
): Float32Array[] {
  const draws = markets.map((market) => neighboursOf(market, optima));
  return Array.from({ length: draws.length && count }, (_, i) => {
    const market = draws[i % draws.length](random);
    const present = random.chance(ABSENT.all) ? [] : regressions.filter(() => !random.chance(ABSENT.each));
    return market ? rowsOf(market, regressions, drawVariables(present, market.optimum.point, random)) : [];
  }).flat();
}

export function broadRows(
  model: FourierModel,
  inputs: readonly ExogenousInput[],
  count: number,
  random: Random,
): Float32Array[] {
  return Array.from({ length: count }, () => {
    const present = random.chance(MISLEADING) ? inputs : [];
    const values = Object.fromEntries(
      present.map(({ name, mean, deviation }) => [name, random.normal(mean, deviation)]),
    );
    return rowsOf(solvedMarket(model, random), inputs, values);
  }).flat();
}

export function mixedBatch(rows: Record<Source, Float32Array[]>, random: Random): Float32Array[] {
  return (Object.keys(BATCH) as Source[]).flatMap((source) =>
    randomBatch(rows[source], rows[source].length && BATCH[source], random),
  );
}

/** The same network on other variables: those that it had keep their weights, and new ones have no effect yet. */
export function withInputs(
  weights: Weights,
  had: readonly ExogenousInput[],
  wanted: readonly ExogenousInput[],
): Weights {
  const { shape, data: old } = weights["stem.matrix"];
  const width = shape[1];
  const startOf = (variable: number): number => (FEATURE_COUNT + variable) * width;
  const data = new Float32Array(startOf(wanted.length));
  data.set(old.subarray(0, startOf(0)));
  wanted.forEach(({ name }, variable) => {
    const source = had.findIndex((input) => input.name === name);
    if (source >= 0) data.set(old.subarray(startOf(source), startOf(source + 1)), startOf(variable));
  });
  return { ...weights, "stem.matrix": { shape: [data.length / width, width], data } };
}

/**
 * A share of the way from a network to its tuned self, which keeps most of the gain and little of the forgetting
 * (Wortsman et al., "Robust fine-tuning of zero-shot models", 2022).
 */
export function blend(before: Weights, tuned: Weights, share: number): Weights {
  return mapWeights(before, ({ shape, data }, name) => {
    return { shape, data: data.map((weight, i) => weight + share * (tuned[name].data[i] - weight)) };
  });
}
