import { expect, test } from "vitest";
import { Random } from "../../shared/core/numerics/random.ts";
import { median, quantile, rounded } from "../../shared/core/numerics/statistics.ts";

test("rounding to significant digits agrees with toPrecision, but for ties", () => {
  const random = new Random(3);
  for (let draw = 0; draw < 2000; draw++) {
    const [value, digits] = [random.normal() * 10 ** random.uniform(-30, 30), 1 + random.below(7)];
    expect(rounded(value, digits)).toBe(Number(value.toPrecision(digits)));
  }
  expect([0, Infinity, Number.NaN].map((value) => rounded(value, 3))).toEqual([0, Infinity, Number.NaN]);
});

test("quantiles of few values and of many are those of the sorted list, with NaN last", () => {
  const random = new Random(4);
  for (let size = 1; size < 100; size++) {
    const values = Array.from({ length: size }, () => (random.chance(0.1) ? Number.NaN : random.below(20)));
    const sorted = Float64Array.from(values).sort();
    expect([quantile(values, 0), quantile(values, 1)]).toEqual([sorted[0], sorted[size - 1]]);
    expect(median(values)).toBe((sorted[(size - 1) >> 1] + sorted[size >> 1]) / 2);
  }
  expect(median([])).toBeNaN();
});
