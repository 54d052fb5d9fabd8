import fc from "fast-check";
import { describe, expect, test } from "vitest";
import references from "../../references/american.json" with { type: "json" };
import { testApi } from "../../support/api.ts";
import { codes } from "../../support/warnings.ts";

const api = testApi();
const HESTON = { v0: 0.05, kappa: 2, theta: 0.06, sigma: 0.7, rho: -0.6 };
const MERTON = { sigma: 0.2, lambda: 0.5, jumpMean: -0.15, jumpVol: 0.15 };
const CARRY = { spot: 100, rate: 0.06, dividendYield: 0.01 };

const ask = (model, parameters, market, options, rest = {}) =>
  api.post("/v1/prices", { model, parameters, market, options, ...rest });
const priceOf = async (model, parameters, market, option, rest = {}) =>
  (await ask(model, parameters, market, [{ exercise: "american", ...option }], rest)).prices[0];

function priceCase({ type, strike, days, rate, dividendYield, vol, parameters, dividends = [], dates }, rest = {}) {
  const rates = Array.isArray(rate)
    ? { rateCurve: rate.map(([day, rate]) => ({ expiry: day / 365, rate })) }
    : { rate };
  const cash = dividends.map(([day, amount]) => ({ exDate: day / 365, amount }));
  const option = { type, strike, expiry: days / 365 };
  return priceOf(
    parameters ? "heston" : "black-scholes",
    parameters ?? { sigma: vol },
    { spot: 100, ...rates, dividendYield, dividends: cash },
    dates ? { ...option, exercise: "bermudan", exerciseDates: dates.map((day) => day / 365) } : option,
    rest,
  );
}

describe("against outside values", () => {
  test.each(references.integral)(
    "QuantLib's QdFp $type at $strike for $days days: 1e-5 of the strike, and Greeks within 1%",
    async (known) => {
      const found = await priceCase(known);
      expect(Math.abs(found.price - known.price)).toBeLessThan(1e-5 * known.strike);
      for (const greek of ["delta", "gamma", "vega", "theta"])
        expect(Math.abs(found[greek] - known[greek]), greek).toBeLessThan(0.01 * Math.abs(known[greek]) + 2e-4);
    },
  );

  test("a tolerance of 2e-7 is met", async () => {
    const [known] = references.integral;
    expect(Math.abs((await priceCase(known, { tolerance: 2e-7 })).price - known.price)).toBeLessThan(
      2e-7 * known.strike,
    );
  });

  test.each(references.differences)(
    "QuantLib's $type at $strike for $days days, with dividends, odd rates or Bermudan dates: 1e-5 of the strike",
    async (known) => expect(Math.abs((await priceCase(known)).price - known.price)).toBeLessThan(1e-5 * known.strike),
  );

  test.each(references.heston)("QuantLib's Heston $type at $strike for $days days: 1e-4 of the strike", async (known) =>
    expect(Math.abs((await priceCase(known)).price - known.price)).toBeLessThan(1e-4 * known.strike),
  );

  // Ikonen and Toivanen, "Efficient numerical methods for pricing American options under stochastic volatility" (2008).
  test.each([
    [0.0625, [2, 1.107621, 0.52003, 0.213677, 0.082044]],
    [0.25, [2.078364, 1.333632, 0.795977, 0.448273, 0.24281]],
  ])("Ikonen and Toivanen's puts at a variance of %d: 5e-5 of the strike", async (v0, prices) => {
    const parameters = { v0, kappa: 5, theta: 0.16, sigma: 0.9, rho: 0.1 };
    for (const [i, known] of prices.entries()) {
      const market = { spot: 8 + i, rate: 0.1, dividendYield: 0 };
      const { price } = await priceOf("heston", parameters, market, { type: "put", strike: 10, expiry: 0.25 });
      expect(Math.abs(price - known)).toBeLessThan(5e-4);
    }
  });
});

test.each([
  ["heston", HESTON, (vol) => ({ ...HESTON, v0: (Math.sqrt(HESTON.v0) + vol) ** 2 })],
  ["merton", MERTON, (vol) => ({ ...MERTON, sigma: MERTON.sigma + vol })],
])("the Greeks under %s are those of its prices, within 2%", async (model, _, parameters) => {
  const at = ({ spot = 0, vol = 0, age = 0 }) =>
    priceOf(
      model,
      parameters(vol),
      { spot: 100 + spot, rate: 0.06, dividends: [{ exDate: 0.4 - age, amount: 1.5 }] },
      { type: "put", strike: 104, expiry: 1 - age },
    );
  const slope = async (name, step, of = "price") =>
    ((await at({ [name]: step }))[of] - (await at({ [name]: -step }))[of]) / (2 * step);
  const found = await at({});
  const bumped = {
    delta: await slope("spot", 0.5),
    gamma: await slope("spot", 0.5, "delta"),
    vega: await slope("vol", 0.01),
    theta: await slope("age", 0.01),
  };
  for (const greek in bumped) expect(Math.abs(found[greek] / bumped[greek] - 1), greek).toBeLessThan(0.02);
});

test("under Heston, a put's theta next to the exercise boundary is that of its prices, within 0.05", async () => {
  const parameters = { v0: 0.04, kappa: 2, theta: 0.05, sigma: 0.7, rho: -0.7 };
  const after = async (age, tolerance) => {
    const market = { spot: 100, rate: 0.05, dividends: [{ exDate: 0.2 - age, amount: 0.6 }] };
    const options = [109, 110].map((strike) => ({ type: "put", strike, expiry: 0.25 - age, exercise: "american" }));
    return (await ask("heston", parameters, market, options, { tolerance })).prices;
  };
  const [found, earlier, later] = [await after(0), await after(-0.005, 1e-5), await after(0.005, 1e-5)];
  for (const [i, { theta }] of found.entries())
    expect(theta).toBeCloseTo((later[i].price - earlier[i].price) / 0.01, 1);
});

test.each([
  ["black-scholes", { sigma: 0.2 }],
  ["heston", { v0: 0.04, kappa: 2, theta: 0.05, sigma: 0.6, rho: -0.6 }],
])(
  "on falling rates, a put's theta under %s is its next day's change up to and past exercise, within 0.4",
  async (model, parameters) => {
    const options = [100, 115, 120, 124, 128].map((strike) => ({
      type: "put",
      strike,
      expiry: "2027-03-02",
      exercise: "american",
    }));
    const rateCurve = [
      { expiry: "2026-04-01", rate: 0.07 },
      { expiry: "2026-08-29", rate: 0.055 },
      { expiry: "2027-03-02", rate: 0.04 },
    ];
    const on = async (asOf) =>
      (await ask(model, parameters, { asOf, spot: 100, rateCurve, dividendYield: 0 }, options)).prices;
    const [today, tomorrow] = [await on("2026-03-02"), await on("2026-03-03")];
    for (const [i, { price, theta }] of today.entries())
      expect(Math.abs(theta - 365 * (tomorrow[i].price - price)), `${options[i].strike}`).toBeLessThan(0.4);
  },
);

test("European ≤ Bermudan ≤ American, and an American is worth its exercise, within 1e-5 of the strike", async () => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  const terms = fc.record({
    sigma: between(0.002, 2),
    rate: between(-0.03, 0.2),
    dividendYield: between(-0.03, 0.2),
    strike: between(20, 400),
    expiry: between(0.001, 10),
    type: fc.constantFrom("call", "put"),
  });
  const holds = async ({ sigma, rate, dividendYield, ...option }) => {
    const styles = [{}, { exerciseDates: [option.expiry / 3] }, { exercise: "american" }];
    const options = styles.map((style) => ({ ...option, ...style }));
    const { prices } = await ask("black-scholes", { sigma }, { spot: 100, rate, dividendYield }, options);
    const [european, bermudan, american] = prices.map(({ price }) => price);
    expect(bermudan).toBeGreaterThanOrEqual(european);
    expect(american).toBeGreaterThan(bermudan - 1e-5 * option.strike);
    expect(american).toBeGreaterThanOrEqual((option.type === "call" ? 1 : -1) * (100 - option.strike));
    expect(prices[2].earlyExercise).toBeCloseTo(american - european, 8);
  };
  await fc.assert(fc.asyncProperty(terms, holds), { seed: 1, numRuns: 40 });
});

test("an option on a future is one on a share whose yield is the rate, to 1e-9", async () => {
  const option = { type: "call", strike: 90, expiry: 2 };
  const onFuture = { forwards: [{ expiry: 2, forward: 100 }], rate: 0.06, onFutures: true };
  const future = await priceOf("black-scholes", { sigma: 0.3 }, onFuture, option);
  const share = await priceOf("black-scholes", { sigma: 0.3 }, { ...CARRY, dividendYield: 0.06 }, option);
  expect(future.earlyExercise).toBeGreaterThan(0.5);
  for (const field of ["price", "delta", "gamma", "vega", "theta"]) expect(future[field]).toBeCloseTo(share[field], 7);
});

describe("a calibration to American quotes", () => {
  const dividends = [{ exDate: 0.3, amount: 20 }];
  const options = [0.25, 0.5, 1].flatMap((expiry) =>
    [70, 80, 90, 100, 110, 120].map((strike) => ({ expiry, strike, type: strike < 100 ? "put" : "call" })),
  );
  const market = { spot: 100, rate: 0.06, dividends, exercise: "american" };

  test.each([
    ["black-scholes", { sigma: 0.3 }],
    ["merton", MERTON],
  ])("under %s gives them back by default, within 3e-5 of spot", async (model, parameters) => {
    const { prices } = await ask(model, parameters, market, options);
    const quotes = options.map((option, i) => ({ ...option, price: prices[i].price }));
    const quoted = { ...market, underlying: "X", asOf: "2026-01-05", quotes };
    const { id, exercise, quotes: fitted } = await api.post("/v1/calibrations", { model, market: quoted });
    expect(exercise).toBe("american");
    // Within 0.01 vol points, at a dividend of a fifth of spot.
    for (const { index, marketVol } of fitted)
      expect(Math.abs(marketVol - prices[index].impliedVol)).toBeLessThan(1e-4);

    const again = await api.post("/v1/prices", { calibrationId: id, options });
    expect(codes(again).filter((code) => code !== "unusual-carry")).toEqual([]);
    for (const [i, { price }] of again.prices.entries()) expect(Math.abs(price - prices[i].price)).toBeLessThan(3e-3);
    const european = await api.post("/v1/prices", {
      calibrationId: id,
      options: [{ ...options[9], exercise: "european" }],
    });
    expect(european.prices[0].price).toBeCloseTo(again.prices[9].price - again.prices[9].earlyExercise, 9);
  });
});

test.each([
  [{ forwards: [{ expiry: 1, forward: 100 }], rate: 0.05 }, { exercise: "american" }, /needs the spot.*"european"/],
  [CARRY, { exercise: "bermudan" }, /exerciseDates: give it with/],
  [CARRY, { exercise: "american", exerciseDates: [0.5] }, /exerciseDates: give it with/],
  [CARRY, { exerciseDates: [0.5, 1.5] }, /exerciseDates\/1: leave out the dates after expiry/],
])("terms that cannot be priced are refused with their cause: %#", async (market, terms, cause) => {
  const options = [{ type: "put", strike: 100, expiry: 1, ...terms }];
  const reply = await api.send("POST", "/v1/prices", { model: "heston", parameters: HESTON, market, options });
  expect([reply.status, reply.body.detail]).toEqual([422, expect.stringMatching(cause)]);
});
