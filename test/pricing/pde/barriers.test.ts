import { expect, test } from "vitest";
import { carryCurve } from "../../../shared/quant/market/carry.ts";
import references from "../../references/barriers.json" with { type: "json" };
import { testApi } from "../../support/api.ts";
import { priceBook } from "../monte-carlo/support.ts";

const { cases, market, sigma } = references;
const api = testApi();
const PLAIN = { model: "black-scholes", parameters: { sigma }, market };
const HESTON = { model: "heston", parameters: { v0: 0.05, kappa: 2, theta: 0.06, sigma: 0.7, rho: -0.6 } };
const CASH = { spot: 100, rate: 0.04, dividends: [{ exDate: 0.3, amount: 4 }] };
const CALL = { kind: "barrier", type: "call", strike: 100, expiry: 1, knock: "out" };
const DOWN = { ...CALL, barrier: 88, direction: "down", rebate: 1 };
const UP = { ...CALL, barrier: 130, direction: "up" };

const solved = async (source, instruments) => (await api.post("/v1/prices", { ...source, instruments })).instruments;

test.each(cases)(
  "QuantLib's $instrument.kind $instrument.barrier: 1e-5 of the strike or payout, and Greeks within 0.5%",
  async (known) => {
    const [found] = await solved(PLAIN, [known.instrument]);
    expect(Math.abs(found.price - known.price)).toBeLessThan(1e-3);
    for (const greek of ["delta", "gamma", "vega", "theta"])
      expect(Math.abs(found[greek] - known[greek]), greek).toBeLessThan(0.005 * Math.abs(known[greek]) + 1e-4);
  },
);

test.each([
  ["Black-Scholes", PLAIN],
  ["Heston", HESTON],
])("under %s with a cash dividend, simulation agrees within 4 of its errors", async (_, model) => {
  const instruments = [
    DOWN,
    UP,
    { ...DOWN, barrier: 103, start: 0.5 },
    { ...UP, knock: "in", monitoring: [0.25, 0.3, 0.5, 0.75, 1] },
    { kind: "double-one-touch", lower: 85, upper: 120, expiry: 0.5, payout: 10, paid: "at-hit" },
  ];
  const source = { ...model, market: CASH };
  const { prices } = await priceBook({ ...source, instruments, paths: 2 ** 16 });
  for (const [i, { price }] of (await solved(source, instruments)).entries())
    expect(Math.abs(price - prices[i].price), `${i}`).toBeLessThan(4 * prices[i].standardError);
});

test("with a cash dividend, delta, gamma and theta are those of the prices, within 1%", async () => {
  const at = async (spot, age) => {
    const moved = { ...CASH, spot, dividends: [{ exDate: 0.3 - age, amount: 4 }] };
    return (await solved({ ...PLAIN, market: moved, tolerance: 1e-6 }, [{ ...DOWN, expiry: 1 - age }]))[0];
  };
  const [found, up, down, later, earlier] = await Promise.all([
    at(100, 0),
    at(100.5, 0),
    at(99.5, 0),
    at(100, 0.005),
    at(100, -0.005),
  ]);
  expect(found.delta / (up.price - down.price)).toBeCloseTo(1, 2);
  expect(Math.abs(found.gamma / (up.delta - down.delta) - 1)).toBeLessThan(0.01);
  expect(Math.abs((0.01 * found.theta) / (later.price - earlier.price) - 1)).toBeLessThan(0.01);
});

test("a barrier that spot has reached leaves its rebate or the vanilla, with a warning", async () => {
  const reached = { ...DOWN, barrier: 100 };
  const options = [{ type: "call", strike: 100, expiry: 1 }];
  const reply = await api.post("/v1/prices", {
    ...PLAIN,
    options,
    instruments: [reached, { ...reached, knock: "in" }],
  });
  expect(reply.instruments[0]).toMatchObject({ status: "knocked-out", price: 1, delta: 0 });
  expect(reply.instruments[1].price).toBeCloseTo(reply.prices[0].price, 3);
  expect(reply.warnings.map(({ code }) => code)).toEqual(["barrier-reached"]);
});

test.each([
  [
    { model: "merton", parameters: { sigma: 0.2, lambda: 1, jumpMean: 0, jumpVol: 0.1 } },
    /no finite differences.*jobs/,
  ],
  [{ market: { forwards: [{ expiry: 1, forward: 100, discount: 1 }] } }, /give spot/],
  [{ instruments: undefined }, /at least one option/],
  [
    { market: { ...market, asOf: "2026-01-05" }, instruments: [{ ...UP, monitoring: ["2026-01-02", 1] }] },
    /2026-01-02.*jobs/,
  ],
])("what finite differences cannot price is refused with its cause: %#", async (change, cause) => {
  const reply = await api.send("POST", "/v1/prices", { ...PLAIN, instruments: [UP], ...change });
  expect([reply.status, reply.body.detail]).toEqual([422, expect.stringMatching(cause)]);
});

test("on falling rates, theta near a barrier is the next day's change, within 0.4", async () => {
  const rateCurve = [
    { expiry: "2026-04-01", rate: 0.07 },
    { expiry: "2026-08-29", rate: 0.055 },
    { expiry: "2027-03-02", rate: 0.04 },
  ];
  const expiry = "2027-03-02";
  const instruments = [
    { ...CALL, expiry, barrier: 99, direction: "down" },
    { kind: "one-touch", expiry, barrier: 101, direction: "up", paid: "at-hit", payout: 100 },
  ];
  const on = (asOf) => solved({ ...PLAIN, market: { asOf, spot: 100, rateCurve, dividendYield: 0 } }, instruments);
  const [today, tomorrow] = [await on("2026-03-02"), await on("2026-03-03")];
  for (const [i, { price, theta }] of today.entries())
    expect(Math.abs(theta - 365 * (tomorrow[i].price - price))).toBeLessThan(0.4);
});

test("on forwards that zigzag, as implied ones do, theta near a barrier is that of the prices, within 2%", async () => {
  const listed = [100.3, 99.85, 100.65, 100, 104].map((forward, i) => ({
    expiry: [0.01, 0.03, 0.08, 0.25, 1][i],
    forward,
  }));
  const on = (forwards) => ({ ...PLAIN, market: { spot: 100, rate: 0.04, forwards } });
  const near = { ...CALL, barrier: 97, direction: "down" };
  const [found] = await solved(on(listed), [near]);

  // Theta holds the rate of growth to every date, not only to the listed ones.
  const { forwardAt } = carryCurve(on(listed).market);
  const times = Array.from({ length: 400 }, (_, i) => (i + 1) / 400);
  const after = async (age) => {
    const aged = times.map((time) => ({
      expiry: time - age,
      forward: 100 * (forwardAt(time) / 100) ** (1 - age / time),
    }));
    return (await solved(on(aged), [{ ...near, expiry: 1 - age }]))[0].price;
  };
  const change = ((await after(0.001)) - (await after(-0.001))) / 0.002;
  expect(Math.abs(found.theta / change - 1)).toBeLessThan(0.02);
});
