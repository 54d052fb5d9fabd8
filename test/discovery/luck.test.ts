import { expect, test } from "vitest";
import { Random } from "../../shared/core/numerics/random.ts";
import { mean } from "../../shared/core/numerics/statistics.ts";
import { deflatedSharpe, luckySharpe, probabilityOfOverfitting } from "../../shared/quant/discovery/luck.ts";
import { trading } from "../../shared/quant/discovery/objectives/trading.ts";

// Bailey and López de Prado, "The deflated Sharpe ratio" (2014), the numerical example.
test("the deflated Sharpe ratio of the paper's example is 0.9004, to four places", () => {
  const returns = { count: 1250, sharpe: 2.5 / Math.sqrt(250), skewness: -3, kurtosis: 10 };
  expect(deflatedSharpe(returns, 100, 0.5 / 250)).toBeCloseTo(0.9004, 4);
});

test("the lucky ratio is the mean of the best of that many normal draws, to 2%, and stays finite for any number", () => {
  const random = new Random(1);
  const bests = Array.from({ length: 400 }, () => Math.max(...Array.from({ length: 200 }, () => random.normal())));
  expect(Math.abs(luckySharpe(200, 1) / mean(bests) - 1)).toBeLessThan(0.02);
  expect(luckySharpe(1e12, 1)).toBeCloseTo(7.1, 1);
  expect(luckySharpe(1, 1)).toBe(0);
});

test("the probability of overfitting is a half for noise, to 0.1, and 0 for a rule that always wins", () => {
  const chance = (seed, edge) => {
    const random = new Random(seed);
    const rules = Array.from({ length: 10 }, (_, rule) =>
      Array.from({ length: 6 }, () => random.normal(rule ? 0 : -edge)),
    );
    return probabilityOfOverfitting(6, (blocks) => rules.map((costs) => mean(blocks.map((block) => costs[block]))));
  };
  expect(Math.abs(mean(Array.from({ length: 100 }, (_, seed) => chance(seed, 0))) - 0.5)).toBeLessThan(0.1);
  expect(chance(1, 10)).toBe(0);
});

const open = (price, cost) => {
  const [objective, stretch] = [
    trading({ price: "price", cost }),
    { firstRow: 0, rows: price.length, columns: { price } },
  ];
  const facts = objective.study(stretch);
  return { objective, facts, scorer: objective.open(stretch, facts) };
};

test("a position's gains, costs, turnover and drawdown are those worked by hand, to 1e-12", () => {
  const { objective, facts, scorer } = open(Float64Array.of(100, 100, 110, 99, 108.9, 108.9), 0.01);
  const values = [Float64Array.of(0, 5, 0.5, -1, -1, 0)];
  const gains = [0.1 - 0.01, -0.05 - 0.005, -0.1 - 0.015, 0];
  const tally = scorer.tally({ values, from: 3, to: 5 }, scorer.tally({ values, from: 1, to: 3 }));
  const sharpe = -0.02 / Math.sqrt(mean(gains.map((gain) => (gain + 0.02) ** 2)));
  const wanted = { sharpe, totalReturn: -0.08, costs: 0.03, maxDrawdown: 0.17, turnover: 0.75, exposure: 0.875 };
  for (const [name, value] of Object.entries(objective.measures(tally, facts)))
    expect(value).toBeCloseTo(wanted[name], 12);
});

test("trading's vector sums are its tally to 1e-6, and its slopes its differences to 1e-6", () => {
  const random = new Random(2);
  const { objective, facts, scorer } = open(
    Float64Array.from({ length: 41 }, () => random.uniform(99, 101)),
    0.001,
  );
  const [outputs, slopes, curvatures] = [1, 2, 3].map(() => Float64Array.from({ length: 41 }, () => random.normal()));
  const range = (values) => ({ values: [values], from: 1, to: 40 });
  const totals = scorer.totals(range(outputs), { slopes: [slopes], curvatures: [curvatures] });
  for (const [i, total] of totals.entries())
    expect(Math.abs(total / scorer.tally(range(outputs))[i] - 1)).toBeLessThan(1e-6);
  for (let row = 1; row < 40; row++) {
    const [up, down] = [1e-6, -1e-6].map((step) =>
      objective.cost(scorer.tally(range(outputs.with(row, outputs[row] + step))), facts),
    );
    expect(slopes[row]).toBeCloseTo((up - down) / 2e-6, 6);
  }
  expect(objective.cost(scorer.totals(range(outputs.with(7, Number.NaN))), facts)).toBeNaN();
});
