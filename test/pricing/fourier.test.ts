import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { blackPrice, impliedTotalVol } from "../../shared/quant/market/black.ts";
import { blackScholes } from "../../shared/quant/models/black-scholes/cumulant.ts";
import { heston } from "../../shared/quant/models/heston/cumulant.ts";
import { kou } from "../../shared/quant/models/kou/cumulant.ts";
import { merton } from "../../shared/quant/models/merton/cumulant.ts";
import { toVector } from "../../shared/quant/models/parameters.ts";
import { modelsWith } from "../../shared/quant/models/registry.ts";
import { valueByFourier } from "../../shared/quant/pricers/fourier/greeks.ts";
import { ImpliedVols } from "../../shared/quant/pricers/fourier/implied-vols.ts";
import { anyParameters, between, gridOf, logBetween, oneExpiry } from "../support/models.ts";

const value = (model, parameters, years, k) => valueByFourier(model, parameters, oneExpiry(years, [k]))[0];
const anyYears = logBetween(1 / 365, 30);

describe("Heston where quadratures fail", () => {
  // From test/references/heston.py.
  test.each([
    [0.04, 1, 0.04, 10, -0.9, 1, 1, 0.00928850311321956],
    [0.04, 1, 0.04, 10, -0.9, 1, 0.5, 0.00166334600035573],
    [0.04, 1, 0.04, 10, -0.9, 30, 2, 8.77171315482276e-5],
    [0.04, 0.1, 0.09, 10, 0.9, 30, 0.3, 0.00369064162442943],
    [0.04, 1, 0.04, 10, -0.7, 1 / 365, 0.9, 1.38597896916549e-6],
    [0.04, 1, 0.04, 10, -0.7, 1 / 365, 1.01, 0.000267217740866644],
    [1e-4, 1e-3, 1e-4, 10, -0.999, 2, 0.99, 8.93537429736613e-6],
    [0.09, 2, 0.06, 0.8, -0.7, 30, 10, 0.0139316751461425],
    [0.04, 1.5, 0.04, 0.5, -1, 1, 1.1, 0.0172496118946553],
    [0.04, 1.5, 0.04, 0.3, -0.7, 1 / 365, 0.8, 6.12575755061544e-68],
    [0.04, 1.5, 0.04, 0.3, -0.7, 0.25, 3, 3.9083510527271e-32],
  ])(
    "to 1e-8 of the price: v0 %d, kappa %d, theta %d, sigma %d, rho %d at %d years and strike %d",
    (v0, kappa, theta, sigma, rho, years, strike, price) => {
      expect(
        Math.abs(value(heston, { v0, kappa, theta, sigma, rho }, years, Math.log(strike)).price / price - 1),
      ).toBeLessThan(1e-8);
    },
  );

  test("with no vol of variance it is Black's model at the mean variance, to 5e-10 in vol", () => {
    const property = fc.property(
      anyParameters(heston),
      anyYears,
      between(-12, 12),
      fc.boolean(),
      (drawn, years, z, reverts) => {
        const { v0, theta } = drawn;
        const kappa = reverts ? drawn.kappa : 0;
        const variance = reverts ? theta * years - ((v0 - theta) * Math.expm1(-kappa * years)) / kappa : v0 * years;
        fc.pre(variance < 9);
        const { impliedVol } = value(heston, { ...drawn, kappa, sigma: 0 }, years, z * Math.sqrt(variance));
        expect(impliedVol).toBeCloseTo(Math.sqrt(variance / years), 9);
      },
    );
    fc.assert(property);
  });

  test("past the end of the distribution at a correlation of -1 the price is 0, with no vol", () => {
    const { price, impliedVol } = value(heston, { v0: 0.04, kappa: 1.5, theta: 0.04, sigma: 0.5, rho: -1 }, 1, 0.3);
    expect(price).toBe(0);
    expect(impliedVol).toBeUndefined();
  });
});

describe("Merton against his own series of Black prices", () => {
  function series({ sigma, lambda, jumpMean, jumpVol }, years, k) {
    const growth = jumpMean + jumpVol ** 2 / 2;
    let sum = 0;
    for (let jumps = 0, logWeight = -lambda * years; jumps < 1500; logWeight += Math.log((lambda * years) / ++jumps)) {
      const logForward = jumps * growth - lambda * years * Math.expm1(growth);
      if (Math.abs(k - logForward) > 600) continue;
      const intrinsic = Math.max((k >= 0 ? -1 : 1) * Math.expm1(k - logForward), 0);
      const timeValue = blackPrice(k - logForward, Math.sqrt(sigma ** 2 * years + jumps * jumpVol ** 2));
      sum += Math.exp(logWeight + logForward) * (timeValue + intrinsic);
    }
    return sum;
  }

  test("anywhere in the bounds, prices to 1e-11 of the forward, and vols to 1e-7 or not at all", () => {
    let withheld = 0;
    const property = fc.property(
      anyParameters(merton),
      logBetween(1 / 365, 5),
      between(-2, 2),
      (parameters, years, k) => {
        const expected = series(parameters, years, k);
        const { price, impliedVol } = value(merton, parameters, years, k);
        expect(Math.abs(price - expected)).toBeLessThan(1e-11);
        if (expected < 1e-280) return;
        if (impliedVol === undefined) withheld++;
        else expect(Math.abs(impliedVol - impliedTotalVol(k, expected) / Math.sqrt(years))).toBeLessThan(1e-7);
      },
    );
    fc.assert(property, { numRuns: 300 });
    expect(withheld).toBeLessThan(15);
  });

  test.each([
    [
      "jumps of one size, whose characteristic function revives",
      { sigma: 0.02, lambda: 30, jumpMean: -0.3, jumpVol: 0 },
    ],
    ["no diffusion", { sigma: 0, lambda: 2, jumpMean: -0.1, jumpVol: 0.2 }],
  ])("to 5e-12 of the forward, with %s", (_, parameters) => {
    for (const k of [-1, -0.1, 0.05, 0.7])
      expect(value(merton, parameters, 1, k).price).toBeCloseTo(series(parameters, 1, k), 11);
  });
});

test("Black-Scholes gives back its vol to 5e-11 at 200 standard deviations out, where the price underflows", () => {
  const { price, impliedVol } = value(blackScholes, { sigma: 0.2 }, 1e-4, 0.4);
  expect(price).toBe(0);
  expect(impliedVol).toBeCloseTo(0.2, 10);
});

describe.each(modelsWith("cumulant").map(({ cumulant }) => cumulant))("$name", (model) => {
  const deviations = [-8, -3, -1, 0, 0.5, 2, 5];

  test("vols meet the tolerance asked for, or in under 5% of cases say that they do not", () => {
    let missed = 0;
    const property = fc.property(
      anyParameters(model),
      anyYears,
      logBetween(1e-8, 1e-3),
      (parameters, years, tolerance) => {
        const grid = gridOf([years], 0.25, deviations);
        const [rough, exact] = [tolerance, 1e-12].map((allowed) => new ImpliedVols(model, grid, allowed));
        for (const pricer of [rough, exact]) pricer.compute(toVector(model, parameters));
        fc.pre(Math.max(...exact.vols) * Math.sqrt(years) < 4);
        if (Math.max(...rough.errors) > tolerance) missed++;
        exact.vols.forEach((vol, i) => {
          expect(Math.abs(rough.vols[i] - vol)).toBeLessThan(Math.max(tolerance, rough.errors[i]) + exact.errors[i]);
        });
      },
    );
    fc.assert(property, { numRuns: 300 });
    expect(missed).toBeLessThan(15);
  });

  test("calls fall with the strike and are convex in it, to 1e-11", () => {
    const strikes = Array.from({ length: 41 }, (_, i) => 0.5 + i / 40);
    const property = fc.property(anyParameters(model), anyYears, (parameters, years) => {
      const valuations = valueByFourier(model, parameters, oneExpiry(years, strikes.map(Math.log)));
      const calls = valuations.map(({ price }, i) => price + Math.max(1 - strikes[i], 0));
      for (let i = 1; i < 40; i++) {
        expect(calls[i] - calls[i + 1]).toBeGreaterThan(-1e-11);
        expect(calls[i - 1] - 2 * calls[i] + calls[i + 1]).toBeGreaterThan(-1e-11);
      }
    });
    fc.assert(property);
  });

  const parameters = model.starts(0.25)[0];

  test("the Jacobian matches bumping to 5e-5", () => {
    const pricer = new ImpliedVols(model, gridOf([1 / 365, 0.3, 10], 0.25, deviations), 1e-12);
    const vector = toVector(model, parameters);
    const jacobian = pricer.computeJacobian(vector).slice();
    vector.forEach((x, column) => {
      const [up, down] = [1 + 1e-4, 1 - 1e-4].map((factor) => pricer.compute(vector.with(column, x * factor)).slice());
      up.forEach((vol, i) => {
        expect(x * jacobian[column * up.length + i]).toBeCloseTo((vol - down[i]) / 2e-4, 4);
      });
    });
  });

  test.each([
    [0.01, -0.2],
    [0.01, 0.01],
    [0.5, -0.3],
    [0.5, 0.9],
    [20, 0.2],
  ])("the Greeks match bumping to 0.05%% at %d years and log-strike %d", (years, k) => {
    const h = 1e-4 * Math.sqrt(years);
    const at = value(model, parameters, years, k);
    const [up, down] = [1 + h, 1 - h].map(
      (forward) => forward * value(model, parameters, years, k - Math.log(forward)).price,
    );
    const name = model.spotVolatility;
    const power = model.parameters[name].levelPower;
    const withVol = (bump) =>
      value(model, { ...parameters, [name]: (parameters[name] ** (1 / power) + bump) ** power }, years, k).price;
    const withYears = (factor) => value(model, parameters, years * factor, k).price;
    expect(at.delta / ((up - down) / (2 * h))).toBeCloseTo(1, 3);
    expect(at.gamma / ((up - 2 * at.price + down) / h ** 2)).toBeCloseTo(1, 3);
    expect(at.vega / ((withVol(1e-5) - withVol(-1e-5)) / 2e-5)).toBeCloseTo(1, 3);
    expect(at.timeSlope / ((withYears(1.0001) - withYears(0.9999)) / (2e-4 * years))).toBeCloseTo(1, 3);
  });
});

test("an expiry with more strikes than the kernel holds is priced whole, to 5e-13", () => {
  const logStrikes = Array.from({ length: 1301 }, (_, i) => i / 1000 - 0.8);
  const parameters = heston.starts(0.2)[0];
  const all = valueByFourier(heston, parameters, oneExpiry(0.5, logStrikes));
  for (const i of [0, 511, 512, 1300])
    expect(all[i].price).toBeCloseTo(value(heston, parameters, 0.5, logStrikes[i]).price, 12);
});

test("Kou's model meets the price in his paper of 2002 to 5e-6", () => {
  const parameters = { sigma: 0.16, lambda: 1, upShare: 0.4, upMean: 1 / 10, downMean: 1 / 5 };
  const forward = 100 * Math.exp(0.05 * 0.5);
  const put = forward * value(kou, parameters, 0.5, Math.log(98 / forward)).price;
  expect(Math.exp(-0.05 * 0.5) * (put + forward - 98)).toBeCloseTo(9.14732, 5);
});
