import { beforeAll, describe, expect, test } from "vitest";
import { testApi } from "../../support/api.ts";
import { priceBook } from "../monte-carlo/support.ts";

const api = testApi();

/** Gatheral and Jacquier's SSVI, with a steep skew. */
function ssvi(k, years) {
  const [theta, rho] = [0.04 * years, -0.6];
  const x = (0.9 * k) / Math.sqrt(theta + 0.005);
  return Math.sqrt((theta * (1 + rho * x + Math.sqrt((x + rho) ** 2 + 1 - rho * rho))) / (2 * years));
}
const CARRY = { spot: 100, rate: 0.05, dividendYield: 0.01 };
const optionAt = (expiry, deviations) => ({
  expiry,
  strike: 100 * Math.exp(0.04 * expiry + 0.2 * deviations * Math.sqrt(expiry)),
  type: deviations < 0 ? "put" : "call",
});
const quotes = [0.1, 0.25, 0.5, 1].flatMap((expiry) =>
  Array.from({ length: 17 }, (_, i) => {
    const { strike } = optionAt(expiry, i / 2 - 5);
    return { expiry, strike, impliedVol: ssvi(Math.log(strike / 100) - 0.04 * expiry, expiry) };
  }),
);
const market = { underlying: "SSVI", asOf: "2026-01-05", ...CARRY, quotes };
const VANILLAS = [0.25, 1].flatMap((expiry) => [-1.5, 0, 1].map((deviations) => optionAt(expiry, deviations)));
const NO_TOUCH = { kind: "double-no-touch", lower: 85, upper: 115, expiry: 1, payout: 100 };
const KNOCK_OUT = {
  kind: "barrier",
  type: "put",
  strike: 100,
  expiry: 1,
  barrier: 75,
  direction: "down",
  knock: "out",
};

const sources = {};
beforeAll(async () => {
  // Feller's condition is badly broken: 2·kappa·theta is a tenth of sigma².
  const heston = { v0: 0.04, kappa: 1.5, theta: 0.05, sigma: 1.2, rho: -0.7 };
  const fits = {
    "local vol": { model: "local-vol" },
    SVI: { model: "svi" },
    "mixing 0": { model: "heston-slv", fixed: { mixing: 0 } },
    "mixing 0.5": { model: "heston-slv", fixed: { ...heston, mixing: 0.5 } },
    "mixing 1": { model: "heston-slv", fixed: { ...heston, mixing: 1 } },
  };
  for (const [name, settings] of Object.entries(fits)) {
    const { model, parameters, indicators } = await api.post("/v1/calibrations", { ...settings, market, store: false });
    expect(indicators?.leverageError ?? 0).toBeLessThan(0.005);
    sources[name] = { model, parameters, market: CARRY };
  }
});

test("a short option alone on a smooth skew is simulated to within 4 errors and 0.02% of its vol", async () => {
  const localVols = [
    {
      expiry: 0.1,
      years: 0.1,
      lowest: -0.3,
      highest: 0.3,
      width: 0.06,
      vols: [0.29, 0.25, 0.22, 0.2, 0.19, 0.185, 0.18],
    },
  ];
  const source = { model: "local-vol", parameters: { localVols }, market: CARRY };
  const option = optionAt(0.1, 0);
  const [exact] = (await api.post("/v1/prices", { ...source, options: [option] })).prices;
  for (const paths of [2 ** 13, 2 ** 16]) {
    const [found] = (await priceBook({ ...source, instruments: [{ kind: "european", ...option }], paths })).prices;
    expect(Math.abs(found.price - exact.price)).toBeLessThan(4 * found.standardError + 2e-4 * exact.price);
  }
});

test("a right wing that leaves spot no variance gives a heavy tail, and a call still meets the smile", async () => {
  // By Lee's moment formula, a slope of 0.58 leaves moments only up to 1.43.
  const slices = [{ expiry: 0.62, years: 0.62, a: -0.38, b: 0.54, rho: 0.075, m: 0.79, sigma: 1.13 }];
  const source = { model: "svi", parameters: { slices }, market: CARRY };
  const call = { expiry: 0.62, strike: 100, type: "call" };
  const [exact] = (await api.post("/v1/prices", { ...source, options: [call] })).prices;
  const instruments = [
    { kind: "european", ...call },
    { kind: "lookback", type: "call", strike: 100, expiry: 0.62 },
  ];
  const { prices, warnings } = await priceBook({ ...source, instruments, paths: 2 ** 14 });
  expect(warnings).toContainEqual(expect.objectContaining({ code: "heavy-tail", instruments: [1] }));
  expect(Math.abs(prices[0].price - exact.price)).toBeLessThan(4 * prices[0].standardError + 1e-3 * exact.price);
});

test("a leverage that misses the surface warns in every price that rests on it", async () => {
  const { parameters, ...rest } = sources["mixing 1"];
  const source = { ...rest, parameters: { ...parameters, kappa: 0.3, sigma: 6 } };
  const warns = ({ warnings }) => warnings.some(({ code }) => code === "imprecise-leverage");
  const priced = (more) => api.post("/v1/prices", { ...source, tolerance: 1e-3, ...more });
  const put = optionAt(0.25, -1);
  const replies = [
    await priced({ options: [put] }),
    await priced({ options: [{ ...put, exercise: "american" }] }),
    await priced({ instruments: [KNOCK_OUT] }),
    await priceBook({ ...source, instruments: [{ kind: "european", ...put }], paths: 2 ** 11 }),
    await priced({ parameters, instruments: [KNOCK_OUT] }),
  ];
  expect(replies.map(warns)).toEqual([false, true, true, true, false]);
});

describe.each(["local vol", "SVI", "mixing 0.5", "mixing 1"])("under %s", (name) => {
  test("simulation gives the surface's vanillas, and the barriers of finite differences, within 4 errors and 0.1% of vol", async () => {
    const barriers = [NO_TOUCH, KNOCK_OUT];
    const exact = await api.post("/v1/prices", {
      ...sources[name],
      options: VANILLAS,
      instruments: barriers,
      tolerance: 3e-4,
    });
    const instruments = [...VANILLAS.map((option) => ({ kind: "european", ...option })), ...barriers];
    const { prices } = await priceBook({ ...sources[name], instruments, paths: 2 ** 14 });
    for (const [i, { price, vega }] of [...exact.prices, ...exact.instruments].entries())
      expect(Math.abs(prices[i].price - price), `${i}`).toBeLessThan(
        4 * prices[i].standardError + 2e-4 * Math.abs(vega),
      );
  });
});

test("mixing 0 is local vol, and more mixing makes a range likelier to hold", async () => {
  const priceUnder = async (name) =>
    (await api.post("/v1/prices", { ...sources[name], instruments: [NO_TOUCH], tolerance: 1e-3 })).instruments[0].price;
  expect(await priceUnder("mixing 0")).toBe(await priceUnder("local vol"));
  expect(await priceUnder("mixing 0.5")).toBeGreaterThan((await priceUnder("mixing 0")) + 1);
  expect(await priceUnder("mixing 1")).toBeGreaterThan((await priceUnder("mixing 0.5")) + 1);
});

test.each(["local vol", "mixing 0.5"])(
  "under %s, delta, gamma and theta are those of the prices, within 5%",
  async (name) => {
    const at = async (spot, age) => {
      const options = [{ type: "put", strike: 102, expiry: 0.8 - age, exercise: "american" }];
      const instruments = [{ ...KNOCK_OUT, expiry: 0.8 - age }];
      const reply = await api.post("/v1/prices", {
        ...sources[name],
        market: { ...CARRY, spot },
        options,
        instruments,
      });
      return [reply.prices[0], reply.instruments[0]];
    };
    const [found, up, down, later, earlier] = [
      await at(100, 0),
      await at(100.5, 0),
      await at(99.5, 0),
      await at(100, 0.02),
      await at(100, -0.02),
    ];
    for (const i of [0, 1]) {
      const bumped = {
        delta: up[i].price - down[i].price,
        gamma: up[i].delta - down[i].delta,
        theta: (later[i].price - earlier[i].price) / 0.04,
      };
      for (const greek in bumped)
        expect(Math.abs(found[i][greek] / bumped[greek] - 1), `${i} ${greek}`).toBeLessThan(0.05);
    }
  },
);

test("heston-slv says so when mixing is left to its default, and refuses one past 1", async () => {
  const { parameters, warnings } = await api.post("/v1/calibrations", { model: "heston-slv", market, store: false });
  expect(parameters.mixing).toBe(1);
  expect(warnings.map(({ message }) => message).join()).toMatch(/mixing/);
  const reply = await api.send("POST", "/v1/calibrations", { model: "heston-slv", market, fixed: { mixing: 1.5 } });
  expect([reply.status, reply.body.detail]).toEqual([422, expect.stringMatching(/mixing/)]);
});
