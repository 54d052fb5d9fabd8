import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_STEPS, timeGrid } from "../../../shared/quant/pricers/monte-carlo/grid.ts";

test("any demands give a rising grid through every date and within the limit, or a refusal that they deserve", () => {
  const magnitude = (low, high) => fc.double({ min: low, max: high, noNaN: true }).map((power) => 10 ** power);
  const demand = fc.record({
    expiry: magnitude(-4, 2),
    count: fc.integer({ min: 1, max: 300 }),
    density: magnitude(0, 30),
  });
  fc.assert(
    fc.property(fc.array(demand, { minLength: 1, maxLength: 4 }), magnitude(0, 4), (given, minStepsPerYear) => {
      const demands = given.map(({ expiry, count, density }) => ({
        expiry,
        dates: Array.from(
          { length: count },
          (_, i) => (Math.round((2 ** 30 * expiry * (i + 1)) / count) || 1) / 2 ** 30,
        ),
        stepsPerYear: density,
      }));
      const dates = demands.flatMap((each) => each.dates);
      let times: number[];
      try {
        times = timeGrid({ levels: [{ stride: 1, weight: 1 }], minStepsPerYear }, demands);
      } catch (error) {
        expect(error.code).toBe("too-large");
        expect(Math.max(...dates) * minStepsPerYear + dates.length).toBeGreaterThan(MAX_STEPS);
        return;
      }
      const nodes = new Set(times);
      expect(times.length - 1).toBeLessThanOrEqual(MAX_STEPS);
      expect(dates.every((date) => nodes.has(date)) && times.every((time, i) => !(time <= times[i - 1]))).toBe(true);
    }),
    { numRuns: 40 },
  );
});
