import type { Random } from "../../shared/core/numerics/random.ts";
import type { Calibration } from "../../shared/features/calibrations/schemas.ts";
import { symbolReader } from "../../shared/quant/market/files/symbols.ts";
import type { CheckedApi } from "../support/checked-api.ts";
import type { Mutator } from "../support/mutations.ts";
import { AMERICAN, AMERICAN_FILE, BLOCKS, JSON_FEEDS, TRADES } from "../support/samples.ts";
import {
  combine,
  compareParts,
  confineWrongNumber,
  discover,
  fitAndRead,
  mutatedWorkbook,
  readExpression,
  upload,
  uploadInParts,
} from "./scenarios.ts";
import {
  CARRY,
  CBOE,
  CUBE,
  DAYS,
  FLAT,
  FLAT_QUERY,
  FORMULAS,
  FX,
  HESTON,
  LIVE,
  MATRIX,
  OBJECTIVES,
  OPTION_METRICS,
  OPTIONS,
  RETURNS,
  RULES,
  SIGNALS,
  SYMBOLS,
  TICKS,
  UPLOAD_QUERIES,
} from "./seeds.ts";

interface Target {
  name: string;
  cases: number;
  /** It passes its sound inputs through `mutate`. */
  run(api: CheckedApi, mutate: Mutator, random: Random): Promise<unknown>;
}

export const TARGETS: Target[] = [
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
