import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { quotedDelta } from "../../shared/quant/market/deltas.ts";
import { DELTA_TYPES } from "../../shared/quant/market/market.ts";
import { withStrikes } from "../../shared/quant/market/quoted-smiles.ts";
import reference from "../references/fx.json" with { type: "json" };
import { testApi } from "../support/api.ts";
import { codes } from "../support/warnings.ts";

const api = testApi();
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));
const pick = (quotes, field) => quotes.map((quote) => quote[field]);

describe.each(DELTA_TYPES)("a steep SABR smile by %s delta, against QuantLib", (deltaType) => {
  const { atmStrike, atmVol, wings } = reference.byDeltaType[deltaType];
  const marketOf = (butterfly) => ({
    underlying: "USDJPY",
    asOf: "2026-06-01",
    ...reference.market,
    deltaType,
    atmType: "delta-neutral",
    butterfly,
    smiles: [
      {
        expiry: "18M",
        atmVol,
        byDelta: wings.map(({ delta, vols: [put, call], marketStrangle }) => ({
          delta,
          riskReversal: call - put,
          butterfly: butterfly === "market" ? marketStrangle : (put + call) / 2 - atmVol,
        })),
      },
    ],
  });
  const vols = [atmVol, ...wings.flatMap((wing) => wing.vols)];

  test("smile butterflies give its strikes", () => {
    const { quotes } = withStrikes(marketOf("smile"));
    expect(pick(quotes, "pillar")).toEqual(["ATM", "25P", "25C", "10P", "10C"]);
    expect(pick(quotes, "strike")).toEqual(near([atmStrike, ...wings.flatMap((wing) => wing.strikes)], 6));
  });

  test("market strangles give its vols to 0.01 points, where taking them for butterflies misses by over 0.07", () => {
    const worst = (market) =>
      Math.max(...withStrikes(market).quotes.map(({ impliedVol }, i) => Math.abs(impliedVol - vols[i])));
    expect(worst(marketOf("market"))).toBeLessThan(1e-4);
    expect(worst({ ...marketOf("market"), butterfly: "smile" })).toBeGreaterThan(7e-4);
  });

  test("its calibration marks its market strangles, and prices by its conventions", async () => {
    const { id } = await api.post("/v1/calibrations", { model: "sabr", market: marketOf("smile") });
    const marks = await api.get(`/v1/calibrations/${id}/marks?tenors=18M&deltas=0.25,0.1&butterfly=market`);
    expect(marks).toMatchObject({ deltaType, atmType: "delta-neutral" });
    expect(pick(marks.data[0].byDelta, "butterfly")).toEqual(near(pick(wings, "marketStrangle"), 6));
    const { prices } = await api.post("/v1/prices", {
      calibrationId: id,
      options: [{ expiry: "18M", delta: 0.25, type: "put" }],
    });
    expect(prices[0].strike).toBeCloseTo(wings[0].strikes[0], 3);
  });
});

// After the one-month example in Reiswich and Wystup, "FX volatility smile construction". The figures have not been checked
// against the paper. A thread of January 2010 on the Wilmott forum confirms one, USDJPY's strike at the money of 90.516,
// and reports that the working paper of 2009 prints 90.86: the strike with no adjustment for the premium.
test.each([
  [
    "EURUSD",
    [1.3088, 0.003525, 0.020113, "spot"],
    [0.216215, -0.005, 0.007375],
    [1.3096, 1.253, 1.3677],
    [0.226092, 0.221092],
  ],
  [
    "USDJPY",
    [90.68, 0.0042875, 0.003525, "spot-premium"],
    [0.21, -0.053, 0.00184],
    [90.516, 86.54, 94.1],
    [0.240693, 0.187693],
  ],
])(
  "the one-month smile of %s",
  (_, [spot, rate, dividendYield, deltaType], [atmVol, riskReversal, butterfly], strikes, vols) => {
    const smiles = [{ expiry: "31D", atmVol, byDelta: [{ delta: 0.25, riskReversal, butterfly }] }];
    const { quotes } = withStrikes({
      spot,
      rate,
      dividendYield,
      deltaType,
      atmType: "delta-neutral",
      butterfly: "market",
      smiles,
    });
    expect(quotes.map(({ strike }, i) => strike / strikes[i])).toEqual(near([1, 1, 1], 3));
    expect(pick(quotes, "impliedVol").slice(1)).toEqual(near(vols, 4));
  },
);

test("any smile's strikes have the deltas that were quoted, and rise from the puts to the calls", () => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  const draws = [between(0.003, 3), between(0.03, 0.25), between(-0.3, 0.3), between(0.01, 0.05), between(-0.01, 0.05)];
  fc.assert(
    fc.property(...draws, fc.constantFrom(...DELTA_TYPES), (years, atmVol, skew, fly, dividendYield, deltaType) => {
      const byDelta = [
        [0.25, 1, 1],
        [0.1, 1.9, 3.5],
      ].map(([delta, rr, bf]) => ({ delta, riskReversal: rr * skew * atmVol, butterfly: bf * fly * atmVol }));
      const market = {
        spot: 1,
        rate: dividendYield,
        dividendYield,
        deltaType,
        atmType: "delta-neutral",
        butterfly: "market",
      };
      const [atm, ...wings] = withStrikes({
        ...market,
        forwardDeltaAfter: "100Y",
        smiles: [{ expiry: years, atmVol, byDelta }],
      }).quotes;
      const convention = {
        factor: deltaType.startsWith("spot") ? Math.exp(-dividendYield * years) : 1,
        lessPremium: deltaType.endsWith("premium"),
      };
      const deltas = wings.map(({ strike, impliedVol }, i) =>
        quotedDelta(convention, i % 2 ? 1 : -1, Math.log(strike), impliedVol * Math.sqrt(years)),
      );
      expect(deltas).toEqual(near([-0.25, 0.25, -0.1, 0.1], 8));
      expect(wings[1].impliedVol - wings[0].impliedVol).toBeCloseTo(skew * atmVol, 12);
      const strikes = pick([wings[2], wings[0], atm, wings[1], wings[3]], "strike");
      expect(strikes).toEqual(strikes.toSorted((a, b) => a - b));
    }),
    { seed: 19, numRuns: 300 },
  );
});

test("spot deltas give way to forward ones after the tenor that is named", () => {
  const smiles = ["1Y", "2Y"].map((expiry) => ({ expiry, byDelta: [{ delta: 0.25, callVol: 0.1 }] }));
  const strikes = (conventions) => pick(withStrikes({ ...reference.market, ...conventions, smiles }).quotes, "strike");
  const [spot, forward] = ["spot", "forward"].map((deltaType) => strikes({ deltaType }));
  expect(strikes({ deltaType: "spot", forwardDeltaAfter: "1Y" })).toEqual([spot[0], forward[1]]);
});

test("JSON with a spot delta past two years is asked where the forward delta begins", () => {
  const smiles = [{ expiry: "5Y", byDelta: [{ delta: 0.25, callVol: 0.1 }] }];
  const strike = (conventions) => withStrikes({ ...reference.market, ...conventions, smiles }).quotes[0].strike;
  expect(() => strike({ deltaType: "spot" })).toThrow(/set forwardDeltaAfter/);
  expect(strike({ deltaType: "spot", forwardDeltaAfter: "1Y" })).toBe(strike({ deltaType: "forward" }));
  expect(strike({ deltaType: "spot", forwardDeltaAfter: "100Y" })).not.toBe(strike({ deltaType: "forward" }));
});

test("JSON without its conventions is refused, and says which are missing", async () => {
  const market = {
    underlying: "EURUSD",
    asOf: "2026-06-01",
    ...reference.market,
    smiles: [{ expiry: "1M", atmVol: 0.1, byDelta: [{ delta: 0.25, putVol: 0.1 }] }],
  };
  const { status, body } = await api.send("POST", "/v1/calibrations", { model: "sabr", market });
  expect([status, body.detail]).toEqual([422, expect.stringMatching(/give deltaType, atmType$/)]);
});

test("the example's quotes come back as its marks", async () => {
  const file = readFileSync("examples/fx.csv", "utf8");
  const { body } = await api.send("POST", "/v1/calibrations?model=local-vol", file, { "content-type": "text/csv" });
  const [{ atmVol, byDelta }] = (await api.get(`/v1/calibrations/${body.id}/marks?tenors=1Y&deltas=0.25,0.1`)).data;
  const quoted = file.trim().split("\n").at(-1).split(",").slice(1, 6);
  const marked = [atmVol, ...byDelta.flatMap(({ riskReversal, butterfly }) => [riskReversal, butterfly])];
  for (const [i, vol] of marked.entries()) expect(Math.abs(100 * vol - quoted[i])).toBeLessThan(0.01);
});

test.each(["svi", "sabr", "local-vol"])(
  "a good fit of %s raises no doubt about the pillars that were quoted",
  async (model) => {
    const file = readFileSync("examples/fx.csv", "utf8");
    const { body } = await api.send("POST", `/v1/calibrations?model=${model}`, file, { "content-type": "text/csv" });
    const doubtsAt = async (deltas) => codes(await api.get(`/v1/calibrations/${body.id}/marks?deltas=${deltas}`));
    expect(codes(body)).not.toContain("not-converged");
    expect(await doubtsAt("0.1,0.25")).not.toContain("beyond-quoted-strikes");
    expect(await doubtsAt("0.08")).toContain("beyond-quoted-strikes");
  },
);

test("a warning names an expiry by its tenor", async () => {
  const file = "Tenor,25P,ATM,25C\n1W,20,20,20\n1M,10,10,10\n1Y,10,10,10";
  const query = "asOf=2026-06-01&spot=1&rate=0&dividendYield=0&deltaType=forward&atmType=forward";
  const { body } = await api.send("POST", `/v1/calibrations?model=black-scholes&${query}`, file, {
    "content-type": "text/csv",
  });
  expect(body.warnings.find(({ code }) => code === "poor-fit").message).toContain("at expiry 1W.");
});
