import { expect, test } from "vitest";
import { marketOf, randomShare } from "../../bench/support/american-chains.ts";
import { calibrate } from "../../shared/features/calibrations/calibrate.ts";
import { priceOptions } from "../../shared/features/pricing/options.ts";
import { blackPrice } from "../../shared/quant/market/black.ts";
import references from "../references/american.json" with { type: "json" };
import { memoryServices, SKEWED_MARKET } from "../support/jobs.ts";
import { codes } from "../support/warnings.ts";
import { expectNear, heston, priceBook, source } from "./monte-carlo/support.ts";

const black = (sigma) => ["black-scholes", { sigma }];
const american = (terms) => ({ kind: "american", ...terms });

test.each(references.integral)(
  "QuantLib's $type at $strike for $days days: the price and Greeks are within 4 errors",
  async (known) => {
    const { type, strike, days, vol, rate, dividendYield } = known;
    const instruments = [american({ type, strike, expiry: days / 365 })];
    const request = { ...source(black(vol), { rate, dividendYield }), instruments, greeks: true, paths: 16_384 };
    const [found] = (await priceBook(request)).prices;
    expectNear(found, known.price, 1e-3 * strike);
    // At a vol under 1%, few paths of the European put pay, and the errors are wide.
    const share = vol < 0.01 ? 1 : 0.1;
    for (const greek of ["delta", "gamma", "vega"])
      expectNear(found[greek], known[greek], share * Math.abs(known[greek]) + 2e-3, 2e-3 * Math.abs(known[greek]));
  },
);

test("across an ex-date, each figure is the change in the price by finite differences", async () => {
  const dividends = ["2026-01-06", "2026-06-01"].map((exDate) => ({ exDate, amount: 3 }));
  const market = { asOf: "2026-01-07", rate: 0.05, dividendYield: 0.01, dividends };
  const options = [
    { type: "call", strike: 95, expiry: "2026-06-19" },
    { type: "put", strike: 110, expiry: "2027-01-05" },
    { type: "put", strike: 200, expiry: "2026-03-20" },
  ];
  const exact = async (change, vol = 0.25) => {
    const request = { ...source(black(vol), { ...market, exercise: "american", ...change }), options, tolerance: 1e-6 };
    return (await priceOptions(request, memoryServices())).prices.map(({ price }) => price);
  };
  const earlier = { asOf: "2026-01-05", spot: 104 };
  const [now, up, down, tomorrow, fallen] = await Promise.all(
    [{}, { rate: 0.051 }, { rate: 0.049 }, { asOf: "2026-01-08" }, { spot: 80 }].map((change) => exact(change)),
  );
  const then = await exact(earlier, 0.22);
  const { prices, total } = await priceBook({
    ...source(black(0.25), market),
    previous: source(black(0.22), { ...market, ...earlier }),
    instruments: options.map(american),
    risk: { rho: true, theta: true, spotShifts: [-0.2] },
    paths: 16_384,
  });
  prices.forEach((found, i) => {
    expectNear(found, now[i], 5e-3);
    expectNear(found.rho, (up[i] - down[i]) / 2e-3, 0.2, 0.05);
    expectNear(found.theta, 365 * (tomorrow[i] - now[i]), 1, 0.02);
    expectNear(found.change.value, now[i] - then[i], 0.03, 1e-3);
  });
  expect(prices[2].price).toBe(100);
  expectNear(total.ladder[0], fallen[0] + fallen[1] + fallen[2], 0.02, 2e-3);
});

test("a call that expires on an ex-date changes with spot and vol as Black's call on the spot with its dividend", async () => {
  // It is exercised just before the dividend, if at all, so it is a European struck at 97 on the escrowed spot.
  const [expiry, rate] = ["2026-03-20", 0.05];
  const on = (asOf, spot, vol) => source(black(vol), { asOf, spot, rate, dividends: [{ exDate: expiry, amount: 3 }] });
  const exact = (days, spot, vol) => {
    const years = days / 365;
    const forward = spot * Math.exp(rate * years) - 3;
    const outOfMoney = forward * blackPrice(Math.log(97 / forward), vol * Math.sqrt(years));
    return Math.exp(-rate * years) * (outOfMoney + Math.max(forward - 97, 0));
  };
  const { prices } = await priceBook({
    ...on("2026-01-06", 100, 0.25),
    previous: on("2026-01-05", 101.5, 0.24),
    instruments: [american({ type: "call", strike: 100, expiry })],
    paths: 8192,
  });
  expectNear(prices[0].change.spot, exact(74, 100, 0.24) - exact(74, 101.5, 0.24), 1e-3);
  expectNear(prices[0].change.vol, exact(73, 101.5, 0.25) - exact(73, 101.5, 0.24), 1e-3);
});

test("where the forwards zigzag, as those of a real chain do, the prices are QuantLib's", async () => {
  const forwards = Object.entries({ 28: 100.6, 42: 100.1, 56: 100.9, 84: 100.3 }).map(([days, forward]) => ({
    expiry: Number(days) / 365,
    forward,
  }));
  const instruments = [
    american({ type: "call", strike: 80, expiry: 84 / 365 }),
    american({ type: "put", strike: 120, expiry: 84 / 365 }),
  ];
  const market = { spot: 100, rate: 0.03, forwards };
  const { prices } = await priceBook({ ...source(black(0.3)), market, instruments, paths: 65_536 });
  // FdBlackScholesVanillaEngine on 6,720 times and 3,360 spots, with a log-linear curve of yields.
  expectNear(prices[0], 21.02926, 1e-3);
  expectNear(prices[1], 20.48943, 1e-3);
});

test("a calibration to American quotes gives them back, alone and in a book", async () => {
  const [services, market] = [memoryServices(), marketOf(randomShare(1, "nothing"))];
  const { id, quotes } = await calibrate({ model: "local-vol", market, store: true }, services);
  const listed = quotes.filter(
    ({ expiry, index }) => expiry === quotes.at(-1).expiry && market.quotes[index].type === "put",
  );
  const options = listed.map(({ expiry, strike }) => ({ expiry, strike, type: "put" }));
  const alone = await priceOptions({ calibrationId: id, options }, services);
  const instruments = [...options.map(american), { kind: "european", ...options[0] }];
  const book = await priceBook({ calibrationId: id, instruments, paths: 16_384 }, services);
  listed.forEach(({ index }, i) => {
    const { bid, ask } = market.quotes[index];
    expect(Math.abs(alone.prices[i].price - (bid + ask) / 2)).toBeLessThan((ask - bid) / 2);
    expectNear(book.prices[i], alone.prices[i].price, 0.05);
  });
  expect(alone.prices.at(-1).earlyExercise).toBeGreaterThan(0.1);
  expect(codes(alone)).not.toContain("early-exercise-added");
  expect(book.warnings.find(({ code }) => code === "european-exercise").instruments).toEqual([options.length]);
});

test.each(["local-vol", "heston"])("under %s, early exercise is the model's own, in every Greek", async (model) => {
  const services = memoryServices();
  const { parameters } = await calibrate({ model, market: SKEWED_MARKET }, services);
  const dividends = [0.2, 0.7].map((exDate) => ({ exDate, amount: 1 }));
  const options = [
    { type: "put", strike: 110, expiry: 1.5 },
    { type: "call", strike: 90, expiry: 0.25 },
  ];
  const priced = source([model, parameters], { rate: 0.06, dividends });
  const exact = async (change) => {
    const market = { ...priced.market, exercise: "american", ...change };
    return (await priceOptions({ ...priced, market, options, tolerance: 1e-5 }, services)).prices;
  };
  const [now, up, down] = [await exact(), await exact({ rate: 0.062 }), await exact({ rate: 0.058 })];
  const request = { ...priced, instruments: options.map(american), greeks: true, risk: { rho: true }, paths: 16_384 };
  const book = await priceBook(request);
  book.prices.forEach((found, i) => {
    expectNear(found, now[i].price, 0.02);
    expectNear(found.delta, now[i].delta, 5e-3);
    expectNear(found.gamma, now[i].gamma, 3e-3);
    expectNear(found.rho, (up[i].price - down[i].price) / 4e-3, 0.5, 0.1);
    // Under local vol, the vega of /v1/prices is to the implied vol.
    if (model === "heston") expectNear(found.vega, now[i].vega, 0.2);
  });
  expect(codes(book)).toEqual([]);
});

test("an option that is exercised at once asks for no finer steps, and a target below the grid's error no more paths", async () => {
  const priced = source(heston(0.04, 2, 0.05, 0.4, -0.7), { rate: 0.05 });
  const put = (strike) => ({ type: "put", strike, expiry: 1 });
  const stepsOf = async (trade) => (await priceBook({ ...priced, instruments: [trade], paths: 32_768 })).steps;
  expect(await stepsOf(american(put(130)))).toBe(await stepsOf({ kind: "european", ...put(130), type: "call" }));
  const { paths, warnings } = await priceBook({ ...priced, instruments: [american(put(110))], targetError: 1e-3 });
  expect(paths).toBeLessThanOrEqual(131_072);
  expect(warnings).toMatchObject([{ code: "target-not-met", message: expect.stringContaining("grid") }]);
});

test("a model with jumps takes Black-Scholes's early exercise, with a warning, and several underlyings are refused", async () => {
  const [model, put] = [
    source(["merton", { sigma: 0.2, lambda: 0.5, jumpMean: -0.1, jumpVol: 0.1 }], { rate: 0.05 }),
    american({ type: "put", strike: 100, expiry: 1 }),
  ];
  expect(codes(await priceBook({ ...model, instruments: [put], paths: 4096 }))).toContain("early-exercise-added");
  const instruments = [{ ...put, on: { basket: { A: 1 } } }];
  await expect(priceBook({ underlyings: { A: model }, instruments })).rejects.toThrow(/on: .*one underlying/);
});

test("under Heston, gamma is within 1% of a fine grid's, and within its error next to the exercise boundary", async () => {
  const priced = source(heston(0.06, 2, 0.05, 0.8, -0.8), { rate: 0.06 });
  const options = [90, 100, 106, 115].map((strike) => ({ type: "put", strike, expiry: 1 }));
  const market = { ...priced.market, exercise: "american" };
  const exact = (await priceOptions({ ...priced, market, options, tolerance: 1e-7 }, memoryServices())).prices;
  const { prices } = await priceBook({ ...priced, instruments: options.map(american), greeks: true, paths: 32_768 });
  prices.forEach((found, i) => {
    expectNear(found.gamma, exact[i].gamma, (i < 3 ? 0.02 : 0.2) * exact[i].gamma);
    if (i < 3) expect(Math.abs(found.gamma.value / exact[i].gamma - 1)).toBeLessThan(0.01);
  });
});

test("a bump across the exercise boundary counts in the errors of the Greeks", async () => {
  // The boundary of a put struck at 100 is at 80.87, which is just below spot for this one.
  const [priced, put] = [source(black(0.2), { rate: 0.05 }), { type: "put", strike: 123.55, expiry: 1 }];
  const options = [{ ...put, exercise: "american" }];
  const [exact] = (await priceOptions({ ...priced, options, tolerance: 1e-8 }, memoryServices())).prices;
  const [found] = (await priceBook({ ...priced, instruments: [american(put)], greeks: true, paths: 16_384 })).prices;
  expectNear(found.delta, exact.delta, 0.01);
  expectNear(found.gamma, exact.gamma, exact.gamma);
});
