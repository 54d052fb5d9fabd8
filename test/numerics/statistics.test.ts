import { expect, test } from "vitest";
import { Random } from "../../shared/core/numerics/random.ts";
import { rounded } from "../../shared/core/numerics/statistics.ts";

test("rounding to significant digits agrees with toPrecision, but for ties", () => {
  const random = new Random(3);
  for (let draw = 0; draw < 2000; draw++) {
    const [value, digits] = [random.normal() * 10 ** random.uniform(-30, 30), 1 + random.below(7)];
    expect(rounded(value, digits)).toBe(Number(value.toPrecision(digits)));
  }
  expect([0, Infinity, Number.NaN].map((value) => rounded(value, 3))).toEqual([0, Infinity, Number.NaN]);
});
