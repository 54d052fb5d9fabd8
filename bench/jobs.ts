// The slow path, through the real server: `npm run build && npx tsx bench/jobs.ts [peer] [scaling] [latency] [calls]`.
// The peer needs QuantLib and SciPy in the Python named by $PYTHON, by default python3.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { GlobalCalibration } from "../shared/contract/global-calibration.ts";
import type { Job } from "../shared/contract/jobs.ts";
import { minimizations } from "../shared/jobs/minimizations.ts";
import { readTask, runTask } from "../shared/jobs/run-task.ts";
import { submitJob } from "../shared/jobs/submit.ts";
import { median, quantile } from "../shared/numerics/statistics.ts";
import type { Services } from "../shared/service/services.ts";
import { MemoryStore } from "../shared/storage/memory-store.ts";

// Eight expiries of thirteen strikes, on an SSVI surface that Heston cannot fit exactly.
const QUOTES = [14, 42, 77, 168, 259, 350, 532, 714].flatMap((days) =>
  Array.from({ length: 13 }, (_, i) => {
    const years = days / 365;
    const k = 0.07 * (i - 7) * years ** 0.3;
    const [x, rho] = [(4.4 * k) / years ** 0.45, -0.65];
    const variance = 0.5 * (1 + rho * x + Math.hypot(x + rho, Math.sqrt(1 - rho ** 2)));
    return { days, moneyness: Math.exp(k), vol: (0.24 + 0.08 * Math.exp(-6 * years)) * Math.sqrt(variance) };
  }),
);
const market = {
  underlying: "BENCH",
  asOf: "2026-06-01",
  spot: 1,
  rate: 0,
  dividendYield: 0,
  quotes: QUOTES.map(({ days, moneyness, vol }) => ({ expiry: days / 365, strike: moneyness, impliedVol: vol })),
};

type Call = <Reply>(path: string, body?: object) => Promise<Reply>;

async function withServer<Result>(workers: number, measure: (call: Call) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "smilefit-"));
  const options = ["--port", "0", "--data", folder, "--workers", String(workers)];
  const server = spawn(process.execPath, ["dist/cli.js", "serve", ...options], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const url = /http:[\d./:]+/.exec(String(await once(server.stdout, "data")))?.[0];
    return await measure(async (path, body) => {
      const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
      const reply = await fetch(url + path, body && post);
      if (!reply.ok) throw new Error(await reply.text());
      return reply.json();
    });
  } finally {
    server.kill();
    await once(server, "exit");
    rmSync(folder, { recursive: true });
  }
}

async function timeJob(call: Call, model: string, optimizer: object): Promise<{ ms: number; rmse: number }> {
  const start = performance.now();
  const request = { model, market, optimizer: { warmStart: false, ...optimizer } };
  let job = await call<Job<GlobalCalibration>>("/v1/jobs/calibrations", request);
  while (!job.endedAt) job = await call(`/v1/jobs/${job.id}?wait=25`);
  if (!job.result) throw new Error(job.error?.detail);
  // A long wait looks for the end only now and then, so a long job is timed by the server.
  const ms = performance.now() - start;
  return { ms: ms < 1000 ? ms : Date.parse(job.endedAt) - Date.parse(job.createdAt), rmse: job.result.fit.rmse };
}

async function medianJob(
  call: Call,
  model: string,
  runs: number,
  optimizer = {},
): Promise<{ ms: number; rmse: number }> {
  const timed = [];
  for (let seed = 0; seed <= runs; seed++) timed.push(await timeJob(call, model, { ...optimizer, seed }));
  // The first run warms the workers.
  return { ms: median(timed.slice(1).map(({ ms }) => ms)), rmse: Math.max(...timed.map(({ rmse }) => rmse)) };
}

const LARGE = { islands: 16, population: 60, generations: 40 };

const SECTIONS: Record<string, () => Promise<void>> = {
  async peer() {
    const ours = await withServer(2, (call) => medianJob(call, "heston", 15));
    const printed = execFileSync(process.env.PYTHON ?? "python3", ["bench/peers/evolution.py"], {
      input: JSON.stringify(QUOTES),
    });
    const theirs = JSON.parse(String(printed));
    console.table({ "Heston DE job": ours, "SciPy over QuantLib": theirs });
    console.log(`${(theirs.ms / ours.ms).toFixed(0)} times faster`);
  },

  async scaling() {
    const one = await withServer(1, (call) => medianJob(call, "bates", 3, LARGE));
    const two = await withServer(2, (call) => medianJob(call, "bates", 3, LARGE));
    console.table({ "Bates, one worker": one, "Bates, two workers": two });
    console.log(`Two workers are ${(one.ms / two.ms).toFixed(2)} times one`);
  },

  latency: () =>
    withServer(2, async (call) => {
      const optimizer = { ...LARGE, generations: 10_000 };
      const { id } = await call<Job>("/v1/jobs/calibrations", { model: "bates", market, optimizer });
      const times: number[] = [];
      while (times.length < 1100) {
        const start = performance.now();
        await call("/v1/calibrations", { model: "heston", market });
        times.push(performance.now() - start);
      }
      if ((await call<Job>(`/v1/jobs/${id}`)).status !== "running") throw new Error("The workers were not kept busy");
      const [p50, p99] = [0.5, 0.99].map((share) => quantile(times.slice(100), share).toFixed(1));
      console.log(`The fast path, stored, while a job fills the workers: median ${p50} ms, p99 ${p99} ms`);
    }),

  async calls() {
    for (const islands of [10, 100, 1000]) {
      let calls = 0;
      const bodies: string[] = [];
      const store = new Proxy(new MemoryStore(), {
        get(target, name: "get") {
          calls++;
          return target[name].bind(target);
        },
      });
      const queue = { send: async (sent: readonly string[]) => void bodies.push(...sent) };
      const services = { store, queue, now: Date.now } as unknown as Services;
      const optimizer = { islands, population: 4, generations: 20, polish: false };
      await submitJob(services, minimizations, { expression: "x^2", variables: { x: { min: -1, max: 1 } }, optimizer });
      for (const body of bodies) await runTask(services, [minimizations], readTask(body));
      console.log(`${islands} shards a round: ${(calls / bodies.length).toFixed(2)} store calls a shard`);
    }
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS)) await SECTIONS[name]();
