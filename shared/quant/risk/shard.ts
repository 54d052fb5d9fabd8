// A shard of risk is a pure function. It makes the scenarios of one study, runs them on some replicates, and gives the
// combinations of their values.
import { type Exercised, withEarlyExercise } from "../pricers/monte-carlo/american.ts";
import { type Goal, overflow } from "../pricers/monte-carlo/limits.ts";
import { levelsOf, simulate, type Valuation } from "../pricers/monte-carlo/simulate.ts";
import { gridOf } from "../pricers/monte-carlo/steps.ts";
import { batchesOfShard } from "../pricers/monte-carlo/tally.ts";
import { type RiskRound, shardsOf, stepsOf } from "./round.ts";
import { netWeights, type Study, scenariosOf } from "./sensitivity.ts";

/**
 * By sensitivity, then by trade (or one for the book), then by replicate of the shard. The bias of
 * early exercise's grid is kept apart, so that it cannot cancel that of the bump by chance.
 */
export type RiskOutput = { values: number[]; biases: number[]; gridBias?: number }[][];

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
  const times = gridOf(book, stepsOf(study, goal, round.stepsPerYear), scenarios);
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
  const byName = new Map(
    needs.map(({ scenario: { name, offset = 0 } }, i) => [
      name,
      (index: number) => presentValues[i].get(index + offset),
    ]),
  );

  return study.sensitivities.map(({ terms, trades, isByTrade }) => {
    const [weights, smooth] = [netWeights(terms, "weight"), netWeights(terms, "bias")];
    const kinked = terms.some(({ kinkBias }) => kinkBias) ? netWeights(terms, "kinkBias") : smooth;
    const parts = [...weights].map(([name, weight]) => ({
      name,
      weight,
      ofTrade: byName.get(name) as (index: number) => Exercised,
    }));
    const combined = (holdings: readonly number[]): RiskOutput[number][number] => {
      const [values, biases] = [batches.map(() => 0), batches.map(() => 0)];
      let gridBias = 0;
      for (const index of holdings) {
        const units = isByTrade ? 1 : book.trades[index].quantity;
        const exercised = parts.filter(({ ofTrade }) => ofTrade(index).isExercised).length;
        const biasWeights = exercised > 0 && exercised < parts.length ? kinked : smooth;
        for (const { name, weight, ofTrade } of parts) {
          const biasWeight = biasWeights.get(name) as number;
          const { replicates, gridBias: own } = ofTrade(index);
          gridBias += units * weight * own;
          for (let i = 0; i < values.length; i++) {
            values[i] += units * weight * replicates[i];
            biases[i] += units * biasWeight * replicates[i];
          }
        }
      }
      if (![...values, ...biases, gridBias].every(Number.isFinite)) throw overflow();
      return { values, biases, gridBias: gridBias || undefined };
    };
    return (isByTrade && trades.length > 0 ? trades.map((index) => [index]) : [trades]).map(combined);
  });
}
