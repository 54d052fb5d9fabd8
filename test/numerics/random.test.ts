import { expect, test } from "vitest";
import { Random } from "../../shared/core/numerics/random.ts";
import { mean } from "../../shared/core/numerics/statistics.ts";

const draws = (count, draw) => Array.from({ length: count }, (_, i) => draw(i));

test("the same keys give the same stream, and any other keys another", () => {
  const first = (...keys) => new Random(...keys).uint32();
  expect(first(1, 2)).toBe(first(1, 2));
  expect(new Set([first(1, 2), first(2, 1), first(1), first(1, 2, 0), first(2 ** 32 + 1, 2), first(-1, 2)]).size).toBe(
    6,
  );
});

test("normals have the right mean and autocorrelation to 0.015 and variance to 0.02, within one stream and across neighbouring streams", () => {
  const random = new Random(1);
  for (const sample of [draws(50_000, () => random.normal()), draws(50_000, (i) => new Random(7, i).normal())]) {
    expect(Math.abs(mean(sample))).toBeLessThan(0.015);
    expect(Math.abs(mean(sample.map((x) => x * x)) - 1)).toBeLessThan(0.02);
    expect(Math.abs(mean(sample.map((x, i) => x * sample.at(i - 1))))).toBeLessThan(0.015);
  }
});
