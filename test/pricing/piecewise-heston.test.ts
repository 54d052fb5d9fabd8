import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { prices } from "../../shared/features/pricing/book-job.ts";
import { heston } from "../../shared/quant/models/heston/cumulant.ts";
import { toPiecewiseVector } from "../../shared/quant/models/piecewise.ts";
import { piecewiseHeston } from "../../shared/quant/models/piecewise-heston/cumulant.ts";
import { MODELS } from "../../shared/quant/models/registry.ts";
import { valueByFourier } from "../../shared/quant/pricers/fourier/greeks.ts";
import { MAX_PIECES, PiecewiseVols, valuePiecewise } from "../../shared/quant/pricers/fourier/piecewise.ts";
import { geometricMinimum } from "../../shared/quant/pricers/monte-carlo/geometric-average.ts";
import { runJob } from "../support/jobs.ts";
import { anyParameters, between, gridOf, logBetween, oneExpiry } from "../support/models.ts";

const singles = { v0: 0.05, kappa: 2.5 };
const pieces = [
  { until: 0.1, theta: 0.03, sigma: 1.5, rho: -0.8 },
  { until: 0.5, theta: 0.09, sigma: 0.4, rho: 0.3 },
  { until: 2, theta: 0.05, sigma: 0.9, rho: -0.5 },
  { until: 3, theta: 0.07, sigma: 2, rho: -0.9 },
];
const value = (years, k, values = { singles, pieces }) =>
  valuePiecewise(piecewiseHeston, values, oneExpiry(years, [k]))[0];

/** One piece, cut into `count` equal ones between two times. */
const cut = (piece, count, from, to) =>
  Array.from({ length: count }, (_, i) => ({ ...piece, until: from + ((to - from) * (i + 1)) / count }));

describe("piecewise Heston", () => {
  // From test/references/piecewise-heston.py.
  test.each([
    [20, 0.9, 0.002227206755612],
    [20, 1.02, 0.007798700875239],
    [100, 0.7, 0.001805154839397],
    [100, 1.0, 0.03933684424815],
    [100, 1.2, 0.001906209807077],
    [365, 0.5, 0.001788698007167],
    [365, 1.0, 0.08924468985578],
    [365, 1.6, 0.003050116569604],
    [730, 1.1, 0.07863121432395],
    [3650, 0.2, 0.01024612761735],
    [3650, 3.0, 0.002507023516347],
  ])("meets QuantLib to 1e-11 of the forward at %d days and strike %d", (days, strike, price) => {
    expect(Math.abs(value(days / 365, Math.log(strike)).price - price)).toBeLessThan(1e-11);
  });

  test("with the most pieces, all equal, it gives Heston's price and Greeks to 1e-9", () => {
    const { theta, sigma, rho } = pieces[0];
    const own = value(1, -0.2, { singles, pieces: cut(pieces[0], MAX_PIECES, 0, 1) });
    const [constant] = valueByFourier(heston, { ...singles, theta, sigma, rho }, oneExpiry(1, [-0.2]));
    for (const name in constant) expect(Math.abs(own[name] - constant[name])).toBeLessThan(1e-9);
  });

  test("refuses an expiry past more pieces than that", () => {
    expect(() => value(1, 0, { singles, pieces: cut(pieces[0], MAX_PIECES + 1, 0, 1) })).toThrow(/at most 16 pieces/);
  });

  // A logarithm that left its branch in a long step would not do so in the short ones.
  test("anywhere in the bounds, cutting a piece in four moves no price by 1e-10, and no vol by 2e-7", () => {
    const drawn = anyParameters(heston);
    const property = fc.property(
      drawn,
      drawn,
      logBetween(0.01, 5),
      logBetween(0.01, 5),
      between(-3, 3),
      (first, second, until, rest, k) => {
        const last = { ...second, until: until + rest };
        const [whole, parts] = [1, 4].map((count) =>
          value(last.until, k, { singles: first, pieces: [...cut(first, count, 0, until), last] }),
        );
        expect(Math.abs(whole.price - parts.price)).toBeLessThan(1e-10);
        if (whole.impliedVol && parts.impliedVol)
          expect(Math.abs(whole.impliedVol - parts.impliedVol)).toBeLessThan(2e-7);
      },
    );
    fc.assert(property, { numRuns: 200 });
  });

  test.each([
    [0.05, -0.1],
    [0.3, 0.9],
    [1, -0.3],
    [5, 0.2],
  ])("the Greeks match bumping to 0.05%% at %d years and log-strike %d", (years, k) => {
    const h = 1e-4 * Math.sqrt(years);
    const at = value(years, k);
    const [up, down] = [1 + h, 1 - h].map((forward) => forward * value(years, k - Math.log(forward)).price);
    const withVol = (bump) =>
      value(years, k, { singles: { ...singles, v0: (Math.sqrt(singles.v0) + bump) ** 2 }, pieces }).price;
    expect(at.delta / ((up - down) / (2 * h))).toBeCloseTo(1, 3);
    expect(at.gamma / ((up - 2 * at.price + down) / h ** 2)).toBeCloseTo(1, 3);
    expect(at.vega / ((withVol(1e-4) - withVol(-1e-4)) / 2e-4)).toBeCloseTo(1, 3);
    expect(at.timeSlope / ((value(years + 1e-5, k).price - value(years - 1e-5, k).price) / 2e-5)).toBeCloseTo(1, 3);
  });

  test("the Jacobian matches bumping to 5e-7", () => {
    const ends = pieces.map(({ until }) => until);
    const pricer = new PiecewiseVols(piecewiseHeston, ends, gridOf([0.05, 0.1, 1, 2.5, 10], 0.25, [-3, 0, 2]), 1e-12);
    const vector = toPiecewiseVector(piecewiseHeston, { singles, pieces });
    const jacobian = pricer.computeJacobian(vector).slice();
    vector.forEach((x, column) => {
      const [up, down] = [1 + 1e-4, 1 - 1e-4].map((factor) => pricer.compute(vector.with(column, x * factor)).slice());
      up.forEach((vol, i) => {
        expect(x * jacobian[column * up.length + i]).toBeCloseTo((vol - down[i]) / 2e-4, 6);
      });
    });
  });
});

describe("piecewise Heston by simulation", () => {
  const request = {
    model: "piecewise-heston",
    parameters: { ...singles, pieces },
    market: { asOf: "2026-06-01", spot: 1, rate: 0, dividendYield: 0 },
    paths: 2 ** 14,
  };

  test("Europeans meet the Fourier prices within four standard errors, each under 3e-4", async () => {
    const options = [
      [0.3, 1.1],
      [1, 0.7],
      [2.5, 1],
    ];
    const instruments = options.map(([expiry, strike]) => ({
      kind: "european",
      type: strike < 1 ? "put" : "call",
      expiry,
      strike,
    }));
    const result = await runJob(prices, { ...request, instruments });
    result.prices.forEach(({ price, standardError }, i) => {
      expect(standardError).toBeLessThan(3e-4);
      expect(Math.abs(price - value(options[i][0], Math.log(options[i][1])).price)).toBeLessThan(4 * standardError);
    });
  });

  test("the cumulant of an average of one date, which steers Asians, gives the Fourier price to 1e-8", () => {
    const minimum = geometricMinimum(MODELS["piecewise-heston"].process(request.parameters), [2.5], 0.1, 1e5);
    expect(Math.abs(1 - minimum - value(2.5, 0.1).price)).toBeLessThan(1e-8);
  });
});
