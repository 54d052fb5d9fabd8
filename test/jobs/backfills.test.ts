import { describe, expect, test } from "vitest";
import { indices } from "../../shared/core/numerics/lists.ts";
import { Random } from "../../shared/core/numerics/random.ts";
import { backfillKind } from "../../shared/features/backfills/job.ts";
import { getSummary } from "../../shared/features/calibrations/store.ts";
import { addPart, completeDataset, createDataset } from "../../shared/features/datasets/upload.ts";
import { csvOf, dateOf, HEADER, rowsOf, storeInParts, volOf } from "../support/backfills.ts";
import { drain, runJob, SKEWED_MARKET } from "../support/jobs.ts";
import { learningApi } from "../support/learning.ts";

const CSV = { "content-type": "text/csv" };
const FLAT = "black-scholes";
const inBuckets = backfillKind({ wholeLines: 0, bucketLines: 25, turnDays: 2 });
const daysOf = (underlyings, days, skew) =>
  indices(days).flatMap((day) => [...underlyings].flatMap((underlying) => rowsOf(underlying, day, skew)));
const outline = (rows) =>
  rows.map(({ underlying, tenor, asOf }) => [underlying, tenor, asOf].filter(Boolean).join(" "));

function backfillApi() {
  const api = learningApi();
  async function backfill(text, query = `model=${FLAT}`) {
    const { body } = await api.send("POST", `/v1/jobs/backfills?${query}`, text, CSV);
    await drain(api.services);
    return body.id ? (await api.get(`/v1/jobs/${body.id}`)).result : body;
  }
  const history = async (underlying, model = FLAT, query = "source=nightly") =>
    (await api.get(`/v1/history?underlying=${underlying}&model=${model}&${query}`)).data.reverse();
  const stored = async () => {
    const { store } = api.services;
    const keys = (await store.list("")).filter((key) => !/^(scratch|jobs)\//.test(key));
    return Promise.all(keys.map(async (key) => [key, `${Buffer.from(await store.get(key))}`]));
  };
  return { ...api, backfill, history, stored };
}

test("every day of every underlying goes into its history, and a bad day is skipped with its reason", async () => {
  const api = backfillApi();
  const expired = rowsOf("A", 1).map((row) => row.replace(/2026-(06-19|12-18)/, "2026-01-16"));
  const undated = rowsOf("B", 1)[0].replace(dateOf(1), "soon");
  const rows = [...rowsOf("A", 3), ...daysOf("B", 2), ...expired, undated, ...rowsOf("A", 0)];
  const { calibrations, skipped } = await api.backfill(csvOf(rows));
  expect(outline(calibrations)).toEqual(["A 2026-03-02", "A 2026-03-05", "B 2026-03-02", "B 2026-03-03"]);
  expect(skipped).toMatchObject([
    { underlying: "A", asOf: dateOf(1), detail: expect.stringMatching(/expir/) },
    { underlying: "B", reason: "unreadable-file", detail: expect.stringContaining("Line 42 has no date") },
  ]);
  const vols = (await api.history("A")).map(({ parameters }) => parameters.sigma);
  expect(vols).toEqual([0, 3].map((day) => expect.closeTo(volOf("A", day), 6)));
  expect((await api.get(`/v1/calibrations/${calibrations[1].id}`)).previous).toBe(calibrations[0].id);
});

test("each day is what the fast path gives when it is held near the day before, however the work is divided", async () => {
  const rows = daysOf("A", 5, 0.002);
  const [byHand, whole, divided] = [backfillApi(), backfillApi(), backfillApi()];
  const expected = [];
  for (const day of indices(5)) {
    const query = `model=heston&asOf=${dateOf(day)}${day > 0 ? `&previous=${expected[day - 1].id}` : ""}`;
    expected.push((await byHand.send("POST", `/v1/calibrations?${query}`, csvOf(rows), CSV)).body);
  }
  await whole.backfill(csvOf(rows), "model=heston");
  await runJob(backfillKind({ turnMs: 0 }), { model: "heston", file: csvOf(rows) }, divided.services);
  for (const api of [whole, divided]) {
    const found = (await api.history("A", "heston")).map(({ parameters }) => parameters);
    expect(found).toEqual(expected.map(({ parameters }) => parameters));
  }
});

describe("running it again", () => {
  test("changes nothing, even from a file with more days in another order", async () => {
    const api = backfillApi();
    const first = await api.backfill(csvOf(daysOf("AB", 2)));
    const before = await api.stored();
    api.services.now = () => Date.parse("2026-07-02");
    expect(await api.backfill(csvOf(daysOf("AB", 2)))).toEqual(first);
    expect(await api.stored()).toEqual(before);
    const { calibrations } = await api.backfill(csvOf([...rowsOf("A", 2), ...daysOf("BA", 2)]));
    expect(await api.stored()).toEqual(expect.arrayContaining(before));
    expect((await api.get(`/v1/calibrations/${calibrations[2].id}`)).previous).toBe(first.calibrations[1].id);
  });

  test("replaces a corrected day, and restores a deleted one", async () => {
    const api = backfillApi();
    const first = await api.backfill(csvOf(daysOf("A", 3)));
    await api.call("DELETE", `/v1/calibrations/${first.calibrations[2].id}`);
    const { calibrations } = await api.backfill(csvOf(daysOf("A", 3)).replaceAll("0.21000", "0.25000"));
    expect(calibrations.map(({ id }) => id)).toEqual(first.calibrations.map(({ id }) => id));
    expect(calibrations.map(({ replaced }) => replaced)).toEqual([undefined, true, undefined]);
    expect((await api.history("A")).map(({ parameters }) => parameters.sigma.toFixed(4))).toEqual([
      "0.2000",
      "0.2500",
      "0.2200",
    ]);
  });

  test("replaces neither a night of the nightly run, nor a day of another file that names no underlying", async () => {
    const api = backfillApi();
    await api.post("/v1/markets", { ...SKEWED_MARKET, underlying: "A", asOf: dateOf(1) });
    await api.enrol("A", FLAT);
    const [night] = (await api.job("recalibrations", { asOf: dateOf(1) })).calibrations;
    const { calibrations, skipped } = await api.backfill(csvOf(daysOf("A", 3)));
    expect(skipped).toMatchObject([{ asOf: dateOf(1), reason: "conflict", detail: expect.stringContaining(night.id) }]);
    expect((await api.get(`/v1/calibrations/${calibrations[1].id}`)).previous).toBe(night.id);

    const unnamed = (underlying) => csvOf(rowsOf(underlying, 0)).replaceAll(/^\w+,/gm, "");
    expect(outline((await api.backfill(unnamed("A"))).calibrations)).toEqual(["UNNAMED 2026-03-02"]);
    expect((await api.backfill(unnamed("B"))).skipped).toMatchObject([{ reason: "conflict" }]);
  });
});

describe("a file in parts", () => {
  const rows = daysOf("ABC", 4);
  const shuffled = [...new Random(1).permutation(rows.length)].map((at) => rows[at]);
  const quotesOf = async (api, { calibrations }) =>
    Promise.all(calibrations.map(async ({ id }) => (await api.get(`/v1/calibrations/${id}`)).quotes));

  test.each([
    ["sorted", "whole", rows, backfillKind()],
    ["sorted", "in buckets", rows, inBuckets],
    ["shuffled", "in buckets", shuffled, inBuckets],
  ])("%s, and read %s, gives what it does in one request", async (_, __, lines, kind) => {
    const [direct, parted] = [backfillApi(), backfillApi()];
    const withFaults = [...lines.slice(0, 70), HEADER, "", lines[0].replace(/^\w/, ""), ...lines.slice(70)];
    const expected = await direct.backfill(csvOf(withFaults));
    const datasetIds = [await storeInParts(parted.services, withFaults, 7)];
    const result = await runJob(kind, { model: FLAT, datasetIds }, parted.services);
    expect(result.calibrations).toEqual(expected.calibrations);
    expect(result.calibrations).toHaveLength(12);
    expect(await quotesOf(parted, result)).toEqual(await quotesOf(direct, expected));
    expect(result.skipped).toMatchObject([{ detail: expect.stringContaining("Line 74 has no underlying") }]);
  });

  describe("of vols by delta or by offset", () => {
    const market = { rate: 0.03, dividendYield: 0.01, atmType: "forward" };
    const weekdays = [0, 1, 2, 3, 4, 7, 8, 9];
    const ofDays = (lineOf) => weekdays.flatMap((day) => ["1Y", "2Y"].flatMap((expiry) => lineOf(day, expiry)));
    async function inParts(api, lines, model) {
      const half = (from, to) => `${lines.slice(from, to).join("\n")}\n`;
      const { id } = await createDataset(api.services, half(0, 12), { raw: true, more: true });
      await addPart(api.services.store, id, 2, half(12));
      await completeDataset(api.services.store, id, 2);
      return runJob(inBuckets, { model, market, datasetIds: [id] }, api.services);
    }
    const fx = (day, expiry) => [
      `${dateOf(day)},EURUSD,spot,1.1,${expiry},${9 + day},8,9`,
      `${dateOf(day)},USDJPY,spot-premium,150,${expiry},12,${10 + day / 8},10`,
    ];
    const cube = (day, expiry) =>
      ["5Y", "10Y"].map((tenor) => `${dateOf(day)},SOFR,${expiry},${tenor},3.${day},92,9${day},99`);

    test.each([
      [FLAT, ["Date,Pair,Delta type,Spot,Tenor,25P,ATM,25C", ...ofDays(fx)]],
      ["sabr", ["Normal vols", "Date,Underlying,Expiry,Tenor,Forward,-50bp,ATM,+50bp", ...ofDays(cube)]],
    ])("gives what it does in one request, by %s", async (model, lines) => {
      const [direct, parted] = [backfillApi(), backfillApi()];
      const expected = await direct.backfill(lines.join("\n"), new URLSearchParams({ model, ...market }));
      const result = await inParts(parted, lines, model);
      expect([result.calibrations.length, result.skipped]).toEqual([16, []]);
      expect(await quotesOf(parted, result)).toEqual(await quotesOf(direct, expected));
    });

    test.each([
      [
        "merged cells",
        [
          "Date,Pair,Delta type,Spot,Tenor,25P,ATM,25C",
          ...ofDays(fx).map((line, i) => (i % 2 ? line.replace(/\dY/, "") : line)),
        ],
      ],
      [
        "a block for each day",
        indices(8).flatMap((day) => [`Date: ${dateOf(day)}`, "Tenor,25P,ATM,25C", "1Y,9,8,9", "2Y,9,8,9"]),
      ],
    ])("is refused if it has %s", async (_, lines) => {
      await expect(inParts(backfillApi(), lines, FLAT)).rejects.toThrow(/too large to read at once/);
    });
  });

  test("gives only a stated underlying, and takes no other for it", async () => {
    const api = backfillApi();
    const request = {
      model: FLAT,
      datasetIds: [await storeInParts(api.services, rows, 3)],
      market: { underlying: "B" },
    };
    expect((await runJob(inBuckets, request, api.services)).skipped).toEqual([]);
    const vols = (await api.history("B")).map(({ parameters }) => parameters.sigma);
    expect(vols).toEqual(indices(4).map((day) => expect.closeTo(volOf("B", day), 6)));
  });
});

test("several files make one history, are dated by their names if need be, and a bad one is named", async () => {
  const api = backfillApi();
  const store = async (name, text) => (await createDataset(api.services, text, { raw: true, name })).id;
  const undated = csvOf(rowsOf("A", 2))
    .replace("Date,", "")
    .replaceAll(`${dateOf(2)},`, "");
  const own = { ...SKEWED_MARKET, underlying: "A", asOf: `${dateOf(1)}T10:00` };
  const datasetIds = [
    await store("chain_20260304.csv", undated),
    await store("notes.txt", "Nothing\nto see\n"),
    await store("days.csv", csvOf(daysOf("A", 2))),
    await store("morning.json", JSON.stringify([own])),
  ];
  const { calibrations, skipped } = await api.job("backfills", { model: FLAT, datasetIds });
  expect(outline(calibrations)).toEqual(indices(3).map((day) => `A ${dateOf(day)}`));
  expect(skipped).toMatchObject([
    { file: "notes.txt", reason: "unreadable-file" },
    { asOf: own.asOf, reason: "superseded" },
  ]);
  expect(await api.job("backfills", { model: FLAT, datasetIds: [datasetIds[1]] })).toMatchObject({
    code: "unreadable-file",
    detail: expect.stringMatching(/^notes.txt: No header/),
  });
});

test("a request that cannot succeed is refused at once", async () => {
  const api = backfillApi();
  const numbers = (await createDataset(api.services, "x,y\n1,2\n3,4\n")).id;
  const refusal = async (request) =>
    (await api.send("POST", "/v1/jobs/backfills", { model: FLAT, ...request })).body.detail;
  expect(await refusal({})).toMatch(/Give one of/);
  expect(await refusal({ file: { content: [] } })).toMatch(/Give text/);
  expect(await refusal({ datasetIds: [numbers] })).toMatch(/raw=true/);
  expect(await refusal({ file: csvOf(rowsOf("A", 0)), matchAtTheMoney: true })).toMatch(/is for sabr/);
  const undated = csvOf(rowsOf("A", 0))
    .replace("Date,", "")
    .replaceAll(`${dateOf(0)},`, "");
  expect(await api.backfill(undated)).toMatchObject({ code: "ambiguous-file", errors: [{ pointer: "/asOf" }] });
});

test("swap tenors have histories of their own, in backfills and in the nightly run", async () => {
  const api = backfillApi();
  const swaptions = (tenor, day, impliedVol) => {
    const quotes = SKEWED_MARKET.quotes.map((quote) => ({ ...quote, strike: quote.strike * 3e-4, impliedVol }));
    return { rate: 0.03, underlying: "EUR", tenor, asOf: dateOf(day), quotes };
  };
  const markets = [0, 1].flatMap((day) => [swaptions("10Y", day, 0.3), swaptions("2Y", day, 0.4)]);
  const { calibrations } = await api.job("backfills", { model: FLAT, markets });
  expect(outline(calibrations)).toEqual(
    ["2Y", "10Y"].flatMap((tenor) => [0, 1].map((day) => `EUR ${tenor} ${dateOf(day)}`)),
  );
  for (const market of [swaptions("10Y", 2, 0.3), swaptions("2Y", 2, 0.4)]) await api.post("/v1/markets", market);
  await api.enrol("EUR", FLAT);
  const night = await api.job("recalibrations", { asOf: dateOf(2) });
  expect([night.calibrations.length, night.unusual]).toEqual([2, []]);
  for (const source of ["all", "nightly"]) {
    const points = await api.history("EUR", FLAT, `source=${source}&tenor=2Y&limit=2`);
    expect(points).toMatchObject(
      [1, 2].map((day) => ({ asOf: dateOf(day), parameters: { sigma: expect.closeTo(0.4, 6) } })),
    );
    expect((await api.get(`/v1/calibrations/${points[1].id}`)).previous).toBe(calibrations[1].id);
  }
  expect((await api.send("POST", "/v1/history/datasets", { underlying: "EUR", model: FLAT })).body.detail).toMatch(
    /give tenor/,
  );
});

test("a range of nights runs in order, passes over holidays, and reports a market that is missing", async () => {
  const api = backfillApi();
  for (const [underlying, day] of [
    ["A", 1],
    ["B", 1],
    ["A", 4],
  ]) {
    await api.post("/v1/markets", { ...SKEWED_MARKET, underlying, asOf: dateOf(day) });
    await api.enrol(underlying, FLAT);
  }
  const { calibrations, skipped } = await api.job("recalibrations", { from: dateOf(0), asOf: dateOf(5) });
  expect(outline(calibrations)).toEqual([`A ${dateOf(1)}`, `B ${dateOf(1)}`, `A ${dateOf(4)}`]);
  expect(skipped).toMatchObject([{ underlying: "B", asOf: dateOf(4), reason: "no-snapshot" }]);
  expect((await api.get(`/v1/calibrations/${calibrations[2].id}`)).previous).toBe(calibrations[0].id);
  for (const from of [dateOf(6), "2020-01-01"])
    expect((await api.send("POST", "/v1/jobs/recalibrations", { from, asOf: dateOf(5) })).body.errors[0].pointer).toBe(
      "/from",
    );
});

test("a history's dataset keeps each backfilled day over a later what-if, and has its marks", async () => {
  const api = backfillApi();
  await api.backfill(csvOf(daysOf("A", 3)));
  const whatIf = csvOf(rowsOf("A", 1, 0.01)).replaceAll(dateOf(1), `${dateOf(1)}T12:00`);
  expect((await api.send("POST", `/v1/calibrations?model=${FLAT}`, whatIf, CSV)).status).toBe(200);
  const dataset = await api.post("/v1/history/datasets", { underlying: "A", model: FLAT, tenors: ["6M"] });
  expect(dataset.warnings).toMatchObject([{ code: "rows-left-out" }]);
  expect((await api.get(`/v1/datasets/${dataset.id}/rows`)).data).toMatchObject(
    indices(3).map((day) => ({
      asOf: dateOf(day),
      atmVol6M: expect.closeTo(volOf("A", day), 6),
      forward6M: expect.closeTo(100 * Math.exp(0.01), 6),
      riskReversal6M: expect.closeTo(0, 6),
    })),
  );
});

describe("what is stated", () => {
  async function ofFiles(files, market) {
    const { services } = backfillApi();
    const datasetIds = [];
    for (const rows of files) datasetIds.push(await storeInParts(services, rows, 1));
    const { calibrations, skipped } = await runJob(backfillKind(), { model: FLAT, datasetIds, market }, services);
    const { parameters } = await getSummary(services.store, calibrations[0].id);
    return [outline(calibrations), skipped, parameters.sigma];
  }
  const firstOfA = expect.closeTo(volOf("A", 0), 6);

  test.each([
    [[rowsOf("A", 0), rowsOf("B", 0)], { underlying: "A" }],
    [[rowsOf("A", 0), rowsOf("A", 4)], { asOf: dateOf(0) }],
  ])("picks among files that differ in it: case %#", async (files, market) => {
    expect(await ofFiles(files, market)).toEqual([["A 2026-03-02"], [], firstOfA]);
  });

  test("renames files that agree", async () => {
    const found = await ofFiles([rowsOf("A", 0), rowsOf("A", 1)], { underlying: "Z" });
    expect(found).toEqual([["Z 2026-03-02", "Z 2026-03-03"], [], firstOfA]);
  });

  test("cannot be one spot in place of many, or one share's dividends for all", async () => {
    const api = backfillApi();
    const [days, dividends] = [csvOf(daysOf("A", 2)), 'dividends=[{"exDate":0.1,"amount":1}]'];
    expect((await api.backfill(days, `model=${FLAT}&spot=100`)).detail).toContain("2 different markets");
    expect((await api.backfill(csvOf(daysOf("AB", 1)), `model=${FLAT}&${dividends}`)).detail).toContain("2 different");
    const spotless = days.replace("Spot,", "").replaceAll(",100,0.03", ",0.03");
    expect((await api.backfill(spotless, `model=${FLAT}&spot=100&${dividends}`)).calibrations).toHaveLength(2);
  });
});

test("a morning's market does not replace the close of an earlier backfill, and a correction does", async () => {
  const api = backfillApi();
  const at = (time, skew) => api.backfill(csvOf(rowsOf("A", 0, skew)).replaceAll(dateOf(0), dateOf(0) + time));
  await at("", 0);
  expect(await at("T10:00+01:00", 0.001)).toMatchObject({ calibrations: [], skipped: [{ reason: "superseded" }] });
  expect((await at("T16:30+01:00", 0.002)).calibrations).toMatchObject([{ replaced: true }]);
});

test("a column of rates has one unit on all days", async () => {
  async function ratesOf(cells, query = "") {
    const api = backfillApi();
    const rows = cells.flatMap((rate, day) => rowsOf("A", day).map((row) => row.replace("0.03,0.01", `${rate},0`)));
    const { calibrations, skipped } = await api.backfill(csvOf(rows), `model=${FLAT}${query}`);
    const [{ years, discount }] = (await api.get(`/v1/calibrations/${calibrations.at(-1).id}`)).forwards;
    return skipped[0]?.detail ?? -Math.log(discount) / years;
  }
  expect(await ratesOf([1.55, 0.4, 0.15])).toBeCloseTo(0.0015, 10);
  expect(await ratesOf([0.24, 0.3])).toContain("set rateUnit");
  expect(await ratesOf([0.24, 0.3], "&rateUnit=decimal")).toBeCloseTo(0.3, 10);
});

test("daily files whose rates seem to differ in unit are asked about, and nothing is fitted", async () => {
  const { services, history } = backfillApi();
  const datasetIds = [];
  for (const [day, rate] of [1.1, 0.05].entries()) {
    const rows = rowsOf("A", day).map((row) => row.replace("0.03,0.01", `${rate},0`));
    datasetIds.push(await storeInParts(services, rows, 1));
  }
  const run = (reading) => runJob(backfillKind(), { model: FLAT, datasetIds, reading }, services);
  await expect(run()).rejects.toThrow(/percent for A on 2026-03-02.*decimals for A on 2026-03-03: set rateUnit/);
  expect(await history("A")).toEqual([]);
  const { calibrations } = await run({ rateUnit: "percent" });
  const [{ years, discount }] = (await getSummary(services.store, calibrations[1].id)).forwards;
  expect(-Math.log(discount) / years).toBeCloseTo(0.0005, 10);
});
