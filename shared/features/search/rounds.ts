// What the kinds of job that search share: an island is a shard, and an epoch is a round.

import { epochEnd, type SearchSettings, type SearchState } from "../../core/solvers/archipelago.ts";
import type { Round } from "../../platform/jobs/kind.ts";
import type { SearchReport } from "./schemas.ts";

/** How a kind shows points and costs to the caller. */
export interface Presentation {
  point(point: readonly number[], problem: number): Record<string, number>;
  value(cost: number): number;
}

export function searchRound(settings: SearchSettings, state: SearchState, show: Presentation): Round<SearchState> {
  const latest = state.history.at(-1);
  const [only] = state.problems.length === 1 ? state.problems : [];
  return {
    shards: settings.islands,
    state,
    progress: epochEnd(settings, state) / settings.generations,
    best: latest && {
      value: show.value(only?.best.cost ?? latest.cost),
      point: only && show.point(only.best.exact, 0),
    },
  };
}

export function searchReport(settings: SearchSettings, state: SearchState, show: Presentation): SearchReport {
  const { method, islands, population, seed } = settings;
  const { generation: generations, evaluations, history, problems } = state;
  return {
    method,
    islands,
    population,
    generations,
    seed,
    evaluations,
    history: history.map(({ generation, cost }) => ({ generation, value: show.value(cost) })),
    minima: problems.flatMap(({ minima }, index) =>
      minima.map(({ exact, cost }) => ({
        slice: problems.length > 1 ? index : undefined,
        point: show.point(exact, index),
        value: show.value(cost),
      })),
    ),
  };
}
