import { describe, expect, test } from "vitest";
import { PricesSchema } from "../../shared/features/pricing/option-schemas.ts";
import { sampleChain } from "../../shared/quant/training/sample-chain.ts";
import { testApi } from "../support/api.ts";
import { SKEWED_MARKET } from "../support/jobs.ts";

const api = testApi();
const prices = async (request) => PricesSchema.parse(await api.post("/v1/prices", request)).prices;
const heston = (v0, kappa, theta, sigma, rho) => ({ model: "heston", parameters: { v0, kappa, theta, sigma, rho } });
const market = (spot, rate, dividendYield) => ({ spot, rate, dividendYield });

describe("published prices", () => {
  // biome-ignore format: a table
  test.each([
    // Alan Lewis's reference prices, as QuantLib's tests quote them
    ["Lewis, put", heston(0.04, 4, 0.25, 1, -0.5), market(100, 0.01, 0.02), [1, 80, "put"], 7.958878113256768, 1e-11],
    ["Lewis, call in the money", heston(0.04, 4, 0.25, 1, -0.5), market(100, 0.01, 0.02), [1, 80, "call"], 26.774758743998856, 1e-11],
    ["Lewis, short and far", heston(0.01, 4, 0.25, 1, -0.5), market(100, 0.01, 0.02), [0.01, 110, "call"], 1.29932760052624e-13, 1e-22],
    // Andersen, "Simple and efficient simulation of the Heston stochastic volatility model" (2008), case I,
    // with the price to eight places that PyFENG's documentation gives
    ["Andersen", heston(0.04, 0.5, 0.04, 1, -0.9), market(100, 0, 0), [10, 100, "call"], 13.08467014, 1e-8],
    // Fang and Oosterlee, "A novel pricing method for European options based on Fourier-cosine series expansions" (2008)
    ["Fang and Oosterlee", heston(0.0175, 1.5768, 0.0398, 0.5751, -0.5711), market(100, 0, 0), [10, 100, "call"], 22.318945791, 1e-9],
    // d'Halluin, Forsyth and Vetzal, "Robust numerical methods for contingent claims under jump diffusion processes" (2005)
    ["Merton", { model: "merton", parameters: { sigma: 0.15, lambda: 0.1, jumpMean: -0.9, jumpVol: 0.45 } }, market(100, 0.05, 0), [0.25, 100, "put"], 3.149026, 1e-6],
    // MathWorks, documentation of optByBatesNI, whose mean jump of 2% is exp(jumpMean + jumpVol²/2) − 1
    ["Bates", { model: "bates", parameters: { ...heston(0.04, 1, 0.05, 0.2, -0.7).parameters, lambda: 2, jumpMean: Math.log(1.02) - 0.0032, jumpVol: 0.08 } }, market(80, 0.03, 0.02), [183 / 365, 80, "call"], 5.3484, 1e-4],
  ])("%s", async (_, model, market, [expiry, strike, type], published, precision) => {
    const [{ price }] = await prices({ ...model, market, options: [{ expiry, strike, type }] });
    expect(Math.abs(price - published)).toBeLessThan(precision);
  });

  test("a call at twice the spot with a day to run is worth nothing, and never less", async () => {
    const [{ price }] = await prices({
      ...heston(0.007, 0.8, 0.007, 0.1, -0.2),
      market: market(100, 0, 0),
      options: [{ expiry: 1 / 365, strike: 200, type: "call" }],
    });
    expect(price).toBe(0);
  });
});

describe("Greeks", () => {
  test("meet Hull's example in Options, Futures, and Other Derivatives", async () => {
    const [call] = await prices({
      model: "black-scholes",
      parameters: { sigma: 0.2 },
      market: market(49, 0.05, 0),
      options: [{ expiry: 0.3846, strike: 50, type: "call" }],
    });
    expect(call).toEqual({
      price: expect.closeTo(2.4, 2),
      years: 0.3846,
      impliedVol: expect.closeTo(0.2, 12),
      delta: expect.closeTo(0.522, 3),
      gamma: expect.closeTo(0.066, 3),
      vega: expect.closeTo(12.1, 1),
      theta: expect.closeTo(-4.31, 2),
    });
  });

  test.each([
    ["a dividend yield", () => ({ dividendYield: 0.02 })],
    ["a cash dividend", (elapsed) => ({ dividends: [{ exDate: 0.3 - elapsed, amount: 4 }] })],
  ])("match moving the spot and the date, with %s", async (_, dividends) => {
    const at = (spot, elapsed) => {
      const options = [85, 120].flatMap((strike) =>
        ["call", "put"].map((type) => ({ expiry: 1 - elapsed, strike, type })),
      );
      return prices({
        ...heston(0.04, 2, 0.06, 0.7, -0.6),
        market: { spot, rate: 0.05, ...dividends(elapsed) },
        options,
      });
    };
    const [now, up, down, later, earlier] = await Promise.all([
      at(100, 0),
      at(100.01, 0),
      at(99.99, 0),
      at(100, 1e-4),
      at(100, -1e-4),
    ]);
    now.forEach(({ price, delta, gamma, theta }, i) => {
      expect(delta).toBeCloseTo((up[i].price - down[i].price) / 0.02, 6);
      expect(gamma).toBeCloseTo((up[i].price - 2 * price + down[i].price) / 1e-4, 6);
      expect(theta).toBeCloseTo((later[i].price - earlier[i].price) / 2e-4, 4);
    });
  });
});

test("a stored calibration reprices its own quotes, in the order asked", async () => {
  const { id, quotes } = await api.post("/v1/calibrations", { model: "heston", market: sampleChain() });
  const some = quotes.filter((_, i) => i % 23 === 0).reverse();
  const found = await prices({
    calibrationId: id,
    options: some.map(({ expiry, strike }) => ({ expiry, strike, type: "call" })),
  });
  expect(found.map(({ impliedVol }) => impliedVol)).toEqual(some.map(({ modelVol }) => expect.closeTo(modelVol, 5)));
});

describe("bad requests", () => {
  const good = {
    ...heston(0.04, 2, 0.04, 0.5, -0.7),
    market: market(100, 0.02, 0),
    options: [{ expiry: 1, strike: 100, type: "call" }],
  };
  const option = (change) => ({ options: [{ ...good.options[0], ...change }] });
  test.each([
    ["a correlation past 1", heston(0.04, 2, 0.04, 0.5, -70), 422, "/parameters/rho"],
    ["a vol in percent", { model: "black-scholes", parameters: { sigma: 20 } }, 422, "/parameters/sigma"],
    ["another model's parameters", { model: "merton" }, 422, "/parameters/lambda"],
    ["parameters too large to price", heston(1e300, 1e300, 1e300, 1e300, 0), 422, "/parameters"],
    ["no market", { market: undefined }, 422, "/market"],
    ["an id as well as a model", { calibrationId: "cal_1" }, 422, "/calibrationId"],
    ["an unknown id", { model: undefined, parameters: undefined, calibrationId: "../../x" }, 404, "/calibrationId"],
    ["a negative strike", option({ strike: -5 }), 422, "/options/0/strike"],
    [
      "an expiry that has passed",
      { ...option({ expiry: "2020-01-01" }), market: { ...good.market, asOf: "2026-01-01" } },
      422,
      "/options/0/expiry",
    ],
  ])("%s", async (_, change, status, pointer) => {
    const reply = await api.send("POST", "/v1/prices", { ...good, ...change });
    expect([reply.status, reply.body.errors[0].pointer]).toEqual([status, pointer]);
  });

  test("a rate that is not given is an error, not a zero", async () => {
    expect((await api.send("POST", "/v1/prices", { ...good, market: { spot: 100 } })).body.code).toBe("missing-carry");
  });
});

test("a calibration keeps its market's dividends and rate curve, between and beyond its expiries", async () => {
  const carry = {
    asOf: "2026-06-01",
    spot: 100,
    rateCurve: [
      { expiry: 0.1, rate: 0.01 },
      { expiry: 1, rate: 0.05 },
      { expiry: 3, rate: 0.02 },
    ],
    dividends: [
      { exDate: "2026-12-15", amount: 4 },
      { exDate: "2028-06-15", amount: 4 },
    ],
  };
  const market = { ...carry, underlying: "ACME", quotes: SKEWED_MARKET.quotes };
  const { id, parameters } = await api.post("/v1/calibrations", { model: "heston", market });
  const options = [0.3, 0.6, 1, 3].map((expiry) => ({ expiry, strike: 100, type: "call" }));
  const stated = await prices({ model: "heston", parameters, market: carry, options });
  (await prices({ calibrationId: id, options })).forEach((found, i) => {
    for (const name of ["price", "delta", "theta"]) expect(found[name]).toBeCloseTo(stated[i][name], 7);
  });
});

describe("from a calibration", () => {
  const black = { model: "black-scholes", parameters: { sigma: 0.2 } };
  const calibrated = async (carry, expiries = [0.1, 0.5, 1.5]) => {
    const quotes = expiries.flatMap((expiry) => [90, 100, 110].map((strike) => ({ expiry, strike, impliedVol: 0.2 })));
    const stated = { underlying: "ACME", asOf: "2026-06-01T16:00", ...carry, quotes };
    return { calibrationId: (await api.post("/v1/calibrations", { model: black.model, market: stated })).id };
  };
  const calls = (...expiries) => ({ options: expiries.map((expiry) => ({ expiry, strike: 100, type: "call" })) });
  const alike = (found, wanted) => {
    for (const name of ["price", "delta", "theta"]) expect(found[name]).toBeCloseTo(wanted[name], 4);
  };

  test("a gap between spot and the first forward leaves a later option's theta alone, and is named where it counts", async () => {
    const forwards = [
      { expiry: 0.01, forward: 99.7, discount: 1 },
      { expiry: 1, forward: 100 * Math.exp(0.02), discount: Math.exp(-0.03) },
    ];
    const source = await calibrated({ spot: 100, forwards }, [0.01, 1]);
    const [far, near] = await Promise.all(
      [1, 0.01].map((expiry) => api.post("/v1/prices", { ...source, ...calls(expiry) })),
    );
    alike(far.prices[0], (await prices({ ...black, market: market(100, 0.03, 0.01), ...calls(1) }))[0]);
    expect([far.warnings, near.warnings]).toMatchObject([[], [{ code: "unusual-carry" }]]);
  });

  test("theta with a cash dividend is the price's change as the days pass", async () => {
    const on = async (asOf) => {
      const carry = { asOf, spot: 100, rate: 0.05, dividends: [{ exDate: "2026-09-01", amount: 5 }] };
      return (await prices({ ...black, market: carry, ...calls("2027-01-01") }))[0];
    };
    const [before, now, after] = await Promise.all(["2026-05-31", "2026-06-01", "2026-06-02"].map(on));
    expect(now.theta).toBeCloseTo(((after.price - before.price) * 365) / 2, 3);
  });

  test("a new spot moves the forwards, and a whole carry inherits the date", async () => {
    const source = await calibrated(market(100, 0.03, 0.01));
    const [wanted] = await prices({
      ...black,
      market: { ...market(103, 0.03, 0.01), asOf: "2026-06-01" },
      ...calls("2027-01-01"),
    });
    for (const change of [{ spot: 103 }, market(103, 0.03, 0.01)]) {
      alike((await prices({ ...source, market: change, ...calls("2027-01-01") }))[0], wanted);
    }
  });

  test("a rate discounts vols and forwards, but may not replace a rate", async () => {
    const bare = await calibrated({ forwards: [{ expiry: 1, forward: 102 }] }, [1]);
    const forwards = [{ expiry: 1, forward: 102, discount: Math.exp(-0.04) }];
    const [wanted] = await prices({ ...black, market: { forwards }, ...calls(1) });
    alike((await prices({ ...bare, market: { rate: 0.04 }, ...calls(1) }))[0], wanted);
    const source = await calibrated(market(100, 0.03, 0.01));
    expect((await api.send("POST", "/v1/prices", { ...bare, market: { spot: 99 }, ...calls(1) })).body.detail).toMatch(
      /no spot/,
    );
    for (const change of [{ rate: 0.04 }, { asOf: "2026-06-02" }, { shift: 10 }]) {
      const { body } = await api.send("POST", "/v1/prices", { ...source, market: change, ...calls(1) });
      expect(body.errors[0].pointer).toBe(`/market/${Object.keys(change)}`);
    }
  });

  test("a bare date is the day's listed expiry, and an offset beside a local time is refused", async () => {
    const source = await calibrated(market(100, 0, 0), ["2026-06-19T09:30", "2026-07-17T09:30", "2026-07-17T16:00"]);
    const found = await prices({ ...source, ...calls("2026-06-19", "2026-07-17", "2026-06-20") });
    expect(found.map(({ years }) => 365 * years)).toEqual(
      [18 - 6.5 / 24, 46, 19].map((days) => expect.closeTo(days, 9)),
    );
    const { body } = await api.send("POST", "/v1/prices", { ...source, ...calls("2026-06-19T09:30:00-04:00") });
    expect(body.detail).toMatch(/has an offset/);
  });

  test("a date that is listed bare keeps its time, and so do all under another carry", async () => {
    const source = await calibrated(market(100, 0, 0), ["2026-06-19T09:30", "2026-06-19", "2026-07-17T09:30"]);
    for (const change of [undefined, market(100, 0.01, 0)]) {
      const found = await prices({ ...source, market: change, ...calls("2026-06-19", "2026-07-17") });
      expect(found.map(({ years }) => 365 * years)).toEqual([18, 46 - 6.5 / 24].map((days) => expect.closeTo(days, 9)));
    }
  });

  test("a forward with no quotes is kept", async () => {
    const carry = {
      rate: 0.03,
      forwards: [
        [0.25, 100],
        [0.5, 120],
        [1, 102],
      ].map(([expiry, forward]) => ({ expiry, forward })),
    };
    const [found] = await prices({ ...(await calibrated(carry, [0.25, 1])), ...calls(0.5) });
    alike(found, (await prices({ ...black, market: carry, ...calls(0.5) }))[0]);
  });

  test("an expiry far past the quotes is named", async () => {
    const { warnings } = await api.post("/v1/prices", { ...(await calibrated(market(100, 0, 0))), ...calls(10) });
    expect(warnings).toMatchObject([{ code: "extrapolated" }]);
  });
});

test("a time with no offset is on the clock of asOf", async () => {
  const carry = { ...market(100, 0, 0), asOf: "2026-06-01T16:00:00-04:00" };
  const options = ["2026-06-02T16:00", "2026-06-02T20:00:00Z"].map((expiry) => ({ expiry, strike: 100, type: "put" }));
  const found = await prices({ model: "black-scholes", parameters: { sigma: 0.2 }, market: carry, options });
  expect(found.map(({ years }) => years)).toEqual([1 / 365, 1 / 365]);
});

test.each(["2026-06-19T09:30", "2026-06-19T16:00", "2026-06-19"])(
  "a dividend has gone ex by %s on its date",
  async (expiry) => {
    const carry = { asOf: "2026-06-01T16:15", spot: 100, rate: 0, dividends: [{ exDate: "2026-06-19", amount: 2 }] };
    const options = [expiry, "2026-06-18"].map((time) => ({ expiry: time, strike: 50, type: "call" }));
    const found = await prices({ model: "black-scholes", parameters: { sigma: 0.2 }, market: carry, options });
    expect(found.map(({ price }) => price)).toEqual([48, 50].map((value) => expect.closeTo(value, 9)));
  },
);

const growing = (level) => (years) => level * 2 ** years;
test.each([
  ["black", "a price", 0.3, growing(0.02)],
  ["normal", "a price", 0.9, growing(2)],
  ["normal", "a rate", 0.009, (years) => 0.04 * Math.min(Math.max(years, 1), 2)],
])(
  "SABR keeps a flat %s vol at the money of %s before, between and beyond slices on other forwards",
  async (volType, _, vol, forwardAt) => {
    const alphaAt = (forward) => vol * forward ** (volType === "black" ? 0.5 : -0.5);
    const slices = [1, 2].map((years) => ({ years, alpha: alphaAt(forwardAt(years)), beta: 0.5, rho: 0, nu: 0 }));
    const forwards = [1, 2].map((expiry) => ({ expiry, forward: forwardAt(expiry) }));
    const options = [0.5, 1.5, 2.5].map((expiry) => ({ expiry, strike: forwardAt(expiry), type: "call" }));
    const found = await prices({
      model: "sabr",
      parameters: { slices },
      market: { rate: 0, volType, forwards },
      options,
    });
    expect(found.map(({ impliedVol }) => impliedVol / vol)).toEqual([1, 1, 1].map((one) => expect.closeTo(one, 2)));
  },
);

test("a later date counts whole days, and is named where the model's vols go by tenor", async () => {
  const quotes = SKEWED_MARKET.quotes.slice(0, 7).map((quote) => ({ ...quote, expiry: "2026-06-19T16:00-04:00" }));
  const stated = { ...SKEWED_MARKET, asOf: "2026-06-01T16:00-04:00", quotes };
  const { id } = await api.post("/v1/calibrations", { model: "svi", market: stated });
  const later = { ...market(100, 0, 0), asOf: "2026-06-18" };
  const reply = await api.post("/v1/prices", {
    calibrationId: id,
    market: later,
    options: [{ expiry: "2026-06-19", strike: 100, type: "put" }],
  });
  expect(reply).toMatchObject({
    prices: [{ years: 1 / 365 }],
    warnings: [{ code: "other-date" }, { code: "before-first-expiry" }],
  });
});

test("forwards step at a dividend though no spot is given", async () => {
  const forwardAt = (years) => (100 - (years < 0.5 ? 0 : 2 * Math.exp(-0.02))) * Math.exp(0.04 * years);
  const forwards = [0.25, 1].map((expiry) => ({ expiry, forward: forwardAt(expiry) }));
  const carry = { rate: 0.04, forwards, dividends: [{ exDate: 0.5, amount: 2 }] };
  const times = [0.49, 0.51];
  const options = times.map((expiry) => ({ expiry, strike: 10, type: "call" }));
  const found = await prices({ model: "black-scholes", parameters: { sigma: 0.2 }, market: carry, options });
  expect(found.map(({ price }) => price)).toEqual(
    times.map((years) => expect.closeTo((forwardAt(years) - 10) * Math.exp(-0.04 * years), 9)),
  );
});

test("two rates for one time are refused", async () => {
  const rateCurve = [
    { expiry: 1, rate: 0.05 },
    { expiry: "2027-06-01", rate: 0.03 },
  ];
  const carry = { asOf: "2026-06-01", spot: 100, dividendYield: 0, rateCurve };
  const options = [{ expiry: 2, strike: 100, type: "call" }];
  await expect(prices({ model: "black-scholes", parameters: { sigma: 0.2 }, market: carry, options })).rejects.toThrow(
    /Two different rates/,
  );
});

test("the calendar arbitrage that SABR keeps follows it into prices", async () => {
  const quotes = [
    [0.5, 0.3],
    [1, 0.2],
  ].flatMap(([expiry, impliedVol]) => [90, 100, 110].map((strike) => ({ expiry, strike, impliedVol })));
  const falling = { underlying: "ACME", asOf: "2026-06-01", spot: 100, rate: 0, dividendYield: 0, quotes };
  const { id } = await api.post("/v1/calibrations", { model: "sabr", market: falling });
  const { warnings } = await api.post("/v1/prices", {
    calibrationId: id,
    options: [{ expiry: 1, strike: 100, type: "call" }],
  });
  expect(warnings.map(({ code }) => code)).toEqual(["calendar-arbitrage"]);
});
