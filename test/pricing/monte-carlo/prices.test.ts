import { describe, expect, test } from "vitest";
import { normalCdf } from "../../../shared/core/numerics/normal.ts";
import { controlMean } from "../../../shared/quant/pricers/monte-carlo/controls.ts";
import {
  asian,
  autocallable,
  barrier,
  bookOf,
  cliquet,
  digital,
  european,
  expectNear,
  heston,
  lookback,
  priceBook,
  rough,
  run,
  source,
  varianceSwap,
} from "./support.ts";

const CARRY = { rate: 0.03, dividendYield: 0.01 };
const BLACK = ["black-scholes", { sigma: 0.25 }];
const HESTON = heston(0.04, 2, 0.05, 0.4, -0.7);
const call = (strike, expiry = 1) => ({ type: "call", strike, expiry });
const put = (strike, expiry = 1) => ({ type: "put", strike, expiry });
const spaced = (count, years = 1) => Array.from({ length: count }, (_, i) => ((i + 1) * years) / count);

function check(model, rows, targetError, carry = CARRY) {
  const { prices } = run(
    bookOf(
      model,
      rows.map(([payoff]) => payoff),
      carry,
    ),
    { targetError },
  );
  for (const [i, [, value, precision]] of rows.entries()) expectNear(prices[i], value, targetError, precision);
}

describe("published prices, within 4 standard errors", () => {
  test("Andersen (2008), case I, which breaks Feller's condition", () => {
    const rows = [
      [european(call(100, 10)), 13.08467],
      [european(call(140, 10)), 0.295774],
    ];
    check(heston(0.04, 0.5, 0.04, 1, -0.9), rows, 0.01, {});
  });

  test("Lewis's Heston call", () => {
    check(heston(0.04, 4, 0.25, 1, -0.5), [[european(call(100)), 16.07015492]], 5e-4, {
      rate: 0.01,
      dividendYield: 0.02,
    });
  });

  test("Surkov's Merton call", () => {
    const merton = ["merton", { sigma: 0.15, lambda: 0.1, jumpMean: -0.9, jumpVol: 0.45 }];
    check(merton, [[european(call(100, 0.25)), 4.391246]], 0.001, { rate: 0.05 });
  });

  test("Kou and Wang's (2004) up-and-in call, and their lookback put with a past maximum of 110", () => {
    const kou = ["kou", { sigma: 0.2, lambda: 3, upShare: 0.3, upMean: 0.02, downMean: 0.04 }];
    const rows = [
      [barrier({ ...call(100), barrier: 120, direction: "up", knock: "in" }), 10.05307],
      [lookback(call(110)), 17.00877 - (110 * Math.exp(-0.05) - 100)],
    ];
    check(kou, rows, 0.003, { rate: 0.05 });
  });

  test("Kou's (2002) call, as a European and as the control of an Asian", () => {
    const kou = ["kou", { sigma: 0.16, lambda: 1, upShare: 0.4, upMean: 1 / 10, downMean: 1 / 5 }];
    check(kou, [[european(call(98, 0.5)), 9.14732]], 0.002, { rate: 0.05 });
    const { assets } = bookOf(kou, [], { rate: 0.05 });
    expect(
      controlMean({ kind: "geometric-option", dates: [0.5], strike: 98, sign: 1 }, assets[0]) * Math.exp(-0.025),
    ).toBeCloseTo(9.14732, 5);
  });

  test("Zeng and Kwok's Heston Asian", () => {
    const payoff = asian({ ...call(100), fixings: spaced(120, 10), average: "arithmetic" });
    check(heston(0.0175, 1.5768, 0.0398, 0.5751, -0.5711), [[payoff, 18.236, 0.02]], 0.01, { rate: 0.03 });
  });
});

describe("QuantLib's values, within 4 standard errors", () => {
  test("Black-Scholes formulas", () => {
    const rows = [
      [digital({ ...put(95), payout: 10 }), 4.234755775],
      [barrier({ ...call(100), barrier: 130, direction: "up", knock: "out" }), 2.127249361],
      [barrier({ ...put(100), barrier: 80, direction: "down", knock: "in" }), 7.585936984],
      [lookback({ type: "call", expiry: 1 }), 19.072979681],
      [lookback(call(110)), 13.981222217],
      [asian({ ...call(100), fixings: spaced(5), average: "geometric" }), 6.781927141],
    ];
    check(BLACK, rows, 0.003);
  });

  test("Heston barriers by its PDE", () => {
    const rows = [
      [barrier({ ...call(100), barrier: 85, direction: "down", knock: "out" }), 8.1937, 0.002],
      [barrier({ ...put(100), barrier: 120, direction: "up", knock: "out" }), 6.7963, 0.002],
    ];
    check(HESTON, rows, 0.005);
  });

  test("the Heston geometric Asian, as a control and by simulation", () => {
    const { assets } = bookOf(HESTON, [], CARRY);
    const exact =
      controlMean({ kind: "geometric-option", dates: spaced(5), strike: 100, sign: 1 }, assets[0]) * Math.exp(-0.03);
    expect(exact).toBeCloseTo(5.685833408, 4);
    check(HESTON, [[asian({ ...call(100), fixings: spaced(5), average: "geometric" }), exact]], 0.002);
  });

  test("Black-Scholes Greeks", async () => {
    const request = { ...source(BLACK, CARRY), instruments: [european(call(105))], greeks: true };
    const [{ delta, gamma, vega }] = (await priceBook(request)).prices;
    expectNear(delta, 0.498911127, 1e-4);
    expectNear(gamma, 0.015798145, 1e-4);
    expectNear(vega, 39.495361967, 0.01);
  });
});

describe("closed forms, within 4 standard errors", () => {
  test("a cliquet of floored returns is a strip of forward-start calls", () => {
    const d1 = (0.02 * 0.25) / 0.125 + 0.0625;
    const strip = 4 * (Math.exp(0.005) * normalCdf(d1) - normalCdf(d1 - 0.125)) * Math.exp(-0.03);
    check(BLACK, [[cliquet({ resets: [0, ...spaced(4)], notional: 1, localFloor: 0 }), strip]], 1e-4);
  });

  test("an autocallable that the first date decides", () => {
    const called = normalCdf((0.02 * 0.5) / (0.25 * Math.SQRT1_2) - 0.125 * Math.SQRT1_2);
    const terms = { notional: 100, coupon: 0.05, trigger: 100, protection: 1e-6, strike: 100 };
    const once = 100 * (1 + 0.05 * called) * Math.exp(-0.015);
    const sure = autocallable({ ...terms, observations: [0.5, 1], trigger: 1e-6 });
    const atRisk = autocallable({ ...terms, observations: [1], trigger: 1e6, protection: 105, strike: 105 });
    // The last is (100/105)·min(spot, 105), or the prepaid forward less a call.
    const rows = [
      [autocallable({ ...terms, observations: [0.5] }), once],
      [sure, 105 * Math.exp(-0.015)],
      [atRisk, ((100 * Math.exp(-0.01) - 8.612435614) * 100) / 105],
    ];
    check(BLACK, rows, 0.003);
  });

  test.each([
    [["bates", { ...HESTON[1], lambda: 3, jumpMean: -0.05, jumpVol: 0.05 }], 0.05 - 0.005 * (1 - Math.exp(-2)) + 0.015],
    [
      rough(0.1, 1, -0.7, [
        { until: 0.3, value: 0.02 },
        { until: 0.5, value: 0.06 },
      ]),
      0.048,
    ],
  ])("a daily variance swap is worth the expected variance: %#", (model, variance) => {
    const swap = varianceSwap({ fixings: [0, ...spaced(252)], strike: 0.2, notional: 1 });
    check(model, [[swap, variance - 0.04, 5e-5]], 2e-4, {});
  });

  test("watched only at expiry, a barrier is a spread and a lookback is a European", () => {
    const book = [
      barrier({ ...call(100), barrier: 120, direction: "up", knock: "out", monitoring: [1] }),
      european(call(100)),
      european(call(120)),
      digital({ ...call(120), payout: 20 }),
      lookback({ ...call(100), monitoring: [1] }),
    ];
    const [knockOut, low, high, cash, best] = run(bookOf(HESTON, book), { paths: 65536 }).prices;
    expectNear(knockOut, low.value - high.value - cash.value, 0.02, 0.005);
    expectNear(best, low.value, 0.02, 0.005);
  });

  test("a barrier that spot has passed has done its work", () => {
    const book = ["out", "in"].map((knock) => barrier({ ...call(105), barrier: 101, direction: "down", knock }));
    const [knockOut, knockIn] = run(bookOf(BLACK, book, CARRY), { targetError: 0.005 }).prices;
    expect(knockOut).toMatchObject({ value: 0, standardError: 0 });
    expectNear(knockIn, 8.612435614, 0.005);
  });
});
