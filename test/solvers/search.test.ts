import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { searchInTurn } from "../../shared/core/solvers/archipelago.ts";
import { bfgs } from "../../shared/core/solvers/bfgs.ts";
import { FORMULA_EFFORT, formulaProblem } from "../../shared/core/solvers/formula-problem.ts";
import { searchSettings } from "../../shared/core/solvers/search-settings.ts";
import { boxSearch, METHODS } from "../../shared/core/solvers/vectors.ts";

const cube = (dimension, low, high) => ({ lower: Array(dimension).fill(low), upper: Array(dimension).fill(high) });
const sum = (values) => values.reduce((a, b) => a + b, 0);
const search = (problems, options) =>
  searchInTurn(boxSearch(problems, searchSettings(problems, FORMULA_EFFORT, options)));

const rosenbrock = (p) => sum(p.slice(1).map((x, i) => 100 * (x - p[i] ** 2) ** 2 + (1 - p[i]) ** 2));
const rastrigin = (p) => sum(p.map((x) => 10 + (x - 1) ** 2 - 10 * Math.cos(2 * Math.PI * (x - 1))));

// The asymmetric double claw: Marron and Wand, "Exact mean integrated squared error" (1992), density 13.
function claw([x]) {
  const bell = (mean, sd) => Math.exp(-0.5 * ((x - mean) / sd) ** 2) / (sd * Math.sqrt(2 * Math.PI));
  const spikes = [0.5, 1, 1.5].map((mean) => (bell(-mean, 0.01) + 7 * bell(mean, 0.07)) / 300);
  return -0.46 * (bell(-1, 2 / 3) + bell(1, 2 / 3)) - sum(spikes);
}

describe.each(Object.keys(METHODS))("%s", (method) => {
  test("finds the claw's true peak from every seed, and reports it once", async () => {
    for (let seed = 1; seed <= 100; seed++) {
      const options = { method, seed, islands: 1, population: 100, generations: 10 };
      const [{ best, minima }] = (await search([formulaProblem(claw, cube(1, -10, 10))], options)).problems;
      expect(Math.abs(best.cost + 0.4113123267508)).toBeLessThan(1e-10);
      for (const other of minima.slice(1)) expect(Math.abs(other.exact[0] - best.exact[0])).toBeGreaterThan(0.05);
    }
  });

  test("finds Rastrigin's minimum among a thousand others, with no polish", async () => {
    const { problems, history } = await search([formulaProblem(rastrigin, cube(3, -5.12, 5.12))], {
      method,
      polish: false,
    });
    expect(problems[0].best.cost).toBeLessThan(1e-3);
    expect(history.at(-1).cost).toBe(problems[0].best.cost);
    expect(history.every(({ cost }, i) => i === 0 || cost <= history[i - 1].cost)).toBe(true);
  });

  test("stays in any box, counts its evaluations, and returns the best point that it saw", async () => {
    const range = fc.tuple(fc.integer({ min: -50, max: 50 }), fc.constantFrom(0, 1e-9, 0.3, 1e6));
    const options = fc.record({ seed: fc.integer(), islands: fc.integer({ min: 1, max: 3 }), polish: fc.boolean() });
    const property = fc.asyncProperty(
      fc.array(range, { minLength: 1, maxLength: 3 }),
      options,
      async (ranges, rest) => {
        const [lower, upper] = [ranges.map(([low]) => low / 7), ranges.map(([low, width]) => low / 7 + width)];
        const seen = [];
        const cost = (point) => {
          if (!point.every((x, i) => x >= lower[i] && x <= upper[i])) throw new Error(`${point} is outside`);
          seen.push(rastrigin(point));
          return seen.at(-1);
        };
        const small = { ...rest, method, population: 4, generations: 25 };
        const { problems, evaluations } = await search([formulaProblem(cost, { lower, upper })], small);
        expect(evaluations).toBe(seen.length);
        expect(problems[0].best.cost).toBe(rastrigin(problems[0].best.exact));
        if (!rest.polish) expect(problems[0].best.cost).toBe(Math.min(...seen));
      },
    );
    await fc.assert(property, { numRuns: 25 });
  });

  test("searches several problems at once, around where they are undefined", async () => {
    const costs = [([x]) => x - Math.log(x - 3), ([x, y]) => Math.sqrt(1 - x * x - y * y) * 0 + x + y];
    const problems = costs.map((cost, i) => formulaProblem(cost, cube(i + 1, -5, 5)));
    const [line, disc] = (await search(problems, { method, generations: 100 })).problems;
    expect(line.best.exact[0]).toBeCloseTo(4, 6);
    expect(disc.best.cost).toBeCloseTo(-Math.SQRT2, 2);
  });
});

test("a warm start is polished, and reaches the first island only if it is wanted", async () => {
  const needle = ([x]) => Math.min(1, 1e12 * (x - 0.123) ** 2);
  const problem = { ...formulaProblem(needle, cube(1, -1, 1)), warmStarts: async () => [[0.1230001]] };
  const cost = async (warmStart) => (await search([problem], { warmStart, generations: 1 })).problems[0].best.cost;
  expect(await cost(true)).toBeLessThan(1e-6);
  expect(await cost(false)).toBe(1);
});

test("the best member of each island migrates to its neighbour", async () => {
  const options = { islands: 3, population: 6, generations: 2, polish: false };
  const [{ populations, best }] = (await search([formulaProblem(rastrigin, cube(4, -5, 5))], options)).problems;
  expect(populations.filter((members) => members.some(({ cost }) => cost === best.cost))).toHaveLength(2);
});

describe("BFGS", () => {
  test("follows Rosenbrock's valley", () => {
    const { point, evaluations } = bfgs(rosenbrock, cube(2, -5, 5), [-1.2, 1]);
    for (const x of point) expect(x).toBeCloseTo(1, 6);
    expect(evaluations).toBeLessThan(1000);
  });

  test("ends exactly on a bound that holds it", () => {
    const { point } = bfgs(rosenbrock, { lower: [-2, -2], upper: [0.5, 2] }, [-1.2, 1]);
    expect(point).toEqual([0.5, expect.closeTo(0.25, 7)]);
  });

  test("copes with variables of very different sizes", () => {
    const cost = ([x, y]) => rosenbrock([x / 1e6, y * 1e6]);
    expect(bfgs(cost, { lower: [-5e6, -5e-6], upper: [5e6, 5e-6] }, [-1.2e6, 1e-6]).cost).toBeLessThan(1e-12);
  });
});
