// Files that could pass for something else: each gives the right numbers, or a refusal that names the cause.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { orRefusal } from "../../shared/errors.ts";
import { marketsIn } from "../../shared/features/backfills/markets.ts";
import { anyFileRequest } from "../../shared/features/markets/any-file-request.ts";
import { cubeRequest } from "../../shared/features/swaptions/file.ts";
import { blackPrice } from "../../shared/quant/market/black.ts";
import { buildSurface } from "../../shared/quant/market/build-surface.ts";
import { carryCurve } from "../../shared/quant/market/carry.ts";
import { readCarryList } from "../../shared/quant/market/files/carry-tables.ts";
import { EXPIRIES, forwardAt, knownMarket, trueVol, WORLD, yearsTo } from "../support/chains.ts";
import { expectKnownSurface, mid, quotes, rows } from "../support/vendor-files.ts";

const { asOf } = WORLD;
const CARRY = { spot: "200", rate: "0.04", dividendYield: "0.01" };
const read = (text, parameters = {}) =>
  anyFileRequest(text, Object.entries({ asOf, exercise: "european", ...parameters })).market;
const lines = (...all) => all.flat().join("\n");

describe("underlyings that share no expiry", () => {
  /** Each expiry is its years, its forward, and the price in the column. */
  function chain(expiries, column = "") {
    const body = expiries.flatMap(([years, forward, price = ""]) =>
      [0.85, 0.9, 0.95, 1.01, 1.05, 1.1, 1.15].map((share) => {
        const strike = Number((forward * share).toFixed(2));
        const timeValue = forward * blackPrice(Math.log(strike / forward), 0.3 * Math.sqrt(years));
        const premium = (payoff) => (Math.exp(-0.04 * years) * (timeValue + Math.max(payoff, 0))).toFixed(4);
        return [years, strike, premium(forward - strike), premium(strike - forward), price].join();
      }),
    );
    return lines(`years,strike,call price,put price,${column}`, body);
  }
  const months = (forwards) => forwards.map((forward, i) => [(i + 1) / 12, forward]);
  const shares = (spots) => spots.map((spot, i) => [(i + 1) / 6, spot * Math.exp((0.04 * (i + 1)) / 6), spot]);

  test("are refused if the forward jumps back and forth", () => {
    const text = chain(shares([100, 106, 100, 106]));
    expect(() => read(text)).toThrow(/jumps between two levels, from 100.7 .* to 107.4 .* back to 102/);
    expect(read(text, { onFutures: "true" }).quotes).toHaveLength(56);
  });

  test("are refused if their spots differ, though one's expiries all come first", () => {
    expect(() => read(chain(shares([100, 100, 104, 104]), "underlying price"))).toThrow(/spot is 100 .* and 104/);
    const vols = shares([100, 100, 104, 104]).flatMap(([years, , spot]) =>
      [90, 100, 110].map((strike) => [years, strike, 0.3, spot].join()),
    );
    expect(() => read(lines("years,strike,iv,spot", vols))).toThrow(/spot is 100 .* and 104/);
  });

  test("are told apart by a column of names, in a list and in a matrix", () => {
    const list = lines("Company,Expiry,Strike,IV", "Alpha,1M,200,20", "Beta,3M,200,30");
    const matrix = lines("Name,Expiry,190,200,210", "Alpha,1M,21,20,19", "Beta,3M,31,30,29");
    for (const text of [list, matrix]) {
      expect(() => read(text, CARRY)).toThrow(/several underlyings \("ALPHA", "BETA"\)/);
      expect(read(text, { ...CARRY, underlying: "Beta" }).quotes.find((q) => q.strike === 200).impliedVol).toBe(0.3);
    }
  });

  test.each([
    ["gas, dear in winter", months([2.9, 3, 3.05, 3.03, 3.1, 3.5, 3.95, 4.2, 3.95, 3.5, 3.2, 3.2])],
    ["power by the quarter", [90, 70, 90, 70, 90].map((forward, i) => [(i + 1) / 4, forward])],
    ["hogs", months([88, 96, 104, 103, 101, 86, 79, 83])],
    ["the VIX around an election", months([16, 17, 20.5, 18.4, 18.3, 19.1])],
    ["large dividends", months([100, 95, 95.3, 95.6, 91, 91.3])],
    ["one stale expiry", months([100, 104, 100.6, 101])],
    ["weeklies that share futures", months([70, 70, 73, 73]).map(([years, future]) => [years, future, future])],
  ])("%s is one market", (_, expiries) => {
    expect(read(chain(expiries, "underlying price")).quotes).toHaveLength(14 * expiries.length);
  });

  test("no seasonal curve with a trend is refused, however its months are sampled", () => {
    const between = (min, max) => fc.double({ min, max, noNaN: true });
    const listed = fc.subarray([...Array(18).keys()], { minLength: 4 });
    fc.assert(
      fc.property(between(0, 0.3), between(0, 1), between(-0.3, 0.3), listed, (swing, phase, trend, some) => {
        const curve = (t) => 50 * Math.exp(trend * t + swing * Math.cos(2 * Math.PI * (t - phase)));
        expect(read(chain(some.map((i) => [(i + 1) / 12, curve((i + 1) / 12)]))).quotes).toHaveLength(14 * some.length);
      }),
      { seed: 22, numRuns: 100 },
    );
  });
});

describe("relative strikes", () => {
  const SHARES = [0.9, 1, 1.1];
  const body = EXPIRIES.map((expiry) => {
    const forward = forwardAt(yearsTo(expiry));
    return [expiry, forward, ...SHARES.map((share) => trueVol(share * forward))].join();
  });
  function expectTrueVols(market) {
    expect(market.quotes).toHaveLength(9);
    for (const { strike, impliedVol } of market.quotes) expect(impliedVol).toBeCloseTo(trueVol(strike), 10);
  }

  test.each([
    ["a title", "Strikes as % of forward\nExpiry,Forward,90%,100%,110%", {}],
    ["the corner", "Expiry \\ K/F,Forward,90%,100%,110%", CARRY],
    ["a title's other words", "Strikes in % of ATM forward\nExpiry,Forward,90%,100%,110%", {}],
    ["a ratio", "Strike / Forward\nExpiry,Forward,90%,100%,110%", {}],
    ["ATMF", "Expiry,ImpFwd,90%,ATMF,110%", CARRY],
    ["the caller", "Expiry,Forward,90,100,110", { relativeTo: "forward" }],
  ])("are shares of the forward if %s says so", (_, head, parameters) => {
    const market = read(lines(head, body), parameters);
    expectTrueVols(market);
    expect(market.underlying).toBe("UNNAMED");
  });

  test.each([
    "Rate: 4.0%  Fwd: 206\nTenor,90%,100%,110%\n1Y,21,20,19",
    "Yield 1.5% Forward from futures\nTenor,90%,100%,110%\n1Y,21,20,19",
    "Tenor,90%,100%,110%,ATMF\n1Y,21,20,19,19.7",
  ])("%j has shares of the spot", (text) => {
    expect(read(text, CARRY).quotes.map(({ strike }) => strike)).toEqual([180, 200, 220]);
  });

  test("are asked about if the file speaks of both", () => {
    expect(() => read("Strikes in % of spot\nTenor,90%,ATMF,110%\n1Y,21,20,19", CARRY)).toThrow(/set relativeTo/);
  });

  test("take their forwards from the stated carry", () => {
    const list = EXPIRIES.flatMap((expiry) =>
      SHARES.map((share) => [expiry, share, trueVol(share * forwardAt(yearsTo(expiry)))].join()),
    );
    expectTrueVols(read(lines("Expiry,Moneyness (K/F),IV", list), CARRY));
  });

  test("are asked about if they are called so, though the spot lies among them", () => {
    const text = lines("Expiry \\ Moneyness,90,100,110", "1M,21,20,19", "3M,22,21,20");
    expect(() => read(text, { spot: "105" })).toThrow(/set strikeScale to 1.05/);
    expect(read(text, { spot: "105", relativeTo: "spot" }).quotes[0].strike).toBe(94.5);
  });
});

test("premiums in percent are shares of the spot", () => {
  const percent = (head, sign) =>
    rows(`expiry,strike,type,${head},Spot Ref`, (q) => [q.expiry, q.strike, q.type, mid(q) / 2 + sign, 200].join());
  expectKnownSurface(read(percent("Premium (%)", "")));
  expectKnownSurface(read(percent("Premium", "%")));
});

describe("the cost of borrowing", () => {
  function forwardOf(head, cells, parameters) {
    const market = read(lines(`years,strike,iv,spot,${head}`, `1,200,0.3,200,${cells}`), parameters);
    return buildSurface(market).surface.slices[0].forward;
  }

  test.each([
    ["rate,div yield,borrow", "0.04,0.01,0.05", {}, -0.02],
    ["rate,div yield,borrow", "4,1,0.25", {}, 0.0275],
    ["rate,div yield,borrow", "4%,1%,0.05", {}, 0.0295],
    ["rate,div yield,borrow", "0.04,1%,0.05", {}, -0.02],
    ["rate %,div yield %,borrow", "4,1,0.2", {}, 0.028],
    ["rate,borrow", "4,0.08", { rate: "0.04", dividendYield: "0" }, 0.0392],
    ["rate,div yield,borrow (bp)", "0.04,0.01,25", {}, 0.0275],
    ["rate,div yield,borrow", "0.04,0.01,35%", {}, -0.32],
    ["rate,div yield,borrow", "0.04,0.01,0.35", { verify: "false" }, -0.32],
    ["rate,borrow", "4,8", { dividendYield: "0" }, -0.04],
    ["rate,borrow", "4,8", { dividendYield: "0.09" }, -0.05],
    ["rate,borrow", "4,8", { dividends: '[{"exDate":0.5,"amount":2}]' }, Math.log(1 - 0.01 * Math.exp(-0.02)) - 0.04],
  ])("under %s, as %s with %j, lowers the forward", (head, cells, parameters, growth) => {
    expect(forwardOf(head, cells, parameters)).toBeCloseTo(200 * Math.exp(growth), 8);
  });

  test.each([
    ["borrow fee", "0.04,0.01,0.35", /add 35% a year.*% or bp/],
    ["borrow", "4,1,25", /add 25% a year.*% or bp/],
    ["repo rate", "4,1,3.9", /rate of financing/],
  ])("under %s, as %s, is asked about", (head, cells, cause) => {
    expect(() => forwardOf(`rate,div yield,${head}`, cells)).toThrow(cause);
  });
});

test("a list whose names are unknown is not taken for a matrix", () => {
  const text = rows("Code,Art,Basis,Ende,Kauf,Verkauf", (q) => ["X", q.type, q.strike, q.expiry, q.bid, q.ask].join());
  expect(() => read(text)).toThrow(/columns.strike/);
});

test.each([
  ["Total variance\nExpiry,190,200,210\n1M,0.008,0.007,0.007\n3M,0.024,0.022,0.021", /headed "variance"/],
  ["Call prices\nExpiry,195,200,205\n1M,10,7.1,4.9\n3M,15,12.5,10.2", /headed "Call prices"/],
  ["Expiry,ATM vol,90%,95%,105%\n1M,30,1.6,0.8,0.1\n3M,30,1.2,0.6,0.1", /column "ATM vol"/],
  ["Tenor,190,200,210\n1,21,20,19\n3,21,20,19\n6,21,20,19", /set expiryUnit/],
  ["Strike \\ Months,1,3,6\n190,21,21,21\n200,20,20,20", /"1" has no unit/],
  ["expiry,strike,iv\n26.07,200,0.2\n26.09,200,0.2", /only a month/],
  ["expiry,strike,iv\n07.2026,200,0.2\n09.2026,200,0.2", /only a month/],
])("%j is refused", (text, cause) => {
  expect(() => read(text, CARRY)).toThrow(cause);
});

describe("caplets by strike", () => {
  const caplets = (top, forward, strikes) =>
    lines(top, ...["1Y", "2Y"].map((expiry) => strikes.map((strike) => [expiry, forward, strike, 80].join())));
  const NORMAL = { volType: "normal", volUnit: "bp" };

  test.each([
    ["Normal vols in bp\nExpiry,Forward,Strike,Vol", {}],
    ["Expiry,Forward,Strike,Bachelier", { "columns.impliedVol": "4" }],
  ])("under %j are not taken for Black vols", (top, named) => {
    const text = caplets(top, 0.031, [0.02, 0.03, 0.04]);
    expect(() => read(text, named)).toThrow(/set volType/);
    expect(read(text, { ...named, ...NORMAL }).quotes[0]).toMatchObject({ strike: 0.02, impliedVol: 0.008 });
  });

  test.each([
    ["Normal vols in bp\nExpiry,Forward (%),Strike (%),Vol", 3.1, [2, 3, 4], 0.031],
    ["Expiry,Forward (%),Strike (%),Normal vol (bp)", 0.02, [0.1, 0.2, 0.4], 0.0002],
    ["Expiry,Forward,Strike,Normal vol", 0.031, [2, 3, 4], 0.031],
    ["Expiry,Forward %,Strike %,Normal vol", "3.1%", [2, 3, 4], 0.031],
  ])("under %j are read rightly by the first answer to each question", (top, cell, strikes, forward) => {
    function answered(parameters) {
      const market = orRefusal(() => read(caplets(top, cell, strikes), parameters));
      return market.errors ? answered({ ...parameters, ...market.errors[0].choices[0].parameters }) : market;
    }
    const { quotes, forwards } = answered({});
    expect([quotes[0].strike, quotes[0].impliedVol, forwards[0].forward]).toEqual([strikes[0] / 100, 0.008, forward]);
  });

  test("with vols in basis points are not read beside bare strikes in percent", () => {
    expect(() => read(caplets("Expiry,Forward,Strike,Vol", 3.1, [2, 3, 4]), NORMAL)).toThrow(/set strikeScale to 0.01/);
  });

  test.each([NORMAL, { shift: "0.03" }])("in percent are not set beside decimals, under %j", (kind) => {
    const top = "Expiry,Forward (%),Strike (%),Vol";
    expect(() => read(caplets(top, 3.1, [2, 3, 4]), kind)).toThrow(/set strikeScale to 0.01/);
    const { quotes, forwards } = read(caplets(top, "3%", ["2%", "3%", "4%"]), kind);
    expect([quotes[0].strike, forwards[0].forward]).toEqual([0.02, 0.03]);
  });
});

test("rows of totals and of units are passed over, and a dividend with no amount is not", () => {
  expect(read("Expiry,190,200\n1M,21,20\n3M,23,22\nAverage,22,21", CARRY).quotes).toHaveLength(4);
  const dividends = (...body) => readCarryList("dividends", lines("Ex-Date,Amount", body), {});
  expect(dividends(",$", "2026-08-14,0.26", "Total,0.26")).toEqual([{ exDate: "2026-08-14", amount: 0.26 }]);
  expect(() => dividends("2026-08-14,0.26", "2026-11-13,#N/A")).toThrow(/Line 3 has no amount/);
});

describe("FX sheets", () => {
  const FX = { underlying: "EURUSD", spot: "1.1", deltaType: "spot", atmType: "forward", butterfly: "smile" };
  const RATES = { ...FX, rate: "0.04", dividendYield: "0.02" };

  test.each([
    "Risk reversals: puts minus calls\nTenor,ATM,25D RR,25D BF\n3M,8,0.5/0.7,0.2",
    "Risk reversal = put vol - call vol\nTenor,ATM,25D RR,25D BF\n3M,8,0.5/0.7,0.2",
    "RR = P - C\nTenor,ATM,25D RR,25D BF\n3M,8,0.5/0.7,0.2",
    "Tenor,ATM,25D RR,Favour,25D BF\n3M,8,0.5/0.7,EUR Put,0.2",
    "Tenor,ATM,25D RR USD,25D BF\n3M,8,0.5/0.7,0.2",
  ])("%j is asked which way round its risk reversals are", (text) => {
    expect(() => read(text, RATES)).toThrow(/set riskReversal/);
    const put = read(text, { ...RATES, riskReversal: "put-less-call" }).quotes.find(({ pillar }) => pillar === "25P");
    expect(put.bidVol).toBeCloseTo(0.0845, 10);
    expect(put.askVol).toBeCloseTo(0.0855, 10);
  });

  test.each([
    ["Tenor,ATM,25D RR,25D Strangle\n3M,8,-0.6,8.2", RATES, /what it adds to the vol at the money/],
    ["Tenor,25P,ATM,25C\n3M,0.5,8,0.1", RATES, /whole vol/],
    ["Tenor,USD rate,Fwd,25P,ATM,25C\n3M,4,55.1,8.5,8,7.9", FX, /forward is 55.1, and the spot 1.1/],
    ["Tenor,USD rate,Fwd points,25P,ATM,25C\n3M,4,0.0055,8.5,8,7.9", FX, /give pips/],
  ])("%j is refused, unless it is vouched for", (text, parameters, cause) => {
    expect(() => read(text, parameters)).toThrow(cause);
    expect(read(text, { ...parameters, verify: "false" }).quotes).toHaveLength(3);
  });

  test("wings whose labels are not understood are not dropped", () => {
    expect(() => read("Tenor,ATM,25D RR (bp),25D BF (bp)\n3M,8,-60,20", RATES)).toThrow(/RR \(bp\)" is not understood/);
  });

  test("a peg's steep smile is read", () => {
    expect(read("Tenor,ATM,25D RR,25D BF\n1Y,1.2,-0.9,0.5", { ...RATES, underlying: "USDHKD" }).quotes).toHaveLength(3);
  });
});

describe("swaption sheets", () => {
  const sheet = (title, vols) => lines(title, "Expiry,Tenor,Forward,-50bp,ATM,+50bp", `1Y,5Y,3.1,${vols}`);

  test.each([
    [sheet("Normal vols, bp/day", "5.2,5,5.3"), /headed "bp\/day"/],
    [sheet("Normal vols", "5.2,5,5.3"), /may be for a day/],
    [sheet("Forward premiums, normal model", "62,290,66"), /headed "premiums"/],
    [sheet("Shifted lognormal vols", "16,15,14.5"), /set shift/],
    ["Black vols\nExpiry,Tenor,Forward,Shift,-50bp,ATM,+50bp\n1Y,5Y,3.1,2,16,15,14.5", /"Shift": set shift/],
    ["Normal vols\nExpiry,Tenor,Forward (bp),-50bp,ATM,+50bp\n1Y,5Y,310,82,80,84", /reach 310/],
  ])("%j is refused", (text, cause) => {
    expect(() => read(text, { rate: "0.03" })).toThrow(cause);
  });

  test.each(["0.02", "0"])("a shift of %s answers the question", (shift) => {
    expect(read(sheet("Shifted lognormal vols", "16,15,14.5"), { shift }).quotes).toHaveLength(3);
  });

  test("swap tenors may be in months", () => {
    expect(read("Normal vols\nExpiry,Swap tenor (months),Forward,ATM\n1Y,60,3.1,80").tenor).toBe("5Y");
  });
});

describe("JSON is this API's own, or a vendor's, to every reader alike", () => {
  const market = knownMarket();

  test("a vendor's, with the API's names around its records", () => {
    const records = quotes.map((q) => ({
      expiration: q.expiry,
      strike: q.strike,
      right: q.type,
      mark: Number(mid(q)),
    }));
    const text = JSON.stringify({ underlying: "ACME", date: asOf, market: { open: true }, quotes: records });
    expectKnownSurface(read(text));
    expectKnownSurface(marketsIn(text, { market: { exercise: "european" } })[0]);
  });

  test.each([market, { model: "sabr", market }, [market], [{ market }], { markets: [market] }])("form %#", (json) => {
    expect(marketsIn(JSON.stringify(json), {})).toMatchObject([market]);
    expect(cubeRequest(JSON.stringify(json), []).markets).toEqual([market]);
  });
});

test("a title keeps its decimal point above commas, and a symbol may have spaces that do not break", () => {
  const body = ["190,00;21,5", "200,00;20,5"].map((cells) => `1Y;${cells}`);
  expect(read(lines("Spot: 200.50", "Expiry;Strike;IV", body), { rate: "0", dividendYield: "0" }).spot).toBe(200.5);
  const { quotes } = read("Symbol,IV\nACME 18DEC26 190 C,21\nACME\u00a018DEC26\u00a0200\u00a0C,20", CARRY);
  expect(quotes.map(({ strike }) => strike)).toEqual([190, 200]);
});

test.each([
  (vol) => `Expiry,Strike,IV (%)\n1Y,199,${vol}\n1Y,201,${vol}`,
  (vol) => `Implied vols in %\nExpiry,199,200,201\n6M,${vol},${vol},${vol}\n1Y,${vol},${vol},${vol}`,
])("low vols that are headed as percent are not taken for high decimals: layout %#", (file) => {
  const volOf = (cell, more) => read(file(cell), { ...CARRY, ...more }).quotes[0].impliedVol;
  expect(() => volOf(2.5)).toThrow(/set volUnit/);
  expect([volOf(2.5, { volUnit: "percent" }), volOf("150%"), volOf(0.25)]).toEqual([0.025, 1.5, 0.25]);
});

test.each([
  ["Forward,Strike", 0.045, [0.01, 0.015, 0.02, 0.03, 0.04], 0.045],
  ["Forward,Strike", 0.045, [1, 1.5, 2, 3, 4], 0.045],
  ["Forward,Strike", 4.5, [1, 1.5, 2, 3, 4], 0.045],
  ["Forward (%),Strike (%)", 0.012, [-0.5, 0, 1, 2, 3], 0.00012],
])("under %s, a swap rate of %d keeps its unit away from the middle of %j", (header, cell, strikes, forward) => {
  const body = strikes.map((strike) => `1Y,5Y,${cell},${strike},80`);
  expect(read(lines(`Expiry,Tenor,${header},Normal vol`, body), { rate: "0.03" }).forwards[0].forward).toBe(forward);
});

describe("bare rates", () => {
  const file = (header, cells) => `Expiry,Strike,IV,Spot,${header}\n1Y,200,0.2,200,${cells}`;
  const carryOf = (header, cells, parameters) => {
    const { forward, discount } = carryCurve(read(file(header, cells), parameters)).at(1);
    return [Math.log(forward / 200), -Math.log(discount)].map((rate) => Number(rate.toFixed(4)));
  };

  test.each([
    ["Rate,Q", "0.04,0.12", { rate: "0.04" }, [-0.08, 0.04]],
    ["Rate,Q", "0.12,0.02", { rateCurve: '[{"expiry":1,"rate":0.12}]' }, [0.1, 0.12]],
    ["Rate,Forward,Discount", "0.12,221.034,0.88692", {}, [0.1, 0.12]],
    ["Rate,Q,Forward", "0.12,0.02,221.034", {}, [0.1, 0.12]],
  ])("under %s, %s are not asked about with %j", (header, cells, parameters, carry) => {
    expect(carryOf(header, cells, parameters)).toEqual(carry);
  });

  test.each([
    ["Rate,Q", "0.04,0.3", { rate: "0.04" }],
    ["Rate,Q", "4.5,0.05", { rate: "0.045" }],
    ["Rate,Q", "0.38,0.043", { dividendYield: "0.043" }],
    ["Rate,Forward", "0.38,280", {}],
    ["Rate,Q,Forward", "0.12,0.02,200.2", {}],
  ])("under %s, %s are asked about with %j", (header, cells, parameters) => {
    expect(() => read(file(header, cells), parameters)).toThrow(/set rateUnit/);
  });

  test("of the yen take their unit from the dollar's, though outrights leave that unused", () => {
    const text = "Pair,Tenor,25P,ATM,25C,Spot,JPY rate,USD rate,Outright\nUSDJPY,1Y,11,10,10,150,0.05,4.3,143.76";
    const market = read(text, { underlying: "USDJPY", atmType: "forward", deltaType: "spot-premium" });
    expect(carryCurve(market).at(1).discount).toBeCloseTo(Math.exp(-0.0005), 12);
  });

  test.each([
    [0.38, "decimal", 0.38],
    [0.05, "percent", 0.0005],
  ])("of %d in a curve are in the stated unit", (cell, rateUnit, rate) => {
    expect(readCarryList("rateCurve", `Tenor,Rate\n1Y,${cell}`, { rateUnit })).toEqual([{ expiry: 1, rate }]);
  });
});

test("a column of one pair tells whose rates are named for its currencies", () => {
  const text = "Pair,Tenor,25P,ATM,25C,Spot,USD rate,EUR rate\nEURUSD,1Y,8,7,7,1.1,4,2";
  const { forward } = carryCurve(read(text, { atmType: "forward", deltaType: "spot" })).at(1);
  expect(forward).toBeCloseTo(1.1 * Math.exp(0.02), 12);
});
