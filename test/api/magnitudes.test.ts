import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createApp } from "../../functions/api/app.ts";
import { REFUSE_PAST_BUDGET } from "../../functions/api/work.ts";
import { readExamples } from "../../shared/features/calibrations/example-store.ts";
import { DocumentType } from "../../shared/platform/storage/documents.ts";
import { packFloats } from "../../shared/platform/storage/packed.ts";
import { condense } from "../../shared/quant/market/condense.ts";
import { MODELS } from "../../shared/quant/models/registry.ts";
import { memoryServices } from "../support/jobs.ts";
import { learningApi } from "../support/learning.ts";

const CARRY = { spot: 100, rate: 0.02, dividendYield: 0 };
const smile = (expiry) =>
  [80, 90, 95, 100, 105, 110, 120].map((strike) => ({ expiry, strike, impliedVol: 0.4 - strike / 500 }));
const marketOf = (changes) => ({
  underlying: "X",
  asOf: "2026-06-01",
  ...CARRY,
  quotes: [0.25, 1].flatMap(smile),
  ...changes,
});
const oneQuote = (changes) => ({ quotes: [...smile(1), { expiry: 1, strike: 101, impliedVol: 0.2, ...changes }] });

describe("a market past a floor or a ceiling", () => {
  const api = learningApi();

  test.each([
    ["a vol of 5e-324", oneQuote({ impliedVol: 5e-324 }), "/quotes/7", /floor/],
    [
      "vols bid and asked near 0",
      oneQuote({ impliedVol: undefined, bidVol: 1e-60, askVol: 1e-50 }),
      "/quotes/7",
      /floor/,
    ],
    ["a strike of 1e-300", oneQuote({ strike: 1e-300 }), "/quotes/7/strike", /below 1e-15/],
    ["a spot of 1e-300", { spot: 1e-300 }, "/spot", /below 1e-15/],
    ["a forward that underflows", { rate: -0.9, dividendYield: 0.9, quotes: smile(99) }, "", /the forward is/],
    ["a discount of 1e-300", { forwards: [{ expiry: 1, forward: 100, discount: 1e-300 }] }, "", /discount factor/],
  ])("is refused on every way in: %s", async (_, changes, pointer, cause) => {
    const market = marketOf(changes);
    for (const [path, body, place] of [
      ["/v1/calibrations", { model: "heston", market }, "/market"],
      ["/v1/jobs/calibrations", { model: "heston", market }, "/market"],
      ["/v1/markets", market, ""],
    ]) {
      const { errors } = (await api.send("POST", path, body)).body;
      expect(errors).toEqual([{ pointer: place + pointer, detail: expect.stringMatching(cause) }]);
    }
  });

  test("is refused in a file", async () => {
    const file = "expiry,strike,iv\n2026-12-18,100,1e-300\n2026-12-18,110,0.2\n";
    const query = new URLSearchParams({ model: "black-scholes", asOf: "2026-06-01", volUnit: "decimal", ...CARRY });
    const { body } = await api.send("POST", `/v1/calibrations?${query}`, file, { "content-type": "text/csv" });
    expect(body.detail).toMatch(/floor/);
  });

  test("is skipped by the night, if it was stored before there were such limits", async () => {
    const { id } = await api.post("/v1/markets", marketOf());
    const snapshot = { ...(await api.get(`/v1/markets/${id}`)), market: marketOf(oneQuote({ impliedVol: 5e-324 })) };
    await new DocumentType("snapshot", 1).write(api.services.store, `markets/${id}`, snapshot);
    await api.enrol("X", "heston");
    const { skipped } = await api.job("recalibrations", { asOf: "2026-06-01" });
    expect(JSON.stringify(skipped)).toMatch(/floor/);
  });

  test("is left out of training, if it was stored as an example", async () => {
    const { store } = memoryServices();
    const vols = [0.2, 1e-50, Number.NaN];
    for (const vol of vols) {
      const [logMoneyness, ones, both] = [
        [0, 0.1],
        [1, 1],
        [vol, 0.2],
      ].map((each) => packFloats(Float32Array.from(each)));
      const example = { slices: [{ years: 1, start: 0, end: 2 }], logMoneyness, vol: both, weight: ones };
      await new DocumentType("training-example", 1).write(store, `examples/${vol}`.toLowerCase(), example);
    }
    const kept = await readExamples(
      store,
      vols.map((vol) => `examples/${vol}`.toLowerCase()),
    );
    expect(kept.map(({ smiles }) => smiles.vol[0])).toEqual([Math.fround(0.2)]);
  });
});

test("condensing ends, and covers every quote, whatever the numbers", () => {
  const quote = fc.tuple(fc.double(), fc.double());
  fc.assert(
    fc.property(fc.double(), fc.array(quote, { minLength: 1 }), (years, quotes) => {
      const [logMoneyness, vol] = [0, 1].map((column) => Float64Array.from(quotes, (each) => each[column]));
      let covered = 0;
      const slices = [{ years, start: 0, end: quotes.length }];
      condense({ slices, logMoneyness, vol, weight: vol.map(() => 1) }, (from, to) => (covered += to - from));
      return covered === quotes.length;
    }),
    { seed: 1 },
  );
});

describe("at any magnitude, a reply is a refusal or holds only finite numbers", () => {
  /** Counts in place of the clock, so that every machine tries the same, and the slowest inputs are cut short. */
  const newBudget =
    (checks = 0) =>
    () =>
      ++checks < 500;
  const app = createApp(memoryServices(), undefined, { ...REFUSE_PAST_BUDGET, newBudget });
  async function check(path, request) {
    const init = { method: "POST", body: JSON.stringify(request), headers: { "content-type": "application/json" } };
    const reply = await app.request(path, init);
    const text = await reply.text();
    expect(reply.status).toBeLessThan(500);
    if (!reply.ok) return undefined;
    expect(text.match(/.{0,40}\b(null|NaN)\b/)?.[0]).toBeUndefined();
    return JSON.parse(text);
  }

  /** Mostly the usual value; else anywhere between the powers of ten, at either of them, or far outside. */
  const around = (usual, low, high) =>
    fc.oneof(
      { weight: 12, arbitrary: fc.constant(usual) },
      { weight: 4, arbitrary: fc.integer({ min: 10 * low, max: 10 * high }).map((tenths) => 10 ** (tenths / 10)) },
      { weight: 3, arbitrary: fc.constantFrom(10 ** low, 10 ** high) },
      { weight: 1, arbitrary: fc.constantFrom(5e-324, 1e-300, 1e-40, 1e300) },
    );
  const scales = fc.record({
    spot: around(100, -14, 14),
    rate: fc.constantFrom(0.02, 0.02, 0.3, -0.06),
    years: around(1, -7, 2),
    vol: around(0.2, -5.9, 0.5),
    width: around(0.1, -14, 1),
    oddVol: around(undefined, -6, 1),
    oddWeight: around(undefined, -300, 15),
    oddExpiry: around(undefined, -7, 2),
    quoted: fc.constantFrom("vols", "vols", "normal", "european", "american"),
  });

  function extremeMarket({ spot, rate, years, vol, width, oddVol, oddWeight, oddExpiry, quoted }) {
    const quotes = [oddExpiry ?? years / 2, years].flatMap((expiry) =>
      [-3, -2, -1, 0, 1, 2, 3].map((step) => {
        const [strike, own] = [spot * Math.exp(step * width), step === 0 ? (oddVol ?? vol) : vol * (1 - step / 30)];
        const quote = { expiry, strike, weight: step === 1 ? oddWeight : undefined };
        if (quoted === "vols" || quoted === "normal")
          return { ...quote, impliedVol: quoted === "vols" ? own : own * spot };
        const price = (0.4 * spot * own * Math.sqrt(expiry)) / 2 ** Math.abs(step);
        return { ...quote, type: step < 0 ? "put" : "call", bid: 0.99 * price, ask: 1.01 * price };
      }),
    );
    const volType = quoted === "normal" ? "normal" : undefined;
    return marketOf({ spot, rate, quotes, volType, exercise: quoted === "american" ? quoted : undefined });
  }

  test.each(Object.keys(MODELS))("%s, fitted and then priced", async (model) => {
    await fc.assert(
      fc.asyncProperty(scales, fc.constantFrom(undefined, "vega"), async (scale, weighting) => {
        const market = extremeMarket(scale);
        const fit = await check("/v1/calibrations", { model, market, weighting });
        const options = market.quotes.map(({ expiry, strike }) => ({ expiry, strike, type: "put" }));
        if (fit) await check("/v1/prices", { calibrationId: fit.id, options });
      }),
      { seed: 3, numRuns: 12 },
    );
  });
});
