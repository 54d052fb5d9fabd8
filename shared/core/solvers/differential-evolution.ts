// Each member carries its own step size and crossover rate, which survive with the trials that they improve: Brest et
// al., "Self-adapting control parameters in differential evolution" (2006). So does its choice between rand/1 and the
// current-to-pbest/1 of Zhang and Sanderson, "JADE" (2009).
import { byCost, type Method, withinCube } from "./evolution.ts";

const REDRAW_CHANCE = 0.1;
const ELITE_SHARE = 0.2;

export const differentialEvolution: Method = {
  propose({ population, random }) {
    const elite = byCost(population).slice(0, Math.ceil(ELITE_SHARE * population.length));
    return population.map(({ point, memory }, self) => {
      const inherit = (slot: number, low: number): number =>
        memory.length === 0 || random.chance(REDRAW_CHANCE) ? random.uniform(low, 1) : memory[slot];
      const [step, crossover, greed] = [inherit(0, 0.1), inherit(1, 0), inherit(2, 0)];
      const chosen = new Set([self]);
      while (chosen.size < 4) chosen.add(random.below(population.length));
      const [, a, b, c] = [...chosen].map((index) => population[index].point);
      const leader = random.pick(elite).point;
      const surelyCrossed = random.below(point.length);
      return {
        point: point.map((x, i) => {
          if (i !== surelyCrossed && !random.chance(crossover)) return x;
          const base = greed > 0.5 ? x + step * (leader[i] - x) : c[i];
          return withinCube(base + step * (a[i] - b[i]), x);
        }),
        memory: [step, crossover, greed],
      };
    });
  },

  select: ({ population }, trials) =>
    population.map((member, i) => (trials[i].cost <= member.cost ? trials[i] : member)),
};
