// From the shards' replicates to each measure of risk, with its error.
import { groupBy, indices } from "../../core/numerics/lists.ts";
import { mean, total } from "../../core/numerics/statistics.ts";
import { notionalOf } from "../pricers/monte-carlo/book.ts";
import { type Estimate, mix, norm, ROUNDING, summarise } from "../pricers/monte-carlo/estimate.ts";
import { REPLICATES } from "../pricers/monte-carlo/tally.ts";
import { type RiskRound, shardsOf } from "./round.ts";
import { type Measure, netWeights, type Study } from "./sensitivity.ts";
import type { RiskOutput } from "./shard.ts";

export interface RiskResult {
  measure: Measure;
  /** For the whole book, with its quantities. */
  total: Estimate;
  /** For one unit of each trade that it moves, by position. */
  byTrade: Map<number, Estimate>;
}

interface Replicated {
  values: number[];
  biases: number[];
  gridBias: number;
  floor: number;
}

/** Less what of it is only its own noise, so it may be below 0. */
function squaredBias({ biases }: Replicated): number {
  const { value, standardError } = summarise(biases, 0);
  return value ** 2 - standardError ** 2;
}

/** The error includes the biases. */
function estimateOf(replicated: Replicated, pool: readonly Replicated[] = [replicated]): Estimate {
  const { value, standardError } = summarise(replicated.values, replicated.floor);
  const bias = Math.max(squaredBias(replicated), mean(pool.map(squaredBias)), 0);
  return { value, standardError: Math.sqrt(standardError ** 2 + bias + replicated.gridBias ** 2) };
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
      const { measure, trades, isByTrade, pool } = sensitivity;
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
        const gridBias = mean(slices.map((slice) => slice[position][row].gridBias ?? 0));
        return {
          measure,
          pool,
          trade,
          quantity,
          values: whole("values"),
          biases: whole("biases"),
          gridBias,
          floor: gain * floor,
        };
      });
    });
  });
  const totals = [...groupBy(rows, ({ measure }) => JSON.stringify(measure)).values()].map((group) => {
    const quantities = group.map(({ quantity }) => quantity);
    const totalOf = (field: "values" | "biases"): number[] =>
      mix(
        group.map((row) => row[field]),
        quantities,
      );
    const floor = norm(group.map((row) => row.quantity * row.floor));
    const gridBias = total(group.map((row) => row.quantity * row.gridBias));
    return { ...group[0], group, values: totalOf("values"), biases: totalOf("biases"), gridBias, floor };
  });
  return totals.map((whole) => ({
    measure: whole.measure,
    total: estimateOf(whole, whole.pool ? totals.filter(({ pool }) => pool === whole.pool) : undefined),
    byTrade: new Map(whole.group.flatMap((row) => (row.trade === undefined ? [] : [[row.trade, estimateOf(row)]]))),
  }));
}
