import { expect, test } from "vitest";
import { calibrate } from "../../shared/features/calibrations/calibrate.ts";
import { priceOptions } from "../../shared/features/pricing/options.ts";
import { memoryServices } from "../support/jobs.ts";
import { codes } from "../support/warnings.ts";
import { european, expectNear, priceBook } from "./monte-carlo/support.ts";

const services = memoryServices();
const VOL = 0.007;
const FORWARDS = { 0.5: 0, 1: 0, 2: 0.02 };

/** Flat normal vols on a steep curve. Over a shift of 3%, the total Black variance falls from one year to two. */
async function caplets(shift, fixed?) {
  const forwards = [1, 2].map((expiry) => ({ expiry, forward: FORWARDS[expiry] }));
  const quotes = forwards.flatMap(({ expiry, forward }) =>
    [-0.01, -0.005, 0, 0.005, 0.01].map((offset) => ({ expiry, strike: forward + offset, impliedVol: VOL })),
  );
  const market = { underlying: "CAP", asOf: "2026-01-05", volType: "normal", shift, rate: 0, forwards, quotes };
  return { calibrationId: (await calibrate({ model: "sabr", market, fixed }, services)).id };
}

const atTheMoney = (expiry) => ({ type: "call", strike: FORWARDS[expiry], expiry });
const bachelier = (years) => VOL * Math.sqrt(years / (2 * Math.PI));
const bookOn = (source, expiry, more = {}) =>
  priceBook({ ...source, instruments: [european(atTheMoney(expiry))], paths: 8192, ...more }, services);

test("a caplet in a book has Bachelier's price, or else a warning that no local vol gives it", async () => {
  const [narrow, wide] = [await caplets(0.03), await caplets(1)];
  const missed = await bookOn(narrow, 2);
  expect(missed.prices[0].price).toBeGreaterThan(1.05 * bachelier(2));
  expect(codes(missed)).toContain("imprecise-local-vol");
  for (const [source, expiry] of [
    [narrow, 0.5],
    [wide, 2],
  ]) {
    const book = await bookOn(source, expiry);
    expectNear(book.prices[0], bachelier(expiry), 2e-5, 2e-3 * bachelier(expiry));
    expect(codes(book)).not.toContain("imprecise-local-vol");
  }

  const options = [atTheMoney(2)];
  const exact = await priceOptions({ ...narrow, options }, services);
  expect(exact.prices[0].price).toBeCloseTo(bachelier(2), 7);
  expect(codes(exact)).toEqual([]);
  const american = { ...narrow, market: { onFutures: true }, options: [{ ...atTheMoney(2), exercise: "american" }] };
  expect(codes(await priceOptions(american, services))).toContain("imprecise-local-vol");
});

test("a book says when its delta does not hold SABR's parameters", async () => {
  // Bachelier's delta at the money is a half.
  const normal = await bookOn(await caplets(0.03), 0.5, { greeks: true });
  expect(normal.prices[0].delta.value).toBeGreaterThan(0.55);
  expect(codes(normal)).toContain("smile-held-by-moneyness");

  const source = await caplets(0.1, { beta: 1 });
  const lognormal = await bookOn(source, 1, { greeks: true });
  const [exact] = (await priceOptions({ ...source, options: [atTheMoney(1)] }, services)).prices;
  expectNear(lognormal.prices[0].delta, exact.delta, 5e-3);
  expect(codes(lognormal)).not.toContain("smile-held-by-moneyness");
});
