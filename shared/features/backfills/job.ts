// A backfill reads its files into batches of markets, in up to two rounds, and then fits lanes of them, in as many rounds
// as the longest history needs. A file that comes with the request is read at submission, so its faults are the reply.
import { groupBy, indices } from "../../core/numerics/lists.ts";
import { MAX_LINES } from "../../core/tables/table.ts";
import { InputError } from "../../errors.ts";
import type { Inputs, JobKind, Round, Step } from "../../platform/jobs/kind.ts";
import { keys, writeInputs } from "../../platform/jobs/records.ts";
import { DocumentType } from "../../platform/storage/documents.ts";
import { inBatches } from "../../platform/storage/in-batches.ts";
import type { UnreadMarket } from "../../quant/market/files/read-markets.ts";
import type { Market } from "../../quant/market/market.ts";
import { checkSettings } from "../calibrations/calibrate.ts";
import { EXAMPLE_MARKET, EXAMPLE_MARKET_CSV } from "../markets/examples.ts";
import { fileParameters } from "../markets/file-request.ts";
import { FileOptionsSchema } from "../markets/file-schemas.ts";
import { MARKET_SCALARS } from "../markets/schemas.ts";
import { bucketsOf, readBucket, type SortedPart, sortPart } from "./buckets.ts";
import { fitDays } from "./fit.ts";
import { byHistoryThenDay, LANE, lanesOf } from "./lanes.ts";
import {
  BATCH,
  batchedMarkets,
  type Day,
  type HowToRead,
  type Listing,
  marketsIn,
  skipped,
  withStated,
} from "./markets.ts";
import { checkRateUnits } from "./rate-unit.ts";
import {
  type Backfill,
  type BackfillRequest,
  BackfillRequestSchema,
  BackfillSchema,
  type Settings,
  UploadedFile,
} from "./schemas.ts";
import { daysAsStated, ownFactsOf, withoutOverrides } from "./stated.ts";
import { backfillTables } from "./tables.ts";
import { type FileLimits, readWhole, UNIT, type Unit, unitsOf } from "./units.ts";

interface Spec extends HowToRead {
  settings: Settings;
  hasSeveralFiles?: boolean;
}

/** A lane's days from `done` on are yet to be fitted. */
interface Lane {
  number: number;
  done: number;
  size: number;
}

/** A round that reads files has no `lanes`. */
interface State {
  lanes?: Lane[];
  /** Of all the lanes. */
  days?: number;
}

type Output = Partial<Listing & Backfill & { sorted: SortedPart; done: number }>;
type Next = Round<State> & { inputs: Inputs };

export interface Limits extends FileLimits {
  /** A shard stops after so many days, or so long, and its lane goes on in the next round. */
  turnDays: number;
  turnMs: number;
}

const LIMITS: Limits = { wholeLines: MAX_LINES, wholeParts: 9, bucketLines: 50_000, turnDays: 250, turnMs: 60_000 };
/** The share of the progress that each round of reading stands for. */
const READING_SHARE = 0.05;

/** What the rounds before this one have found. */
const FOUND = new DocumentType<Output>("backfill-found", 1);

function mergedOutputs(outputs: readonly Output[]): Listing & Required<Backfill> {
  return {
    days: outputs.flatMap(({ days = [] }) => days),
    calibrations: outputs.flatMap(({ calibrations = [] }) => calibrations),
    skipped: outputs.flatMap((output) => output.skipped ?? []),
    warnings: outputs.flatMap(({ warnings = [] }) => warnings),
  };
}

function readingRound(units: readonly Unit[], round: number, found: Output = {}): Next {
  const inputs = Object.fromEntries(units.map((unit, shard) => [`units/${round}/${shard}`, UNIT.encode(unit)]));
  inputs[`found/${round}`] = FOUND.encode(found);
  return { shards: units.length, state: {}, progress: (round + 1) * READING_SHARE, inputs };
}

function fittingRound(lanes: Lane[], days: number, { turnDays }: Limits): Round<State> {
  const left = lanes.reduce((sum, { size, done }) => sum + Math.max(size - done - turnDays, 0), 0);
  return { shards: lanes.length, state: { lanes, days }, progress: 1 - (1 - 2 * READING_SHARE) * (left / days) };
}

function firstFittingRound(listing: Listing, { market }: HowToRead, round: number, limits: Limits): Next {
  const days = daysAsStated(listing.days, market);
  if (days.length === 0) {
    if (listing.skipped.length === 0)
      throw new InputError("not-found", "No market is of the stated underlying, asOf and tenor");
    const [{ reason, detail, file }] = listing.skipped;
    throw new InputError(reason as InputError["code"], file ? `${file}: ${detail}` : detail);
  }
  checkRateUnits(days);
  const { lanes, skipped: superseded } = lanesOf(days);
  const inputs = Object.fromEntries(lanes.map((lane, number) => [`lanes/${number}`, LANE.encode(lane)]));
  inputs[`found/${round}`] = FOUND.encode({ skipped: [...listing.skipped, ...superseded] });
  const starts = lanes.map(({ length }, number) => ({ number, done: 0, size: length }));
  return { ...fittingRound(starts, lanes.flat().length, limits), inputs };
}

function noneIfRefused(error: unknown): never[] {
  if (error instanceof InputError) return [];
  throw error;
}

async function listed(
  spec: Spec,
  name: string,
  readAs: (how: HowToRead) => Promise<(Market | UnreadMarket)[]>,
): Promise<Listing & { inputs: Inputs }> {
  const markets = await readAs(spec);
  const market = withoutOverrides(spec.market, spec.hasSeveralFiles ?? false);
  const own = market && ownFactsOf(await readAs({ ...spec, market }).catch(noneIfRefused));
  return batchedMarkets(markets, name, own);
}

async function read({ job, spec, round, services: { store } }: Step<Spec, State>, shard: number): Promise<Output> {
  const keyOf = (name: string): string => keys.input(job.id, name);
  const unit = await UNIT.require(store, keyOf(`units/${round}/${shard}`));
  if (unit.kind === "part") return { sorted: await sortPart(store, keyOf, unit, spec) };
  const { inputs, ...listing } = await listed(spec, `${round}-${shard}`, async (how) => {
    const markets = await (unit.kind === "whole" ? readWhole(store, unit, how) : readBucket(store, keyOf, unit, how));
    return Array.isArray(markets) ? markets : [{ error: markets }];
  });
  await writeInputs(store, job.id, inputs);
  return { days: listing.days, skipped: listing.skipped.map((each) => ({ ...each, file: unit.name })) };
}

async function fitLane(
  { job, spec, services }: Step<Spec, State>,
  { number, done }: Lane,
  limits: Limits,
): Promise<Output> {
  const { store } = services;
  const deadline = performance.now() + limits.turnMs;
  const lane = await LANE.require(store, keys.input(job.id, `lanes/${number}`));
  let open: { name: string; markets: Market[] } | undefined;
  async function marketOf({ batch, position }: Day): Promise<Market> {
    if (open?.name !== batch) open = { name: batch, markets: await BATCH.require(store, keys.input(job.id, batch)) };
    return open.markets[position];
  }
  const turn = { settings: spec.settings, services, marketOf, goesOn: () => performance.now() < deadline };
  return fitDays(lane.slice(done, done + limits.turnDays), turn);
}

async function afterReading(step: Step<Spec, State>, outputs: Output[], limits: Limits): Promise<Next> {
  const { job, spec, round, services } = step;
  const earlier = await FOUND.require(services.store, keys.input(job.id, `found/${round}`));
  const found = mergedOutputs([earlier, ...outputs]);
  const parts = outputs.flatMap(({ sorted }) => sorted ?? []);
  const buckets = [...groupBy(parts, ({ unit }) => unit.datasetId).values()].flatMap((ofFile) => {
    const { units, unread } = bucketsOf(ofFile, spec, limits);
    found.skipped.push(...unread.map((each) => ({ ...skipped(each), file: ofFile[0].unit.name })));
    return units;
  });
  return buckets.length > 0
    ? readingRound(buckets, round + 1, found)
    : firstFittingRound(found, spec, round + 1, limits);
}

async function resultOf({ job, round, services: { store } }: Step<Spec, State>, outputs: Output[]): Promise<Backfill> {
  const earlier = await inBatches(indices(round + 1), (each) =>
    FOUND.require(store, keys.input(job.id, `found/${each}`)),
  );
  // What a round of reading was given, it has handed on to the next.
  const { calibrations, skipped, warnings } = mergedOutputs([...earlier.filter(({ days }) => !days), ...outputs]);
  return {
    calibrations: calibrations.sort(byHistoryThenDay),
    skipped: skipped.sort(byHistoryThenDay),
    ...(warnings.length > 0 && { warnings }),
  };
}

export function backfillKind(changes: Partial<Limits> = {}): JobKind<BackfillRequest, Spec, State, Output, Backfill> {
  const limits = { ...LIMITS, ...changes };
  return {
    name: "backfills",
    api: {
      operationId: "createBackfillJob",
      summary: "Calibrate every market in a file, into history",
      description:
        "Each underlying and swap tenor is fitted day by day on the fast path, held near the day before. A bad day is skipped with its reason. Running it again calibrates only what is new or changed.",
      request: BackfillRequestSchema,
      result: BackfillSchema,
      example: { model: "heston", markets: [EXAMPLE_MARKET, { ...EXAMPLE_MARKET, asOf: "2026-06-02" }] },
      tables: backfillTables,
      fromTable: {
        description:
          "A file of many days, underlyings or swap tenors. The other fields go in the query, as for a calibration.",
        options: { ...MARKET_SCALARS, ...FileOptionsSchema.shape },
        example: { csv: EXAMPLE_MARKET_CSV, query: { model: "heston" } },
        read(file, parameters) {
          const { options, stated, fields } = fileParameters(parameters);
          return { ...fields, file: new UploadedFile(file), market: stated, reading: options };
        },
      },
    },

    async plan({ markets, file = "", datasetIds, market, reading, ...settings }, { store }) {
      checkSettings(settings);
      const spec = { settings, market, reading, hasSeveralFiles: new Set(datasetIds).size > 1 };
      if (datasetIds) return { spec, ...readingRound(await unitsOf(store, datasetIds, limits), 0) };
      const { inputs, ...listing } = await listed(spec, "request", async (how) => {
        const found = markets
          ? withStated(markets, how.market)
          : marketsIn(typeof file === "string" ? file : file.content, how);
        // The first fault, with the choices that it offers.
        if (found.length > 0 && found.every((each) => "error" in each)) throw found[0].error;
        return found;
      });
      const first = firstFittingRound(listing, spec, 0, limits);
      return { spec: { settings }, ...first, inputs: { ...inputs, ...first.inputs } };
    },

    shard: (step, index) => (step.state.lanes ? fitLane(step, step.state.lanes[index], limits) : read(step, index)),

    async reduce(step, outputs) {
      const { lanes, days = 0 } = step.state;
      if (!lanes) return afterReading(step, outputs, limits);
      const left = lanes
        .map((lane, i) => ({ ...lane, done: lane.done + (outputs[i].done as number) }))
        .filter(({ done, size }) => done < size);
      if (left.length === 0) return { result: await resultOf(step, outputs) };
      const { days: _, ...found } = mergedOutputs(outputs);
      return { ...fittingRound(left, days, limits), inputs: { [`found/${step.round + 1}`]: FOUND.encode(found) } };
    },
  };
}

export const backfills = backfillKind();
