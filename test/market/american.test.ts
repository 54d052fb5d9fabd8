import { expect, test } from "vitest";
import { americanTotalVol, earlyExercisePremium } from "../../shared/quant/market/american.ts";
import { buildSurface } from "../../shared/quant/market/build-surface.ts";
import { forwardAt, knownMarket, knownQuotes, truePrice, trueVol, WORLD, yearsTo } from "../support/chains.ts";

const TWICE = [
  [100, 1.5],
  [280, 1.5],
];

// QuantLib 1.29's FdBlackScholesVanillaEngine at spot 100, with dividends escrowed: 3,000 × 1,000 steps, or 1,500 × 1,000 with dividends.
test.each([
  ["put", 100, 365, 0.05, 0, 0.2, [], 6.09015],
  ["put", 80, 730, 0.05, 0.01, 0.3, [], 5.21451],
  ["put", 95, 30, 0.08, 0, 0.4, [], 2.20604],
  ["put", 110, 365, 0.05, 0.01, 0.3, [], 15.9597],
  ["call", 105, 365, 0.02, 0.07, 0.25, [], 6.06023],
  ["call", 100, 730, -0.01, 0, 0.2, [], 10.491],
  ["put", 60, 1095, 0.06, 0, 0.8, [], 18.37043],
  ["call", 100, 180, 0.04, 0, 0.25, [[170, 2]], 7.62226],
  ["call", 110, 365, 0.03, 0, 0.3, TWICE, 7.95566],
  ["put", 95, 365, 0.05, 0, 0.3, TWICE, 8.39824],
])(
  "QuantLib's American %s at %d for %d days gives back its vol",
  (type, strike, days, rate, payout, vol, cash, price) => {
    const years = days / 365;
    const dividends = cash.map(([day, amount]) => ({ years: day / 365, amount }));
    const risky = dividends.reduce((spot, { years, amount }) => spot - amount * Math.exp(-rate * years), 100);
    const forward = risky * Math.exp((rate - payout) * years);
    const underlying = { spot: 100, years, forward, discount: Math.exp(-rate * years), dividends };
    const found = americanTotalVol(underlying, type === "call", strike, price) / Math.sqrt(years);
    expect(Math.abs(found - vol)).toBeLessThan(4e-4);
  },
);

const americanQuotes = knownQuotes().map(({ expiry, strike, type }) => {
  const years = yearsTo(expiry);
  const underlying = {
    ...WORLD,
    years,
    forward: forwardAt(years),
    discount: Math.exp(-WORLD.rate * years),
    dividends: [],
  };
  const premium = earlyExercisePremium(underlying, type === "call", strike, trueVol(strike) * Math.sqrt(years));
  const price = truePrice(years, strike, type) + premium;
  return { expiry, strike, type, bid: price - 0.005, ask: price + 0.005 };
});

test.each([WORLD.rate, undefined])("an American chain gives its vols and carry, with the rate given as %s", (rate) => {
  const { surface } = buildSurface(
    knownMarket({ quotes: americanQuotes, exercise: "american", spot: WORLD.spot, rate }),
  );
  for (const { years, forward } of surface.slices) expect(forward / forwardAt(years)).toBeCloseTo(1, 4);
  for (const [i, vol] of surface.vol.entries()) expect(vol).toBeCloseTo(trueVol(surface.strike[i]), 3);
});

test("American quotes without a spot are refused, unless they are on futures", () => {
  const market = knownMarket({ quotes: americanQuotes, exercise: "american" });
  expect(() => buildSurface(market)).toThrow(/need the spot/);
  expect(buildSurface({ ...market, onFutures: true }).surface.slices).toHaveLength(3);
});

/** A flat vol of 25% at spot 100, priced by the tree of Cox, Ross and Rubinstein (1979), and quoted to the cent. */
function treeMarket(rate, carry) {
  const quotes = [30 / 365, 0.5, 1, 2].flatMap((years) =>
    Array.from({ length: 17 }, (_, i) => 60 + 5 * i).flatMap((strike) =>
      ["call", "put"].map((type) => {
        const [steps, sign] = [400, type === "call" ? 1 : -1];
        const [up, growth] = [Math.exp(0.25 * Math.sqrt(years / steps)), Math.exp((rate * years) / steps)];
        const chance = (growth - 1 / up) / (up - 1 / up);
        const values = new Float64Array(steps + 2);
        for (let step = steps; step >= 0; step--)
          for (let i = 0, spot = 100 / up ** step; i <= step; i++, spot *= up * up)
            values[i] = Math.max((chance * values[i + 1] + (1 - chance) * values[i]) / growth, sign * (spot - strike));
        const cents = Math.round(100 * values[0]);
        return { expiry: years, strike, type, bid: Math.max(cents - 1, 0) / 100, ask: (cents + 1) / 100 };
      }),
    ),
  );
  return { spot: 100, exercise: "american", quotes, ...carry };
}

test("puts at their exercise value spoil no vol, though they are below the forward", () => {
  const { surface } = buildSurface(treeMarket(0.14, { rate: 0.14, dividendYield: 0 }));
  expect(surface.slices).toHaveLength(4);
  for (const vol of surface.vol) expect(vol).toBeCloseTo(0.25, 2);
});

test.each([
  [0.04, []],
  [0.14, ["uncertain-rate"]],
])("a rate of %d read through early exercise gives the warnings %j", (rate, codes) => {
  const { surface, warnings } = buildSurface(treeMarket(rate));
  const { discount, years } = surface.slices.at(-1);
  expect(Math.abs(-Math.log(discount) / years / rate - 1)).toBeLessThan(0.1);
  expect(warnings.map(({ code }) => code)).toEqual(codes);
});
