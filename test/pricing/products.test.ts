// The reference prices come from test/references/products.py.
import { describe, expect, test } from "vitest";
import { nearestCorrelation } from "../../shared/core/numerics/correlation.ts";
import { expectNear, heston, priceBook, source } from "./monte-carlo/support.ts";

const black = (sigma) => ["black-scholes", { sigma }];
const day = (offset) => new Date(Date.UTC(2026, 0, 5 + offset)).toISOString().slice(0, 10);
const MARKET = { asOf: day(0), rate: 0.05, dividendYield: 0.02 };
const withFixings = (spots = {}, more = {}) => {
  const fixings = Object.entries(spots).map(([offset, spot]) => ({ date: day(Number(offset)), spot, ...more[offset] }));
  return source(black(0.25), { ...MARKET, fixings });
};
const call = { type: "call", strike: 100, expiry: 1 };
const EUROPEAN_CALL = 4.006886 + 7.116876;
const FIFTHS = [0.2, 0.4, 0.6, 0.8, 1];
const QUARTERS = [0.25, 0.5, 0.75, 1];
const PAIR = {
  underlyings: { A: withFixings(), B: source(black(0.35), { ...MARKET, dividendYield: 0 }) },
  correlations: [{ between: ["A", "B"], value: 0.4 }],
};
const PHOENIX = {
  kind: "phoenix",
  observations: QUARTERS,
  notional: 100,
  coupon: 0.03,
  couponBarriers: [85],
  memory: true,
  triggers: [105, 100, 95],
  firstCall: 2,
  protection: 75,
  knockIn: "any-time",
  strike: 100,
};
const downAndOut = { kind: "barrier", ...call, barrier: 90, direction: "down", knock: "out", rebate: 3 };
const touch = { barrier: 110, direction: "up", expiry: 1 };
const BARRIERS = [
  [downAndOut, 10.135431],
  [{ kind: "barrier", ...call, type: "put", barrier: 115, direction: "up", knock: "in", rebate: 3 }, 2.638202],
  [{ kind: "double-barrier", ...call, lower: 75, upper: 140, knock: "out" }, 4.006886],
  [{ kind: "double-barrier", ...call, lower: 75, upper: 140, knock: "in" }, 7.116876],
  [{ kind: "double-no-touch", lower: 80, upper: 120, expiry: 1 }, 0.183298],
  [{ kind: "double-one-touch", lower: 80, upper: 120, expiry: 1, paid: "at-expiry" }, Math.exp(-0.05) - 0.183298],
  [{ kind: "one-touch", ...touch, paid: "at-hit" }, 0.692772],
  [{ kind: "one-touch", ...touch, paid: "at-expiry" }, 0.667462],
  [{ kind: "no-touch", ...touch }, Math.exp(-0.05) - 0.667462],
];

/** Each within 4 standard errors, which are at most `share` of its value. */
async function expectPrices(request, rows, share = 0.004, paths = 32_768) {
  const result = await priceBook({ ...request, instruments: rows.map(([terms]) => terms), paths });
  for (const [i, [, value]] of rows.entries()) expectNear(result.prices[i], value, share * value);
  return result;
}

const refusal = (request) => priceBook({ paths: 1000, ...request }).catch((error) => error.message);

describe("new trades meet their references within 4 standard errors", () => {
  test("barriers and touches, by the chance of survival", () => expectPrices(withFixings(), BARRIERS, 0.01));

  test("the same among so many barriers that they share drawn extremes", () =>
    expectPrices(
      withFixings(),
      [
        ...BARRIERS,
        [{ ...downAndOut, barrier: 1, rebate: 0 }, EUROPEAN_CALL],
        [{ ...downAndOut, barrier: 2 }, EUROPEAN_CALL],
      ],
      0.015,
    ));

  test("forward starts, average strikes and Phoenix notes", () =>
    expectPrices(withFixings(), [
      [{ kind: "forward-start", type: "call", start: 0.4, expiry: 1, strikeRatio: 1.1 }, 4.5415],
      [{ kind: "average-strike", type: "call", fixings: FIFTHS, average: "geometric" }, 5.617659],
      [PHOENIX, 97.9279],
      [{ ...PHOENIX, memory: false }, 97.4351],
    ]));

  test("worst-of and best-of by Stulz (1982), a basket, and one of its parts", () =>
    expectPrices(PAIR, [
      [{ kind: "european", ...call, strike: 1, on: { worstOf: { A: 100, B: 100 } } }, 0.0552888],
      [{ kind: "european", ...call, strike: 1, on: { bestOf: { A: 100, B: 100 } } }, 0.21723311],
      [{ kind: "european", ...call, on: { basket: { A: 0.5, B: 0.5 } } }, 11.84371],
      [{ kind: "european", ...call, on: { underlying: "A" } }, EUROPEAN_CALL],
    ]));

  test("barriers on assets that are independent, or that move as one", async () => {
    const twins = (value) => ({
      underlyings: { A: withFixings(), B: withFixings() },
      correlations: [{ between: ["A", "B"], value }],
    });
    const neitherTouches = (Math.exp(-0.05) - 0.667462) ** 2 * Math.exp(0.05);
    await expectPrices(
      twins(0),
      [[{ kind: "no-touch", ...touch, barrier: 1.1, on: { bestOf: { A: 100, B: 100 } } }, neitherTouches]],
      0.02,
    );
    await expectPrices(twins(1), [[{ ...downAndOut, on: { basket: { A: 0.3, B: 0.7 } } }, 10.135431]]);
  });

  test("under stochastic vol, each asset keeps its own smile, and the correlation is that of the spots", async () => {
    // Lewis's call. With almost no vol of variance, the second pair is the Black-Scholes pair, whatever its rho.
    const lewis = source(heston(0.04, 4, 0.25, 1, -0.5), { asOf: day(0), rate: 0.01, dividendYield: 0.02 });
    const alone = { kind: "european", ...call, on: { worstOf: { A: 1, B: 1e-6 } } };
    await expectPrices({ ...PAIR, underlyings: { A: lewis, B: lewis } }, [[alone, 16.07015492]]);
    const [A, B] = [
      [0.25, 0.02],
      [0.35, 0],
    ].map(([vol, dividendYield]) => source(heston(vol ** 2, 1, vol ** 2, 1e-4, -0.9), { ...MARKET, dividendYield }));
    await expectPrices({ ...PAIR, underlyings: { A, B } }, [
      [{ ...alone, strike: 1, on: { worstOf: { A: 100, B: 100 } } }, 0.0552888],
    ]);
  });
});

describe("past fixings", () => {
  const history = withFixings({ "-4": 95, "-3": 104, "-2": 80, "-1": 82 }, { "-1": { low: 74, high: 112 } });

  test("seasoned trades meet their references within 4 standard errors", async () => {
    const owing = {
      ...PHOENIX,
      observations: [day(-2), day(-1), ...QUARTERS],
      triggers: [100],
      firstCall: 1,
      start: day(-4),
    };
    const { prices } = await expectPrices(history, [
      [
        { kind: "asian", type: "call", strike: 100, fixings: [day(-4), day(-3), ...FIFTHS], average: "geometric" },
        4.733434,
      ],
      [{ kind: "lookback", ...call, start: day(-4) }, 24.393249],
      [{ kind: "forward-start", type: "call", start: day(-2), expiry: 1, strikeRatio: 1.25 }, EUROPEAN_CALL],
      [owing, 102.4824],
      [{ ...downAndOut, knock: "in", start: day(-3) }, EUROPEAN_CALL],
      [{ ...downAndOut, barrier: 1, monitoring: [day(-2), 1] }, EUROPEAN_CALL],
    ]);
    expect(prices.map(({ status }) => status)).toEqual([
      undefined,
      undefined,
      undefined,
      "knocked-in",
      "knocked-in",
      undefined,
    ]);
    await expectPrices(withFixings({ "-1": 90 }), [
      [{ kind: "lookback", type: "call", expiry: 1, start: day(-1) }, 20.839104],
    ]);
  });

  test("what has accrued adds to what is ahead, to 1e-5", async () => {
    const instruments = [
      { kind: "asian", type: "call", strike: 100, fixings: [day(-4), day(-3), 0.5, 1] },
      { kind: "asian", type: "call", strike: 100.5, fixings: [0.5, 1] },
      { kind: "cliquet", resets: [day(-4), day(-3), 0, 1], localCap: 0.05 },
      { kind: "cliquet", resets: [0, 1], localCap: 0.05 },
      { kind: "variance-swap", fixings: [day(-4), day(-3), 0, 1], strike: 0 },
      { kind: "variance-swap", fixings: [0, 1], strike: 0 },
    ];
    const [asian, newAsian, cliquet, newCliquet, swap, newSwap] = (
      await priceBook({ ...history, instruments, paths: 4096 })
    ).prices.map(({ price }) => price);
    const discount = Math.exp(-0.05);
    expect(asian).toBeCloseTo(newAsian / 2, 5);
    expect(cliquet).toBeCloseTo(newCliquet + discount * (0.05 + 100 / 104 - 1), 5);
    expect(swap * (1 + 4 / 365)).toBeCloseTo(
      newSwap + discount * (Math.log(104 / 95) ** 2 + Math.log(100 / 104) ** 2),
      5,
    );
  });

  test("trades that have ended are named, need no later fixings, and have no risk", async () => {
    const note = { kind: "autocallable", coupon: 0.04, trigger: 100, protection: 70, strike: 100 };
    const instruments = [
      { ...downAndOut, start: day(-4) },
      { ...downAndOut, barrier: 96, monitoring: [day(-4), `${day(-4)}T23:00`, 1] },
      { ...note, observations: [day(-4), day(-3), -0.001, 1] },
      { kind: "european", ...call, expiry: day(-1) },
      { kind: "one-touch", ...touch, start: day(-2), paid: "at-hit" },
      { kind: "one-touch", ...touch, start: day(-2), paid: "at-expiry" },
      { ...downAndOut, barrier: 100 },
    ];
    const { prices } = await priceBook({ ...history, instruments, paths: 1000, greeks: true });
    expect(
      prices.map(({ status, price, delta }) => [status, Number(price.toFixed(6)), Number(delta.value.toFixed(6)) + 0]),
    ).toEqual([
      ["knocked-out", 0, 0],
      ["knocked-out", 0, 0],
      ["called", 0, 0],
      ["expired", 0, 0],
      ["touched", 0, 0],
      ["touched", 0.951229, 0],
      ["knocked-out", 3, 0],
    ]);
    const alone = await priceBook({
      ...history,
      instruments: instruments.slice(0, 1),
      greeks: true,
      risk: { theta: true, vegaByExpiry: true },
      paths: 1000,
    });
    expect(alone.total).toMatchObject({ price: 0, delta: { value: 0 }, theta: { value: 0 } });
  });

  test("a gap in the history of a barrier is a warning", async () => {
    const { warnings } = await priceBook({
      ...withFixings({ "-30": 100 }),
      instruments: [{ ...downAndOut, start: day(-30) }],
      paths: 1000,
    });
    expect(warnings.map(({ code }) => code)).toContain("sparse-fixings");
  });

  test.each([
    [
      { kind: "asian", type: "put", strike: 100, fixings: [day(-5), 1] },
      "/instruments/0/fixings/0: The fixing on 2025-12-31 is missing",
    ],
    [{ ...downAndOut, start: day(-9) }, "/instruments/0/start: The fixing on 2025-12-27 is missing"],
    [{ kind: "european", ...call, expiry: day(-9) }, "2025-12-27 has passed"],
    [{ ...PHOENIX, observations: [day(-1), 0.5, 0.75, 1] }, "from when its knock-in has been watched"],
    [{ ...PHOENIX, triggers: [100, 90] }, "or 3 with one for each"],
    [{ kind: "double-no-touch", lower: 120, upper: 80, expiry: 1 }, "keep it below upper"],
  ])("%j is refused", async (instrument, message) => {
    expect(await refusal({ ...history, instruments: [instrument] })).toContain(message);
  });
});

test("a book's total has its quantities, and its errors offset as its trades do", async () => {
  const instruments = [
    { ...downAndOut, quantity: 1000 },
    { ...downAndOut, barrier: 89.9, quantity: -1000 },
  ];
  const { prices, total } = await priceBook({ ...withFixings(), instruments, paths: 16_384 });
  expect(total.price).toBeCloseTo(1000 * (prices[0].price - prices[1].price), 8);
  expect(total.standardError).toBeLessThan(300 * prices[0].standardError);
});

describe("correlations", () => {
  const worstOf = { kind: "european", ...call, strike: 1, on: { worstOf: { A: 100, B: 100 } } };

  test("the nearest matrix is that of Higham's (2002) example, to 1e-4", () => {
    const [[, near, far]] = nearestCorrelation([
      [1, 1, 0],
      [1, 1, 1],
      [0, 1, 1],
    ]);
    expect([near.toFixed(4), far.toFixed(4)]).toEqual(["0.7607", "0.1573"]);
  });

  test("impossible ones are refused with the nearest, which are accepted", async () => {
    const request = { underlyings: { ...PAIR.underlyings, C: withFixings() }, instruments: [worstOf], paths: 1000 };
    const correlations = [
      ["A", "B", 1],
      ["A", "C", 0],
      ["B", "C", 1],
    ].map(([a, b, value]) => ({ between: [a, b], value }));
    const nearest = JSON.parse(/\[.*\]/.exec(await refusal({ ...request, correlations }))[0]);
    expect(nearest.map(({ value }) => value.toFixed(4))).toEqual(["0.7607", "0.1573", "0.7607"]);
    expect((await priceBook({ ...request, correlations: nearest })).total.price).toBeGreaterThan(0);
  });

  test.each([
    [{ correlations: [] }, "needs the correlation of A with B"],
    [{ instruments: [{ ...worstOf, on: undefined }] }, "say what it is written on"],
    [{ instruments: [{ ...worstOf, on: { underlying: "C" } }] }, '"C" is not among the underlyings: they are A; B'],
    [
      { instruments: [{ kind: "lookback", ...call, start: day(-1), on: worstOf.on }] },
      "A's fixing on 2026-01-04 is missing",
    ],
    [{ underlyings: { A: withFixings(), B: source(black(0.2), { asOf: day(1) }) } }, "/underlyings/B/market/asOf"],
    [{ model: "heston" }, "give it inside each"],
  ])("%j is refused", async (change, message) => {
    expect(await refusal({ ...PAIR, instruments: [worstOf], ...change })).toContain(message);
  });
});
