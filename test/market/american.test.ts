import { expect, test } from "vitest";
import { americanTotalVol, earlyExercisePremium } from "../../shared/market/american.ts";
import { buildSurface } from "../../shared/market/build-surface.ts";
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
