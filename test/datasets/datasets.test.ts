import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writeWorkbook } from "../../shared/core/tables/file.ts";
import { instantReader } from "../../shared/core/tables/instants.ts";
import { CHUNK_ROWS } from "../../shared/features/datasets/chunks.ts";
import { openDataset } from "../../shared/features/datasets/read.ts";
import { testApi } from "../support/api.ts";
import { knownCsv, WORLD } from "../support/chains.ts";

const CLEAN = "date,close,vix\n2024-01-12,4783.83,12.7\n2024-01-16,4765.98,13.84\n2024-01-17,-4739.21,14.79\n";
const ROWS = [
  { date: "2024-01-12", close: 4783.83, vix: 12.7 },
  { date: "2024-01-16", close: 4765.98, vix: 13.84 },
  { date: "2024-01-17", close: -4739.21, vix: 14.79 },
];

function desk() {
  const api = testApi();
  const sendFile = (method, path, file) => api.send(method, path, file, { "content-type": "application/octet-stream" });
  const upload = async (file, query = "") => (await sendFile("POST", `/v1/datasets?${query}`, file)).body;
  return {
    ...api,
    upload,
    putPart: ({ id }, part, text) => sendFile("PUT", `/v1/datasets/${id}/parts/${part}`, text),
    complete: ({ id }, parts) => api.send("POST", `/v1/datasets/${id}/completion`, { parts }),
    rowsOf: async ({ id, detail }) => detail ?? (await api.get(`/v1/datasets/${id}/rows`)).data,
  };
}
const messages = ({ warnings }) => warnings.map(({ code, message }) => `${code}: ${message}`).join("\n");

test("a dataset is stored, listed, read and deleted, and leaves nothing behind", async () => {
  const { upload, get, send, services } = desk();
  const dataset = await upload(CLEAN, "name=Index");
  expect(dataset).toMatchObject({ name: "Index", status: "ready", rows: 3, warnings: [] });
  expect(dataset.time).toEqual({ column: "date", from: "2024-01-12", to: "2024-01-17" });
  expect(dataset.columns[2]).toEqual({ name: "vix", kind: "number", gaps: 0, min: 12.7, max: 14.79 });
  expect((await get("/v1/datasets")).data).toEqual([dataset]);
  const path = `/v1/datasets/${dataset.id}`;
  expect(await get(`${path}/rows?cursor=1&limit=1`)).toEqual({ data: [ROWS[1]], nextCursor: "2" });
  expect((await send("GET", `${path}/rows?format=csv`)).text).toBe(CLEAN.replaceAll("\n", "\r\n"));
  await send("DELETE", path);
  expect([(await send("GET", path)).status, await services.store.list("")]).toEqual([404, []]);
});

describe("a file as people save it gives the clean file's rows", () => {
  const german = CLEAN.replaceAll(",", ";")
    .replaceAll(".", ",")
    .replace(/(\d{4})-(\d\d)-(\d\d)/g, "$3.$2.$1");
  test.each(
    Object.entries({
      "semicolons, decimal commas and dotted dates": german,
      "titles, empty rows and Windows line ends": `Index history,,\nMade,2024-02-01,\n\n${CLEAN}\n,,\n`.replaceAll(
        "\n",
        "\r\n",
      ),
      "a row of units and a footer": `${CLEAN.replace("\n", "\n,points,percent\n")}Source: the desk\n`,
      "quoted thousands and US dates": CLEAN.replace(/(-?4)(\d{3}\.\d+)/g, '"$1,$2"').replace(
        /2024-01-(\d\d)/g,
        "1/$1/2024",
      ),
      "compact dates and tabs": CLEAN.replace(/2024-01-/g, "202401").replaceAll(",", "\t"),
      "a repeated header": CLEAN.replace("2024-01-17", "date,close,vix\n$&"),
      "negatives in brackets": CLEAN.replace("-4739.21", "(4739.21)"),
      gzip: gzipSync(CLEAN),
      "a workbook": writeWorkbook([{ name: "Data", rows: [Object.keys(ROWS[0]), ...ROWS.map(Object.values)] }]),
    }),
  )("%s", async (_, file) => {
    const { upload, rowsOf } = desk();
    expect(await rowsOf(await upload(await file))).toEqual(ROWS);
  });

  test("one column, with either decimal mark", async () => {
    const { upload, rowsOf } = desk();
    for (const text of ["price\n1.5\n2.25", "My prices\nprice\n1,5\n2,25"])
      expect(await rowsOf(await upload(text))).toEqual([{ price: 1.5 }, { price: 2.25 }]);
  });
});

test("every double survives, to the last bit", async () => {
  const { upload, services } = desk();
  const values = fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), { numRuns: 2000, seed: 1 });
  values.push(...fc.sample(fc.integer(), { numRuns: 2000, seed: 1 }).map((whole, i) => whole / 10 ** (i % 8)));
  const { read, rows } = await openDataset(services.store, (await upload(`x\n${values.join("\n")}`)).id);
  expect([...(await read("x", 0, rows))]).toEqual(values.map((value) => value + 0));
});

test.each([
  ["2024-03-01T09:30:00.125Z", "2024-03-01T09:30:00.125Z"],
  ["2024-03-01 00:00:07,5+02:00", "2024-02-29T22:00:07.500Z"],
  ["3/1/2024 12:05 AM", "2024-03-01T00:05:00Z"],
  ["Mar 1, 2024 4:05:09 PM CST", "2024-03-01T22:05:09Z"],
  ["20240301 09:30:00", "2024-03-01T09:30:00Z"],
  ["1709285400125000", "2024-03-01T09:30:00.125Z"],
  ["45352.25", "2024-03-01T06:00:00Z"],
  ["2024-02-30", ""],
  ["2024-03-01 25:00", ""],
])("the time %s is %j", (cell, iso) => {
  expect(instantReader("mdy")(cell)).toBe(Date.parse(iso));
});

describe("what is wrong in a file is named", () => {
  const gappy = CLEAN.replace("4765.98", "N/A");

  test("a gap is kept, dropped with its row, or read as the value before it", async () => {
    const { upload, rowsOf } = desk();
    const kept = await upload(gappy);
    expect(messages(kept)).toMatch(/gaps: .*"close" has 1, the first on line 3/);
    expect((await rowsOf(kept))[1]).toEqual({ date: "2024-01-16", vix: 13.84 });
    expect(await rowsOf(await upload(gappy, "gaps=drop"))).toEqual([ROWS[0], ROWS[2]]);
    expect((await rowsOf(await upload(gappy, "gaps=previous")))[1].close).toBe(4783.83);
  });

  test("text among numbers is refused, unless it is to be a gap", async () => {
    const { upload } = desk();
    const text = CLEAN.replace("13.84", "halted");
    expect((await upload(text)).detail).toMatch(/line 3, "halted" in the column "vix" is not a number/);
    expect((await upload(text, "text=gap")).columns[2].gaps).toBe(1);
  });

  test.each([
    ["date", "2024-10", "2024-07"],
    ["date", "202410", "202407"],
    ["Month", "Oct 2024", "July 2024"],
    ["period", "10/2024", "2024M07"],
    ["quarter", "2024Q4", "Q3 2024"],
  ])("under %s, %s and %s are the first days of their periods", async (name, later, earlier) => {
    const { detail } = await desk().upload(`${name},price\n${later},1\n${earlier},2`);
    expect(detail).toMatch(/goes from 2024-10-01 to 2024-07-01.*newestFirst/);
  });

  test("years are checked for their order, and instruments may be numbered", async () => {
    const { upload } = desk();
    expect((await upload("year,price\n2024,1\n2023,2")).detail).toContain("Times are out of order");
    const codesUnder = async (name) =>
      (await upload(`${name},price\n7203,1\n6758,2\n7203,3`)).warnings.map(({ code }) => code);
    for (const name of ["symbol", "permno", "secid", "id"]) expect(await codesUnder(name)).toEqual(["several-series"]);
    expect(await codesUnder("stock")).toEqual([]);
  });

  test("times out of order are refused, and a file that runs backwards is turned round on request", async () => {
    const { upload, rowsOf } = desk();
    const [header, ...lines] = CLEAN.trim().split("\n");
    const backwards = [header, ...lines.reverse()].join("\n");
    expect((await upload(backwards)).detail).toMatch(/line 3, "date" goes from 2024-01-17 to 2024-01-16.*newestFirst/);
    expect(await rowsOf(await upload(backwards, "newestFirst=true"))).toEqual(ROWS);
    expect(await rowsOf(await upload(backwards, "time=none"))).toEqual(ROWS.toReversed());
    const ticks = "date,time,price\n2024-01-12,09:31:00,1\n2024-01-12,09:30:59.5,2";
    expect((await upload(ticks)).detail).toMatch(/from 2024-01-12T09:31:00 to 2024-01-12T09:30:59.500/);
    expect((await upload("time,price\n09:31:00,1\n09:30:00,2")).detail).toContain("Times are out of order");
  });

  test("so are a long pause and columns of text, and expiries need no order", async () => {
    const { upload } = desk();
    expect(messages(await upload(`${CLEAN}2024-06-03,1,1`))).toMatch(/between 2024-01-17 and 2024-06-03 \(line 5\)/);
    const options = await upload("expiry,type,price\n2025-06-20,call,3\n2025-03-21,put,2");
    expect([options.time, messages(options)]).toEqual([
      undefined,
      'text-columns: Columns of text are not stored: "type"',
    ]);
  });

  test.each([
    ["1,2\n3,4\n5,6", /No header/],
    ["a,b\n1,2\n3,4,5", /line 3, there are more cells/],
    ["a;b\n1,250;2\n1,500;3", /set decimal/],
    ["date,x\n01/02/2024,1\n01/03/2024,2", /set dateOrder/],
    [`${"a,".repeat(600)}a\n${"1,".repeat(600)}1`, /at most 500 columns/],
  ])("refusal %#", async (text, cause) => {
    expect((await desk().upload(text)).detail).toMatch(cause);
  });
});

describe("a dataset in parts", () => {
  const lines = CLEAN.split(/(?<=\n)/);

  test("takes them in any order and twice, and is ready only when all have come", async () => {
    const { upload, putPart, complete, rowsOf, send } = desk();
    const open = await upload(lines[0] + lines[1], "more=true");
    expect((await send("GET", `/v1/datasets/${open.id}/rows`)).status).toBe(409);
    for (const _ of [1, 2]) expect((await putPart(open, 3, lines[0] + lines[3])).body).toEqual({ part: 3, rows: 1 });
    expect((await putPart(open, 3, lines[2])).status).toBe(409);
    expect((await complete(open, 3)).body.detail).toMatch(/have not come: 2/);
    await putPart(open, 2, lines[2]);
    expect((await complete(open, 2)).body.detail).toMatch(/3 parts have come/);
    for (const _ of [1, 2]) expect(await rowsOf((await complete(open, 3)).body)).toEqual(ROWS);
    expect((await putPart(open, 4, lines[3])).status).toBe(409);
  });

  test.each([
    ["are out of order", lines[0] + lines[2], lines[1], /line 1 of part 2, "date" goes from 2024-01-16/],
    ["cut a row in two", "x\n1\n23", "45\n6\n", /Part 1 does not end with a line break/],
  ])("is refused if they %s", async (_, first, second, cause) => {
    const { upload, putPart, complete } = desk();
    const open = await upload(first, "more=true");
    await putPart(open, 2, second);
    expect((await complete(open, 2)).body.detail).toMatch(cause);
  });

  test("gives any range of rows from only the chunks that hold it, and knows a damaged one", async () => {
    const { upload, putPart, complete, services } = desk();
    const open = await upload(
      `x\n${Array.from({ length: CHUNK_ROWS + 5 }, (_, row) => row).join("\n")}\n`,
      "more=true&gaps=previous",
    );
    await putPart(open, 2, "N/A\n7\n");
    await complete(open, 2);
    const fetched = [];
    const store = Object.create(services.store, {
      get: { value: (key) => fetched.push(key) && services.store.get(key) },
    });
    const { read } = await openDataset(store, open.id);
    expect([...(await read("x", CHUNK_ROWS - 1, CHUNK_ROWS + 1))]).toEqual([CHUNK_ROWS - 1, CHUNK_ROWS]);
    expect([...(await read("x", CHUNK_ROWS + 5, CHUNK_ROWS + 7))]).toEqual([CHUNK_ROWS + 4, 7]);
    fetched.length = 0;
    await read("x", 10, 20);
    expect(fetched).toHaveLength(1);
    await services.store.put(fetched[0], (await services.store.get(fetched[0])).with(99, 1));
    await expect(read("x", 10, 20)).rejects.toMatchObject({ code: "damaged-object" });
  });
});

test("a calibration history becomes a row for each day, oldest first, less its what-ifs", async () => {
  const { send, post, rowsOf } = desk();
  for (const [asOf, sigma] of [
    ["2026-06-03", 0.3],
    ["2026-06-02", 0.2],
    [WORLD.asOf, 0.1],
    [WORLD.asOf, 0.2],
  ]) {
    const path = `/v1/calibrations?model=merton&fixed.sigma=${sigma}`;
    await send("POST", path, knownCsv().replaceAll(WORLD.asOf, asOf), { "content-type": "text/csv" });
  }
  const rows = await rowsOf(await post("/v1/history/datasets", { underlying: "ACME", model: "merton" }));
  expect(rows).toMatchObject([
    { asOf: WORLD.asOf, sigma: 0.2 },
    { asOf: "2026-06-02", sigma: 0.2 },
  ]);
  expect((await send("POST", "/v1/history/datasets", { underlying: "ZETA", model: "merton" })).status).toBe(404);
});
