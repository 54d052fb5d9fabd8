import { describe, expect, test } from "vitest";
import { GlobalCalibrationSchema } from "../../shared/features/calibrations/job-schemas.ts";
import { MinimizationSchema } from "../../shared/features/search/schemas.ts";
import { testApi } from "../support/api.ts";
import { drain, SKEWED_MARKET } from "../support/jobs.ts";

const range = { min: -2, max: 2 };
const wells = { expression: "(x^2 - 1)^2 + 0.1 * x", variables: { x: range }, optimizer: { generations: 10 } };

async function resultOf(api, kind, body, headers) {
  const accepted = await api.send("POST", `/v1/jobs/${kind}`, body, headers);
  expect(accepted, accepted.text).toMatchObject({ status: 202, body: { status: "queued" } });
  await drain(api.services);
  const job = await api.get(`${accepted.headers.get("location")}?wait=1`);
  expect(job.error).toBeUndefined();
  return job.result;
}

test("a minimization reports both wells of a tilted quartic, where its slope is under 5e-7", async () => {
  const { point, search } = MinimizationSchema.parse(await resultOf(testApi(), "minimizations", wells));
  const slope = ({ x }) => 4 * x * (x * x - 1) + 0.1;
  expect(search.minima.map((minimum) => Math.round(minimum.point.x))).toEqual([-1, 1]);
  for (const minimum of search.minima) expect(slope(minimum.point)).toBeCloseTo(0, 6);
  expect(point).toEqual(search.minima[0].point);
  expect(search.history.map(({ generation }) => generation)).toEqual([...Array(11).keys()]);
});

test("jobs are listed newest first without results, and can be cancelled", async () => {
  const api = testApi();
  const ids = [];
  while (ids.length < 3) ids.push((await api.post("/v1/jobs/minimizations", wells)).id);
  await api.post(`/v1/jobs/${ids[1]}/cancel`);
  await drain(api.services);
  const { data, nextCursor } = await api.get("/v1/jobs?limit=2");
  expect(data.map(({ id, status, result }) => [id, status, result])).toEqual([
    [ids[2], "succeeded", undefined],
    [ids[1], "cancelled", undefined],
  ]);
  expect((await api.get(`/v1/jobs?cursor=${nextCursor}`)).data).toMatchObject([{ id: ids[0] }]);
  expect((await api.send("GET", "/v1/jobs/..%2Fended")).status).toBe(404);
  expect((await api.send("GET", `/v1/jobs/${ids[0]}?wait=soon`)).status).toBe(422);
});

test("an idempotency key, bare or quoted, replays its job; a refused request does not use it up", async () => {
  const api = testApi();
  const post = (body, key) => api.send("POST", "/v1/jobs/minimizations", body, { "idempotency-key": key });
  expect((await post({ ...wells, expression: "x +" }, "a/b")).status).toBe(422);
  const { body } = await post(wells, "a/b");
  await drain(api.services);
  expect((await post(wells, '"a/b"')).body).toMatchObject({ id: body.id, status: "succeeded" });
  expect((await post({ ...wells, expression: "x" }, "a/b")).body.code).toBe("idempotency-mismatch");
  expect((await post(wells, "A/b")).body.id).not.toBe(body.id);
});

test("a replay may order its keys otherwise, and a result can be read without its quotes", async () => {
  const api = testApi();
  const post = (fixed) =>
    api.send(
      "POST",
      "/v1/jobs/calibrations",
      { model: "heston", market: SKEWED_MARKET, fixed },
      { "idempotency-key": "k" },
    );
  const { id } = (await post({ kappa: 2, rho: -0.5 })).body;
  expect((await post({ rho: -0.5, kappa: 2 })).body.id).toBe(id);
  await drain(api.services);
  const { quotes, excluded, ...summary } = (await api.get(`/v1/jobs/${id}`)).result;
  expect([quotes.length, excluded.length]).toEqual([SKEWED_MARKET.quotes.length, 0]);
  expect((await api.get(`/v1/jobs/${id}?detail=summary`)).result).toEqual(summary);
});

test.each([
  ["minimizations", { ...wells, expression: "x + y" }, "/expression"],
  ["minimizations", { ...wells, expression: "log(-1 - x^2)" }, "/expression"],
  ["minimizations", { ...wells, variables: {} }, "/variables"],
  ["minimizations", { ...wells, variables: { x: { min: 1, max: 0 } } }, "/variables/x"],
  ["minimizations", { ...wells, optimizer: { population: 5000, generations: 100_000 } }, "/optimizer"],
  ["minimizations", { ...wells, optimizer: { method: "cma" } }, "/optimizer/method"],
  ["calibrations", { model: "rough-bergomi", market: SKEWED_MARKET, optimizer: { population: 151 } }, "/optimizer"],
  [
    "calibrations",
    {
      model: "rough-bergomi",
      market: {
        ...SKEWED_MARKET,
        quotes: Array.from({ length: 101 }, (_, i) => ({ expiry: (1 + i) / 50, strike: 100, impliedVol: 0.2 })),
      },
    },
    "/market/quotes",
  ],
  ["calibrations", { model: "heston", market: SKEWED_MARKET, fixed: { rho: 2 } }, "/fixed/rho"],
  ["calibrations", { model: "heston", market: SKEWED_MARKET, previous: "cal_none" }, "/previous"],
  [
    "calibrations",
    { model: "bates", market: { ...SKEWED_MARKET, quotes: SKEWED_MARKET.quotes.slice(0, 5) } },
    "/market/quotes",
  ],
])("bad input %# to %s is refused at submission, and leaves nothing", async (kind, request, pointer) => {
  const api = testApi();
  const { status, body } = await api.send("POST", `/v1/jobs/${kind}`, request);
  expect([Math.floor(status / 100), body.errors[0].pointer]).toEqual([4, pointer]);
  expect([await api.services.store.list(""), api.services.queue.bodies]).toEqual([[], []]);
});

describe("a calibration job", () => {
  const heston = { v0: 0.05, kappa: 1.5, theta: 0.07, sigma: 0.9, rho: -0.65 };
  const bates = { ...heston, lambda: 0.4, jumpMean: -0.25, jumpVol: 0.12 };

  test.each([
    ["bates", "de", bates],
    ["bates", "ga", bates],
    ["heston", "pso", heston],
    ["heston", "annealing", heston],
  ])("recovers %s's parameters by %s, unaided", async (model, method, parameters) => {
    const api = testApi();
    const { quotes, ...carry } = SKEWED_MARKET;
    const options = quotes.map(({ expiry, strike }) => ({ expiry, strike, type: strike < 100 ? "put" : "call" }));
    const { prices } = await api.post("/v1/prices", { model, parameters, market: carry, options });
    const market = { ...carry, quotes: quotes.map((quote, i) => ({ ...quote, impliedVol: prices[i].impliedVol })) };
    const result = await resultOf(api, "calibrations", { model, market, optimizer: { method, warmStart: false } });
    const { search, ...stored } = GlobalCalibrationSchema.parse(result);
    for (const name in parameters) expect(stored.parameters[name]).toBeCloseTo(parameters[name], 3);
    expect(await api.get(`/v1/calibrations/${stored.id}`)).toEqual({ ...stored, path: "global" });
    expect(search.history[0].value).toBeGreaterThan(10 * search.history.at(-1).value);
  });

  test("keeps to fixed parameters and bounds, and stores nothing if told not to", async () => {
    const api = testApi();
    const settings = { fixed: { kappa: 3 }, bounds: { rho: { min: -0.2 } }, store: false };
    const { id, parameters } = await resultOf(api, "calibrations", {
      model: "heston",
      market: SKEWED_MARKET,
      ...settings,
    });
    expect([id, parameters.kappa, parameters.rho]).toEqual([undefined, 3, -0.2]);
    expect((await api.get("/v1/calibrations")).data).toEqual([]);
  });

  test("takes a CSV file, with the optimizer in the query", async () => {
    const rows = SKEWED_MARKET.quotes.map(({ expiry, strike }) => `${expiry},${strike},0.25`);
    const query = "model=black-scholes&underlying=T&asOf=2026-06-01&spot=100&rate=0&dividendYield=0&optimizer.seed=9";
    const file = ["expiry,strike,impliedVol", ...rows].join("\n");
    const result = await resultOf(testApi(), `calibrations?${query}`, file, { "content-type": "text/csv" });
    expect(result).toMatchObject({ parameters: { sigma: expect.closeTo(0.25, 8) }, search: { seed: 9 } });
  });
});
