// Makes 0.1.0.json.br: a data folder that the released code filled from generated markets, what it replied, and how it
// finished the jobs that the folder leaves unfinished. Give it a built checkout of commit a63409a:
//   npx tsx test/released/make-folder.ts CHECKOUT
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { brotliCompressSync } from "node:zlib";

const released = (path) => import(resolve(process.argv[2], path));
const { createApp } = await released("functions/api/app.ts");
const { keyGate } = await released("functions/api/gate.ts");
const { localServices } = await released("infra/local/services.ts");
const { sweep } = await released("infra/local/sweep.ts");
const { JOB_KINDS } = await released("shared/jobs/registry.ts");
const { readTask, runTask } = await released("shared/jobs/run-task.ts");
const { submitJob } = await released("shared/jobs/submit.ts");
const { trainingKind } = await released("shared/jobs/trainings.ts");
const { createKey, revokeKey } = await released("shared/service/api-keys.ts");
const { createRelease } = await released("shared/service/network-store.ts");
const { FileInbox } = await released("shared/storage/file-queue.ts");

const folder = mkdtempSync(join(tmpdir(), "smilefit-"));
const services = localServices(folder);
const app = createApp(services, keyGate(services, 0));
const inbox = new FileInbox(join(folder, "queue"));
const workload = () => ({ nearRows: 2, broadRows: 2, steps: 2 });
const trainings = trainingKind({ broadMarkets: 8, stepsPerTask: 1, workload });
const kinds = [trainings, ...JOB_KINDS];

// These keys open nothing but this folder.
const keys = {};
for (const desk of ["default", "rates", "revoked"]) keys[desk] = (await createKey(services.store, desk, true)).text;
await revokeKey(services.store, keys.revoked);

async function call(method, path, body, { desk = "default", ...headers } = {}) {
  Object.assign(headers, { "content-type": "application/json", authorization: `Bearer ${keys[desk]}` });
  const reply = await app.request(path, { method, headers, body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(`${path}: ${await reply.text()}`);
  return reply.json();
}

/** Tasks that were delivered and never acknowledged, as after a crash. */
const interrupted = [];

/** Runs the queue's tasks, but for those that `interrupts` picks. */
async function work(interrupts = () => false) {
  for (;;) {
    const delivery = await inbox.receive(AbortSignal.timeout(100));
    if (!delivery) return;
    const task = readTask(delivery.body);
    if (interrupts(task)) interrupted.push(task);
    else await runTask(services, kinds, task).then(delivery.acknowledge);
  }
}

const marketOn = (day) => ({
  underlying: "GEN",
  asOf: `2026-06-0${day}`,
  spot: 100,
  rate: 0.02,
  dividendYield: 0.01,
  quotes: [0.25, 1].flatMap((expiry) =>
    [80, 90, 95, 100, 110, 120].map((strike) => {
      const k = Math.log(strike / 100);
      const vol = 0.2 + 0.002 * day + 0.01 * expiry + (0.2 * k * k - 0.1 * k) / Math.sqrt(expiry);
      return { expiry, strike, impliedVol: Number(vol.toFixed(4)) };
    }),
  ),
});
const market = marketOn(1);

const calibrations = {};
for (const model of ["black-scholes", "merton", "kou", "heston", "bates", "rough-bergomi", "svi", "sabr"]) {
  calibrations[model] = (await call("POST", "/v1/calibrations", { model, market })).id;
}
const ofRates = await call("POST", "/v1/calibrations", { model: "black-scholes", market }, { desk: "rates" });
for (let i = 0; i < 5; i++) await call("POST", "/v1/calibrations", { model: "black-scholes", market: marketOn(2) });
const markets = [];
for (const day of [1, 2, 3]) markets.push((await call("POST", "/v1/markets", marketOn(day))).id);
await call("PUT", "/v1/schedules/GEN", { models: ["black-scholes", "svi"] });
// More than a night reads in one round.
for (let i = 0; i <= 100; i++) await call("PUT", `/v1/schedules/${i}`, { models: ["svi"] }, { desk: "rates" });

const range = { min: -5, max: 5 };
const formula = { expression: "(x - 1)^2 + (y + 2)^2", variables: { x: range, y: range } };
const search = { islands: 2, population: 6, generations: 21 };
const book = {
  calibrationId: calibrations.heston,
  instruments: [
    { kind: "european", type: "call", strike: 100, expiry: 0.25 },
    { kind: "asian", type: "call", strike: 100, fixings: [0.125, 0.25], average: "arithmetic" },
    { kind: "barrier", type: "put", strike: 100, expiry: 0.25, barrier: 85, direction: "down", knock: "in" },
  ],
};
const submit = async (kind, request, options) => (await call("POST", `/v1/jobs/${kind}`, request, options)).id;
const train = async (seed) => (await submitJob(services, trainings, { model: "black-scholes", seed })).id;

const repeated = { path: "/v1/jobs/prices", key: "book", body: { ...book, paths: 4096 } };
repeated.id = await submit("prices", repeated.body, { "idempotency-key": repeated.key });
const ended = [repeated.id, await submit("minimizations", formula), await submit("reviews", {}), await train(1)];
await call("POST", `/v1/jobs/${ended[1]}/cancel`);
for (const asOf of ["2026-06-01", "2026-06-02"]) {
  ended.push(await submit("recalibrations", { asOf }));
  await work();
}
const { candidate } = (await call("GET", `/v1/jobs/${ended[3]}`)).result;
await createRelease(services.store, "black-scholes", { number: 1, versions: [candidate.version] }, Date.now());
await sweep(folder, Number.POSITIVE_INFINITY);

const unfinished = [];
const atOnce = () => true;
const inRound =
  (number) =>
  ({ round, shard }) =>
    round === number && shard === 0;
async function leave(name, id, interrupts, desk = "default") {
  const before = interrupted.length;
  await work(interrupts);
  if (interrupted.length === before) throw new Error(`${name} has finished`);
  unfinished.push({ name, id, desk });
}
for (const [when, interrupts] of [
  ["queued", atOnce],
  ["in its second round", inRound(1)],
]) {
  const fit = { model: "heston", market: marketOn(2), previous: calibrations.heston, optimizer: search };
  await leave(`a calibration ${when}`, await submit("calibrations", fit), interrupts);
  await leave(`a minimization ${when}`, await submit("minimizations", { ...formula, optimizer: search }), interrupts);
  await leave(`a book ${when}`, await submit("prices", { ...book, paths: 32_768, greeks: true }), interrupts);
}
const slices = { model: "svi", market, optimizer: search };
await leave("a calibration of slices in its first round", await submit("calibrations", slices), inRound(0));
await leave("a book with a target error", await submit("prices", { ...book, targetError: 0.004 }), inRound(1));
await leave("a night", await submit("recalibrations", { asOf: "2026-06-03" }), inRound(0));
const night = await submit("recalibrations", { asOf: "2026-06-03" }, { desk: "rates" });
await leave("a night on its second page", night, inRound(1), "rates");
await leave("a review", await submit("reviews", {}), atOnce);
await leave("a training after a checkpoint", await train(2), inRound(3));

const paths = [
  ...Object.values(calibrations).map((id) => `/v1/calibrations/${id}`),
  ...markets.map((id) => `/v1/markets/${id}`),
  ...ended.map((id) => `/v1/jobs/${id}`),
  ...["calibrations", "calibrations?underlying=GEN", "markets", "markets?underlying=GEN", "schedules", "jobs"]
    .concat("history?underlying=GEN&model=svi", "history?underlying=GEN&model=svi&source=nightly")
    .map((path) => `/v1/${path}`),
];
const replies = [];
for (const [desk, path] of [...paths.map((path) => ["default", path]), ["rates", `/v1/calibrations/${ofRates.id}`]]) {
  replies.push({ desk, path, body: await call("GET", path, undefined, { desk }) });
}

// In Latin-1 each byte is one character, so the documents stay text and compress with the replies.
const files = Object.fromEntries(
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort()
    .map((name) => [name, readFileSync(join(folder, name), "latin1")]),
);

for (const task of interrupted) await runTask(services, kinds, task);
await work();
for (const job of unfinished) {
  const { kind, result } = await call("GET", `/v1/jobs/${job.id}`, undefined, { desk: job.desk });
  if (!result) throw new Error(`${job.name} did not succeed`);
  Object.assign(job, { kind, result: { ...result, search: undefined, quotes: undefined } });
}
inbox.close();
rmSync(folder, { recursive: true });
const archive = { files, keys, replies, calibrations, repeated, unfinished, liveNetwork: candidate.version };
writeFileSync(new URL("0.1.0.json.br", import.meta.url), brotliCompressSync(JSON.stringify(archive)));
