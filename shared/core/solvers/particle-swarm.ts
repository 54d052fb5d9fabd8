// The constricted swarm on a ring of Bratton and Kennedy, "Defining a standard for particle swarm optimization" (2007).
// A member's point is the particle's best so far; its memory is its position, then its velocity.
import { fittest, type Method, withinCube } from "./evolution.ts";

const CONSTRICTION = 0.72984;
const ATTRACTION = 2.05;

export const particleSwarm: Method = {
  propose({ population, random }) {
    return population.map((member, self) => {
      const { point: ownBest, memory } = member;
      const leader = fittest([member, population.at(self - 1) ?? member, population[self + 1] ?? population[0]]).point;
      const position = ownBest.map((x, i) => memory[i] ?? x);
      const point = position.map((x, i) => {
        const velocity = memory[ownBest.length + i] ?? (random.uniform() - x) / 2;
        const pull = random.uniform() * (ownBest[i] - x) + random.uniform() * (leader[i] - x);
        return withinCube(x + CONSTRICTION * (velocity + ATTRACTION * pull), x);
      });
      return { point, memory: [...point, ...point.map((x, i) => x - position[i])] };
    });
  },

  select: ({ population }, trials) =>
    population.map((member, i) =>
      trials[i].cost <= member.cost ? trials[i] : { ...member, memory: trials[i].memory },
    ),
};
