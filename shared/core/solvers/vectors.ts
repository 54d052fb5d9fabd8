// The genome of a problem in a box: a vector in the unit cube.
import { thinned } from "../numerics/lists.ts";
import { median } from "../numerics/statistics.ts";
import { annealing } from "./annealing.ts";
import type { IslandSettings, Search, SearchState } from "./archipelago.ts";
import { basinSeeds, distinctMinima } from "./basins.ts";
import { differentialEvolution } from "./differential-evolution.ts";
import {
  fittest,
  latinHypercube,
  type Member,
  type Method,
  type Scored,
  type Trial,
  UNDEFINED_COST,
} from "./evolution.ts";
import { geneticAlgorithm } from "./genetic.ts";
import type { Breeder, Epoch } from "./island.ts";
import { particleSwarm } from "./particle-swarm.ts";
import { type Bounds, UnitCube } from "./unit-cube.ts";

export const METHODS = { de: differentialEvolution, ga: geneticAlgorithm, pso: particleSwarm, annealing };
export type MethodName = keyof typeof METHODS;

export interface SearchSettings extends IslandSettings {
  method: MethodName;
}

export interface BoxProblem extends Bounds {
  /** Scores a generation. A cost that is not finite marks a point where the problem is undefined. */
  costs(points: readonly (readonly number[])[]): number[] | Promise<number[]>;
  /** Descends to the nearest minimum. */
  polish(start: readonly number[]): Promise<Scored & { evaluations: number }>;
  warmStarts?(): Promise<number[][]>;
}

export interface BoxPoint extends Scored {
  /** `point` in the box's own coordinates, which the unit cube would round. */
  exact: number[];
}

export type BoxSearchState = SearchState<number[], BoxPoint>;

/** Candidates are chosen among about this many points, since the choice takes quadratic time. */
const SAMPLE_SIZE = 400;
const COLLAPSED_WIDTH = 1e-10;

function hasCollapsed(population: readonly Member[]): boolean {
  const [{ point: first }] = population;
  return population.every(({ point }) => point.every((x, i) => Math.abs(x - first[i]) < COLLAPSED_WIDTH));
}

/**
 * It polishes candidates from different basins. The polished points do not join the population: one of them would beat
 * all other members and draw them into its basin, which may be the wrong one.
 */
function vectorBreeder(problem: BoxProblem, method: Method, epoch: Epoch<number[]>): Breeder<number[], BoxPoint> {
  const cube = new UnitCube(problem);
  const visited: Scored[] = [];
  let guesses: number[][] = [];
  let evaluations = 0;
  let foundersMedian: number | undefined;
  const promising = (members: readonly Scored[], founders: readonly Scored[]): Scored[] => {
    const typical = foundersMedian ?? median(founders.map(({ cost }) => cost));
    foundersMedian = typical;
    return members.filter(({ cost }) => cost <= typical && cost < UNDEFINED_COST);
  };
  async function score(trials: Trial[]): Promise<Member[]> {
    const costs = await problem.costs(trials.map(({ point }) => cube.toBox(point)));
    evaluations += trials.length;
    return trials.map(({ point, memory }, i) => {
      return { point, memory, cost: Number.isFinite(costs[i]) ? costs[i] : UNDEFINED_COST };
    });
  }

  return {
    async draw(size) {
      guesses = ((epoch.warmStart && (await problem.warmStarts?.())) || []).map((point) => cube.fromBox(point));
      const drawn = latinHypercube(epoch.random, Math.max(size - guesses.length, 0), cube.dimension);
      return score([...guesses, ...drawn].slice(0, size).map((point) => ({ point, memory: [] })));
    },

    async breed(generation) {
      const trials = await score(method.propose(generation));
      visited.push(...promising(trials, generation.population));
      return { population: method.select(generation, trials), trials };
    },

    async polish(founders, best) {
      const minima: BoxPoint[] = [];
      if (epoch.polishes > 0) {
        const sample = [best, ...founders, ...thinned(visited, Math.ceil(visited.length / SAMPLE_SIZE))];
        const seeds = basinSeeds(promising(sample, founders), epoch.known, epoch.polishes).map(({ point }) => point);
        for (const start of new Set([...guesses, ...seeds])) {
          const { point, cost, evaluations: used } = await problem.polish(cube.toBox(start));
          evaluations += used;
          if (Number.isFinite(cost)) minima.push({ point: cube.fromBox(point), exact: point, cost });
        }
      }
      const evolved = { point: best.point, exact: cube.toBox(best.point), cost: best.cost };
      return { best: fittest([...minima, evolved]), minima };
    },

    evaluations: () => evaluations,
  };
}

export function boxSearch(problems: readonly BoxProblem[], settings: SearchSettings): Search<number[], BoxPoint> {
  return {
    settings,
    species: problems.map((problem) => ({
      breeder: (epoch) => vectorBreeder(problem, METHODS[settings.method], epoch),
      distinct: distinctMinima,
      isSettled: (populations) => populations.every(hasCollapsed),
    })),
  };
}
