import { describe, expect, test } from "vitest";
import { gatewayEvent } from "../../bench/support/lambda.ts";
import { apiHandler } from "../../functions/api/lambda.ts";
import { CalibrationSchema } from "../../shared/features/calibrations/schemas.ts";
import { ModelListSchema } from "../../shared/features/models/schemas.ts";
import { createKey } from "../../shared/platform/access/api-keys.ts";
import { ProblemSchema } from "../../shared/platform/requests/schemas.ts";
import { sampleChain } from "../../shared/quant/training/sample-chain.ts";
import { testApi } from "../support/api.ts";

const market = sampleChain();
const request = { model: "heston", market };

describe("a calibration", () => {
  test("matches its schema, holds no null, and adds up", async () => {
    const { text, body } = await testApi().send("POST", "/v1/calibrations", request);
    const { fit, quotes, excluded, weighting } = CalibrationSchema.parse(body);
    expect(text).not.toContain("null");
    expect(weighting).toBe("spread");
    expect([...quotes, ...excluded].map(({ index }) => index).sort((a, b) => a - b)).toEqual([...market.quotes.keys()]);
    const share = (count) => count / quotes.length;
    expect(fit.rmse).toBeCloseTo(
      Math.sqrt(share(quotes.reduce((sum, q) => sum + (q.modelVol - q.marketVol) ** 2, 0))),
      12,
    );
    expect(fit.withinSpread).toBe(share(quotes.filter((q) => q.bidVol <= q.modelVol && q.modelVol <= q.askVol).length));
    expect(fit.byExpiry.reduce((sum, { quotesUsed }) => sum + quotesUsed, 0)).toBe(fit.quotesUsed);
  });

  test("each weighting is the best fit by its own measure", async () => {
    const api = testApi();
    const replies = await Promise.all(
      ["uniform", "spread", "vega"].map((weighting) => api.post("/v1/calibrations", { ...request, weighting })),
    );
    for (const judge of replies) {
      const costs = replies.map(({ quotes }) =>
        quotes.reduce((sum, q, i) => sum + judge.quotes[i].weight * (q.modelVol - q.marketVol) ** 2, 0),
      );
      expect(replies[costs.indexOf(Math.min(...costs))].weighting).toBe(judge.weighting);
    }
  });

  test("with `polish: false` takes no step, and names its network", async () => {
    const api = testApi();
    const { solver } = await api.post("/v1/calibrations", { ...request, polish: false });
    const { data } = ModelListSchema.parse(await api.get("/v1/models"));
    expect(solver).toEqual({
      iterations: 0,
      stop: "unpolished",
      surrogate: data.find(({ name }) => name === "heston").surrogate,
    });
  });

  test("warns when the model cannot fit", async () => {
    const { warnings } = await testApi().post("/v1/calibrations", { model: "black-scholes", market });
    expect(warnings.map(({ code }) => code)).toContain("poor-fit");
  });

  test("the Lambda handler gives the same answer", async () => {
    const api = testApi();
    const { text: key } = await createKey(api.services.commonStore, "rates");
    const event = gatewayEvent("POST", "/v1/calibrations", { authorization: `Bearer ${key}` }, JSON.stringify(request));
    const reply = await apiHandler(api.services)(event, {});
    expect(JSON.parse(reply.body).parameters).toEqual((await api.post("/v1/calibrations", request)).parameters);
  });
});

describe("the store", () => {
  test("gives back the whole calibration, even if the request asked for a summary", async () => {
    const api = testApi();
    const summary = await api.post("/v1/calibrations", { ...request, detail: "summary" });
    expect(summary).not.toHaveProperty("quotes");
    expect(await api.get(`/v1/calibrations/${summary.id}?detail=summary`)).toEqual(summary);
    expect((await api.get(`/v1/calibrations/${summary.id}`)).quotes).toHaveLength(summary.fit.quotesUsed);
  });

  test("`store: false` leaves nothing", async () => {
    const api = testApi();
    expect(await api.post("/v1/calibrations", { ...request, store: false })).not.toHaveProperty("id");
    expect(await api.services.store.list("")).toEqual([]);
  });

  test("lists are filtered, paged and newest first, whatever an underlying is called", async () => {
    const api = testApi();
    const made = [];
    for (const underlying of ["all", "../É/x", "SPX", "spx", "SPX"]) {
      for (const model of ["heston", "black-scholes"])
        made.unshift(await api.post("/v1/calibrations", { model, market: { ...market, underlying } }));
    }
    for (const filter of [
      {},
      { model: "heston" },
      { underlying: "SPX" },
      { underlying: "all" },
      { underlying: "../É/x", model: "heston" },
    ]) {
      const ids = [];
      for (let page = { nextCursor: "" }; page.nextCursor !== undefined; ) {
        page = await api.get(
          `/v1/calibrations?${new URLSearchParams({ ...filter, limit: 3, ...(page.nextCursor && { cursor: page.nextCursor }) })}`,
        );
        ids.push(...page.data.map(({ id }) => id));
      }
      expect(ids).toEqual(
        made.filter((item) => Object.entries(filter).every(([key, value]) => item[key] === value)).map(({ id }) => id),
      );
    }
  });

  test("`previous` must be a stored calibration of the same model", async () => {
    const api = testApi();
    const { id } = await api.post("/v1/calibrations", request);
    expect((await api.post("/v1/calibrations", { ...request, previous: id })).previous).toBe(id);
    expect(
      (await api.send("POST", "/v1/calibrations", { model: "merton", market, previous: id })).body.detail,
    ).toContain("heston");
  });
});

describe("problems", () => {
  const api = testApi();
  const post = (change) => ["POST", "/v1/calibrations", { ...request, ...change }];
  test.each([
    ["broken JSON", ["POST", "/v1/calibrations", '{"model":'], "invalid-json", "JSON"],
    ["a list for a body", ["POST", "/v1/calibrations", "[]"], "invalid-request", "object"],
    [
      "a form",
      [...post({}), { "content-type": "application/x-www-form-urlencoded" }],
      "unsupported-media-type",
      "application/json",
    ],
    ["an unknown model", post({ model: "hestn" }), "invalid-request", "heston"],
    ["a misspelt field", post({ polsh: true }), "invalid-request", "/polsh"],
    ["a parameter that the model lacks", post({ fixed: { constructor: 1 } }), "invalid-request", "v0, kappa"],
    ["a fixed value where the model is undefined", post({ fixed: { rho: -70 } }), "invalid-request", "-1 to 1"],
    ["a lower bound above the default upper", post({ bounds: { kappa: { min: 60 } } }), "invalid-request", "kappa"],
    [
      "fixed outside its own bounds",
      post({ fixed: { kappa: 1 }, bounds: { kappa: { min: 2 } } }),
      "invalid-request",
      "fixed at 1",
    ],
    ["a fixed value too large to price", post({ fixed: { sigma: 1e300 } }), "model-breakdown", "fixed"],
    [
      "too few quotes",
      post({
        market: { ...market, rate: 0, dividendYield: 0, quotes: [{ expiry: 1, strike: 5000, impliedVol: 0.2 }] },
      }),
      "too-few-quotes",
      "5 parameters",
    ],
    ["an unknown id", ["GET", "/v1/calibrations/cal_nothing"], "not-found", "cal_nothing"],
    ["a made-up cursor", ["GET", "/v1/calibrations?cursor=../x"], "invalid-request", "nextCursor"],
    ["a misspelt filter", ["GET", "/v1/calibrations?underlier=SPX"], "invalid-request", "underlier"],
    ["an unknown path", ["GET", "/v2"], "not-found", "/docs"],
    ["the wrong method", ["DELETE", "/v1/prices"], "method-not-allowed", "POST"],
  ])("%s", async (_, call, code, cause) => {
    const { status, headers, body } = await api.send(...call);
    expect(headers.get("content-type")).toBe("application/problem+json");
    expect(ProblemSchema.parse(body)).toMatchObject({ status, code, detail: expect.stringContaining(cause) });
  });
});
