import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { knownCsv, knownMarket } from "../support/chains.ts";
import { learningApi } from "../support/learning.ts";

const api = learningApi();
const upload = async (query, file) =>
  (await api.send("POST", `/v1/calibrations?${query}`, file, { "content-type": "text/csv" })).body;

async function reportOf({ id }, from = api) {
  const text = (await from.send("GET", `/v1/calibrations/${id}/report`)).text.split("<script>")[0];
  const charts = [...text.matchAll(/aria-label="([^"]*)" data-option="([^"]*)"/g)].map(([, name, json]) => ({
    name,
    ...JSON.parse(json.replaceAll("&quot;", '"')),
  }));
  const chart = (start) => charts.find(({ name }) => name.startsWith(start));
  return { text, charts, chart, data: (start, name) => chart(start).series.find((each) => each.name === name)?.data };
}

test("the term structure is the vol of /v1/prices, at the expiries and between them, to 0.001 points", async () => {
  const calibration = await upload("model=sabr", readFileSync("examples/fx.csv"));
  const points = (await reportOf(calibration)).data("At-the-money", "Model");
  const options = points.map(([days]) => ({ expiry: days / 365, moneyness: 1, type: "call" }));
  const { prices } = await api.post("/v1/prices", { calibrationId: calibration.id, options });
  expect(points.length).toBeGreaterThan(50);
  for (const [i, [, vol]] of points.entries()) expect(Math.abs(vol - 100 * prices[i].impliedVol)).toBeLessThan(0.001);
});

test("swaptions read in tenors, percent and basis points, and every axis has a name", async () => {
  const calibration = await upload("model=sabr&tenor=10Y", readFileSync("examples/swaptions.csv"));
  const { text, charts, chart, data } = await reportOf(calibration);
  const { forward } = calibration.forwards[0];
  expect(chart("The smile at 3M").series.at(-1).markLine.data[0].xAxis).toBeCloseTo(100 * forward, 5);
  const quoted = calibration.quotes.find(({ pillar }) => pillar === "ATM").marketVol;
  expect(data("The smile at 3M", "Market").find(({ name }) => name === "ATM").value[1]).toBeCloseTo(1e4 * quoted, 2);
  expect(text).toMatch(/swaptions on the 10Y swap.*RMSE, bp of normal vol.*Warnings: none.*Annuity/s);
  for (const { name, xAxis, yAxis } of charts) expect(`${xAxis.name}; ${yAxis.name}`, name).toMatch(/^[A-Z].*; [A-Z]/);
});

test("local vol by Dupire's formula is the forward vol of a flat smile, to 0.01 points", async () => {
  const vols = { 0.5: 0.2, 1: 0.3 };
  const quotes = [0.5, 1].flatMap((expiry) =>
    [160, 180, 200, 220, 240].map((strike) => ({ expiry, strike, impliedVol: vols[expiry] })),
  );
  const market = knownMarket({ quotes, spot: 200, rate: 0.04, dividendYield: 0 });
  const { data } = await reportOf(await api.calibrate(market, { model: "sabr", fixed: { beta: 1, nu: 0, rho: 0 } }));
  for (const [expiry, truth] of Object.entries({ "6M": 20, "1Y": 100 * Math.sqrt((0.09 - 0.02) / 0.5) }))
    for (const [, vol] of data("The local vol", expiry)) expect(Math.abs(vol - truth)).toBeLessThan(0.01);
});

test("a quote that was left out is named, and a chart that cannot be drawn says why", async () => {
  const quotes = [
    { expiry: 1, strike: 200, impliedVol: 0.2 },
    { expiry: 1, strike: 234, type: "call", bid: 2, ask: 1 },
  ];
  const market = knownMarket({ quotes, spot: 200, rate: 0, dividendYield: 0 });
  const { text } = await reportOf(await api.calibrate(market, { model: "black-scholes" }));
  expect(text).toMatch(/>1Y<\/td><td[^>]*>234<\/td><td[^>]*>call<\/td><td[^>]*>crossed</);
  expect(text).toMatch(/<h2>Surface.*No expiry has two strikes/s);
});

describe("the history", () => {
  const marketOn = (asOf, vol) => {
    const quotes = [190, 200, 210].map((strike, i) => ({ expiry: 1, strike, impliedVol: vol + 0.01 * (i - 1) }));
    return knownMarket({ asOf, quotes, spot: 200, rate: 0, dividendYield: 0 });
  };

  test("joins nights and stored days, sets what-ifs apart, and has the header's RMSE", async () => {
    let now = Date.parse("2026-07-01");
    const own = learningApi({ now: () => now++ });
    const fitted = (asOf, vol, more) => own.calibrate(marketOn(asOf, vol), { model: "black-scholes", ...more });
    await fitted("2026-05-28", 0.9, { fixed: { sigma: 0.9 } });
    await fitted("2026-05-29", 0.2);
    await fitted("2026-05-29", 0.6);
    await fitted("2026-06-01", 0.7);
    await own.enrol("ACME", "black-scholes");
    for (const [asOf, vol] of Object.entries({ "2026-06-01": 0.21, "2026-06-02": 0.22 })) {
      await own.post("/v1/markets", marketOn(asOf, vol));
      await own.job("recalibrations", { asOf });
    }
    const latest = await fitted("2026-06-03", 0.23);
    const { data, chart } = await reportOf(latest, own);
    const vols = (name) => data("sigma over time", name).map(([, vol]) => Number(vol.toFixed(2)));
    expect([vols("History"), vols("What-ifs and refits").sort()]).toEqual([
      [0.2, 0.21, 0.22, 0.23],
      [0.6, 0.7, 0.9],
    ]);
    expect(data("rmse over time", "This calibration")[0][1]).toBeCloseTo(100 * latest.fit.rmse, 4);
    expect(chart("rmse over time").yAxis.name).toBe("RMSE, vol points");
  });

  test("leaves off the line a what-if that is alone on its date: between nights, declared, or dated ahead", async () => {
    let now = Date.parse("2026-06-10");
    const own = learningApi({ now: () => now++ });
    const fitted = (asOf, vol, more) => own.calibrate(marketOn(asOf, vol), { model: "black-scholes", ...more });
    await own.enrol("ACME", "black-scholes");
    for (const [asOf, vol] of Object.entries({ "2026-05-04": 0.19, "2026-06-05": 0.21, "2026-06-08": 0.22 })) {
      await own.post("/v1/markets", marketOn(asOf, vol));
      await own.job("recalibrations", { asOf });
    }
    await fitted("2026-05-20", 0.2);
    await fitted("2026-06-06", 0.5);
    await fitted("2026-06-09", 0.6, { whatIf: true });
    await fitted("2026-06-17", 0.7);
    const { data } = await reportOf(await fitted("2026-06-10", 0.23), own);
    const vols = (name) => data("sigma over time", name).map(([, vol]) => Number(vol.toFixed(2)));
    expect([vols("History"), vols("What-ifs and refits").sort()]).toEqual([
      [0.19, 0.2, 0.21, 0.22, 0.23],
      [0.5, 0.6, 0.7],
    ]);
    const path = "/v1/history?underlying=ACME&model=black-scholes&source=all&format=csv";
    const rows = (await own.send("GET", path)).text.trim().split("\r\n");
    expect([rows[0].endsWith(",whatIf"), rows.filter((row) => row.endsWith(",true")).length]).toEqual([true, 2]);
  });

  test("does not join files that name no underlying", async () => {
    const file = knownCsv().replace(/^(symbol|ACME),/gm, "");
    await upload("model=black-scholes", file.replaceAll("2026-06-01", "2026-05-29"));
    const { text, chart } = await reportOf(await upload("model=black-scholes", file));
    expect([text.includes("The file names no underlying"), chart("sigma over time")]).toEqual([true, undefined]);
  });
});
