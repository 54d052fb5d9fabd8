import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { openFile, WORKBOOK_TYPE, writeWorkbook } from "../../shared/core/tables/file.ts";
import { bookRequest } from "../../shared/features/pricing/book-file.ts";
import { testApi } from "../support/api.ts";
import { drain } from "../support/jobs.ts";

const api = testApi();
const FIXINGS = [{ date: "2025-12-31", spot: 98.5 }];
const SOURCE = { model: "black-scholes", parameters: { sigma: 0.2 }, paths: 2000 };
const MARKET = { asOf: "2026-01-05", spot: 100, rate: 0.03, dividendYield: 0 };
const query = (more = {}) =>
  new URLSearchParams(
    Object.entries({ ...SOURCE, market: { ...MARKET, fixings: FIXINGS }, ...more }).map(([name, value]) => [
      name,
      typeof value === "string" ? value : JSON.stringify(value),
    ]),
  );
const CSV = `id,kind,quantity,type,strike,expiry,barrier,direction,knock,fixings
=A1,european,-2.5,put,95.5,2026-12-18,,,,
007,barrier,10,call,100,0.5,101,down,out,
C,asian,1,call,100,,,,,2025-12-31;2026-06-19;2026-12-18
`;
const TRADES = [
  { id: "=A1", kind: "european", quantity: -2.5, type: "put", strike: 95.5, expiry: "2026-12-18" },
  {
    id: "007",
    kind: "barrier",
    quantity: 10,
    type: "call",
    strike: 100,
    expiry: 0.5,
    barrier: 101,
    direction: "down",
    knock: "out",
  },
  {
    id: "C",
    kind: "asian",
    quantity: 1,
    type: "call",
    strike: 100,
    fixings: ["2025-12-31", "2026-06-19", "2026-12-18"],
  },
];

const upload = (body, more?, type = "text/csv") =>
  api.send("POST", `/v1/jobs/prices?${query(more)}`, body, { "content-type": type });

async function finished({ id }) {
  await drain(api.services);
  return api.get(`/v1/jobs/${id}`);
}

test("a CSV, a workbook with a sheet of fixings, and JSON give the same book", async () => {
  const rows = CSV.trim()
    .split("\n")
    .map((line) => line.split(","));
  const workbook = await writeWorkbook([
    { name: "Book", rows },
    {
      name: "Fixings",
      rows: [
        ["Date", "Close", "Volume"],
        ["31 Dec 2025", 98.5, 7],
      ],
    },
  ]);
  const jobs = [
    await api.post("/v1/jobs/prices", { ...SOURCE, market: { ...MARKET, fixings: FIXINGS }, instruments: TRADES }),
    (await upload(CSV)).body,
    (await upload(workbook, { market: MARKET }, WORKBOOK_TYPE)).body,
  ];
  const [json, ...files] = (await Promise.all(jobs.map(finished))).map(({ result }) => result);
  for (const result of files) expect(result).toMatchObject(json);
});

test("a book as a European spreadsheet saves it is the same book", () => {
  const saved = `\uFEFFEquity book\r\n\r\nTrade ID;Kind;Qty;Call/Put;Strike;Maturity;Barrier;Direction;Knock;Fixings;Broker\r
=A1;European;-2,5;P;95,5;18.12.2026;;;;;x\r\n;;;;;;;;;;\r
007;BARRIER;10;C;100;0,5;101;Down;Out;-;x\r
C;Asian;1;Call;100;;;;;"31.12.2025; 19.06.2026; 18.12.2026";x\r\n`;
  expect(bookRequest(saved, [["ignore", "broker"]]).instruments).toMatchObject(TRADES);
});

test("several underlyings, and lists of levels, fit in cells", () => {
  const csv = `kind,worst of,observations,coupon,coupon barriers,memory,triggers,protection,knock-in,strike
phoenix,A=5000;B=41.5,2026-06-19 2026-12-18,2%,0.7,yes,1;0.95,0.6,any time,1`;
  expect(bookRequest(csv, []).instruments).toMatchObject([
    {
      on: { worstOf: { A: 5000, B: 41.5 } },
      observations: ["2026-06-19", "2026-12-18"],
      coupon: 0.02,
      memory: true,
      triggers: [1, 0.95],
      knockIn: "any-time",
    },
  ]);
});

test.each([
  ["95.5", "ninety", 'Line 2: strike: "ninety" is not a number'],
  [",10,", ",#REF!,", 'Line 3: quantity: "#REF!" is not a number'],
  [",10,", ",,", "Line 3: quantity:"],
  ["95.5", "95,5", "Line 2:"],
  ["down,out", "down,", "Line 3: knock: the kind barrier needs it"],
  ["2026-12-18,,", "2026-12-18,90,", "Line 2: barrier: the kind european has no such term"],
  ["2025-12-31", "2025-12-30", "Line 4: fixings/0: The fixing on 2025-12-30 is missing"],
  ["2026-06-19;2026-12-18", "19 Jun 2026 18 Dec 2026", "put a semicolon"],
  ["knock,", "knocks,", 'No instrument has a term "knocks"'],
])("with %s written as %s, the refusal says %s", async (good, bad, message) => {
  const { status, body } = await upload(CSV.replace(good, bad));
  expect([status, body.detail]).toEqual([422, expect.stringContaining(message)]);
});

test("5,000 trades are accepted, and one more is refused", async () => {
  const csv = (count) => `kind,type,strike,expiry\n${"european,call,100,1\n".repeat(count)}`;
  const { id } = (await upload(csv(5000))).body;
  expect((await api.send("GET", `/v1/jobs/${id}/table`)).status).toBe(409);
  await api.call("POST", `/v1/jobs/${id}/cancel`);
  expect((await upload(csv(5001))).status).toBe(413);
});

test("fixings may be the text of a table, beside the book", async () => {
  const fixings = ["Date,Close", ...FIXINGS.map(({ date, spot }) => `${date},${spot}`)].join("\n");
  const priced = async (parameters) => (await finished((await upload(CSV, parameters)).body)).result.prices;
  expect(await priced({ market: MARKET, fixings })).toEqual(await priced({ market: { ...MARKET, fixings: FIXINGS } }));
});

test("the result comes back one trade a row, with its warnings, and text stays text", async () => {
  const market = { ...MARKET, fixings: FIXINGS, exercise: "american" };
  const { id, result } = await finished((await upload(CSV, { market, greeks: true, "risk.spotShifts": [0.1] })).body);
  const lines = (await api.send("GET", `/v1/jobs/${id}/table`)).text.trim().split("\r\n");
  expect(lines[0]).toBe(
    "line,id,kind,quantity,status,price,standardError,value,value error,warnings,delta,delta error,gamma,gamma error,vega,vega error",
  );
  expect(lines[1]).toContain(`2,"'=A1",european,-2.5,live,${result.prices[0].price},`);
  expect(lines[2]).toContain("knocked-out,0,0,0,0,barrier-reached,");
  expect(lines[1]).toContain(",european-exercise,");
  expect(result.warnings[0].message).toMatch(/^Trade =A1: the market's options are American/);
  expect((await api.send("GET", `/v1/jobs/${id}/table?sheet=ladder`)).text).toContain(
    `0.1,0,${result.total.ladder[0].price}`,
  );
});

test("the command reads trades and fixings, and writes a workbook", async () => {
  const cwd = mkdtempSync(join(tmpdir(), "smilefit-book-"));
  try {
    writeFileSync(join(cwd, "closes.csv"), "date,spot\n2025-12-31,98.5\n");
    const settings = [...query({ market: MARKET })].flatMap(([name, value]) => ["--set", `${name}=${value}`]);
    const line = [
      "price",
      "-",
      "--fixings",
      "closes.csv",
      "--out",
      "priced.xlsx",
      "--spot-shifts",
      "-0.1,0.1",
      ...settings,
    ];
    const { stdout, stderr } = spawnSync(process.execPath, [resolve("dist/cli.js"), ...line], {
      cwd,
      input: CSV,
      encoding: "utf8",
    });
    expect([stdout, stderr]).toEqual([expect.stringMatching(/value.*-10\.0%/s), ""]);
    const sheets = await openFile(readFileSync(join(cwd, "priced.xlsx")));
    expect(sheets.map(({ name, rows }) => `${name} ${rows.length}`)).toEqual([
      "trades 4",
      "total 2",
      "ladder 3",
      "warnings 2",
      expect.stringMatching(/^about /),
    ]);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
});

test("a time may be a tenor, and a barrier's notional is pointed to its quantity", () => {
  const { instruments } = bookRequest(
    "kind,type,strike,expiry,fixings\neuropean,put,1.1,3M,\nasian,put,1.1,,6M;1Y\n",
    [],
  );
  expect(instruments).toMatchObject([{ expiry: 0.25 }, { fixings: [0.5, 1] }]);
  expect(() => bookRequest("kind,notional,type,strike,expiry\neuropean,5,put,1,1\n", [])).toThrow(/as quantity/);
});

test("a date may be written 20260630, and two dates in one cell are refused however they are spelt", () => {
  const expiryOf = (cell) =>
    bookRequest(`kind,type,strike,expiry\neuropean,call,100,${cell}`, []).instruments[0].expiry;
  expect(["20260630", "20260630 16:00"].map(expiryOf)).toEqual(["2026-06-30", "2026-06-30T16:00"]);
  for (const cell of ["20260630 20261231", "2026-06-30 20261231", "20260630 31 Dec 2026", "2026-06-30 31/12/2026"])
    expect(() => expiryOf(cell), cell).toThrow(/put a semicolon/);
});

test("a table of fixings loses no range and no ticker in silence", () => {
  const read = (fixings, ...more) => bookRequest(CSV, [["fixings", fixings], ...more]).market.fixings;
  const day = "\n2026-03-02,100,101,94";
  expect(read(`Date,Close,Day High,Day Low${day}`)).toEqual([{ date: "2026-03-02", spot: 100, low: 94, high: 101 }]);
  expect(read(`Date,PX_LAST,PX_HIGH,PX_LOW${day}`)).toEqual(read(`Date,Close/Last,High,Low${day}`));
  expect(() => read(`Date,Close,High,Session Low${day}`)).toThrow(/"Session Low" may be the day's range/);
  expect(read(`Date,Close,High,52w Low${day}`, ["ignore", "52w low"])[0].low).toBeUndefined();
  expect(read(`Date,Close,High,Low,52w Low${day},80`)[0].low).toBe(94);
  const tickers = "Date,Ticker,Close\n2026-02-27,AAA,100\n2026-03-02,BBB,50";
  expect(() => read(tickers)).toThrow(/several underlyings/);
  expect(() => read(tickers, ["underlyings.A.calibrationId", "x"])).toThrow(/name them alike/);
});
