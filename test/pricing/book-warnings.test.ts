import { beforeAll, expect, test } from "vitest";
import { calibrate } from "../../shared/features/calibrations/calibrate.ts";
import { memoryServices } from "../support/jobs.ts";
import { barrier, european, lookback, priceBook, source, varianceSwap } from "./monte-carlo/support.ts";

const services = memoryServices();
const PUT = european({ type: "put", strike: 100, expiry: 1 });
const CORRELATED = { correlations: [{ between: ["A", "B"], value: 0.5 }] };
const black = (market) => source(["black-scholes", { sigma: 0.25 }], market);
const warningsOf = async (request) => (await priceBook({ ...request, paths: 4096 }, services)).warnings;
const codesOf = async (request) => (await warningsOf(request)).map(({ code }) => code);

/** Its quotes are at one year, and reach from 80 to 120. */
async function calibrated(underlying, asOf = "2026-03-03") {
  const quotes = [80, 90, 100, 110, 120].map((strike) => ({ expiry: 1, strike, impliedVol: 0.25 }));
  const market = { underlying, asOf, spot: 100, rate: 0, dividendYield: 0, quotes };
  return { calibrationId: (await calibrate({ model: "black-scholes", market }, services)).id };
}

let [today, pair] = [];
beforeAll(async () => {
  today = await calibrated("X");
  pair = { underlyings: { A: today, B: today }, ...CORRELATED };
});

test.each([
  [{ worstOf: { A: 100, B: 100 } }, 1, 0.6],
  [{ bestOf: { A: 50, B: 50 } }, 2, 3],
  [{ basket: { A: 1, B: 2 } }, 300, 180],
])("a calibration's doubts reach the levels of %j", async (on, quoted, beyond) => {
  const codesAt = (strike) => codesOf({ ...pair, instruments: [{ ...PUT, strike, on }] });
  expect(await codesAt(quoted)).not.toContain("beyond-quoted-strikes");
  expect(await codesAt(beyond)).toContain("beyond-quoted-strikes");
});

test("they reach a forward start that has been struck, and a trade with no level", async () => {
  const market = { fixings: [{ date: "2026-03-02", spot: 60 }] };
  const struck = { kind: "forward-start", type: "put", strikeRatio: 1, start: "2026-03-02", expiry: 1 };
  expect(await codesOf({ ...today, market, instruments: [struck] })).toContain("beyond-quoted-strikes");
  for (const terms of [lookback({ type: "put", expiry: 0.01 }), varianceSwap({ strike: 0.2, fixings: [0, 0.01] })])
    expect(await codesOf({ ...today, instruments: [terms] })).toContain("before-first-expiry");
});

test("previous must be of today's underlying, or have no name", async () => {
  const since = async (name) =>
    codesOf({ ...today, previous: await calibrated(name, "2026-03-02"), instruments: [PUT] });
  await expect(since("Y")).rejects.toThrow(/previous\/calibrationId: it is a calibration of Y, and today's is of X/);
  for (const name of ["X", "UNNAMED"]) await expect(since(name)).resolves.toEqual([]);
});

test("the doubts of previous are given, and say whose they are", async () => {
  const previous = await calibrated("X", "2026-03-02");
  const request = { ...black({ asOf: "2026-03-03" }), previous, instruments: [{ ...PUT, strike: 75 }] };
  expect(await warningsOf(request)).toMatchObject([
    { code: "beyond-quoted-strikes", message: expect.stringMatching(/^In previous: /) },
  ]);
});

test("a past hit of several assets is pointed out where a start would have counted it", async () => {
  const low = black({ asOf: "2026-03-03", fixings: [{ date: "2026-03-02", spot: 100, low: 60 }] });
  const instruments = [{ worstOf: { A: 100, B: 100 } }, { basket: { A: 0.005, B: 0.005 } }].map((on) =>
    barrier({ type: "put", strike: 1, barrier: 0.7, direction: "down", knock: "in", expiry: 1, on }),
  );
  const warnings = await warningsOf({ underlyings: { A: low, B: low }, ...CORRELATED, instruments });
  expect(warnings.find(({ code }) => code === "past-not-watched").instruments).toEqual([0]);
});
