import { expect, test } from "vitest";
import { levenbergMarquardt, weightedSquares } from "../../shared/core/solvers/levenberg-marquardt.ts";

const rule = { tolerance: 1e-12, noise: 1e-28, maxIterations: 200 };

const rosenbrock = (lower = [-5, -5], upper = [5, 5]) => ({
  lower,
  upper,
  linearise: ([x, y]) =>
    weightedSquares(
      Float64Array.of(10 * (y - x * x), x),
      Float64Array.of(0, 1),
      Float64Array.of(1, 1),
      Float64Array.of(-20 * x, 1, 10, 0),
    ),
});

test("it follows Rosenbrock's valley to (1, 1)", () => {
  const { point, stop } = levenbergMarquardt(rosenbrock(), [-1.2, 1], rule);
  expect(stop).toBe("converged");
  expect(Math.hypot(point[0] - 1, point[1] - 1)).toBeLessThan(1e-10);
});

test("it meets the certified values of NIST's problem BoxBOD", () => {
  const days = Float64Array.of(1, 2, 3, 5, 7, 10);
  const demand = Float64Array.of(109, 149, 149, 191, 213, 224);
  const linearise = ([hundreds, rate]) => {
    const shape = days.map((day) => -100 * Math.expm1(-rate * day));
    const byRate = days.map((day) => 100 * hundreds * day * Math.exp(-rate * day));
    return weightedSquares(
      shape.map((y) => hundreds * y),
      demand,
      days.map(() => 1),
      Float64Array.of(...shape, ...byRate),
    );
  };
  const { point, cost } = levenbergMarquardt({ lower: [0, 0], upper: [10, 10], linearise }, [1, 0.75], rule);
  expect(100 * point[0]).toBeCloseTo(213.80940889, 3);
  expect(point[1]).toBeCloseTo(0.54723748542, 5);
  expect(cost).toBeCloseTo(1168.0088766, 6);
});

test("it ends exactly on a bound that is in the way, and holds a fixed coordinate", () => {
  const { point } = levenbergMarquardt(rosenbrock([-5, -5], [0.5, 5]), [-1.2, 1], rule);
  expect(point[0]).toBe(0.5);
  expect(point[1]).toBeCloseTo(0.25, 6);
  expect(levenbergMarquardt(rosenbrock([-5, 4], [5, 4]), [1, 0], rule).point[1]).toBe(4);
});

test("out of steps, it says so and gives its best point", () => {
  const { cost, startCost, stop, iterations } = levenbergMarquardt(rosenbrock(), [-1.2, 1], {
    ...rule,
    maxIterations: 5,
  });
  expect({ stop, iterations }).toEqual({ stop: "iteration-limit", iterations: 5 });
  expect(cost).toBeLessThan(startCost);
});
