import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { testApi } from "../support/api.ts";
import { codes } from "../support/warnings.ts";

const api = testApi();
const CSV = { "content-type": "text/csv" };
const EXAMPLE = readFileSync("examples/swaptions.csv", "utf8");
const fromFile = async (path, query, file = EXAMPLE) =>
  (await api.send("POST", `${path}?${new URLSearchParams(query)}`, file, CSV)).body;

const marketOf = (tenor, vol, carry = { rate: 0.03, fixedFrequency: 2 }, forward = undefined) => ({
  underlying: "ACME",
  asOf: "2026-06-01",
  tenor,
  volType: "normal",
  ...carry,
  smiles: ["1Y", "5Y"].map((expiry) => ({
    expiry,
    forward,
    byOffset: [-100, 0, 100].map((offsetBp) => ({ offsetBp, vol })),
  })),
});

/** From test/references/swaptions.py. */
const QUANTLIB = { forward: 0.030226129231, annuity: 8.075404086453, prices: [0.024579938028, 0.063130873541] };

test("between expiries and tenors, the forward, annuity and prices are QuantLib's", async () => {
  const swaptions = ["payer", "receiver"].map((type) => ({
    expiry: "2Y",
    tenor: "10Y",
    strike: 0.035,
    type,
    notional: 100,
  }));
  const { data } = await api.post("/v1/swaptions", {
    markets: [marketOf("15Y", 0.008), marketOf("5Y", 0.01)],
    swaptions,
  });
  for (const [i, { forward, annuity, price }] of data.entries()) {
    expect([forward, annuity]).toEqual([expect.closeTo(QUANTLIB.forward, 11), expect.closeTo(QUANTLIB.annuity, 10)]);
    expect(price / 100).toBeCloseTo(QUANTLIB.prices[i], 6);
  }
  expect(data[0].delta - data[1].delta).toBeCloseTo(100 * QUANTLIB.annuity, 8);
});

test("a calibration of one tenor prices with its annuity, and refuses other products", async () => {
  const { id: calibrationId, forwards } = await api.post("/v1/calibrations", {
    model: "sabr",
    market: marketOf("120m", 0.009),
  });
  const options = ["call", "put"].map((type) => ({ expiry: "2Y", strike: 0.035, type }));
  const { prices } = await api.post("/v1/prices", { calibrationId, options });
  expect(prices.map(({ price }) => price)).toEqual(QUANTLIB.prices.map((price) => expect.closeTo(price, 6)));
  const { data } = await api.get(`/v1/calibrations/${calibrationId}/quotes`);
  expect(data[1].marketPrice).toBeCloseTo((forwards[0].annuity * 0.009) / Math.sqrt(2 * Math.PI), 12);
  for (const [path, rest] of [
    ["/v1/prices", { options: [{ ...options[0], exercise: "american" }] }],
    ["/v1/jobs/prices", { paths: 1000, instruments: [{ kind: "european", expiry: 2, strike: 0.035, type: "call" }] }],
  ])
    expect((await api.send("POST", path, { calibrationId, ...rest })).body.detail).toMatch(/swaptions/);
});

test("a tenor that is left out of the example is read from its neighbours", async () => {
  const query = { "grid.tenors": '["5Y"]', "grid.offsetsBp": "[-100,0,100]" };
  const quoted = await fromFile("/v1/swaptions", query);
  const read = await fromFile("/v1/swaptions", query, EXAMPLE.replaceAll(/^\w+,5Y,.*\n/gm, ""));
  expect(read.fits.map(({ tenor }) => tenor)).toEqual(["2Y", "10Y", "30Y"]);
  for (const [i, { vol, annuity, forward }] of read.data.entries()) {
    expect(Math.abs(vol - quoted.data[i].vol)).toBeLessThan(1e-4);
    expect(Math.abs(forward - quoted.data[i].forward)).toBeLessThan(1e-3);
    expect(Math.abs(annuity / quoted.data[i].annuity - 1)).toBeLessThan(0.002);
  }
});

test("stored calibrations give the cube that its file does", async () => {
  const stored = await Promise.all(
    ["10Y", "5Y"].map((tenor) => fromFile("/v1/calibrations", { model: "sabr", tenor })),
  );
  const swaptions = [{ expiry: "18M", tenor: "7Y", offsetBp: 30 }];
  const { data } = await api.post("/v1/swaptions", { calibrationIds: stored.map(({ id }) => id), swaptions });
  expect(data).toEqual((await fromFile("/v1/swaptions", { swaptions: JSON.stringify(swaptions) })).data);
});

test("without an annuity there is a vol and no price, until one is given", async () => {
  const markets = [marketOf("10Y", 0.009, {}, 0.03)];
  const reply = await api.post("/v1/swaptions", {
    markets,
    swaptions: [
      { expiry: 2, tenor: "20Y" },
      { expiry: 2, tenor: "10Y", annuity: 8, forward: 0.04 },
    ],
  });
  expect(reply.data.map(({ price }) => price)).toEqual([
    undefined,
    expect.closeTo((8 * 0.009) / Math.sqrt(Math.PI), 6),
  ]);
  expect(codes(reply)).toEqual(expect.arrayContaining(["no-annuity", "beyond-quoted-tenors"]));
  const { id } = await api.post("/v1/calibrations", { model: "sabr", market: markets[0] });
  const { body } = await api.send("POST", "/v1/prices", {
    calibrationId: id,
    options: [{ expiry: 2, strike: 0.03, type: "call" }],
  });
  expect(body.detail).toMatch(/annuity/);
});

test.each([
  [{ markets: [marketOf("10Y", 0.009), marketOf("120M", 0.009)] }, /10Y is given twice/],
  [{ markets: [marketOf("10Y", 0.009), { ...marketOf("5Y", 0.009), asOf: "2026-06-02" }] }, /one asOf/],
  [{ markets: [marketOf("10Y", 0.009)], grid: { offsetsBp: [-400] } }, /larger shift/],
  [{ markets: [marketOf("10Y", 90)] }, /basis points/],
  [{}, /markets or as calibrationIds/],
])("a cube that makes no sense is refused (%#)", async (request, message) => {
  const { status, body } = await api.send("POST", "/v1/swaptions", request);
  expect([status, body.detail]).toEqual([422, expect.stringMatching(message)]);
});

describe("a forward that is not quoted", () => {
  const rateCurve = [
    [1, 0.02],
    [5, 0.04],
    [7, 0.035],
    [12, 0.05],
  ].map(([expiry, rate]) => ({ expiry, rate }));
  /** Of the swap from five years to seven, where the forward rate is flat at 2.25%. */
  const [FORWARD, ANNUITY] = [Math.expm1(0.0225), Math.exp(-0.2225) + Math.exp(-0.245)];
  const smile = (expiry, more) => ({
    expiry,
    byOffset: [-100, 0, 100].map((offsetBp) => ({ offsetBp, vol: 0.008 })),
    ...more,
  });
  async function at(expiry, smiles, carry = { rateCurve }) {
    const markets = [{ ...marketOf("2Y", 0.008, carry), smiles }];
    const { body } = await api.send("POST", "/v1/swaptions", { markets, swaptions: [{ expiry, tenor: "2Y" }] });
    return body.data?.[0] ?? body.detail;
  }

  test("is the curve's, between expiries and beside a lone one", async () => {
    for (const smiles of [[smile("1Y"), smile("10Y")], [smile("1Y")]])
      expect(await at("5Y", smiles)).toMatchObject({
        forward: expect.closeTo(FORWARD, 12),
        annuity: expect.closeTo(ANNUITY, 12),
      });
  });

  test("keeps the others' gap to the curve, and its own annuity", async () => {
    const smiles = [smile("1Y", { forward: Math.expm1(0.045) + 0.001 }), smile("5Y", { annuity: 1.5 })];
    expect(await at("5Y", smiles)).toMatchObject({ forward: expect.closeTo(FORWARD + 0.001, 12), annuity: 1.5 });
    expect(await at("5Y", [...smiles, smile("9Y", { forward: 0.04 })], {})).toMatch(
      /forward swap rate at 5Y is not known/,
    );
  });

  test.each([undefined, 0.01, 1])("does not depend on the shift %s", async (shift) => {
    const smiles = [smile("1Y", { forward: 0.002 }), smile("10Y", { forward: 0.02 })];
    expect((await at("5Y", smiles, { shift })).forward).toBeCloseTo(0.01, 12);
  });

  test("has no annuity far beyond the stated ones, and one in another unit is refused", async () => {
    const smiles = (size) => [
      smile("1M", { forward: 0.03, annuity: 1.9 * size }),
      smile("3M", { forward: 0.03, annuity: 1.91 * size }),
    ];
    expect(await at("10Y", smiles(1), {})).not.toHaveProperty("price");
    for (const size of [100, 0.01]) expect(await at("1M", smiles(size), {})).toMatch(/a notional of 1/);
  });
});

test("a price's own market may not have an annuity for a basis point", async () => {
  const market = { tenor: "5Y", forwards: [{ expiry: 1, forward: 0.03, annuity: 0.00045 }] };
  const request = {
    model: "black-scholes",
    parameters: { sigma: 0.2 },
    market,
    options: [{ expiry: 1, strike: 0.03, type: "call" }],
  };
  await expect(api.post("/v1/prices", request)).rejects.toThrow(/a notional of 1/);
});

test("a swap rate has no spot delta", async () => {
  const { id } = await api.post("/v1/calibrations", { model: "sabr", market: marketOf("10Y", 0.009) });
  for (const view of ["marks", "quotes"])
    await expect(api.get(`/v1/calibrations/${id}/${view}?deltaType=spot`)).rejects.toThrow(/has no spot/);
});
