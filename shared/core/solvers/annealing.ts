// Each member is a Metropolis chain with Cauchy steps (Szu and Hartley, "Fast simulated annealing", 1987). Its memory
// is its step size, which follows its rate of acceptance as in Corana et al. (1987).
import { clamp, quantile } from "../numerics/statistics.ts";
import { type Method, withinCube } from "./evolution.ts";

const FIRST_STEP = 0.1;
/** These balance when about a quarter of the moves are accepted. */
const GROWTH = 1.5;
const SHRINKAGE = 0.87;
/** Some steps ignore the step size, so that a settled chain can still leave its basin. */
const LEAP_CHANCE = 0.2;

export const annealing: Method = {
  propose: ({ population, random }) =>
    population.map(({ point, memory: [step = FIRST_STEP] }) => {
      const size = random.chance(LEAP_CHANCE) ? FIRST_STEP : step;
      const moved = random.below(point.length);
      const move = (x: number): number => withinCube(x + size * Math.tan(Math.PI * random.uniform(-0.5, 0.5)), x);
      return {
        point: point.map((x, i) => (i === moved || random.chance(0.5 / point.length) ? move(x) : x)),
        memory: [step],
      };
    }),

  select({ population, random, progress }, trials) {
    // The spread of the chains' costs sets the temperature, so the objective's unit does not matter.
    const costs = population.map(({ cost }) => cost);
    const temperature = 0.5 * (quantile(costs, 0.25) - quantile(costs, 0)) * (1 - progress) ** 3;
    return population.map((member, i) => {
      const accepted = trials[i].cost - member.cost <= -temperature * Math.log(random.uniform());
      const step = clamp(trials[i].memory[0] * (accepted ? GROWTH : SHRINKAGE), 1e-12, 0.5);
      return { ...(accepted ? trials[i] : member), memory: [step] };
    });
  },
};
