import { beforeAll, describe, expect, test, vi } from "vitest";
import { MAX_RUNNING_JOBS } from "../../functions/api/gate.ts";
import { openApiDocument } from "../../functions/api/openapi.ts";
import { ROUTES } from "../../functions/api/routes/index.ts";
import { createKey, listKeys, revokeKey } from "../../shared/platform/access/api-keys.ts";
import { RUNNING } from "../../shared/platform/jobs/records.ts";
import { DeskStore } from "../../shared/platform/storage/desk-store.ts";
import { MemoryStore } from "../../shared/platform/storage/memory-store.ts";
import { csvOf, rowsOf } from "../support/backfills.ts";
import { storeConformance } from "../support/conformance.ts";
import { drain, SKEWED_MARKET } from "../support/jobs.ts";
import { CACHE_MS, keyedApi } from "../support/keys.ts";
import { plantNetwork } from "../support/learning.ts";
import { leaningWalk, tradingRules } from "../support/signals.ts";
import { checkReply } from "../support/spec.ts";

const FORMULA = { expression: "x^2", variables: { x: { min: -1, max: 1 } }, optimizer: { islands: 1, generations: 1 } };
const TABLE = "x,y\n1,2\n3,4\n";
const LINE = `x,y\n${Array.from({ length: 70 }, (_, x) => `${x},${2 * x + 1}`).join("\n")}\n`;
const CSV = { "content-type": "text/csv" };
const PUBLIC = ["getHealth", "getConsole", "getConsoleFrame", "getConsoleFile", "getDocs", "getDocsFile"];
const ADMIN = ["createTrainingJob", "createReviewJob", "rollBackSurrogate"];
/** What any desk may read: the keys, and the networks that 0.1.0 trained for all. */
const COMMON = /^(learning(?!\/own|\/examples)|access\/keys)\//;

/** Undefined for a prefix that spans several desks. */
function deskOf(key) {
  if (/^(scratch\/)?(desks\/)?$/.test(key)) return undefined;
  return /^(?:scratch\/)?desks\/([^/]+)/.exec(key)?.[1] ?? "default";
}

storeConformance("DeskStore", () => new DeskStore(new MemoryStore(), "rates"));

/** A desk with one of everything, and for each operation a request that is aimed at what it has. */
async function furnish(api, desk, spec) {
  const owner = await api.caller(desk, true);
  const market = { ...SKEWED_MARKET, underlying: "HUSHED" };
  const calibrationId = (await owner.post("/v1/calibrations", { model: "heston", market })).id;
  const ids = { calibrations: calibrationId, markets: (await owner.post("/v1/markets", market)).id };
  await owner.call("PUT", "/v1/schedules/HUSHED", { models: ["heston"] });
  ids.jobs = (await owner.post("/v1/jobs/recalibrations", { asOf: market.asOf })).id;
  await drain(api.services);
  const upload = async (query, table = TABLE) => (await owner.send("POST", `/v1/datasets${query}`, table, CSV)).body.id;
  ids.datasets = await upload("");
  ids.openDataset = await upload("?more=true");
  ids.line = await upload("", LINE);
  const discovery = {
    datasetId: ids.line,
    evolve: { kind: "network" },
    objective: { kind: "regression", target: "y" },
    budgetSeconds: 0.01,
  };
  if (spec.path.startsWith("/v1/discoveries")) {
    const { id } = await owner.post("/v1/jobs/discoveries", discovery);
    await drain(api.services);
    ids.discoveries = (await owner.get(`/v1/jobs/${id}`)).result.id;
  }
  if (spec.path.startsWith("/v1/combinations")) {
    ids.walk = await upload("", leaningWalk(1100));
    [ids.first, ids.second] = await tradingRules(owner, api.services, ids.walk, ["a", "b"]);
    ids.combinations = (await owner.post("/v1/combinations", { discoveryIds: [ids.first, ids.second] })).id;
  }
  if (spec.path.startsWith("/v1/surrogates")) {
    const store = new DeskStore(api.services.store, desk);
    ids.network = await plantNetwork(store, (weights) => weights["head.bias"].data.fill(0));
  }

  const option = { type: "call", strike: 100, expiry: 0.5 };
  const bodies = {
    createCalibration: { model: "heston", market: SKEWED_MARKET, previous: calibrationId },
    createCalibrationJob: { model: "heston", market: SKEWED_MARKET, previous: calibrationId },
    createDataset: TABLE,
    putDatasetPart: TABLE,
    completeDataset: { parts: 1 },
    createHistoryDataset: { underlying: "HUSHED", model: "heston" },
    createDiscoveryJob: discovery,
    createPredictions: { datasetId: ids.line },
    createCombination: { discoveryIds: [ids.first, ids.second] },
    createProbabilities: { datasetId: ids.walk },
    rollBackSurrogate: { model: "heston", version: ids.network },
    createMarket: SKEWED_MARKET,
    createMinimizationJob: FORMULA,
    priceOptions: { calibrationId, options: [option] },
    createPricesJob: { calibrationId, instruments: [{ kind: "european", ...option }], paths: 4096 },
  };
  if (spec.operationId === "getJobTable") {
    ids.jobs = (await owner.post("/v1/jobs/prices", bodies.createPricesJob)).id;
    await drain(api.services);
  }
  const requestFor = ({ method, path, operationId, request }) => {
    const values = {
      id: operationId === "putDatasetPart" ? ids.openDataset : ids[path.split("/")[2]],
      part: 2,
      underlying: "HUSHED",
      file: path.startsWith("/docs") ? "openapi.json" : "console.js",
    };
    const query = operationId === "getHistory" ? "?underlying=HUSHED&model=heston" : "";
    const body = bodies[operationId] ?? request?.body?.content["application/json"].example;
    return [method.toUpperCase(), path.replaceAll(/\{(\w+)\}/g, (_, name) => values[name]) + query, body];
  };
  return { owner, ids, requestFor };
}

describe.each(["rates", "default"])("with the desk %s furnished", (desk) => {
  test.each(ROUTES.map(({ spec }) => [spec.operationId, spec]))("%s keeps to the caller's desk", async (name, spec) => {
    const api = keyedApi();
    const { store } = api.services;
    const { owner, ids, requestFor } = await furnish(api, desk, spec);
    const request = requestFor(spec);
    const headers = { "idempotency-key": "same", ...(request[2] === TABLE && CSV) };
    const send = async (caller) => checkReply(spec, await caller.send(...request, headers));
    const spies = ["get", "has", "put", "create", "delete", "list"].map((method) => vi.spyOn(store, method));

    async function sendAsStranger(rivalDesk, isAdmin) {
      const rival = await api.caller(rivalDesk, isAdmin);
      for (const spy of spies) spy.mockClear();
      const { status, text } = await send(rival);
      await drain(api.services);
      const touched = spies.flatMap(({ mock }) => mock.calls.map(([key]) => key));
      expect(touched.filter((key) => deskOf(key) !== rivalDesk && !COMMON.test(key))).toEqual([]);
      const isForbidden = ADMIN.includes(name) && !isAdmin;
      expect(status === 403).toBe(isForbidden);
      const own = JSON.stringify(request);
      const secrets = ["HUSHED", ...Object.values(ids)];
      if (!isForbidden && secrets.slice(1).some((id) => own.includes(id))) expect(status).toBe(404);
      expect(secrets.filter((secret) => !own.includes(secret) && text.includes(secret))).toEqual([]);
    }

    expect((await send(api)).status).toBe(PUBLIC.includes(name) ? 200 : 401);
    // Its name begins as the other's does.
    await sendAsStranger("rates-2", false);

    const reply = await send(owner);
    expect(reply.status, reply.text.slice(0, 500)).toBeLessThan(300);
    // A training is too slow to run here.
    if (name === "createTrainingJob") await owner.post(`/v1/jobs/${reply.body.id}/cancel`);
    await drain(api.services);
    if (reply.status === 202 && name !== "createTrainingJob") {
      const job = await owner.send("GET", `/v1/jobs/${reply.body.id}`);
      expect(checkReply({ method: "get", path: "/v1/jobs/{id}" }, job).body.status).toBe("succeeded");
    }
    // Whatever the owner's request left in memory is still there. The default desk's folder holds all the others'.
    await sendAsStranger(desk === "default" ? "rates" : "default", true);
  });
});

/** The path of each field of a schema that takes an id, with * for any item or name. */
function idFields(schema, schemas, path = []) {
  if (schema.$ref) return idFields(schemas[schema.$ref.split("/").at(-1)], schemas, path);
  if (/^[a-z]{3,4}_[0-9a-z]{29}$/.test(schema.example) || (/Ids?$/.test(path.at(-1)) && !schema.items))
    return [path.join(".")];
  const { properties = {}, items, additionalProperties, allOf = [], anyOf = [], oneOf = [] } = schema;
  return [
    ...[...allOf, ...anyOf, ...oneOf].flatMap((each) => idFields(each, schemas, path)),
    ...Object.entries(properties).flatMap(([name, field]) => idFields(field, schemas, [...path, name])),
    ...[items, additionalProperties].flatMap((each) => (each ? idFields(each, schemas, [...path, "*"]) : [])),
  ];
}

describe("an id in a body", () => {
  const api = keyedApi();
  const desks = {};
  async function belongings(desk) {
    const caller = await api.caller(desk);
    const calibrated = async (market) => (await caller.post("/v1/calibrations", { model: "black-scholes", market })).id;
    const upload = async (table, query = "") => (await caller.send("POST", `/v1/datasets${query}`, table, CSV)).body.id;
    const walk = await upload(leaningWalk(1100));
    const rules = await tradingRules(caller, api.services, walk, ["a", "b"]);
    const quotes = [0.02, 0.03, 0.04].map((strike) => ({ expiry: 1, strike, impliedVol: 0.2 }));
    const forwards = [{ expiry: 1, forward: 0.03 }];
    return {
      caller,
      walk,
      rules,
      calibration: await calibrated(SKEWED_MARKET),
      earlier: await calibrated({ ...SKEWED_MARKET, asOf: "2026-05-29" }),
      swaptions: await calibrated({
        underlying: "SWAP",
        asOf: "2026-06-01",
        tenor: "5Y",
        rate: 0.03,
        forwards,
        quotes,
      }),
      raw: await upload(csvOf(rowsOf("A", 0)), "?raw=true"),
      combination: (await caller.post("/v1/combinations", { discoveryIds: rules })).id,
    };
  }
  beforeAll(async () => {
    for (const desk of ["rates", "default"]) desks[desk] = await belongings(desk);
  });

  const refit = (_, { calibration }) => ({ model: "black-scholes", market: SKEWED_MARKET, previous: calibration });
  const option = { type: "call", strike: 100, expiry: "2026-12-18" };
  const book = { instruments: [{ kind: "european", ...option }], paths: 1024 };
  const named = (source) => ({ ...book, underlyings: { A: source } });
  const changed = (own, { earlier }) => ({ calibrationId: own.calibration, previous: { calibrationId: earlier } });
  const onWalk = (_, { walk }) => ({ datasetId: walk });
  /** Each body is the caller's own, but for the one field, which takes its id from `other`. */
  const BODIES = {
    "/v1/calibrations previous": refit,
    "/v1/prices calibrationId": (_, other) => ({ calibrationId: other.calibration, options: [option] }),
    "/v1/swaptions calibrationIds.*": (_, other) => ({ calibrationIds: [other.swaptions] }),
    "/v1/jobs/calibrations previous": refit,
    "/v1/jobs/discoveries datasetId": (_, other) => ({
      datasetId: other.walk,
      evolve: { kind: "formula" },
      objective: { kind: "regression", target: "a" },
      budgetSeconds: 0.01,
    }),
    "/v1/jobs/prices calibrationId": (_, other) => ({ ...book, calibrationId: other.calibration }),
    "/v1/jobs/prices previous.calibrationId": (own, other) => ({ ...book, ...changed(own, other) }),
    "/v1/jobs/prices underlyings.*.calibrationId": (_, other) => named({ calibrationId: other.calibration }),
    "/v1/jobs/prices underlyings.*.previous.calibrationId": (own, other) => named(changed(own, other)),
    "/v1/jobs/backfills datasetIds.*": (_, other) => ({ model: "black-scholes", datasetIds: [other.raw] }),
    "/v1/discoveries/{id}/predictions datasetId": onWalk,
    "/v1/combinations discoveryIds.*": (own, other) => ({ discoveryIds: [own.rules[0], other.rules[1]] }),
    "/v1/combinations/{id}/predictions datasetId": onWalk,
  };

  test("is tried here wherever the specification takes one", () => {
    const { paths, components } = openApiDocument("0");
    const fields = Object.entries(paths).flatMap(([path, methods]) =>
      Object.values(methods).flatMap(({ requestBody, parameters = [] }) => {
        const { schema = {} } = requestBody?.content["application/json"] ?? {};
        // The query of a file stands for the same fields as a JSON body. Any other would need its own case.
        const query = parameters.filter((each) => each.in !== "path").map((each) => [each.name, each.schema]);
        return idFields({ allOf: [schema, { properties: Object.fromEntries(query) }] }, components.schemas).map(
          (field) => `${path} ${field}`,
        );
      }),
    );
    expect(new Set(fields)).toEqual(new Set(Object.keys(BODIES)));
  });

  test.each(Object.entries(BODIES))("%s serves its own desk, and then still no other", async (place, bodyOf) => {
    const [path] = place.split(" ");
    const send = (own, other) => {
      const id = path.startsWith("/v1/combinations") ? own.combination : own.rules[0];
      return own.caller.send("POST", path.replace("{id}", id), bodyOf(own, other));
    };
    for (const own of Object.values(desks)) {
      const { status, text } = await send(own, own);
      expect(status, text.slice(0, 500)).toBeLessThan(300);
    }
    expect((await send(desks.rates, desks.default)).status).toBe(404);
    expect((await send(desks.default, desks.rates)).status).toBe(404);
  });

  test("two desks' backfills of one file share no history, and a deletion in one leaves the other", async () => {
    const request = { model: "black-scholes", file: csvOf(rowsOf("B", 0)) };
    const [mine, theirs] = Object.values(desks).map(({ caller }) => caller);
    api.services.queue.bodies.length = 0;
    const backfill = async (caller) => {
      const { id } = await caller.post("/v1/jobs/backfills", request);
      await drain(api.services);
      return { job: id, ...(await caller.get(`/v1/jobs/${id}`)).result.calibrations[0] };
    };
    const days = async (caller) => (await caller.get("/v1/history?underlying=B&model=black-scholes")).data.length;
    const { job, id } = await backfill(mine);
    expect(await days(theirs)).toBe(0);
    for (const path of [`/v1/jobs/${job}/table`, `/v1/calibrations/${id}/table?format=xlsx`])
      expect([(await mine.send("GET", path)).status, (await theirs.send("GET", path)).status]).toEqual([200, 404]);
    await theirs.call("DELETE", `/v1/calibrations/${(await backfill(theirs)).id}`);
    expect([await days(mine), await days(theirs)]).toEqual([1, 0]);
  });
});

test("only a key's hash is stored, and no other text passes for it", async () => {
  const api = keyedApi();
  const { store } = api.services;
  const { text, id } = await createKey(store, "rates");
  expect(`${Buffer.from(await store.get(`access/keys/${id}`))}`).not.toContain(text.slice(-64));
  expect((await listKeys(store)).data).toEqual([{ id, desk: "rates", admin: false, createdAt: expect.any(String) }]);

  const statusWith = async (authorization) => (await api.send("GET", "/v1/jobs", undefined, { authorization })).status;
  expect(await statusWith(`bearer ${text}`)).toBe(200);
  for (const wrong of [text, `Bearer ${text}0`, `Bearer sf_${id}_${"0".repeat(64)}`, `Bearer ${id}`, "Bearer "]) {
    expect(await statusWith(wrong)).toBe(401);
  }
  await expect(createKey(store, "../keys")).rejects.toThrow("lower-case letters");
});

test("a key is read once for many requests, and refused within the cache's time of its revocation", async () => {
  const api = keyedApi();
  const caller = await api.caller("rates");
  const get = vi.spyOn(api.services.store, "get");
  for (let i = 0; i < 5; i++) await caller.get("/v1/jobs");
  expect(get).toHaveBeenCalledTimes(1);
  await revokeKey(api.services.store, caller.key.id);
  api.clock.time += CACHE_MS;
  const { status, headers } = await caller.send("GET", "/v1/jobs");
  expect([status, headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
});

test("a desk's running jobs are capped, and its tasks are one group in the queue", async () => {
  const api = keyedApi();
  const sent = vi.spyOn(api.services.queue, "send");
  const [rates, credit] = [await api.caller("rates"), await api.caller("credit")];
  const submit = (caller, key) =>
    caller.send("POST", "/v1/jobs/minimizations", FORMULA, key && { "idempotency-key": key });
  const { id } = (await submit(rates, "first")).body;
  for (let i = 3; i < MAX_RUNNING_JOBS; i++) await submit(rates);
  const burst = await Promise.all(Array.from({ length: 5 }, () => submit(rates)));
  expect(burst.filter(({ status }) => status === 202).length).toBeLessThanOrEqual(2);
  while ((await submit(rates)).status === 202);
  expect(sent).toHaveBeenCalledTimes(MAX_RUNNING_JOBS);

  expect((await submit(rates, "later")).body.code).toBe("too-much-work");
  expect((await submit(rates, "first")).body.id).toBe(id);
  expect((await submit(credit)).status).toBe(202);
  await rates.post(`/v1/jobs/${id}/cancel`);
  expect((await submit(rates, "later")).status).toBe(202);
  expect(new Set(sent.mock.calls.map(([, group]) => group))).toEqual(new Set(["rates", "credit"]));

  await drain(api.services);
  expect(await new DeskStore(api.services.store, "rates").list(RUNNING)).toEqual([]);
});

test("submissions that failed half way stop counting against the cap", async () => {
  const api = keyedApi();
  const rates = await api.caller("rates");
  const submit = async () => (await rates.send("POST", "/v1/jobs/minimizations", FORMULA)).status;
  const faults = [
    vi.spyOn(api.services.queue, "send").mockRejectedValue(new Error("down")),
    vi.spyOn(console, "error").mockReturnValue(),
  ];
  for (let i = 0; i < MAX_RUNNING_JOBS; i++) expect(await submit()).toBe(500);
  for (const fault of faults) fault.mockRestore();
  api.clock.time += 300_000;
  expect(await submit()).toBe(202);
});
