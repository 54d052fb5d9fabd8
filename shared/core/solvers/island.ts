import { thinned } from "../numerics/lists.ts";
import type { Random } from "../numerics/random.ts";
import { quantile } from "../numerics/statistics.ts";
import { annealing } from "./annealing.ts";
import { basinSeeds } from "./basins.ts";
import { differentialEvolution } from "./differential-evolution.ts";
import { fittest, latinHypercube, type Member, type Scored, type Trial, UNDEFINED_COST } from "./evolution.ts";
import { geneticAlgorithm } from "./genetic.ts";
import { particleSwarm } from "./particle-swarm.ts";
import { type Bounds, UnitCube } from "./unit-cube.ts";

export const METHODS = { de: differentialEvolution, ga: geneticAlgorithm, pso: particleSwarm, annealing };
export type MethodName = keyof typeof METHODS;

export interface BoxProblem extends Bounds {
  /** Scores a generation. A cost that is not finite marks a point where the problem is undefined. */
  costs(points: readonly (readonly number[])[]): number[] | Promise<number[]>;
  /** Descends to the nearest minimum. */
  polish(start: readonly number[]): Promise<Scored & { evaluations: number }>;
  warmStarts?(): Promise<number[][]>;
}

/** One island's work between two migrations. */
export interface Epoch {
  method: MethodName;
  random: Random;
  /** The members, or how many to draw. */
  population: Member[] | number;
  warmStart: boolean;
  /** It runs the generations after `from`, up to `to`, of `generations` in all. */
  from: number;
  to: number;
  generations: number;
  /** How many distinct candidates to polish. */
  polishes: number;
  /** Minima found earlier, in the unit cube. */
  known: readonly Scored[];
}

export interface Found extends Scored {
  /** `point` in the box's own coordinates, which the unit cube would round. */
  exact: number[];
}

export interface EpochResult {
  population: Member[];
  best: Found;
  minima: Found[];
  /** The lowest cost seen after each generation from `from` to `to`, before any polish. */
  history: number[];
  evaluations: number;
}

/** Candidates are chosen among about this many points, since the choice takes quadratic time. */
const SAMPLE_SIZE = 400;
const COLLAPSED_WIDTH = 1e-10;

export function hasCollapsed(population: readonly Member[]): boolean {
  const [{ point: first }] = population;
  return population.every(({ point }) => point.every((x, i) => Math.abs(x - first[i]) < COLLAPSED_WIDTH));
}

/**
 * Evolves a population, then polishes candidates from different basins. The polished points do not join the
 * population: one of them would beat all other members and draw them into its basin, which may be the wrong one.
 */
export async function runEpoch(problem: BoxProblem, epoch: Epoch): Promise<EpochResult> {
  const { random } = epoch;
  const method = METHODS[epoch.method];
  const cube = new UnitCube(problem);
  let evaluations = 0;
  async function score(trials: Trial[]): Promise<Member[]> {
    const costs = await problem.costs(trials.map(({ point }) => cube.toBox(point)));
    evaluations += trials.length;
    return trials.map(({ point, memory }, i) => {
      return { point, memory, cost: Number.isFinite(costs[i]) ? costs[i] : UNDEFINED_COST };
    });
  }

  const guesses = ((epoch.warmStart && (await problem.warmStarts?.())) || []).map((point) => cube.fromBox(point));
  const draw = (size: number): Trial[] =>
    [...guesses, ...latinHypercube(random, Math.max(size - guesses.length, 0), cube.dimension)]
      .slice(0, size)
      .map((point) => ({ point, memory: [] }));
  const founders = typeof epoch.population === "number" ? await score(draw(epoch.population)) : epoch.population;

  const typicalCost = quantile(
    founders.map(({ cost }) => cost),
    0.5,
  );
  const isPromising = ({ cost }: Scored): boolean => cost <= typicalCost && cost < UNDEFINED_COST;
  const visited: Scored[] = [];
  let population = founders;
  let best = fittest(founders);
  const history = [best.cost];
  for (let passed = epoch.from; passed < epoch.to; passed++) {
    if (!hasCollapsed(population)) {
      const generation = { population, random, progress: passed / epoch.generations };
      const trials = await score(method.propose(generation));
      population = method.select(generation, trials);
      best = fittest([best, ...trials]);
      visited.push(...trials.filter(isPromising));
    }
    history.push(best.cost);
  }

  const minima: Found[] = [];
  if (epoch.polishes > 0) {
    const sample = [best, ...founders, ...thinned(visited, Math.ceil(visited.length / SAMPLE_SIZE))].filter(
      isPromising,
    );
    const seeds = basinSeeds(sample, epoch.known, epoch.polishes).map(({ point }) => point);
    for (const start of new Set([...guesses, ...seeds])) {
      const { point, cost, evaluations: used } = await problem.polish(cube.toBox(start));
      evaluations += used;
      if (Number.isFinite(cost)) minima.push({ point: cube.fromBox(point), exact: point, cost });
    }
  }
  const evolved = { point: best.point, exact: cube.toBox(best.point), cost: best.cost };
  return { population, best: fittest([...minima, evolved]), minima, history, evaluations };
}
