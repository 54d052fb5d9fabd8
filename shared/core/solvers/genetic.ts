// The operators of Mebane and Sekhon, "Genetic optimization using derivatives: the rgenoud package for R" (2011).
import type { Random } from "../numerics/random.ts";
import { byCost, type Member, type Method, withinCube } from "./evolution.ts";

/** The best of each generation are cloned into the next. */
const CLONED_SHARE = 1 / 8;
/** How fast non-uniform mutations shrink. */
const COOLING = 4;

type Operator = (parent: () => Member, random: Random, progress: number) => number[];

function changeOne({ point }: Member, random: Random, change: (x: number) => number): number[] {
  const i = random.below(point.length);
  return point.with(i, change(point[i]));
}

function towardsBound(x: number, random: Random, progress: number): number {
  return x + (random.below(2) - x) * random.uniform() * (1 - progress) ** COOLING;
}

const OPERATORS: Record<string, Operator> = {
  uniformMutation: (parent, random) => changeOne(parent(), random, () => random.uniform()),
  boundaryMutation: (parent, random) => changeOne(parent(), random, () => random.below(2)),
  nonUniformMutation: (parent, random, progress) =>
    changeOne(parent(), random, (x) => towardsBound(x, random, progress)),
  wholeNonUniformMutation: (parent, random, progress) => parent().point.map((x) => towardsBound(x, random, progress)),
  polytopeCrossover(parent, random) {
    let blend = parent().point;
    for (let count = 2; count <= Math.max(2, blend.length); count++) {
      const [{ point }, share] = [parent(), random.uniform(0, 2 / count)];
      blend = blend.map((x, i) => x + share * (point[i] - x));
    }
    return blend;
  },
  simpleCrossover(parent, random) {
    const [first, second, share] = [parent().point, parent().point, random.uniform()];
    const cut = random.below(first.length);
    return first.map((x, i) => (i < cut ? x : x + share * (second[i] - x)));
  },
  heuristicCrossover(parent, random) {
    const [better, worse] = byCost([parent(), parent()]);
    const reach = random.uniform();
    return better.point.map((x, i) => withinCube(x + reach * (x - worse.point[i]), x));
  },
};
const OPERATOR_LIST = Object.values(OPERATORS);

export const geneticAlgorithm: Method = {
  propose({ population, random, progress }) {
    const ranked = byCost(population);
    const parent = (): Member => ranked[Math.floor(ranked.length * random.uniform() ** 2)];
    return Array.from({ length: Math.floor((1 - CLONED_SHARE) * ranked.length) }, () => ({
      point: random.pick(OPERATOR_LIST)(parent, random, progress),
      memory: [],
    }));
  },

  select: ({ population }, trials) => [...byCost(population).slice(0, population.length - trials.length), ...trials],
};
