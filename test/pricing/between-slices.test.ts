import { expect, test } from "vitest";
import { Random } from "../../shared/core/numerics/random.ts";
import { blackPrice } from "../../shared/quant/market/black.ts";
import { sabr } from "../../shared/quant/models/sabr/formula.ts";
import { findArbitrage } from "../../shared/quant/models/svi/arbitrage.ts";
import { svi } from "../../shared/quant/models/svi/formula.ts";
import { smileAt } from "../../shared/quant/pricers/smiles/slice-prices.ts";
import { testApi } from "../support/api.ts";

const api = testApi();
const market = { spot: 1, rate: 0.03, dividendYield: 0.01 };
const FLAT = {
  svi: (years) => ({ years, a: 0.04 * years, b: 0, rho: 0, m: 0, sigma: 0.1 }),
  sabr: (years) => ({ years, alpha: 0.2, beta: 1, rho: 0, nu: 0 }),
};

test.each(["svi", "sabr"])(
  "flat %s slices give Black's prices and Greeks to 1e-5, even just past one",
  async (model) => {
    const options = [0.05, 0.25, 0.2500001, 0.2501, 0.5, 1, 2].flatMap((expiry) =>
      [0.7, 0.87, 1, 1.2].map((strike) => ({ expiry, strike, type: "put" })),
    );
    const parameters = { slices: [1 / 12, 0.25, 1].map(FLAT[model]) };
    const { prices } = await api.post("/v1/prices", { model, parameters, market, options });
    const black = await api.post("/v1/prices", { model: "black-scholes", parameters: { sigma: 0.2 }, market, options });
    black.prices.forEach((expected, i) => {
      for (const name in expected) expect(Math.abs(prices[i][name] - expected[name]), name).toBeLessThan(1e-5);
    });
  },
);

const random = new Random(16);
const between = (low, high) => low + (high - low) * random.uniform();
const logBetween = (low, high) => Math.exp(between(Math.log(low), Math.log(high)));

/** The least butterfly and calendar spread of puts at these times, each as a share of its middle or later put. */
function leastSpread(model, slices, times, deviation) {
  const ks = Array.from({ length: 81 }, (_, i) => deviation * Math.sinh((i - 40) / 14));
  const rows = times.map((years) => {
    const smile = smileAt(model, slices, {}, { years, forward: 1 });
    return ks.map((k) => blackPrice(k, Math.sqrt(years) * smile({ forward: 1, k, years, isNormal: false })));
  });
  const spreads = rows.flatMap((row, time) =>
    ks.slice(1, -1).flatMap((k, i) => {
      const [low, middle, high] = [i, i + 1, i + 2].map(
        (j) => row[j] + Math.max((k < 0 ? 1 : -1) * Math.expm1(ks[j]), 0),
      );
      const share = (Math.exp(k) - Math.exp(ks[i])) / (Math.exp(ks[i + 2]) - Math.exp(ks[i]));
      const spread = [(1 - share) * low + share * high - middle, middle - (rows[time - 1]?.[i + 1] ?? 0)];
      return spread.map((value) => value / (middle + 1e-14));
    }),
  );
  return Math.min(...spreads);
}

const during = ([first, last]) =>
  [0, 0.01, 0.1, 0.3, 0.5, 0.8, 0.99, 1].map((share) => first.years + share * (last.years - first.years));

test("between SVI slices of any two shapes, no butterfly or calendar spread is below −1e-9 of its option", () => {
  const draw = (deviation) => {
    const [b, rho, sigma] = [logBetween(0.1, 2.5) * deviation, between(-0.99, 0.99), logBetween(0.05, 3) * deviation];
    const a = logBetween(0.05, 1) * deviation ** 2 - b * sigma * Math.sqrt(1 - rho * rho);
    const slice = { a, b, rho, m: between(-3, 3) * deviation, sigma };
    return findArbitrage([slice]).length === 0 ? slice : draw(deviation);
  };
  for (let pairs = 0; pairs < 100; ) {
    const deviation = logBetween(0.02, 0.8);
    const shapes = [draw(deviation), draw(deviation * logBetween(1, 4))];
    if (findArbitrage(shapes).length > 0) continue;
    pairs++;
    const slices = shapes.map((slice, i) => ({ years: 1 + i, slice }));
    expect(leastSpread(svi, slices, during(slices), deviation), JSON.stringify(shapes)).toBeGreaterThan(-1e-9);
  }
});

test("between SABR slices of any two shapes, no butterfly or calendar spread is below −1e-9 of its option", () => {
  for (let pairs = 0; pairs < 100; ) {
    const [first, vol, beta] = [logBetween(0.02, 3), logBetween(0.1, 0.6), between(0, 1)];
    const slices = [first, first * logBetween(1.05, 5)].map((years) => {
      const nu = logBetween(0.1, 1.3) / Math.sqrt(years);
      return { years, slice: { alpha: vol * logBetween(0.8, 1.3), beta, rho: between(-0.9, 0.9), nu } };
    });
    const deviation = vol * Math.sqrt(first);
    const ownTimes = slices.map(({ years }) => years);
    if (!(leastSpread(sabr, slices, ownTimes, deviation) >= 0)) continue;
    pairs++;
    expect(leastSpread(sabr, slices, during(slices), deviation), JSON.stringify(slices)).toBeGreaterThan(-1e-9);
  }
});

test("a SABR put that costs more of its strike than the next one up is warned of, though the prices are convex", async () => {
  const parameters = { slices: [{ years: 5, alpha: 0.174, beta: 0.02, rho: 0.44, nu: 0.518 }] };
  const options = [0.04, 0.05, 0.06].map((strike) => ({ expiry: 5, strike, type: "put" }));
  const request = { model: "sabr", parameters, market: { spot: 1, rate: 0, dividendYield: 0 }, options };
  const { prices, warnings } = await api.post("/v1/prices", request);
  const [low, middle, high] = prices.map(({ price }) => price);
  expect([low + high > 2 * middle, low / 0.04 > high / 0.06]).toEqual([true, true]);
  expect(warnings).toMatchObject([{ code: "negative-density" }]);
});
