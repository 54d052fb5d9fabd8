// Networks are judged by the exact pricer, market by market, so a wrong label cannot flatter one.

import type { Session } from "../../core/networks/runtime.ts";
import type { ExogenousInput } from "../../core/networks/surrogate.ts";
import { Random } from "../../core/numerics/random.ts";
import { mean } from "../../core/numerics/statistics.ts";
import type { FourierModel } from "../models/parameters.ts";
import { encodeExogenous } from "../surrogate/exogenous.ts";
import { proposeStarts } from "../surrogate/inverse-network.ts";
import { SMALLEST_RMSE, solvedMarket } from "./examples.ts";
import type { Solved } from "./real-markets.ts";
import { STREAMS } from "./streams.ts";

/** A start that cannot be priced counts as this many times the optimum's RMSE. */
const WORST_RATIO = 100;
/** Fewer real markets than this decide nothing. */
export const FEWEST_MARKETS = 5;

/** One part of the fixed set of markets of every kind. */
export function broadMarkets(model: FourierModel, part: number, count: number): Solved[] {
  const random = new Random(STREAMS.gate, part);
  return Array.from({ length: count }, () => solvedMarket(model, random)).filter((m) => m.optimum.cost < Infinity);
}

/** For each market, ln(the network's RMSE / the optimum's). */
export async function misses(
  session: Session,
  inputs: readonly ExogenousInput[] | undefined,
  markets: readonly Solved[],
): Promise<number[]> {
  const found: number[] = [];
  for (const { calibration, optimum, exogenous } of markets) {
    const { model, smiles, level, objective } = calibration;
    const starts = await proposeStarts(model, session, smiles, level, encodeExogenous(inputs, exogenous));
    const costs = starts.map((start) => (start.every(Number.isFinite) ? objective.cost(start) : Infinity));
    const floor = (SMALLEST_RMSE * level) ** 2;
    found.push(Math.log(Math.min(Math.sqrt((Math.min(...costs) + floor) / (optimum.cost + floor)), WORST_RATIO)));
  }
  return found;
}

/** The geometric mean excess of the network's RMSE over the optimum's: 0.02 is 2%. */
export function scoreOf(found: readonly number[]): number {
  return Math.expm1(mean(found));
}

/** Whether misses are lower than others on the same markets by over two standard errors. */
export function beats(challenger: readonly number[], holder: readonly number[]): boolean {
  if (challenger.length < FEWEST_MARKETS) return false;
  const gains = holder.map((miss, i) => miss - challenger[i]);
  const gain = mean(gains);
  return gain > 2 * Math.sqrt(mean(gains.map((each) => (each - gain) ** 2)) / (gains.length - 1));
}
