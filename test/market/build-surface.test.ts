import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bachelierPrice } from "../../shared/quant/market/bachelier.ts";
import { blackPrice } from "../../shared/quant/market/black.ts";
import { buildSurface } from "../../shared/quant/market/build-surface.ts";
import { carryCurve } from "../../shared/quant/market/carry.ts";
import { shifted } from "../../shared/quant/market/shift.ts";
import {
  EXPIRIES,
  forwardAt,
  knownMarket,
  knownQuotes,
  truePrice,
  trueVol,
  WORLD,
  yearsTo,
} from "../support/chains.ts";
import { codes } from "../support/warnings.ts";

const at = (quotes, expiry, strike, type) =>
  quotes.findIndex((q) => q.expiry === expiry && q.strike === strike && q.type === type);
const volMarket = (quotes, carry = {}) => knownMarket({ spot: 100, rate: 0, dividendYield: 0, ...carry, quotes });

function expectTruth({ surface }, digits = 4) {
  for (const { years, forward } of surface.slices) expect(forward / forwardAt(years)).toBeCloseTo(1, digits);
  for (const [i, vol] of surface.vol.entries()) expect(vol).toBeCloseTo(trueVol(surface.strike[i]), digits - 1);
}

describe("carry from parity", () => {
  test("gives forwards within 5e-6 of themselves, vols within 5e-5 and rates within 5e-4", () => {
    const built = buildSurface(knownMarket());
    expectTruth(built, 5);
    for (const { years, discount } of built.surface.slices)
      expect(-Math.log(discount) / years).toBeCloseTo(WORLD.rate, 3);
    expect([built.weighting, built.warnings]).toEqual(["spread", []]);
  });

  test("is not moved by stale quotes in the money", () => {
    const shifts = fc.array(fc.tuple(fc.nat(77), fc.double({ min: 0.5, max: 8, noNaN: true })), { maxLength: 4 });
    fc.assert(
      fc.property(shifts, (stale) => {
        const quotes = knownQuotes();
        for (const [i, shift] of stale) {
          const { strike, type, bid, ask } = quotes[i];
          if (type === "call" ? strike < 200 : strike > 210)
            Object.assign(quotes[i], { bid: bid + shift, ask: ask + shift });
        }
        expectTruth(buildSurface(knownMarket({ quotes })));
      }),
    );
  });

  test("borrows the rate of a two-day expiry from the others, within 0.005", () => {
    const noisy = knownQuotes(["2026-06-03"]).map((q, i) => ({
      ...q,
      bid: Math.max(q.bid - 0.05, 0),
      ask: q.ask + 0.03 * (i % 5),
    }));
    const [{ years, discount }] = buildSurface(knownMarket({ quotes: [...noisy, ...knownQuotes()] })).surface.slices;
    expect(-Math.log(discount) / years).toBeCloseTo(WORLD.rate, 2);
  });

  const pair = [
    { expiry: 1, strike: 100, type: "put", price: 7.95 },
    { expiry: 1, strike: 100, type: "call", price: 11.8 },
  ];

  test("takes a missing yield from one pair, with the forward within 5e-10, and warns when a given one contradicts it", () => {
    const market = knownMarket({ spot: 100, rate: 0.01, quotes: pair });
    expect(buildSurface(market).surface.slices[0].forward).toBeCloseTo(100 + 3.85 * Math.exp(0.01), 9);
    expect(codes(buildSurface({ ...market, dividendYield: 0 }))).toEqual(["carry-contradicts-parity"]);
    expect(codes(buildSurface(knownMarket(WORLD)))).toEqual([]);
  });

  test("takes a missing rate from one pair, the spot and the yield, with the discount within 5e-5", () => {
    const [slice] = buildSurface(knownMarket({ spot: 100, dividendYield: 0, quotes: pair })).surface.slices;
    expect(slice.discount).toBeCloseTo(0.9615, 4);
  });

  test("is an error where nothing gives it", () => {
    expect(() => buildSurface(knownMarket({ quotes: pair }))).toThrow(/discount factor.*give rate/);
    const marks = [{ expiry: 1, strike: 100, impliedVol: 0.2 }];
    expect(() => buildSurface(knownMarket({ spot: 100, rate: 0.01, quotes: marks }))).toThrow(/dividendYield/);
  });

  test("is not needed for calls alone when the carry is given", () => {
    const built = buildSurface(knownMarket({ ...WORLD, quotes: knownQuotes().filter(({ type }) => type === "call") }));
    expectTruth(built);
    expect(built.excluded).toEqual([]);
  });
});

describe("cleaning", () => {
  const [near] = EXPIRIES;
  test.each([
    ["no-bid", 170, "put", { bid: 0 }],
    ["no-ask", 170, "put", { ask: undefined }],
    ["crossed", 190, "put", { bid: 5, ask: 4 }],
    ["expired", 190, "put", { expiry: "2026-05-29" }],
    ["zero-weight", 190, "put", { weight: 0 }],
    ["below-intrinsic", 170, "call", { bid: 25, ask: 26 }],
    ["above-maximum", 230, "call", { bid: 300, ask: 301 }],
    ["minimum-tick", 230, "call", { bid: 0.01, ask: 0.05 }],
    ["stale", 185, "put", { bid: 4.5, ask: 4.6 }],
    ["stale", 215, "call", { bid: 1.5, ask: 1.6 }],
    ["duplicate", 195, "put", { strike: 190 }],
    ["no-forward", 230, "call", { expiry: "2030-01-18" }],
    ["in-the-money", 180, "call", {}],
  ])("leaves out a quote that is %s, and no good one", (reason, strike, type, change) => {
    const quotes = knownQuotes();
    const index = at(quotes, near, strike, type);
    Object.assign(quotes[index], change);
    const built = buildSurface(knownMarket({ quotes }));
    expect(built.excluded.filter((each) => each.index === index || each.reason !== "in-the-money")).toEqual([
      { index, reason },
    ]);
    expect(built.excluded.length + built.surface.vol.length).toBe(quotes.length);
    expectTruth(built);
  });

  test("does not depend on the order of the quotes", () => {
    const quotes = knownQuotes();
    const { vol } = buildSurface(knownMarket()).surface;
    fc.assert(
      fc.property(fc.shuffledSubarray(quotes, { minLength: quotes.length }), (shuffled) => {
        expect(buildSurface(knownMarket({ quotes: shuffled })).surface.vol).toEqual(vol);
      }),
      { numRuns: 20 },
    );
  });

  test("says why when nothing is left", () => {
    expect(() => buildSurface(knownMarket({ asOf: "2028-01-03" }))).toThrow(/78 expired/);
  });
});

describe("units", () => {
  const inCoin = knownQuotes().map(({ expiry, strike, type }) => {
    const years = yearsTo(expiry);
    return {
      expiry,
      strike,
      type,
      price: (truePrice(years, strike, type) * Math.exp(WORLD.rate * years)) / forwardAt(years),
    };
  });

  test("premiums in coin are converted when declared, and otherwise refused", () => {
    expectTruth(buildSurface(knownMarket({ quotes: inCoin, premiumIn: "underlying" })), 8);
    expect(() => buildSurface(knownMarket({ quotes: inCoin }))).toThrow(/premiumIn/);
    expect(() => buildSurface(knownMarket({ ...WORLD, quotes: inCoin }))).toThrow(/premiumIn/);
  });

  test("a rate that premiums in coin contradict is named", () => {
    const coin = { ...WORLD, quotes: inCoin, premiumIn: "underlying", dividendYield: undefined };
    const warned = [0.03, 0.08].map((rate) => codes(buildSurface(knownMarket({ ...coin, rate }))));
    expect(warned).toEqual([[], ["carry-contradicts-parity"]]);
  });

  test.each([
    [{ impliedVol: 21.4 }, /0\/impliedVol: 21.4 looks like percent.*0.214/],
    [{ impliedVol: 6.5 }, /percent/],
    [{ impliedVol: 0.2, expiry: 20261218 }, /years/],
    [{ impliedVol: 0.2, expiry: "2026-02-30" }, /0\/expiry/],
    [{ impliedVol: 0.2, strike: 100_000 }, /same unit/],
    [{ price: 3 }, /0\/type/],
    [{}, /needs impliedVol/],
  ])("%j is refused by name", (quote, cause) => {
    expect(() => buildSurface(volMarket([{ expiry: 1, strike: 100, ...quote }]))).toThrow(cause);
  });

  test("prices win over a vol beside them", () => {
    expectTruth(buildSurface(knownMarket({ quotes: knownQuotes().map((quote) => ({ ...quote, impliedVol: 37.31 })) })));
  });
});

describe("weights", () => {
  test.each(["uniform", "spread", "vega"])("by %s are positive and average 1 within 5e-13", (weighting) => {
    const { weight } = buildSurface(knownMarket(), weighting).surface;
    expect(Math.min(...weight)).toBeGreaterThan(0);
    expect(weight.reduce((a, b) => a + b) / weight.length).toBeCloseTo(1, 12);
  });

  test("do not let a locked quote count as 3 others", () => {
    const quotes = knownQuotes();
    const locked = quotes[at(quotes, EXPIRIES[1], 190, "put")];
    locked.bid = locked.ask;
    expect(Math.max(...buildSurface(knownMarket({ quotes })).surface.weight)).toBeLessThan(3);
  });
});

describe("arbitrage in marks is named, and the marks are kept", () => {
  const smile = (expiry, vols) => vols.map((impliedVol, i) => ({ expiry, strike: 90 + 10 * i, impliedVol }));

  test("calendar", () => {
    const built = buildSurface(volMarket([...smile(0.25, [0.5, 0.5, 0.5]), ...smile(0.5, [0.2, 0.2, 0.2])]));
    expect(built.warnings).toEqual([{ code: "calendar-arbitrage", message: expect.stringContaining("3M to 6M") }]);
    expect(built.excluded).toEqual([]);
  });

  test("butterfly", () => {
    expect(codes(buildSurface(volMarket(smile(1, [0.2, 0.25, 0.2]))))).toEqual(["butterfly-arbitrage"]);
    expect(codes(buildSurface(volMarket(smile(1, [0.25, 0.2, 0.22]))))).toEqual([]);
  });
});

describe("the carry curve", () => {
  test("follows a rate curve and drops at a cash dividend, within 5e-11", () => {
    const rateCurve = [
      { expiry: 1, rate: 0.02 },
      { expiry: 2, rate: 0.04 },
    ];
    const curve = carryCurve({ spot: 100, rateCurve, dividends: [{ exDate: 0.5, amount: 2 }] });
    expect(curve.at(0.4).forward).toBeCloseTo(100 * Math.exp(0.008), 10);
    const { forward, discount, forwardPerSpot } = curve.at(1.5);
    expect(discount).toBeCloseTo(Math.exp(-0.05), 12);
    expect(forward).toBeCloseTo((100 - 2 * Math.exp(-0.01)) * Math.exp(0.05), 10);
    expect(forwardPerSpot).toBeCloseTo(Math.exp(0.05), 12);
  });

  test("runs through given or implied forwards, and beyond them, within 5e-5", () => {
    const forwards = buildSurface(knownMarket()).surface.slices.map(({ expiry, forward, discount }) => ({
      expiry,
      forward,
      discount,
    }));
    for (const curve of [carryCurve({ asOf: WORLD.asOf, forwards }), carryCurve(knownMarket())]) {
      for (const years of [0.01, 0.6, 3]) {
        expect(curve.at(years).forward / forwardAt(years)).toBeCloseTo(1, 4);
        expect(curve.at(years).discount).toBeCloseTo(Math.exp(-WORLD.rate * years), 4);
      }
    }
  });

  test("may begin with today, but not earlier or end there, and a rate in it that looks like percent is named", () => {
    const market = (...expiries) => knownMarket({ rateCurve: expiries.map((expiry) => ({ expiry, rate: 0.3 })) });
    expect(carryCurve(market(WORLD.asOf, 1)).at(0.5).discount).toBeCloseTo(Math.exp(-0.15), 12);
    for (const expiries of [["2026-05-29", 1], [WORLD.asOf]])
      expect(() => carryCurve(market(...expiries))).toThrow(/after asOf/);
    expect(codes(buildSurface(market(1)))).toContain("unusual-rate");
  });

  test("invents nothing", () => {
    expect(() => carryCurve({ spot: 100, rate: 0.03 }).at(1)).toThrow(/dividendYield/);
    expect(() => carryCurve({ forwards: [{ expiry: 1, forward: 100 }] }).at(1)).toThrow(/discount/);
    expect(() => carryCurve({ forwards: [{ expiry: 1, forward: 100, discount: 0.9 }] }).at(2)).toThrow(/forward/);
    expect(() => carryCurve({ spot: 100 }).years("2027-01-15", "/expiry")).toThrow(/asOf/);
  });
});

describe("a forward serves the expiries of its date", () => {
  const [day, open, close] = ["", "T09:30", "T16:00"].map((time) => `2026-09-18${time}`);
  const market = (expiries, forwards, asOf = "2026-06-01T10:00") =>
    knownMarket({
      asOf,
      rate: 0.03,
      forwards: Object.entries(forwards).map(([expiry, forward]) => ({ expiry, forward })),
      quotes: expiries.map((expiry) => ({ expiry, strike: 100, impliedVol: 0.2 })),
    });

  test.each([
    [market([open, close], { [day]: 101 }), [101, 101]],
    [market([open, close], { [day]: 101, [open]: 102 }), [102, 101]],
    [market([day, close], { [day]: 101 }), [101, 101]],
    [market([day], { [close]: 101 }), [101]],
    [market([close], { [day]: 101 }, open), [101]],
  ])("in a fit and in prices: case %#", (stated, forwards) => {
    const { surface, otherForwards } = buildSurface(stated);
    expect([surface.slices.map(({ forward }) => forward), otherForwards]).toEqual([forwards, []]);
    const { quotes, ...unquoted } = stated;
    const fitted = quotes.map(({ expiry }) => expiry);
    for (const carry of [carryCurve(stated), carryCurve(unquoted, fitted)])
      expect(surface.slices.map(({ years }) => carry.at(years).forward)).toEqual(forwards);
  });

  test("and wins over parity", () => {
    const quotes = knownQuotes().map((quote) => ({ ...quote, expiry: `${quote.expiry}T16:00` }));
    const built = buildSurface(knownMarket({ quotes, forwards: [{ expiry: EXPIRIES[1], forward: 210 }] }));
    expect(built.surface.slices[1].forward).toBe(210);
    expect(codes(built)).toContain("carry-contradicts-parity");
  });
});

describe("rates", () => {
  const forwards = [{ expiry: 2, forward: -0.002, discount: 1.004 }];
  const strikes = [-0.01, -0.005, 0, 0.005, 0.02];
  const rates = (quote, changes = {}) =>
    knownMarket({
      forwards,
      shift: 0.03,
      volType: "normal",
      quotes: strikes.map((strike) => ({ expiry: 2, strike, ...quote(strike) })),
      ...changes,
    });

  test("premiums become normal vols within 5e-11, and strikes and forwards stay as given", () => {
    const price = (strike) => 1.004 * bachelierPrice(Math.abs(strike + 0.002), 0.006 * Math.SQRT2);
    const { surface, warnings } = buildSurface(
      rates((strike) => ({ type: strike < 0 ? "put" : "call", price: price(strike) })),
      "vega",
    );
    for (const vol of surface.vol) expect(vol).toBeCloseTo(0.006, 10);
    expect([[...surface.strike], surface.slices[0].forward, warnings]).toEqual([strikes, -0.002, []]);
    expect(surface.logMoneyness[2]).toBeCloseTo(Math.log(0.03 / 0.028), 14);
    expect(carryCurve({ forwards, shift: 0.03 }).at(2).forward).toBe(-0.002);
  });

  test.each([{ shift: 0.005, volType: "normal" }, { shift: 0.03 }, { shift: 1 }])(
    "forwards are linear between expiries and flat beyond, under %j and for paths too",
    (kind) => {
      const market = { ...kind, forwards: [...forwards, { expiry: 4, forward: 0.016 }] };
      const ofPaths = carryCurve({ ...shifted(market), shift: undefined });
      for (const [years, forward] of [
        [1, -0.002],
        [3, 0.007],
        [8, 0.016],
      ]) {
        expect(carryCurve(market).forwardAt(years)).toBeCloseTo(forward, 12);
        expect(ofPaths.forwardAt(years) - kind.shift).toBeCloseTo(forward, 12);
      }
      expect(carryCurve({ ...market, spot: 0.002 }).forwardAt(1)).toBeCloseTo(0, 12);
    },
  );

  test("a price with normal vols is no rate, and goes on growing", () => {
    const market = { volType: "normal", spot: 100, forwards: [{ expiry: 1, forward: 110 }] };
    expect(carryCurve(market).forwardAt(2)).toBeCloseTo(121, 10);
  });

  test("a missing shift and vols in basis points are named", () => {
    expect(() => buildSurface(rates(() => ({ impliedVol: 0.006 }), { shift: undefined }))).toThrow(
      /0\/strike.*give shift/,
    );
    expect(() => buildSurface(rates(() => ({ impliedVol: 60 })))).toThrow(/basis points/);
  });
});

test("a rate that wide quotes hardly fix is named, unless one is given", () => {
  const quotes = knownQuotes([EXPIRIES[2]])
    .slice(10, 16)
    .map((quote) => ({ ...quote, bid: quote.bid - 0.5, ask: quote.ask + 0.5 }));
  const warned = [{}, { rate: WORLD.rate }].map((carry) => codes(buildSurface(knownMarket({ ...carry, quotes }))));
  expect(warned).toEqual([["uncertain-rate"], []]);
});

describe("futures options on a fine grid", () => {
  function settlements(forward, vol, step, tick) {
    return [0.1, 0.25, 0.5].flatMap((expiry) =>
      Array.from({ length: 61 }, (_, i) => forward + step * (i - 30)).flatMap((strike) =>
        ["call", "put"].map((type) => {
          const intrinsic = Math.max(type === "call" ? forward - strike : strike - forward, 0);
          const value = intrinsic + forward * blackPrice(Math.log(strike / forward), vol * Math.sqrt(expiry));
          return { expiry, strike, type, price: Math.max(Math.round(value / tick), 1) * tick };
        }),
      ),
    );
  }

  test("settlements at a floor of one 64th are left out, and the other vols are within 0.005", () => {
    const { surface } = buildSurface({ rate: 0, quotes: settlements(110, 0.06, 0.5, 1 / 64) });
    for (const vol of surface.vol) expect(vol).toBeCloseTo(0.06, 2);
  });

  test("premiums that are tiny because the vol is are not taken for coin, and give that vol within 5e-5", () => {
    const quotes = settlements(96, 0.0008, 0.002, 1e-5).filter(({ strike, type }) => strike < 96 === (type === "put"));
    const { surface } = buildSurface({ spot: 96, rate: 0, dividendYield: 0, quotes });
    for (const vol of surface.vol) expect(vol).toBeCloseTo(0.0008, 4);
  });
});

test("one tight quote and one stray bid do not hide the floor of the wings", () => {
  const quotes = knownQuotes();
  const wing = [400, 420, 440, 460].map((strike) => ({
    expiry: EXPIRIES[0],
    strike,
    type: "call",
    bid: 0.05,
    ask: 0.1,
  }));
  const stray = { expiry: EXPIRIES[0], strike: 480, type: "call", bid: 0.01, ask: 0.1 };
  expectTruth(buildSurface(knownMarket({ quotes: [...quotes, ...wing, stray] })));
});

test.each(["call", "put"])("undeclared coin is refused in a chain of %ss out of the money", (type) => {
  const quotes = knownQuotes()
    .filter((quote) => quote.type === type && (type === "call" ? quote.strike >= 200 : quote.strike <= 200))
    .map((quote) => ({ ...quote, strike: 400 * quote.strike, bid: quote.bid / 200, ask: quote.ask / 200 }));
  expect(() => buildSurface(volMarket(quotes, { spot: 79_900 }))).toThrow(/premiumIn/);
});
