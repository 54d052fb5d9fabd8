// Fine-tuning a live network: what a budget buys, the examples, and the changes made to its weights.

import { mapWeights, type Weights } from "../../core/networks/network.ts";
import type { ExogenousInput } from "../../core/networks/surrogate.ts";
import { randomBatch } from "../../core/networks/trainer.ts";
import type { Random } from "../../core/numerics/random.ts";
import type { Values } from "../models/parameters.ts";
import { encodeExogenous } from "../surrogate/exogenous.ts";
import { FEATURE_COUNT } from "../surrogate/features.ts";
import type { Learner, Solved } from "./learner.ts";
import { drawVariables, type Regression } from "./regression.ts";

export const SOURCES = ["real", "near", "broad"] as const;
export type Source = (typeof SOURCES)[number];

/** Examples of each source in a batch. A new market is learnt quickly; most of the work is not forgetting the others. */
const BATCH: Record<Source, number> = { real: 8, near: 88, broad: 416 };
export const PEAK_RATE = 1.5e-4;
/** The shares of examples that lack all variables and each one, so that a request may lack them too. */
const ABSENT = { all: 0.25, each: 0.15 };
/** The share of broad examples that get meaningless values, as when another desk uses the same name. */
const MISLEADING = 0.03;

const STEP_SECONDS = 0.025;
/** Steps grow with the root of the budget, because many passes over the same broad examples lose what the network knew of others. */
const STEPS_PER_ROOT_SECOND = 40;
/** The shares of the time left for making examples. */
const SHARES = { near: 0.1, broad: 0.9 };

/** The numbers of near and broad examples, and of steps. Unfinished jobs are stored with these field names. */
export interface Workload {
  nearRows: number;
  broadRows: number;
  steps: number;
}

/** From typical costs on one core, not from a clock, so that a job's result depends only on its data. */
export function workloadOf({ seconds: cost }: Learner, seconds: number): Workload {
  const steps = Math.ceil(STEPS_PER_ROOT_SECOND * Math.sqrt(seconds));
  const rest = Math.max(seconds - STEP_SECONDS * steps, seconds / 2);
  return {
    nearRows: Math.ceil((SHARES.near * rest) / cost.near),
    broadRows: Math.ceil((SHARES.broad * rest) / cost.broad),
    steps,
  };
}

function examplesOf(market: Solved | undefined, inputs: readonly ExogenousInput[], values?: Values): Float32Array[] {
  const example = market?.example();
  if (!example) return [];
  const variables = encodeExogenous(inputs, values);
  return [Float32Array.of(...example.subarray(0, FEATURE_COUNT), ...variables, ...example.subarray(FEATURE_COUNT))];
}

/** Each market with its variables and without. */
export function realExamples(markets: readonly Solved[], inputs: readonly ExogenousInput[]): Float32Array[] {
  return markets.flatMap((market) => [...examplesOf(market, inputs, market.exogenous), ...examplesOf(market, inputs)]);
}

export function nearExamples(
  markets: readonly Solved[],
  { optima, regressions }: { optima: readonly number[][]; regressions: readonly Regression[] },
  count: number,
  random: Random,
): Float32Array[] {
  const draws = markets.map((market) => market.neighbours(optima));
  return Array.from({ length: draws.length && count }, (_, i) => {
    const market = draws[i % draws.length](random);
    const present = random.chance(ABSENT.all) ? [] : regressions.filter(() => !random.chance(ABSENT.each));
    return market ? examplesOf(market, regressions, drawVariables(present, market.optimum, random)) : [];
  }).flat();
}

export function broadExamples(
  learner: Learner,
  inputs: readonly ExogenousInput[],
  count: number,
  random: Random,
): Float32Array[] {
  return Array.from({ length: count }, () => {
    const present = random.chance(MISLEADING) ? inputs : [];
    const values = Object.fromEntries(
      present.map(({ name, mean, deviation }) => [name, random.normal(mean, deviation)]),
    );
    return examplesOf(learner.broadMarket(random), inputs, values);
  }).flat();
}

export function mixedBatch(examples: Record<Source, Float32Array[]>, random: Random): Float32Array[] {
  return SOURCES.flatMap((source) => randomBatch(examples[source], examples[source].length && BATCH[source], random));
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
