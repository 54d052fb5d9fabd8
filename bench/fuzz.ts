// Mutated files, requests and expressions, through the API in this process. Each must end in a finite result or a refusal.
import { isDeepStrictEqual } from "node:util";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { compileFormula } from "../shared/core/expressions/formula.ts";
import { ANY_NAME, parseExpression } from "../shared/core/expressions/parse.ts";
import { printExpression } from "../shared/core/expressions/print.ts";
import { Random } from "../shared/core/numerics/random.ts";
import { quantile } from "../shared/core/numerics/statistics.ts";
import { InputError } from "../shared/errors.ts";
import type { Calibration } from "../shared/features/calibrations/schemas.ts";
import { symbolReader } from "../shared/quant/market/files/symbols.ts";
import { marketOf, randomShare } from "./support/american-chains.ts";
import { cboeFile } from "./support/cboe-file.ts";
import { type CheckedApi, checkedApi, Refusal, Trials } from "./support/checked-api.ts";
import { mixedBook } from "./support/mixed-book.ts";
import { mutatedRequest, mutatedText, withWrongNumber } from "./support/mutations.ts";
import {
  AMERICAN,
  AMERICAN_FILE,
  BLOCKS,
  example,
  fileOf,
  JSON_FEEDS,
  TRADES,
  tradingOn,
  workbookOf,
} from "./support/samples.ts";
import { printTable } from "./support/timing.ts";

/** A case is several requests, or a whole job. Each sound one takes a small part of this. */
const MAX_MS = 5000;
const MAX_MB = 1000;
const SOUND_CASES = 10;

interface Target {
  name: string;
  cases: number;
  /** It passes its sound inputs through `mutate`. */
  run(api: CheckedApi, mutate: Mutator, random: Random): Promise<unknown>;
}

interface Mutator {
  /** Picks one of them. */
  text(...seeds: string[]): string;
  request(seed: object): object;
  /** Changes only one number. */
  number(seed: string): string;
}

const MATRIX = "Spot;100\nExpiry;Forward;90;100;110\n3M;100,4;24,1%;21%;19,5%\n1Y;101,9;23%;21,2%;20%\n";
const OPTION_METRICS = [
  "date,exdate,cp_flag,strike_price,best_bid,best_offer",
  ...AMERICAN.quotes.map(({ expiry, type, strike, bid, ask }) =>
    [AMERICAN.asOf, expiry, type, Math.round(1000 * strike), bid, ask].join().replaceAll("-", ""),
  ),
].join("\n");
const CBOE = String(cboeFile(2, 8, false));
const [FX, CUBE, DAYS] = [example("fx.csv"), example("swaptions.csv", 11), example("days.csv")];
const [SIGNALS, RETURNS] = [example("discovery/signals.csv", 400), example("discovery/returns.csv", 60)];
/** Enough for the sealed rows that a combination needs. */
const LONG_SIGNALS = example("discovery/signals.csv", 1200);
const TICKS = "Date;Time;Bid;Ask\n01.06.2026;09:30:00.250;1,0850;1,0852\n13.06.2026;09:30:01;1,0851;1,0853\n";
const UPLOAD_QUERIES = ["", "gaps=previous", "gaps=drop&text=gap", "time=none"];
const SYMBOLS = [
  "SPXW  260320C05000000",
  "11 Jan 1075.00 (SPXW1128A1075-E)",
  "BTC-27MAR26-100000-C",
  "SPX US 03/20/26 C5000 Index",
  "AAPL|20260320|150.00C",
];
const FORMULAS = [
  "(1 - x)^2 + 100 * (y - x^2)^2",
  "-exp(-0.5 * max(x, y, pi)**2) / sqrt(abs(y))",
  "x > 0 && y != 2 || x <= -1 ? black(100, 105, x) : ncdf(-y) - (x - 2) ^ -y",
];
const RULES = ["sign(sma(price, k) - ema(price, 30))", 'lag(column("flow"), k) / std(highest(spread, 3), 20)'];

const CARRY = { spot: 100, rate: 0.03, dividendYield: 0.01 };
const HESTON = { model: "heston", parameters: { v0: 0.04, kappa: 2, theta: 0.05, sigma: 0.5, rho: -0.6 } };
const FLAT = { model: "black-scholes", parameters: { sigma: 0.2 } };
const FLAT_QUERY = `model=black-scholes&parameters.sigma=0.2&market=${JSON.stringify(CARRY)}&paths=1024&greeks=true`;
const LIVE = mixedBook(10, "2026-06-01", 100);
const OPTIONS = {
  options: [
    { expiry: 0.5, strike: 95, type: "put", exercise: "american" },
    { expiry: "3M", delta: 0.25, type: "call" },
    { expiry: 1, moneyness: 1.1, type: "call" },
  ],
  instruments: [
    { kind: "barrier", type: "call", strike: 100, expiry: 0.5, barrier: 85, direction: "down", knock: "out" },
    { kind: "double-no-touch", lower: 80, upper: 120, expiry: 0.25, payout: 10 },
  ],
};
const OBJECTIVES = [
  { kind: "regression", target: "flow" },
  { kind: "trading", price: "price", cost: 0.0001, rowsPerYear: 252 },
  { kind: "distribution", price: "price", windows: [10, 20] },
  { kind: "hedging", price: "price", type: "call", strikeRatio: 1, rows: 3, cost: 0.005, riskAversion: 50 },
];

/** Fits a file, and reads the calibration in one of the ways that users do. */
async function fitAndRead({ call }: CheckedApi, random: Random, file: string | Uint8Array, query = ""): Promise<void> {
  const model = random.pick(["black-scholes", "sabr", "svi", "heston", "local-vol"]);
  const { id } = await call<Calibration>(`/v1/calibrations?model=${model}${query}`, file);
  await call(`/v1/calibrations/${id}/${random.pick(["marks", "quotes", "table?sheet=grid", "table?sheet=expiries"])}`);
}

/** One part of a workbook's XML is mutated. */
async function mutatedWorkbook(mutate: Mutator, random: Random): Promise<Uint8Array> {
  const parts = unzipSync(await workbookOf(random.pick([FX, BLOCKS])));
  const name = random.pick(Object.keys(parts).filter((each) => /sheet\d|Strings|workbook|styles/.test(each)));
  return zipSync({ ...parts, [name]: strToU8(mutate.text(strFromU8(parts[name]))) });
}

async function upload({ call }: CheckedApi, table: string, query = ""): Promise<string> {
  return (await call<{ id: string }>(`/v1/datasets?${query}`, table)).id;
}

/** Cuts a file between lines, and sends the later parts in any order. */
async function uploadInParts(api: CheckedApi, table: string, query: string, random: Random): Promise<string> {
  const lines = table.split(/(?<=\n)/);
  const cuts = [0, ...[1, 2, 3].map(() => 2 + random.below(lines.length)).sort((a, b) => a - b)];
  const [first, ...rest] = cuts.map((cut, i) => lines.slice(cut, cuts[i + 1]).join("")).filter(Boolean);
  const id = await upload(api, first ?? "", `more=true&${query}`);
  for (const i of random.permutation(rest.length)) await api.call(`/v1/datasets/${id}/parts/${i + 2}`, rest[i], "PUT");
  await api.call(`/v1/datasets/${id}/completion`, { parts: rest.length + 1 });
  return id;
}

/** The first part alone settles which columns are kept. If they are those of the whole table, so must the rows be. */
async function compareParts(api: CheckedApi, { text }: Mutator, random: Random): Promise<void> {
  const [table, query] = [text(RETURNS, TICKS, example("discovery/signals.csv", 60)), random.pick(UPLOAD_QUERIES)];
  const rowsOf = async (id: string): Promise<string[]> =>
    (await api.call<string>(`/v1/datasets/${id}/rows?format=csv`)).split("\n");
  const inParts = await rowsOf(await uploadInParts(api, table, query, random));
  const whole = await rowsOf(await upload(api, table, query));
  if (inParts[0] === whole[0] && !isDeepStrictEqual(inParts, whole)) throw new Error("The parts gave other rows");
}

async function discoverOn({ job }: CheckedApi, datasetId: string, request: object): Promise<string> {
  return (await job<{ id: string }>("discoveries", { ...request, datasetId, budgetSeconds: 0.01 })).result.id;
}

async function discover(api: CheckedApi, table: string, request: object): Promise<void> {
  const datasetId = await upload(api, table);
  const id = await discoverOn(api, datasetId, request);
  await api.call(`/v1/discoveries/${id}/predictions`, { datasetId });
  await api.call(`/v1/discoveries/${id}/report`);
}

/** Either the table that it is fitted on is mutated, or the one that it is applied to, or the rows that are asked for. */
async function combine(api: CheckedApi, { text, request }: Mutator, random: Random): Promise<void> {
  const mutated = random.pick(["fitted", "applied", "rows"]);
  const datasetId = await upload(api, mutated === "fitted" ? text(LONG_SIGNALS) : LONG_SIGNALS);
  const discoveryIds = [];
  for (const input of ["flow", random.pick(["flow", "sentiment", "price", "lag(spread, 9)"])])
    discoveryIds.push(await discoverOn(api, datasetId, tradingOn(input)));
  const { id } = await api.call<{ id: string }>("/v1/combinations", { discoveryIds });
  await api.call(`/v1/combinations/${id}/predictions`, {
    datasetId: mutated === "applied" ? await upload(api, text(example("discovery/signals.csv", 15))) : datasetId,
    ...(mutated === "rows" && request({ from: 20, to: 100 })),
  });
}

async function readExpression(text: string): Promise<void> {
  try {
    compileFormula(text, ["x", "y"])([0.5, 2]);
  } catch (error) {
    throw error instanceof InputError ? new Refusal({ code: error.code, detail: error.message }) : error;
  }
  const tree = parseExpression(text, ANY_NAME);
  if (!isDeepStrictEqual(parseExpression(printExpression(tree), ANY_NAME), tree))
    throw new Error(`${text} is printed as another expression`);
}

/** Files with several expiries, their queries, and how many lines come before their rows. */
const ROW_FILES: [file: string, query: string, head: number][] = [
  [FX, "", 4],
  [example("swaptions.csv").replaceAll(/^\w+,(5|10|30)Y,.*\n/gm, ""), "", 3],
  [example("days.csv", 16), "", 1],
  [example("quotes.csv", 150), "", 1],
  [fileOf(marketOf(randomShare(2, "quarterly"))), "&exercise=american", 1],
];
/** As a share of a vol or a forward. */
const NOTICEABLE = 0.02;

/** One wrong number in a row may spoil its own expiry. If it moves most of the others too, the reply must say something new. */
async function confineWrongNumber({ call }: CheckedApi, { number }: Mutator, random: Random): Promise<void> {
  const [file, query, head] = random.pick(ROW_FILES);
  const lines = file.trimEnd().split("\n");
  const row = head + random.below(lines.length - head);
  const wrong = number(lines[row]);
  const calibrated = (text: string): Promise<Calibration> =>
    call(`/v1/calibrations?model=sabr&store=false${query}`, text);
  const [before, after] = [await calibrated(file), await calibrated(lines.with(row, wrong).join("\n"))];
  const figuresAt = ({ forwards, quotes = [] }: Calibration, expiry: unknown): number[] => [
    forwards.find((each) => each.expiry === expiry)?.forward ?? 0,
    quantile(
      quotes.flatMap((quote) => (quote.expiry === expiry ? quote.marketVol : [])),
      0.5,
    ),
  ];
  const moved = before.forwards.filter(({ expiry }) =>
    figuresAt(before, expiry).some((figure, i) => !(Math.abs(figuresAt(after, expiry)[i] / figure - 1) < NOTICEABLE)),
  );
  const isWarned = after.warnings.some(({ code }) => before.warnings.every((other) => other.code !== code));
  if (moved.length > 1 && !isWarned)
    throw new Error(`${wrong}, for ${lines[row]}, moved ${moved.length} expiries with no warning`);
}

const TARGETS: Target[] = [
  {
    name: "Vendors' files",
    cases: 2000,
    run(api, { text }, random) {
      const [file, query] = random.pick([
        [CBOE, "&asOf=2026-06-01"],
        [MATRIX, "&asOf=2026-06-01"],
        [OPTION_METRICS, "&strikeScale=0.001"],
      ]);
      return fitAndRead(api, random, text(file), query);
    },
  },
  {
    name: "American chains and blocks",
    cases: 1000,
    run: (api, { text }, random) => fitAndRead(api, random, text(AMERICAN_FILE, BLOCKS)),
  },
  { name: "JSON feeds", cases: 1000, run: (api, { text }, random) => fitAndRead(api, random, text(...JSON_FEEDS)) },
  {
    name: "Workbooks",
    cases: 1000,
    run: async (api, mutate, random) => fitAndRead(api, random, await mutatedWorkbook(mutate, random)),
  },
  { name: "FX files", cases: 2000, run: (api, { text }, random) => fitAndRead(api, random, text(FX)) },
  { name: "One wrong number in a file", cases: 3000, run: confineWrongNumber },
  { name: "Swaption files", cases: 2000, run: ({ call }, { text }) => call("/v1/swaptions", text(CUBE)) },
  {
    name: "Backfills",
    cases: 1000,
    async run({ call, job }, { text }) {
      const { id } = await job("backfills?model=sabr", text(DAYS, CUBE, FX));
      await call(`/v1/jobs/${id}/table`);
      await call("/v1/history?underlying=ACME&model=sabr&tenors=3M&format=csv");
    },
  },
  {
    name: "Book files",
    cases: 1000,
    async run({ call, job }, { text }) {
      await call(`/v1/jobs/${(await job(`prices?${FLAT_QUERY}`, text(TRADES))).id}/table`);
    },
  },
  {
    name: "Live books",
    cases: 500,
    run({ job }, { request }, random) {
      const trade = { market: CARRY, instrument: random.pick(LIVE.instruments), ...random.pick([FLAT, HESTON]) };
      const { instrument, market, ...source } = request(trade) as typeof trade;
      const past = { asOf: "2026-06-01", fixings: LIVE.fixings };
      return job("prices", { ...source, market: { ...market, ...past }, instruments: [instrument], paths: 1024 });
    },
  },
  {
    name: "American and barrier prices",
    cases: 500,
    run: ({ call }, { request }) =>
      call(
        "/v1/prices",
        request({ ...FLAT, market: { ...CARRY, dividends: [{ exDate: 0.2, amount: 1 }] }, ...OPTIONS }),
      ),
  },
  {
    name: "Marks",
    cases: 500,
    async run({ call }, { text }, random) {
      const { id } = await call<Calibration>("/v1/calibrations", {
        model: random.pick(["local-vol", "piecewise-heston", "svi"]),
        market: { ...AMERICAN, exercise: "european" },
      });
      const [tenors, deltas, moneyness] = text("0.1,1,3M\n0.1,0.25\n0.9,1.1").slice(0, 500).split("\n");
      const deltaType = random.pick(["spot", "forward-premium"]);
      const butterfly = random.pick(["smile", "market"]);
      await call(
        `/v1/calibrations/${id}/marks?${new URLSearchParams({ tenors, deltas, moneyness, deltaType, butterfly })}`,
      );
    },
  },
  {
    name: "Datasets",
    cases: 3000,
    async run(api, { text }, random) {
      const id = await upload(api, text(RETURNS, TICKS), random.pick(UPLOAD_QUERIES));
      await api.call(`/v1/datasets/${id}/rows?format=${random.pick(["csv", "json"])}`);
    },
  },
  { name: "Datasets in parts", cases: 3000, run: compareParts },
  {
    name: "Backfills in parts",
    cases: 500,
    async run(api, { text }, random) {
      await api.job("backfills", {
        model: "sabr",
        datasetIds: [await uploadInParts(api, text(DAYS), "raw=true", random)],
      });
    },
  },
  {
    name: "Discoveries",
    cases: 500,
    run(api, { text, request }, random) {
      const objective = random.pick(OBJECTIVES);
      const variables = { k: { min: 2, max: 9, integer: true } };
      const tuned = (expression: string): object => ({ kind: "parameters", expression, variables });
      const evolve = random.pick([{ kind: "formula" }, { kind: "network" }, tuned(random.pick(RULES))]);
      if (random.chance(0.5)) return discover(api, text(SIGNALS), { evolve, objective });
      if (random.chance(0.5)) return discover(api, SIGNALS, request({ evolve, objective }));
      return discover(api, SIGNALS, { evolve: tuned(text(...RULES)), objective });
    },
  },
  { name: "Combinations", cases: 500, run: combine },
  { name: "Expressions", cases: 20_000, run: (_, { text }) => readExpression(text(...FORMULAS)) },
  { name: "Option symbols", cases: 50_000, run: async (_, { text }) => symbolReader()(text(...SYMBOLS)) },
];

/** A case's number gives the same input again. */
export async function benchFuzz(_: unknown, __: unknown, scale: number): Promise<void> {
  const rows = [];
  for (const { name, cases, run } of TARGETS) {
    // A sample that is itself refused would let no mutation of it reach far.
    for (let index = 0; index < SOUND_CASES; index++) {
      const random = new Random(index);
      await run(
        checkedApi(),
        { text: (...seeds) => random.pick(seeds), request: (seed) => seed, number: (seed) => seed },
        random,
      );
    }
    const trials = new Trials(MAX_MS);
    for (let index = 0; index < scale * cases; index++) {
      const random = new Random(index);
      const mutate: Mutator = {
        text: (...seeds) => mutatedText(random.pick(seeds), random),
        number: (seed) => withWrongNumber(seed, random),
        request: (seed) => mutatedRequest(seed, random),
      };
      await trials.run(`${name}, case ${index}`, async () => {
        await run(checkedApi(), mutate, random);
        if (process.memoryUsage.rss() > MAX_MB * 2 ** 20) throw new Error(`The process holds over ${MAX_MB} MB`);
      });
    }
    rows.push({ Input: name, ...trials.counts, "Slowest, ms of CPU": trials.slowestMs });
  }
  printTable("Mutated inputs", rows);
}
