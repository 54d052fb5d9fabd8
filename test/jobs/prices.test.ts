import { expect, test } from "vitest";
import { calibrate } from "../../shared/features/calibrations/calibrate.ts";
import { prices } from "../../shared/features/pricing/book-job.ts";
import { priceOptions } from "../../shared/features/pricing/options.ts";
import { parse } from "../../shared/platform/requests/parse.ts";
import { modelWith } from "../../shared/quant/models/registry.ts";
import { expectNear } from "../pricing/monte-carlo/support.ts";
import { memoryServices, runJob } from "../support/jobs.ts";

const { model, parameters, market } = prices.api.example;
const vanilla = { type: "call", strike: 100, expiry: 1 };
const request = { model, parameters, market, instruments: [{ kind: "european", ...vanilla }], paths: 20_000 };
const BOOK = [
  { kind: "european", ...vanilla },
  { kind: "digital", ...vanilla },
  { kind: "asian", type: "put", strike: 100, fixings: [0, 0.5, 1] },
  { kind: "barrier", ...vanilla, barrier: 80, direction: "down", knock: "out" },
  { kind: "lookback", type: "put", expiry: 0.5 },
  { kind: "cliquet", resets: [0, 0.5, 1], localCap: 0.1, globalFloor: 0 },
  { kind: "autocallable", observations: [0.5, 1], coupon: 0.04, trigger: 100, protection: 70, strike: 100 },
  { kind: "variance-swap", fixings: [0, 0.25, 0.5], strike: 0 },
];

test("every instrument has a price and Greeks, whatever the order of the shards", async () => {
  const full = { ...request, instruments: BOOK, greeks: true, seed: 5 };
  const result = await runJob(prices, full);
  expect(parse(prices.api.result, result).paths).toBe(20_000);
  for (const { price, standardError, vega } of result.prices) {
    expect(price).toBeGreaterThan(20 * standardError);
    expect(vega.standardError).toBeGreaterThan(0);
  }
  expect(result.prices[5].delta.value).toBeCloseTo(0, 6);

  const bodies = [];
  expect(
    await runJob(
      prices,
      full,
      memoryServices({ queue: { bodies, send: async (sent) => void bodies.unshift(...sent.toReversed()) } }),
    ),
  ).toEqual(result);
  expect(await runJob(prices, { ...full, seed: 6 })).not.toEqual(result);
});

test("with dates and cash dividends, the price and Greeks are within 4 standard errors of the fast path's", async () => {
  const dated = { asOf: "2026-01-02", spot: 100, rate: 0.03, dividends: [{ exDate: "2026-04-01", amount: 4 }] };
  const option = { ...vanilla, expiry: "2026-09-18" };
  const [truth] = (await priceOptions({ model, parameters, market: dated, options: [option] }, memoryServices()))
    .prices;
  const [simulated] = (
    await runJob(prices, { ...request, market: dated, instruments: [{ kind: "european", ...option }], greeks: true })
  ).prices;
  expectNear(simulated, truth.price, 0.005);
  expectNear(simulated.delta, truth.delta, 0.002);
});

test("a calibration id stands for its parameters and forwards, within 4 standard errors", async () => {
  const services = memoryServices();
  const quotes = [90, 100, 110].map((strike) => ({ expiry: 1, strike, impliedVol: 0.25 }));
  const { id } = await calibrate(
    { model: "black-scholes", market: { ...market, underlying: "X", asOf: "2026-01-02", quotes }, store: true },
    services,
  );
  const result = await runJob(
    prices,
    { calibrationId: id, instruments: [{ kind: "european", ...vanilla, strike: 105 }], targetError: 0.001 },
    services,
  );
  expectNear(result.prices[0], 8.612435614, 0.001);
});

test.each([
  [{ targetError: 0.1 }, /not both/],
  [{ paths: undefined, targetError: 1e-9 }, /single precision/],
  [{ paths: 1e9, stepsPerYear: 1000 }, /ask for fewer/],
  [{ stepsPerYear: 1e6 }, /16384 steps/],
  [{ parameters: { ...parameters, kappa: 1e9 } }, /16384 steps/],
  [
    {
      parameters: { ...parameters, kappa: 489.7, sigma: 0.5 },
      market: { ...market, dividends: Array.from({ length: 39 }, (_, i) => ({ exDate: (i + 1) / 4, amount: 0.5 })) },
      instruments: [{ ...BOOK[3], expiry: 10 }],
    },
    /16384 steps/,
  ],
  [{ parameters: { ...parameters, v0: 400 } }, /decimals/],
  [{ market: { spot: 100 } }, /neither read nor implied/],
  [{ instruments: [{ ...BOOK[0], expiry: -1 }] }, /has passed/],
  [{ instruments: [{ ...BOOK[2], fixings: [1, 0.5] }] }, /fixings\/1: put the times in strictly rising order/],
  [{ instruments: [{ ...BOOK[3], monitoring: [2] }] }, /after expiry/],
  [{ instruments: [{ ...BOOK[5], localFloor: 0.2 }] }, /below localCap/],
])("%j is refused at once", async (change, message) => {
  const planned = prices.plan(parse(prices.api.request, { ...request, ...change }), memoryServices());
  await expect(planned).rejects.toMatchObject({ name: "InputError", message: expect.stringMatching(message) });
});

test("a model with no dynamics is refused", () => {
  expect(() => modelWith("svi", "process", "Simulation")).toThrow(/Simulation is for .*heston.*not for svi/);
});

test("slips in a book are named, and a barrier that is already reached is settled", async () => {
  const reached = { kind: "barrier", ...vanilla, barrier: 120, direction: "down" };
  const instruments = [
    { id: "=T1", kind: "european", ...vanilla },
    { ...reached, knock: "in" },
    { ...reached, knock: "out" },
    { ...BOOK[6], trigger: 1, protection: 0.7, strike: 1 },
    { ...BOOK[6], coupon: 4 },
    { ...BOOK[2], fixings: ["2026-06-01", 0.5, 1] },
    BOOK[2],
  ];
  const dated = { ...market, asOf: "2026-06-01" };
  const result = await runJob(prices, { ...request, market: dated, instruments, paths: 100_000 });
  const [european, knockedIn, knockedOut, , , fromToday, fromZero] = result.prices;
  expect([european.id, knockedIn.price, fromToday]).toEqual(["=T1", european.price, fromZero]);
  expect(knockedOut).toEqual({ kind: "barrier", status: "knocked-out", price: 0, standardError: 0 });
  expect(result.warnings.map(({ code, message }) => `${code} ${message.split(" (")[0]}`)).toEqual([
    "unusual-level Instruments 3",
    "unusual-decimal Instruments 4",
    "barrier-reached Instruments 1, 2",
  ]);
});

const BLACK = { model: "black-scholes", parameters: { sigma: 0.2 } };
const june = (day) => `2026-06-${day}`;
const onEach = (carry, options) => [carry, options.map((option) => ({ ...vanilla, ...option }))];

test.each([
  [
    "a shift and forwards below zero",
    ...onEach({ shift: 0.02, rate: 0.02, forwards: [{ expiry: 1, forward: -0.002 }] }, [
      { strike: 0.001 },
      { strike: 0, type: "put" },
      { strike: -0.003 },
    ]),
  ],
  [
    "dividends that go ex on the expiries",
    ...onEach(
      {
        asOf: june("01"),
        spot: 100,
        rate: 0.03,
        dividends: [16, 17, 18, 19].map((day) => ({ exDate: june(day), amount: 1 })),
      },
      [16, 17, 18, 19].map((day) => ({ expiry: june(day) })),
    ),
  ],
])("paths agree with the formula within 4 standard errors under %s", async (_, carry, options) => {
  const instruments = options.map((option) => ({ kind: "european", ...option }));
  const exact = await priceOptions({ ...BLACK, market: carry, options }, memoryServices());
  const simulated = await runJob(prices, { ...BLACK, market: carry, instruments });
  for (const [i, { price }] of exact.prices.entries()) expectNear(simulated.prices[i], price, 1e-3 * price);
});

test.each([
  [
    "a ratio of a shifted underlying",
    { shift: 5, spot: 100, forwards: [{ expiry: 1, forward: 100, discount: 1 }] },
    BOOK[5],
    /ratios/,
  ],
  [
    "a barrier with no spot to start from",
    { rate: 0, forwards: [0.25, 1].map((expiry) => ({ expiry, forward: 100 })) },
    BOOK[3],
    /today's spot/,
  ],
])("%s is refused", async (_, carry, instrument, message) => {
  await expect(runJob(prices, { ...BLACK, market: carry, instruments: [instrument] })).rejects.toThrow(message);
});

test("monitoring on the date of a timed expiry is monitoring at expiry", async () => {
  const terms = { ...BOOK[3], barrier: 95, expiry: "2026-09-18T16:00" };
  const instruments = ["2026-09-18", terms.expiry].map((last) => ({ ...terms, monitoring: ["2026-08-03", last] }));
  const result = await runJob(prices, { ...request, market: { ...market, asOf: "2026-06-01T16:15" }, instruments });
  expect(result.prices[0]).toEqual(result.prices[1]);
});

test("large jumps do not blur a short option's delta and gamma by more than 4 standard errors and 1e-4", async () => {
  const kou = {
    model: "kou",
    parameters: { sigma: 0.1, lambda: 0.5, upShare: 0.4, upMean: 0.3, downMean: 0.9 },
    market,
  };
  const option = { ...vanilla, expiry: 0.05 };
  const [exact] = (await priceOptions({ ...kou, options: [option] }, memoryServices())).prices;
  const [found] = (await runJob(prices, { ...kou, instruments: [{ kind: "european", ...option }], greeks: true }))
    .prices;
  expectNear(found.delta, exact.delta, 5e-4, 1e-4);
  expectNear(found.gamma, exact.gamma, 2e-3, 1e-4);
});

test("an autocallable that is observed tomorrow has the delta of its own prices, within 4 standard errors and 0.04", async () => {
  const note = { ...BOOK[6], notional: 100, coupon: 0.08, observations: [1 / 365, 1, 2, 3] };
  const at = async (spot, greeks) =>
    (await runJob(prices, { ...BLACK, market: { ...market, spot }, instruments: [note], paths: 2 ** 19, greeks }))
      .prices[0];
  const [down, { delta }, up] = [await at(99.8), await at(100, true), await at(100.2)];
  expectNear(delta, (up.price - down.price) / 0.4, 0.05, 0.04);
});

test("a barrier that is watched today has the Greeks of one that is not, while spot is clear of it", async () => {
  const days = Array.from({ length: 20 }, (_, day) => (day + 1) / 252);
  const instruments = [[0, ...days], days].map((monitoring) => ({ ...BOOK[3], barrier: 99, monitoring }));
  const [today, tomorrow] = (await runJob(prices, { ...BLACK, market, instruments, greeks: true })).prices;
  expect(today).toEqual(tomorrow);
});

test("a weekly cliquet under rough Bergomi gets the steps to be within 4 + 3 standard errors of a fine grid", async () => {
  const rough = { hurst: 0.1, eta: 1.9, rho: -0.9, forwardVariance: [{ until: 5, value: 0.04 }] };
  const resets = Array.from({ length: 14 }, (_, week) => week / 52);
  const instruments = [{ kind: "cliquet", resets, notional: 100, localFloor: -0.01, localCap: 0.01, globalFloor: 0 }];
  const book = { model: "rough-bergomi", parameters: rough, market, instruments, paths: 2 ** 15 };
  const [[usual], [fine]] = [
    (await runJob(prices, book)).prices,
    (await runJob(prices, { ...book, stepsPerYear: 5200 })).prices,
  ];
  expectNear(usual, fine.price, 0.02, 3 * fine.standardError);
});
