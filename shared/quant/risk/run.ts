// Risk takes one round, after the prices. Its shards are pure functions: each makes the scenarios of one study, runs
// them on some replicates, and gives the combinations of their values. `gatherRisk` then estimates them.
import { cached, groupBy, indices } from "../../core/numerics/lists.ts";
import { clamp } from "../../core/numerics/statistics.ts";
import { InputError } from "../../errors.ts";
import { type Exercised, withEarlyExercise } from "../pricers/monte-carlo/american.ts";
import { notionalOf, pathCost, payoffCost } from "../pricers/monte-carlo/book.ts";
import { type Estimate, mix, norm, ROUNDING, summarise } from "../pricers/monte-carlo/estimate.ts";
import { type Goal, overflow } from "../pricers/monte-carlo/limits.ts";
import { firstSteps } from "../pricers/monte-carlo/run.ts";
import { levelsOf, simulate, type Valuation } from "../pricers/monte-carlo/simulate.ts";
import { gridOf } from "../pricers/monte-carlo/steps.ts";
import { batchesOfShard, REPLICATES } from "../pricers/monte-carlo/tally.ts";
import { BLOCK } from "../pricers/monte-carlo/workspace.ts";
import type { Measure, NamedScenario, Study, Term } from "./sensitivity.ts";

/** About the work of a job's risk, in Heston path-steps. Past it, risk takes fewer paths than the prices did. */
const MAX_RISK_WORK = 6e10;
/** Fewer would leave a replicate less than one block. */
const LEAST_PATHS = REPLICATES * BLOCK;
/** Risk is refused if even those paths would take this many times that work. */
const MAX_OVERRUN = 16;
/** Where risk takes fewer paths than the prices, a noisy study takes this many times more, which halves its error. */
const NOISY_FACTOR = 4;
/** A study is cut into shards of about this much work. Each repeats its refits, so they are kept large. */
const SHARD_WORK = 2e9;

/** It is plain JSON. */
export interface RiskRound {
  /** For each study. */
  paths: number[];
  /** For each trade. */
  stepsPerYear: number[];
  /** For each study, how many shards share its replicates. */
  slices: number[];
}

/** By sensitivity, then by trade (or one for the book), then by replicate of the shard. */
export type RiskOutput = { values: number[]; biases: number[] }[][];

export interface RiskResult {
  measure: Measure;
  /** For the whole book, with its quantities. */
  total: Estimate;
  /** For one unit of each trade that it moves, by position. */
  byTrade: Map<number, Estimate>;
}

/** Each scenario of a study once, with all the trades that need it. */
function scenariosOf({ sensitivities }: Study): { scenario: NamedScenario; trades: number[] }[] {
  const needs = new Map<string, { scenario: NamedScenario; lists: Set<readonly number[]> }>();
  for (const { terms, trades } of sensitivities)
    for (const { scenario } of terms)
      cached(needs, scenario.name, () => ({ scenario, lists: new Set() })).lists.add(trades);
  return [...needs.values()].map(({ scenario, lists }) => ({
    scenario,
    trades: [...new Set([...lists].flat())].sort((a, b) => a - b),
  }));
}

/** Each scenario's weight, by its name. Adding them first makes a scenario less itself exactly 0. */
function netWeights(terms: readonly Term[], field: "weight" | "bias"): Map<string, number> {
  const weights = new Map<string, number>();
  for (const { scenario, [field]: weight = 0 } of terms)
    weights.set(scenario.name, (weights.get(scenario.name) ?? 0) + weight);
  return weights;
}

/** A trade that has since ended had no steps in the prices, and may need them in an earlier book. */
function stepsOf({ book }: Study, goal: Goal, stepsPerYear: readonly number[]): number[] {
  return firstSteps(book, goal).map((steps, i) => stepsPerYear[i] || steps);
}

export function riskRound(
  studies: readonly Study[],
  goal: Goal,
  prices: { paths: number; stepsPerYear: number[] },
): RiskRound {
  const { stepsPerYear } = prices;
  const costs = studies.map((study) => {
    const { book, pathSets } = study;
    const times = gridOf(book, stepsOf(study, goal, stepsPerYear));
    const byTrades = new Map<string, number>();
    const costOf = ({ trades }: { trades: number[] }): number =>
      cached(byTrades, `${trades}`, () =>
        payoffCost(
          book,
          trades.map((index) => book.trades[index]),
          times,
        ),
      );
    return scenariosOf(study).reduce(
      (sum, each) => sum + costOf(each),
      (pathSets * pathCost(book, times)) / book.assets.length,
    );
  });
  const affordable = 2 ** Math.floor(Math.log2(MAX_RISK_WORK / costs.reduce((sum, cost) => sum + cost)));
  if (affordable * MAX_OVERRUN < LEAST_PATHS)
    throw new InputError(
      "too-large",
      "This much risk on this book is too much for one job: ask for less, or split the book",
      ["risk"],
    );
  const paths = studies.map(({ isNoisy }) =>
    Math.min(prices.paths, (isNoisy ? NOISY_FACTOR : 1) * Math.max(affordable, LEAST_PATHS)),
  );
  const slices = costs.map((cost, i) =>
    clamp(2 ** Math.round(Math.log2((paths[i] * cost) / SHARD_WORK)), 1, REPLICATES),
  );
  return { paths, stepsPerYear, slices };
}

export function shardsOf({ slices }: RiskRound): { study: number; slice: number }[] {
  return slices.flatMap((count, study) => indices(count).map((slice) => ({ study, slice })));
}

export async function runRiskShard(
  studies: readonly (() => Study)[],
  goal: Goal,
  round: RiskRound,
  index: number,
): Promise<RiskOutput> {
  const { study: position, slice } = shardsOf(round)[index];
  const study = studies[position]();
  const { book } = study;
  const needs = scenariosOf(study);
  const valuations: Valuation[] = [];
  for (const { scenario, trades } of needs) valuations.push({ scenario: await scenario.make(), trades });
  const scenarios = valuations.map(({ scenario }) => scenario);
  const times = gridOf(book, stepsOf(study, goal, round.stepsPerYear), scenarios, study.dates);
  const sampling = {
    seed: goal.seed,
    batches: batchesOfShard(0, round.paths[position], round.slices[position], slice),
    withControls: false,
  };
  const { batches } = simulate(book, times, valuations, sampling);

  const levels = levelsOf(scenarios);
  let column = 0;
  const presentValues = valuations.map(({ scenario, trades }) => {
    const ofTrade = (index: number): [number, Exercised] => {
      const { underlying, payoff } = book.trades[index];
      const discount = scenario.assets[underlying.assets[0]].curve.discount(payoff.expiry);
      const first = levels.length * column++;
      const meanOf = (sums: number[], paths: number): number =>
        levels.reduce((mean, { weight }, level) => mean + (weight * sums[first + level]) / paths, 0);
      const simulated = batches.map(({ sums, paths }) => discount * meanOf(sums, paths));
      return [index, withEarlyExercise(book, scenario, book.trades[index], simulated)];
    };
    return new Map(trades.map(ofTrade));
  });
  const byName = new Map(needs.map(({ scenario }, i) => [scenario.name, presentValues[i]]));

  return study.sensitivities.map(({ terms, trades, isByTrade }) => {
    const [weights, biasWeights] = [netWeights(terms, "weight"), netWeights(terms, "bias")];
    const combined = (holdings: readonly number[]): RiskOutput[number][number] => {
      const [values, biases] = [batches.map(() => 0), batches.map(() => 0)];
      for (const [name, weight] of weights) {
        const biasWeight = biasWeights.get(name) as number;
        const inScenario = byName.get(name) as Map<number, Exercised>;
        for (const index of holdings) {
          const units = isByTrade ? 1 : book.trades[index].quantity;
          const { replicates, gridBias } = inScenario.get(index) as Exercised;
          for (let i = 0; i < values.length; i++) {
            values[i] += units * weight * replicates[i];
            biases[i] += units * (biasWeight * replicates[i] + weight * gridBias);
          }
        }
      }
      if (![...values, ...biases].every(Number.isFinite)) throw overflow();
      return { values, biases };
    };
    return (isByTrade && trades.length > 0 ? trades.map((index) => [index]) : [trades]).map(combined);
  });
}

interface Replicated {
  values: number[];
  biases: number[];
  floor: number;
}

/** The error includes the bias, less what of that is only its own noise. */
function estimateOf({ values, biases, floor }: Replicated): Estimate {
  const [{ value, standardError }, bias] = [summarise(values, floor), summarise(biases, 0)];
  return {
    value,
    standardError: Math.sqrt(standardError ** 2 + Math.max(bias.value ** 2 - bias.standardError ** 2, 0)),
  };
}

/** `floors` are the least errors of each trade's value in one scenario against another. */
export function gatherRisk(
  studies: readonly Study[],
  round: RiskRound,
  outputs: readonly RiskOutput[],
  floors: readonly number[],
): RiskResult[] {
  const shards = shardsOf(round);
  const rows = studies.flatMap(({ book, sensitivities }, study) => {
    const slices = outputs.filter((_, shard) => shards[shard].study === study);
    // A trade that has since ended has no error today, and had one in an earlier book.
    const floorOf = (trade: number): number => floors[trade] || ROUNDING * notionalOf(book, book.trades[trade]);
    return sensitivities.flatMap((sensitivity, position) => {
      const { measure, trades, isByTrade } = sensitivity;
      const gain = norm([...netWeights(sensitivity.terms, "weight").values()]);
      return slices[0][position].map((_, row) => {
        const whole = (field: "values" | "biases"): number[] =>
          indices(REPLICATES).map(
            (i) => slices[i % slices.length][position][row][field][Math.floor(i / slices.length)],
          );
        const trade = isByTrade ? trades[row] : undefined;
        const floor =
          trade === undefined ? norm(trades.map((each) => book.trades[each].quantity * floorOf(each))) : floorOf(trade);
        const quantity = trade === undefined ? 1 : book.trades[trade].quantity;
        return { measure, trade, quantity, values: whole("values"), biases: whole("biases"), floor: gain * floor };
      });
    });
  });
  return [...groupBy(rows, ({ measure }) => JSON.stringify(measure)).values()].map((group) => {
    const quantities = group.map(({ quantity }) => quantity);
    const totalOf = (field: "values" | "biases"): number[] =>
      mix(
        group.map((row) => row[field]),
        quantities,
      );
    const floor = norm(group.map((row) => row.quantity * row.floor));
    return {
      measure: group[0].measure,
      total: estimateOf({ values: totalOf("values"), biases: totalOf("biases"), floor }),
      byTrade: new Map(group.flatMap((row) => (row.trade === undefined ? [] : [[row.trade, estimateOf(row)]]))),
    };
  });
}
