// What a desk does in a day, as requests in random order, and a check that the service has kept its word afterwards.
import { isDeepStrictEqual } from "node:util";
import type { Random } from "../../shared/core/numerics/random.ts";
import type { Calibration } from "../../shared/features/calibrations/schemas.ts";
import type { Combination } from "../../shared/features/combinations/schemas.ts";
import type { Job } from "../../shared/platform/jobs/schemas.ts";
import { dateOfDay } from "../learning-markets.ts";
import { cboeFile } from "./cboe-file.ts";
import { generatedMarket } from "./markets.ts";
import { AMERICAN_FILE, BLOCKS, example, JSON_FEEDS, TRADES, tradingOn, workbookOf } from "./samples.ts";
import { type Client, RefusedError, succeeded } from "./server.ts";

type Call = Client["call"];
type Made = { id: string };

/** What the service has accepted. */
export interface Ledger {
  /** By path, some fields that its reply must still have. */
  kept: Map<string, object>;
  deleted: string[];
  jobs: string[];
}

/** Below the rate at which the workers finish them. */
const JOB_SHARE = 0.03;
const DELETED_SHARE = 0.1;
const FILE = "application/octet-stream";
const VIEWS = ["", "/report", "/marks", "/marks?format=xlsx", "/quotes", "/table?sheet=grid", "/table?format=xlsx"];

/** Gives a function that does one thing at random, and enters it in the ledger. */
export async function deskUse(
  models: string[],
  random: Random,
  ledger: Ledger,
): Promise<(call: Call) => Promise<void>> {
  const market = generatedMarket(8, 100);
  const [cube, signals] = [example("swaptions.csv"), example("discovery/signals.csv")].map((text) => Buffer.from(text));
  const files = [cboeFile(6, 20, false), AMERICAN_FILE, ...JSON_FEEDS, example("fx.csv"), await workbookOf(BLOCKS)].map(
    (file) => Buffer.from(file),
  );

  async function keepOrDelete(call: Call, path: string, fields: object): Promise<void> {
    if (random.chance(DELETED_SHARE)) {
      await call(path, undefined, undefined, "DELETE");
      ledger.deleted.push(path);
    } else ledger.kept.set(path, fields);
  }

  async function submit(call: Call, kind: string, body: object): Promise<Job> {
    const job = await call<Job>(`/v1/jobs/${kind}`, body, Buffer.isBuffer(body) ? FILE : undefined);
    ledger.jobs.push(job.id);
    return job;
  }

  const fitFile = (call: Call, file = random.pick(files)): Promise<Calibration> =>
    call(`/v1/calibrations?model=${random.pick(["heston", "local-vol", "sabr"])}`, file, FILE);
  const newName = (): string => `X${random.uint32()}`;
  const upload = (call: Call): Promise<Made & { rows: number }> => call("/v1/datasets", signals, FILE);

  async function discover(call: Call, datasetId: string, request: object): Promise<string> {
    const job = await submit(call, "discoveries", { ...request, datasetId, budgetSeconds: 0.05 });
    return (await succeeded(job as Job<Made>, call)).result.id;
  }

  let nights = 0;
  /** Stores the next day's market, and runs its night. */
  async function runNight(call: Call): Promise<Job> {
    const asOf = dateOfDay(nights++);
    await call("/v1/schedules/NIGHTLY", { models: ["heston", "svi"] }, undefined, "PUT");
    await call("/v1/markets", { ...market, underlying: "NIGHTLY", asOf });
    return submit(call, "recalibrations", { asOf });
  }

  async function fitAndRead(call: Call): Promise<void> {
    const { id, fit } = await (random.chance(0.4)
      ? fitFile(call)
      : call<Calibration>("/v1/calibrations", { model: random.pick(models), market }));
    await call("/v1/prices", { calibrationId: id, options: [{ expiry: 0.25, moneyness: 1, type: "call" }] });
    await call(`/v1/calibrations/${id}${random.pick(VIEWS)}`);
    await keepOrDelete(call, `/v1/calibrations/${id}`, { fit });
  }

  const chores: ((call: Call) => Promise<unknown>)[] = [
    (call) => call("/v1/swaptions", cube, FILE),
    (call) => call(random.pick(["/v1/models", "/v1/jobs?limit=5", "/v1/datasets", "/v1/calibrations?limit=5"])),
    (call) => call(`/v1/history?underlying=${market.underlying}&model=heston&limit=20&tenors=3M&format=csv`),
    async (call) => {
      // The same market would get the same id.
      const { id } = await call<Made>("/v1/markets", { ...market, underlying: newName() });
      await keepOrDelete(call, `/v1/markets/${id}`, {});
    },
    async (call) => {
      const { id, rows } = await upload(call);
      await call(`/v1/datasets/${id}/rows?format=csv`);
      await keepOrDelete(call, `/v1/datasets/${id}`, { rows, status: "ready" });
    },
  ];

  const jobs: ((call: Call) => Promise<unknown>)[] = [
    (call) => submit(call, "calibrations", { model: "heston", market }),
    async (call) => {
      const { id } = await fitFile(call, Buffer.from(AMERICAN_FILE));
      await submit(call, `prices?calibrationId=${id}&paths=8192`, Buffer.from(TRADES));
    },
    (call) => submit(call, "backfills?model=svi", Buffer.from(example("days.csv").replaceAll("ACME", newName()))),
    async (call) => {
      const { id: datasetId } = await upload(call);
      const id = await discover(call, datasetId, {
        evolve: { kind: random.pick(["formula", "network"]) },
        objective: { kind: "trading", price: "price", cost: 0.0001 },
      });
      await call(`/v1/discoveries/${id}/predictions`, { datasetId });
      await keepOrDelete(call, `/v1/discoveries/${id}`, {});
    },
    async (call) => {
      const { id: datasetId } = await upload(call);
      const rules = ["flow", "sentiment"].map((input) => discover(call, datasetId, tradingOn(input)));
      const { id, logLoss } = await call<Combination>("/v1/combinations", { discoveryIds: await Promise.all(rules) });
      await call(`/v1/combinations/${id}/predictions`, { datasetId });
      await keepOrDelete(call, `/v1/combinations/${id}`, { logLoss });
    },
    runNight,
    async (call) => {
      await succeeded(await runNight(call), call);
      await submit(call, "trainings", { model: "heston", budgetSeconds: 1 });
    },
  ];

  return async (call) => {
    await (random.chance(JOB_SHARE) ? random.pick(jobs) : random.chance(0.3) ? random.pick(chores) : fitAndRead)(call);
  };
}

export async function audit(call: Call, { kept, deleted, jobs }: Ledger): Promise<void> {
  for (const [path, fields] of kept) {
    const stored = await call<object>(path);
    if (!isDeepStrictEqual({ ...stored, ...fields }, stored)) throw new Error(`${path} has changed`);
  }
  for (const path of deleted) {
    const reply = await call(path).catch((error) => error);
    if (!(reply instanceof RefusedError && reply.message.includes('"not-found"'))) throw new Error(`${path} is back`);
  }
  for (const id of jobs) await succeeded(await call<Job>(`/v1/jobs/${id}`), call);
}
