import { describe, expect, test } from "vitest";
import { normalCdf } from "../../shared/core/numerics/normal.ts";
import { calibrate } from "../../shared/features/calibrations/calibrate.ts";
import { priceOptions } from "../../shared/features/pricing/options.ts";
import { blackPrice } from "../../shared/quant/market/black.ts";
import { derivativeWeights } from "../../shared/quant/risk/differences.ts";
import { gatherRisk } from "../../shared/quant/risk/gather.ts";
import { greekStudies } from "../../shared/quant/risk/greeks.ts";
import { riskRound } from "../../shared/quant/risk/round.ts";
import { runRiskShard } from "../../shared/quant/risk/shard.ts";
import { memoryServices } from "../support/jobs.ts";
import { bookOf, european, expectNear, heston, priceBook, source } from "./monte-carlo/support.ts";

const black = (sigma) => ["black-scholes", { sigma }];
const CARRY = { rate: 0.05, dividendYield: 0.02 };
const HESTON = heston(0.04, 2, 0.05, 0.4, -0.7);
const CALL = { type: "call", strike: 105, expiry: 1 };
const PATHS = 16_384;

/** Black and Scholes's price of CALL. */
function callValue({ spot = 100, vol = 0.25, rate = 0.05, dividendYield = 0.02, years = 1 }) {
  const forward = spot * Math.exp((rate - dividendYield) * years);
  const outOfTheMoney = forward * blackPrice(Math.log(105 / forward), vol * Math.sqrt(years));
  return Math.exp(-rate * years) * (outOfTheMoney + Math.max(forward - 105, 0));
}

test("finite differences have the textbook's weights, to 1e-12", () => {
  const scaled = (points, order, by) =>
    derivativeWeights(points, order).map((weight) => Number((by * weight).toFixed(12)) + 0);
  expect(scaled([-2, -1, 0, 1, 2], 1, 12)).toEqual([1, -8, 0, 8, -1]);
  expect(scaled([0, 1, 2, 3, 4], 2, 12)).toEqual([35, -104, 114, -56, 11]);
});

test("how a study is cut into shards changes nothing, and risk past all bounds is refused", async () => {
  const [studies, goal] = [greekStudies(bookOf(HESTON, [european(CALL)])), { seed: 1, paths: 4096 }];
  const gathered = async (slices) => {
    const round = { ...riskRound(studies, goal, { paths: 4096, stepsPerYear: [10] }), slices: [slices] };
    const outputs = [];
    for (let shard = 0; shard < slices; shard++)
      outputs.push(await runRiskShard([() => studies[0]], goal, round, shard));
    return gatherRisk(studies, round, outputs, [0]);
  };
  expect(await gathered(8)).toEqual(await gathered(1));
  expect(() => riskRound([{ ...studies[0], pathSets: 1e9 }], goal, { paths: 4096, stepsPerYear: [10] })).toThrow(
    /ask for less/,
  );
});

describe("Greeks, within 4 standard errors", () => {
  test("a lookback at its strike, and a barrier close to spot, have the Greeks of their formulas", async () => {
    // From test/references/products.py.
    const instruments = [
      { kind: "lookback", type: "put", strike: 100, expiry: 1 },
      { kind: "barrier", ...CALL, barrier: 99.9, direction: "down", knock: "out" },
    ];
    const [lookback, barrier] = (await priceBook({ ...source(black(0.2), CARRY), instruments, greeks: true })).prices;
    expectNear(lookback.delta, -0.82044, 1e-3);
    expectNear(barrier.delta, 1.01422, 0.02);
  });

  test("under Heston, a barrier within a step of spot is within 3% of finite differences on coarse steps", async () => {
    const instruments = [{ kind: "barrier", ...CALL, expiry: 0.5, barrier: 99.5, direction: "down", knock: "out" }];
    const request = { ...source(heston(0.04, 2, 0.05, 0.7, -0.7), CARRY), instruments };
    const [exact] = (await priceOptions({ ...request, options: [] }, memoryServices())).instruments;
    const [found] = (await priceBook({ ...request, greeks: true, stepsPerYear: 20, paths: 262_144 })).prices;
    // Ten equal steps leave 8% in the price and 6% in delta.
    expect(Math.abs(found.price / exact.price - 1)).toBeLessThan(0.03);
    expect(Math.abs(found.delta.value / exact.delta - 1)).toBeLessThan(0.03);
  });

  test("a payoff that jumps has its formula's rho, to 2%", async () => {
    const model = ["merton", { sigma: 0.2, lambda: 0, jumpMean: 0, jumpVol: 0.1 }];
    const instruments = [{ kind: "no-touch", barrier: 105, direction: "up", expiry: 1, monitoring: [1] }];
    const { prices } = await priceBook({ ...source(model, CARRY), instruments, risk: { rho: true }, paths: PATHS });
    // It is a digital put.
    const valueAt = (rate) => Math.exp(-rate) * normalCdf((Math.log(1.05) - rate + 0.02) / 0.2 + 0.1);
    expectNear(prices[0].rho, (valueAt(0.0501) - valueAt(0.0499)) / 2e-4, 0.048);
  });

  test("under Heston, a trade's vega to all the quotes is Black's, to 3%", async () => {
    const request = { ...source(HESTON, CARRY), instruments: [european({ ...CALL, quantity: -2 })], paths: PATHS };
    const { prices, total } = await priceBook({ ...request, risk: { vegaByExpiry: true } });
    const exact = await priceOptions({ ...source(HESTON, CARRY), options: [CALL] }, memoryServices());
    const vol = exact.prices[0].impliedVol;
    const vega = (callValue({ vol: vol + 1e-4 }) - callValue({ vol: vol - 1e-4 })) / 2e-4;
    expectNear(prices[0].quoteVega, vega, 0.3, 0.03 * vega);
    expect(total.quoteVega.value).toBeCloseTo(-2 * prices[0].quoteVega.value, 9);
  });

  test("rho and theta are the change in the formula's price, with a cash dividend, and totals are signed", async () => {
    const market = {
      asOf: "2026-01-05",
      rate: 0.05,
      dividendYield: 0.01,
      dividends: [{ exDate: "2026-10-01", amount: 5 }],
    };
    const option = { ...CALL, expiry: "2027-01-05" };
    const exact = async (change) =>
      (await priceOptions({ ...source(HESTON, { ...market, ...change }), options: [option] }, memoryServices()))
        .prices[0];
    const [now, up, down, tomorrow] = await Promise.all(
      [{}, { rate: 0.0501 }, { rate: 0.0499 }, { asOf: "2026-01-06" }].map(exact),
    );
    const request = { ...source(HESTON, market), instruments: [european({ ...option, quantity: -3 })], paths: 65_536 };
    const { prices, total, sticky } = await priceBook({ ...request, greeks: true, risk: { rho: true, theta: true } });
    expectNear(prices[0].rho, (up.price - down.price) / 2e-4, 0.05);
    expectNear(prices[0].theta, 365 * (tomorrow.price - now.price), 0.1);
    expectNear(total.delta, -3 * now.delta, 0.003);
    expect(total.rho.value).toBeCloseTo(-3 * prices[0].rho.value, 9);
    expect(sticky).toBe("moneyness");
  });

  test("theta rolls a barrier, and an option that expires tomorrow loses all its time value", async () => {
    const barrier = { kind: "barrier", ...CALL, barrier: 90, direction: "down", knock: "out" };
    const instruments = [barrier, european({ ...CALL, strike: 100, expiry: 1 / 365 })];
    const { prices } = await priceBook({
      ...source(black(0.2), CARRY),
      instruments,
      risk: { theta: true },
      paths: 65_536,
    });
    expectNear(prices[0].theta, -3.02576, 0.8);
    expectNear(prices[1].theta, -365 * prices[1].price, 0.2, 4 * 365 * prices[1].standardError);
  });

  test("a payoff that jumps has its formula's theta, to 5%, since the two days' paths meet again", async () => {
    const instruments = [{ kind: "no-touch", barrier: 105, direction: "up", expiry: 0.25, monitoring: [0.25] }];
    const { prices } = await priceBook({ ...source(black(0.2), CARRY), instruments, risk: { theta: true } });
    // It is a digital put.
    const valueAt = (years) =>
      Math.exp(-0.05 * years) * normalCdf((Math.log(1.05) - 0.01 * years) / (0.2 * Math.sqrt(years)));
    const theta = 365 * (valueAt(0.25 - 1 / 365) - valueAt(0.25));
    expectNear(prices[0].theta, theta, 0.05 * theta);
  });

  test("a basket of twins splits the delta of one of them by its units", async () => {
    const twin = source(black(0.25), CARRY);
    const { prices, total } = await priceBook({
      underlyings: { A: twin, B: twin },
      correlations: [{ between: ["A", "B"], value: 1 }],
      instruments: [
        european({ ...CALL, on: { basket: { A: 0.25, B: 0.75 } } }),
        european({ ...CALL, on: { underlying: "B" } }),
      ],
      greeks: true,
      paths: PATHS,
    });
    const delta = (callValue({ spot: 100.01 }) - callValue({ spot: 99.99 })) / 0.02;
    expectNear(prices[0].byUnderlying.A.delta, delta / 4, 1e-3);
    expectNear(prices[1].delta, delta, 1e-3);
    expectNear(total.byUnderlying.B.delta, 1.75 * delta, 2e-3);
  });
});

describe("risk to the quotes, within 4 standard errors", () => {
  const quotes = [0.25, 0.5, 1, 2].flatMap((expiry) =>
    [70, 80, 90, 100, 105, 110, 120, 135].map((strike) => ({ expiry, strike, impliedVol: 0.25 })),
  );
  const market = { underlying: "X", asOf: "2026-01-05", spot: 100, ...CARRY, quotes };
  const vega = (callValue({ vol: 0.2501 }) - callValue({ vol: 0.2499 })) / 2e-4;

  test("one vol that fits four expiries alike has a quarter of its vega to each, and a ladder of Black's prices", async () => {
    const services = memoryServices();
    const { id } = await calibrate({ model: "black-scholes", market }, services);
    const risk = { vegaByExpiry: true, spotShifts: [-0.1, 0, 0.2], volShifts: [0, 0.05] };
    const { total, repricing } = await priceBook(
      { calibrationId: id, instruments: [european(CALL)], risk, paths: PATHS },
      services,
    );
    expect(total.vegaByExpiry.map(({ years }) => years)).toEqual([0.25, 0.5, 1, 2]);
    for (const bucket of total.vegaByExpiry) expectNear(bucket, vega / 4, 0.1);
    expect(total.ladder).toHaveLength(6);
    for (const { spotShift, volShift, price, standardError } of total.ladder) {
      const exact = callValue({ spot: 100 * (1 + spotShift), vol: 0.25 + volShift });
      expectNear({ price, standardError: standardError + total.standardError }, exact, 0.02);
    }
    expect(repricing).toMatchObject([{ options: 7 }]);
    expect(repricing[0].rmse).toBeLessThan(Math.min(4 * repricing[0].standardError, 1e-3));
  });

  test("under local vol, a quoted option has Black's vega at its own expiry, and none elsewhere", async () => {
    const services = memoryServices();
    const { id } = await calibrate({ model: "local-vol", market }, services);
    const request = { calibrationId: id, instruments: [european(CALL)], risk: { vegaByExpiry: true }, paths: PATHS };
    for (const bucket of (await priceBook(request, services)).total.vegaByExpiry)
      expectNear(bucket, bucket.years === CALL.expiry ? vega : 0, 0.01 * vega);
  });

  test("a model with no quotes is refitted to its own vols, and then has Black's vega within 3%", async () => {
    const { total } = await priceBook({
      ...source(HESTON, CARRY),
      instruments: [european(CALL)],
      risk: { vegaByExpiry: true },
      paths: 4096,
    });
    const [{ impliedVol }] = (await priceOptions({ ...source(HESTON, CARRY), options: [CALL] }, memoryServices()))
      .prices;
    const blacks = (callValue({ vol: impliedVol + 1e-4 }) - callValue({ vol: impliedVol - 1e-4 })) / 2e-4;
    expect(Math.abs(total.vegaByExpiry.reduce((sum, { value }) => sum + value, 0) / blacks - 1)).toBeLessThan(0.03);
  });

  test("under a Heston whose kappa the quotes hardly fix, each expiry has the vega of a tiny bump to it alone", async () => {
    const services = memoryServices();
    const options = [0.1, 0.25, 0.5, 1, 2].flatMap((expiry) =>
      [-0.3, -0.15, 0, 0.15, 0.3].map((k) => ({ type: "call", expiry, strike: 100 * Math.exp(k * Math.sqrt(expiry)) })),
    );
    const mild = source(heston(0.05, 2, 0.05, 0.2, -0.25), CARRY);
    const { prices } = await priceOptions({ ...mild, options }, services);
    const calibrated = (years, bump) => {
      const quotes = options.map(({ expiry, strike }, i) => {
        return { expiry, strike, impliedVol: prices[i].impliedVol + (expiry === years ? bump : 0) };
      });
      return calibrate({ model: "heston", market: { ...market, quotes } }, services);
    };
    const valueAt = async (years, bump) =>
      (await priceOptions({ calibrationId: (await calibrated(years, bump)).id, options: [CALL] }, services)).prices[0]
        .price;
    const request = { instruments: [european(CALL)], risk: { vegaByExpiry: true }, paths: 4096 };
    const { total } = await priceBook({ calibrationId: (await calibrated()).id, ...request }, services);
    for (const bucket of total.vegaByExpiry) {
      const exact = ((await valueAt(bucket.years, 1e-5)) - (await valueAt(bucket.years, -1e-5))) / 2e-5;
      expectNear(bucket, exact, 0.05 * total.quoteVega.value);
      expect(Math.abs(bucket.value - exact)).toBeLessThan(0.02 * total.quoteVega.value);
    }
  });

  test("a shift that leaves no vol is refused", async () => {
    const request = { ...source(black(0.1)), instruments: [european(CALL)], risk: { volShifts: [-0.1] } };
    await expect(priceBook(request)).rejects.toThrow(/usual quoted vol is 0.100/);
  });
});

describe("the change in value", () => {
  const previous = source(black(0.25), { ...CARRY, asOf: "2026-01-05" });
  const moves = { spot: { spot: 103 }, vol: { vol: 0.27 }, carry: { rate: 0.06 }, time: { years: 362 / 365 } };
  const today = (fixings) => source(black(0.27), { ...CARRY, asOf: "2026-01-08", spot: 103, rate: 0.06, fixings });

  test("each part is Black's for that move alone, within 4 standard errors and 1% of it for carry", async () => {
    const instruments = [european({ ...CALL, expiry: "2027-01-05", quantity: 2 })];
    const { change } = (await priceBook({ ...today(), previous, instruments, paths: 65_536 })).total;
    const gain = (move) => 2 * (callValue(move) - callValue({}));
    const parts = Object.fromEntries(Object.entries(moves).map(([part, move]) => [part, gain(move)]));
    parts.vol = gain({ ...moves.vol, ...moves.time }) - parts.time;
    for (const [part, known] of Object.entries(parts))
      expectNear(change[part], known, 0.01, part === "carry" ? 0.01 * known : 0);
    expectNear(change.value, gain(Object.assign({}, ...Object.values(moves))), 0.01);
    expect(change.rest.value).toBeCloseTo(
      change.value.value - Object.keys(moves).reduce((sum, part) => sum + change[part].value, 0),
      9,
    );
  });

  test("a lookback with no start changes by the difference of its two prices, within 4 standard errors", async () => {
    const request = { instruments: [{ kind: "lookback", type: "put", expiry: "2026-04-06" }], paths: PATHS };
    const then = (await priceBook({ ...previous, ...request })).total;
    const { total } = await priceBook({ ...today([{ date: "2026-01-06", spot: 110 }]), previous, ...request });
    expectNear(
      total.change.value,
      total.price - then.price,
      0.05,
      4 * Math.hypot(total.standardError, then.standardError),
    );
  });

  test("a dividend that has gone ex is carry against spot, within 0.01, for an option that is struck after it", async () => {
    const dividends = [{ exDate: "2026-01-06", amount: 2 }];
    const on = (asOf, spot) => source(black(0.25), { ...CARRY, asOf, spot, dividends });
    const instruments = [
      { kind: "forward-start", type: "call", start: "2026-01-08", expiry: "2026-04-06", strikeRatio: 1 },
    ];
    const { change } = (
      await priceBook({ ...on("2026-01-08", 98), previous: on("2026-01-05", 100), instruments, paths: PATHS })
    ).total;
    expect(Math.abs(change.carry.value + change.spot.value)).toBeLessThan(0.01);
    expect(Math.abs(change.rest.value)).toBeLessThan(0.01);
  });

  test("an event that has passed is time and not vol, within 0.02 of a change of 1.6", async () => {
    const slices = [0.1, 0.5].map((years) => ({ years, a: 0.0625 * years + 0.0064, b: 0, rho: 0, m: 0, sigma: 0.1 }));
    const events = [{ date: "2026-01-07", move: 0.08 }];
    const then = source(["svi", { slices }], { ...CARRY, asOf: "2026-01-05", events });
    const now = source(black(0.25), { ...CARRY, asOf: "2026-01-08" });
    const instruments = [european({ ...CALL, strike: 100, expiry: "2026-02-04" })];
    const { change } = (await priceBook({ ...now, previous: then, instruments, paths: PATHS })).total;
    expect(change.time.value).toBeLessThan(-1.5);
    for (const part of ["vol", "rest"]) expect(Math.abs(change[part].value), part).toBeLessThan(0.02);
  });

  test("a knock-out and an expiry between the dates count at what they paid, within 4 standard errors", async () => {
    const instruments = [
      {
        kind: "barrier",
        ...CALL,
        expiry: "2027-01-05",
        barrier: 90,
        direction: "down",
        knock: "out",
        rebate: 3,
        start: "2026-01-05",
      },
      european({ ...CALL, strike: 95, expiry: "2026-01-07" }),
    ];
    const fixings = [
      { date: "2026-01-05", spot: 100 },
      { date: "2026-01-06", spot: 96, low: 89 },
      { date: "2026-01-07", spot: 101 },
    ];
    const then = (await priceBook({ ...previous, instruments })).total;
    const { total } = await priceBook({ ...today(fixings), previous, instruments, paths: PATHS });
    expect(total.price).toBe(0);
    expectNear(total.change.value, 3 + 6 - then.price, 0.05, 4 * then.standardError);
  });
});
