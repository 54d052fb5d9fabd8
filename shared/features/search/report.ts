// What the caller sees of a search in a box.
import type { BoxSearchState, SearchSettings } from "../../core/solvers/vectors.ts";
import type { Best } from "../../platform/jobs/schemas.ts";
import type { SearchReport } from "./schemas.ts";

/** How a kind shows points and costs to the caller. */
export interface Presentation {
  point(point: readonly number[], problem: number): Record<string, number>;
  value(cost: number): number;
}

export function bestSoFar({ history, problems }: BoxSearchState, show: Presentation): Best | undefined {
  const latest = history.at(-1);
  const [only] = problems.length === 1 ? problems : [];
  return latest && { value: show.value(only?.best.cost ?? latest.cost), point: only && show.point(only.best.exact, 0) };
}

export function searchReport(settings: SearchSettings, state: BoxSearchState, show: Presentation): SearchReport {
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
