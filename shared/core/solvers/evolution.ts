import type { Random } from "../numerics/random.ts";

/** Stands for Infinity, which JSON cannot hold. */
export const UNDEFINED_COST = Number.MAX_VALUE;

/** A genome is whatever is evolved, as JSON. Unless another is named, it is a vector in the unit cube. */
export interface Scored<Genome = number[]> {
  point: Genome;
  cost: number;
}

export interface Trial<Genome = number[]> {
  point: Genome;
  /** Whatever a method keeps about one member. Empty in a newcomer. */
  memory: number[];
}

export interface Member<Genome = number[]> extends Trial<Genome>, Scored<Genome> {}

export interface Generation<Genome = number[]> {
  population: readonly Member<Genome>[];
  random: Random;
  /** The share of the generations that have passed. */
  progress: number;
}

/** A population method for vectors, as one generation's two steps. All its state is in the members. */
export interface Method {
  propose(generation: Generation): Trial[];
  /** The next population, of the same size. `trials` are those proposed, in order, with their costs. */
  select(generation: Generation, trials: readonly Member[]): Member[];
}

export function byCost<Item extends { cost: number }>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => (a.cost < b.cost ? -1 : a.cost > b.cost ? 1 : 0));
}

export function fittest<Item extends { cost: number }>(items: readonly Item[]): Item {
  return items.reduce((best, item) => (item.cost < best.cost ? item : best));
}

/** A move out of the cube goes half way to the wall instead, so that members do not pile up on it. */
export function withinCube(to: number, from: number): number {
  return to < 0 ? from / 2 : to > 1 ? (from + 1) / 2 : to;
}

/** McKay, Beckman and Conover (1979): each coordinate has one point in each of `count` equal strata. */
export function latinHypercube(random: Random, count: number, dimension: number): number[][] {
  const strata = Array.from({ length: dimension }, () => random.permutation(count));
  return Array.from({ length: count }, (_, i) => strata.map((order) => (order[i] + random.uniform()) / count));
}
