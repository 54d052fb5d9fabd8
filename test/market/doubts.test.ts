import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fileRequest } from "../../shared/features/markets/file-request.ts";
import { readCarryList } from "../../shared/quant/market/files/carry-tables.ts";
import { verdictOn } from "../../shared/quant/market/files/contradictions.ts";
import { EXPIRIES, forwardAt, knownCsv, STRIKES, truePrice, trueVol, WORLD, yearsTo } from "../support/chains.ts";
import { expectKnownSurface, mid, occ, pairs, quotes, rows } from "../support/vendor-files.ts";

const { asOf } = WORLD;
const read = (text, parameters) =>
  fileRequest(text, Object.entries({ asOf, exercise: "european", ...parameters })).market;
const list = (write, from) => rows("expiry,strike,type,price", (q) => write(q).join(), from);
const calls = quotes.filter(({ type }) => type === "call");
const CARRY = { spot: "200", rate: "0.04", dividendYield: "0.01" };

function doubtIn(text, parameters) {
  try {
    read(text, parameters);
  } catch (error) {
    expect(error.code).toBe("ambiguous-file");
    return error.errors[0];
  }
  throw new Error("The file was read");
}

describe("a doubt's choices", () => {
  const desks = (write) =>
    rows("desk,expiry,strike,type,price", (q) =>
      ["north", "south"].map((desk) => `${desk},${q.expiry},${q.strike},${q.type},${write(q, desk)}`),
    );

  test.each([
    ["calls alone", rows("expiry,strike,price", (q) => `${q.expiry},${q.strike},${mid(q)}`, calls), CARRY, ["calls"]],
    [
      "two markets that a column tells apart",
      desks((q, desk) => mid(q) * (desk === "north" ? 1 : 1.02)),
      {},
      [/"desk" is "north"/],
    ],
    ["days with no unit", list((q) => [Math.round(365 * yearsTo(q.expiry)), q.strike, q.type, mid(q)]), {}, ["days"]],
    [
      "headers in Polish",
      rows("Termin,Kurs wykonania,Rodzaj,Kurs", (q) => [q.expiry, q.strike, q.type, mid(q)].join()),
      {},
      ["Kurs wykonania", /"Kurs"/, "Termin"],
    ],
    [
      "US symbols beside a date with the day first",
      rows("date,symbol,price", (q) => `01/06/2026,${occ(q)},${mid(q)}`),
      {},
      ["dmy"],
    ],
    ["a column that the file lacks", knownCsv(), { "columns.strike": "K" }, ["strike"]],
    ["a spot that is another's", `Last: 5000\n${knownCsv()}`, {}, [/spot is near/]],
    [
      "volumes headed as prices",
      rows(
        "expiry,strike,type,price,iv",
        (q, i) => [q.expiry, q.strike, q.type, 1 + ((i * i * 37) % 101), trueVol(q.strike)].join(),
        calls,
      ),
      CARRY,
      [/"iv"/],
    ],
  ])("lead to the true surface, for %s", (_, text, given, answers) => {
    const parameters = { ...given };
    for (const answer of answers)
      Object.assign(parameters, doubtIn(text, parameters).choices.find(({ label }) => label.match(answer)).parameters);
    expectKnownSurface(read(text, parameters));
  });

  test("are each reading that holds, where premiums may be in coin or in hundreds", () => {
    const text = list((q) => [q.expiry, q.strike / 2, q.type, mid(q) / 200]);
    const { choices } = doubtIn(text, {});
    expect(choices.map(({ parameters }) => parameters)).toEqual([{ premiumIn: "underlying" }, { strikeScale: "0.01" }]);
    for (const { parameters } of choices) expect(read(text, parameters).quotes).toHaveLength(quotes.length);
  });
});

describe("no reading holds of", () => {
  const matrix = (write) => [`Expiry,${STRIKES}`, `${EXPIRIES[0]},${STRIKES.map(write)}`].join("\n");
  const twoLevels = rows("expiry,strike,type,price", (q) =>
    [1, 3].map((scale) => [q.expiry, scale * q.strike, q.type, scale * mid(q)].join()),
  );

  test.each([
    ["two underlyings with no label", twoLevels, {}, /at 20\d.* and at 60\d/],
    [
      "a matrix of premiums",
      matrix((strike) => truePrice(yearsTo(EXPIRIES[0]), strike, "call")),
      CARRY,
      /as premiums would/,
    ],
    ["a matrix of volumes", matrix((_, i) => [20, 90, 35][i % 3]), CARRY, /as volumes would/],
    [
      "vols of two markets",
      rows("expiry,strike,iv", (q) => `${q.expiry},${q.strike},${q.type === "call" ? 0.2 : 0.3}`),
      CARRY,
      /listed again/,
    ],
  ])("%s, unless the caller insists", (_, text, parameters, finding) => {
    const { detail, choices } = doubtIn(text, parameters);
    expect(detail).toMatch(finding);
    expect(read(text, { ...parameters, ...choices.at(-1).parameters }).quotes.length).toBeGreaterThan(0);
  });

  test("the values of contracts of 20, until their scale is given", () => {
    const text = list((q) => [q.expiry, q.strike, q.type, 20 * mid(q)]);
    expect(doubtIn(text, {})).toMatchObject({
      parameter: "premiumScale",
      detail: expect.stringMatching(/falls by 19\.9/),
    });
    expectKnownSurface(read(text, { premiumScale: "0.05" }));
  });

  test("calls that were pasted under the puts too", () => {
    const text = pairs("Expiry,Strike,Call,Put", (c) => `${c.expiry},${c.strike},${mid(c)},${mid(c)}`);
    expect(doubtIn(text, {}).detail).toMatch(/puts fall/);
  });
});

test("another reading is noted, with the parameter that states it", () => {
  const { source } = read(list((q) => [q.expiry, 1000 * q.strike, q.type, mid(q)]));
  expect(source.notes).toContainEqual(expect.stringMatching(/Only this reading holds.*strikeScale=0.001/));
});

test("a true market is never contradicted, though a fifth of its prices are stale", () => {
  const unit = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(unit, unit, unit, fc.nat(4), (level, vol, reach, phase) => {
      const scale = 10 ** (7 * level - 4);
      const all = [0.02, 0.3, 2].flatMap((expiry) =>
        Array.from({ length: 42 }, (_, i) => {
          const [sigma, type] = [0.03 + 1.2 * vol, i % 2 ? "put" : "call"];
          const strike =
            forwardAt(expiry) * Math.exp((((i >> 1) - 10) / 10) * (0.5 + 2 * reach) * sigma * Math.sqrt(expiry));
          const price = truePrice(expiry, strike, type, sigma) * (i % 5 === phase ? 1.4 : 1);
          return { expiry, strike: scale * strike, type, price: scale * price };
        }),
      );
      const { contradiction } = verdictOn({ underlying: "ACME", asOf, spot: 200 * scale, quotes: all });
      expect(contradiction?.isSlight ?? true).toBe(true);
    }),
    { numRuns: 100, seed: 1 },
  );
});

describe("carry in a table of its own", () => {
  test.each([
    [
      "rateCurve",
      "Tenor;Zero rate (%)\n3M;0,2\n1Y;0,25",
      [
        { expiry: 0.25, rate: 0.002 },
        { expiry: 1, rate: 0.0025 },
      ],
    ],
    [
      "rateCurve",
      "date,days,rate\n20260601,73,4.5\n20260601,365,4",
      [
        { expiry: 0.2, rate: 0.045 },
        { expiry: 1, rate: 0.04 },
      ],
    ],
    [
      "dividends",
      "Ex/EFF Date,Type,Cash Amount,Payment Date\n08/17/2026,Cash,$0.26,08/20/2026",
      [{ exDate: "2026-08-17", amount: 0.26 }],
    ],
    ["rateCurve", "Tenor,Rate (bp)\n1Y,45", [{ expiry: 1, rate: 0.0045 }]],
    ["rateCurve", "Tenor,Rate\n1Y,15%", [{ expiry: 1, rate: 0.15 }]],
    ["dividends", "Ticker,Ex-date,Amount\nA,2026-08-20,1", [{ exDate: "2026-08-20", amount: 1 }]],
    ["forwards", "Expiry,Fwd\n17 Jul 2026,201.5", [{ expiry: "2026-07-17", forward: 201.5 }]],
  ])("gives %s from %j", (name, text, items) => {
    expect(readCarryList(name, text, {})).toEqual(items);
  });

  test.each([
    ["dividends", "Payment Date,Amount\n2026-08-20,0.26", /head one "exDate"/],
    ["dividends", "Ticker,Ex-date,Amount\nA,2026-08-20,1\nB,2026-08-21,3", /several shares/],
    ["dividends", "Ex-date,Dividend\n2026-08-20,1.5%", /in percent/],
    ["rateCurve", "Tenor,Rate\n1M,0.05\n1Y,0.2", /set rateUnit/],
    ["rateCurve", "Tenor,USD rate,EUR rate\n1Y,4,2", /keep one/],
    ["rateCurve", "Maturity,Rate\n90,4", /Line 2: "90" is no date or tenor/],
  ])("refuses %s from %j", (name, text, cause) => {
    expect(() => readCarryList(name, text, {})).toThrow(cause);
  });

  test.each([
    ["percent", 0.002],
    ["decimal", 0.2],
  ])("takes rateUnit=%s for a curve that may be in either", (rateUnit, rate) => {
    expect(readCarryList("rateCurve", "Tenor,Rate\n1Y,0.2", { rateUnit })).toEqual([{ expiry: 1, rate }]);
  });
});
