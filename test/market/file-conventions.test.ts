import { describe, expect, test } from "vitest";
import { buildSurface } from "../../shared/quant/market/build-surface.ts";
import { readMarketFile } from "../../shared/quant/market/files/read-file.ts";

const asOf = "2026-06-01";

describe("the time of the quotes", () => {
  const daysOf = (text, stated) =>
    365 *
    buildSurface(readMarketFile(text, { spot: 100, rate: 0, dividendYield: 0, ...stated })).surface.slices[0].years;

  test.each([
    ["date,time", "2026-06-01,10:00", 1.25],
    ["[QUOTE_READTIME],[QUOTE_DATE]", "2026-06-01 10:00,2026-06-01", 1.25],
    ["date", "46174.416667", 1.25],
    ["date", "2026-06-01 14:00:00+00", 1.25],
    ["date", "Mon Jun 01 2026 10:00:00 GMT-0400", 1.25],
    ["date", "2026-06-01 10:00 GMT-4", 1.25],
    ["date", "2026-06-01 16:00:00 CEST", 1.25],
    ["date", "2026-06-01 07:00:00 PDT", 1.25],
    ["date", "2026-06-01 09:00 CT", 1.25],
    ["date", "2026-06-01T21:00:00-04:00", 1],
    ["date", "2026-06-02T01:00:00Z", 1],
  ])("is read from %s of %s", (header, cells, days) => {
    expect(daysOf(`${header},symbol,iv\n${cells},SPXW260602C00100000,0.2`)).toBeCloseTo(days, 9);
  });

  test.each(["2026-06-01T00:00:00Z", "1780272000000000"])("is midnight for crypto at %s", (stamp) => {
    expect(daysOf(`timestamp,symbol,iv\n${stamp},BTC-2JUN26-100-C,0.5`)).toBeCloseTo(4 / 3, 9);
  });

  test("tells two snapshots apart, and without it they are refused", () => {
    const text = "date,time,expiry,strike,iv\n2026-06-01,10:00,1Y,100,0.2\n2026-06-01,16:00,1Y,100,0.3";
    expect(readMarketFile(text, { asOf: "2026-06-01T16:00" }).quotes).toMatchObject([{ impliedVol: 0.3 }]);
    const typed = text.replaceAll(/,0\.\d/g, ",C,8").replace("iv", "type,price");
    expect(() => readMarketFile(typed.replace("time", "shift"))).toThrow(/more than once/);
    expect(
      readMarketFile(typed.replace("time", "am_settlement").replace("10:00", "1").replaceAll("1Y", "2026-12-18"))
        .quotes,
    ).toHaveLength(2);
  });

  test("is not that of the last trade", () => {
    const text = "expiry,strike,iv,time\n1Y,100,0.2,2026-05-29 15:59\n1Y,110,0.2,2026-06-01 10:00";
    expect(readMarketFile(text, { asOf })).toMatchObject({ asOf, quotes: { length: 2 } });
  });

  test("is in the expiries' zone if it has none", () => {
    expect(daysOf("expiry,strike,iv\n2026-06-02 16:00 CEST,100,0.2", { asOf: "2026-06-01T10:00" })).toBeCloseTo(
      1.25,
      9,
    );
  });
});

describe("units", () => {
  test.each([
    ["Rate (%),Div yield (%)", "0.2,0.1", 0.001],
    ["rate,dividend yield", "42%,2%", 0.4],
    ["rate,dividend yield", "4.0,1.50%", 0.025],
    ["rate,dividend yield", "4.0,0.2", 0.038],
  ])("%s of %s", (header, cells, carry) => {
    const { forwards } = readMarketFile(`expiry,strike,iv,spot,${header}\n1Y,100,0.2,100,${cells}`, { asOf });
    expect(forwards[0].forward).toBeCloseTo(100 * Math.exp(carry), 9);
  });

  test("a rate that is high as a decimal and low as percent is asked about, but not such a yield beside a rate", () => {
    const read = (cells, options) =>
      readMarketFile(`expiry,strike,iv,spot,rate,q\n1Y,100,0.2,100,${cells}`, { asOf }, options);
    expect(() => read("0.15,0")).toThrow(/set rateUnit/);
    expect(() => read("0.38,0.043")).toThrow(/set rateUnit/);
    expect(read("0.5,0.2").forwards[0].discount).toBeCloseTo(Math.exp(-0.005), 12);
    expect(read("0.15,0", { rateUnit: "percent" }).forwards[0].discount).toBeCloseTo(Math.exp(-0.0015), 12);
    expect(read("0.04,0.15").forwards[0].forward).toBeCloseTo(100 * Math.exp(-0.11), 10);
  });

  test("a small rate with no unit beside a yield in percent is ambiguous", () => {
    expect(() => readMarketFile("expiry,strike,iv,spot,Rate,DivYield (%)\n1Y,100,0.2,100,0.1,2", { asOf })).toThrow(
      /no unit/,
    );
  });

  test("a stated yield leaves the file its rates", () => {
    const market = readMarketFile("expiry,strike,iv,spot,rate\n1Y,100,0.2,100,4%", { asOf, dividendYield: 0.01 });
    expect(buildSurface(market).surface.slices[0].forward).toBeCloseTo(100 * Math.exp(0.03), 9);
  });

  test.each([
    ["Maturity (months)", 0.25],
    ["Months", 0.25],
    ["Expiry (d)", 3 / 365],
  ])("a matrix of 3 under %s", (corner, years) => {
    expect(readMarketFile(`${corner},90,100\n3,21,20\n6,22,21`, { asOf, spot: 100 }).quotes[0].expiry).toBe(years);
  });

  test("the day in a title is no spot, and nor is one of several forwards", () => {
    const matrix = "Expiry,Forward,90%,100%\n1Y,12.2,31,30\n5Y,13,31,30";
    expect(readMarketFile(`Ford vols at close 15 May 2026\nSpot,12\n${matrix}`).spot).toBe(12);
    expect(() => readMarketFile(`SX5E Index 29 May 2026\n${matrix}`)).toThrow(/set spot/);
  });
});

test("Bloomberg's US shares are American, and a bare root is told that it is not", () => {
  const read = (text) => readMarketFile(text, { asOf, spot: 200 });
  expect(read("security,bid,ask\nAAPL US 06/18/27 P300 Equity,99,101").exercise).toBe("american");
  expect(read("root,expiry,strike,type,bid,ask\nAAPL,2027-06-18,300,P,99,101").source.notes).toEqual([
    expect.stringMatching(/European/),
  ]);
});

test("two-digit years are read last where only that makes a chain, and are asked about where both orders do", () => {
  const file = (date, ...expiries) =>
    ["date,expiry,strike,iv", ...expiries.map((expiry) => `${date},${expiry},100,0.2`)].join("\n");
  expect(readMarketFile(file("22/05/26", "19/06/26", "18/09/26")).asOf).toBe("2026-05-22");
  const tenors = file("26/06/15", "26/07/15", "26/09/15", "27/06/15");
  expect(() => readMarketFile(tenors)).toThrow(/year first/);
  expect(readMarketFile(tenors, {}, { dateOrder: "ymd" }).asOf).toBe("2026-06-15");
});

test("a file that is too wide is told so", () => {
  const padding = ",x".repeat(2000);
  expect(() => readMarketFile(`expiry,strike,iv${padding}\n1Y,100,0.2${padding}`)).toThrow(/at most 2000 columns/);
});
