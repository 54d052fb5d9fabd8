import { median } from "../shared/core/numerics/statistics.ts";
import type { GlobalCalibration } from "../shared/features/calibrations/job-schemas.ts";
import { minimizations } from "../shared/features/search/minimization-job.ts";
import { transientServices } from "../shared/features/transient-services.ts";
import type { Job } from "../shared/platform/jobs/schemas.ts";
import { MemoryStore } from "../shared/platform/storage/memory-store.ts";
import { buildSurface } from "../shared/quant/market/build-surface.ts";
import type { Market } from "../shared/quant/market/market.ts";
import { runJobHere } from "./support/in-process.ts";
import { nameOf } from "./support/markets.ts";
import { runPeer } from "./support/peer.ts";
import { withServer } from "./support/server.ts";
import { figure, printTable, time } from "./support/timing.ts";

const LARGE = { islands: 16, population: 60, generations: 40 };

/** The median time and the worst RMSE over seeds, after one run that warms the workers. */
function timeJobs(
  workers: number,
  model: string,
  market: Market,
  runs: number,
  optimizer = {},
): Promise<{ ms: number; rmse: number }> {
  return withServer(async ({ job }) => {
    const timed: { result: GlobalCalibration; ms: number }[] = [];
    for (let seed = 0; seed <= runs; seed++) {
      timed.push(
        await job("calibrations", {
          model,
          market,
          weighting: "uniform",
          optimizer: { warmStart: false, ...optimizer, seed },
        }),
      );
    }
    return {
      ms: median(timed.slice(1).map(({ ms }) => ms)),
      rmse: Math.max(...timed.map(({ result }) => result.fit.rmse)),
    };
  }, workers);
}

function sciPy(market: Market): { ms: number; rmse: number } {
  const { slices, logMoneyness, vol } = buildSurface(market).surface;
  const quotes = slices.flatMap(({ years, start, end }) =>
    Array.from(vol.subarray(start, end), (each, i) => ({
      days: Math.round(365 * years),
      moneyness: Math.exp(logMoneyness[start + i]),
      vol: each,
    })),
  );
  return runPeer("evolution.py", quotes);
}

function latencyUnderLoad(market: Market): Promise<string> {
  return withServer(async ({ call }) => {
    const optimizer = { ...LARGE, generations: 10_000 };
    const { id } = await call<Job>("/v1/jobs/calibrations", { model: "bates", market, optimizer });
    const { p50, p99 } = await time(() => call("/v1/calibrations", { model: "heston", market }), 6);
    if ((await call<Job>(`/v1/jobs/${id}`)).status !== "running") throw new Error("The workers were not kept busy");
    return `p50 ${figure(p50)} ms, p99 ${figure(p99)} ms`;
  });
}

async function storeCallsPerShard(islands: number): Promise<string> {
  let calls = 0;
  const store = new Proxy(new MemoryStore(), {
    get(target, name: "get") {
      calls++;
      return target[name].bind(target);
    },
  });
  const optimizer = { islands, population: 4, generations: 20, polish: false };
  const { tasks } = await runJobHere(
    minimizations,
    { expression: "x^2", variables: { x: { min: -1, max: 1 } }, optimizer },
    transientServices(store),
  );
  return figure(calls / tasks);
}

/** The slow path, through the real server. */
export async function benchJobs([market]: Market[]): Promise<void> {
  const [ours, theirs] = [await timeJobs(2, "heston", market, 15), sciPy(market)];
  const [one, two] = [await timeJobs(1, "bates", market, 3, LARGE), await timeJobs(2, "bates", market, 3, LARGE)];
  const show = ({ ms, rmse }: { ms: number; rmse: number }): string =>
    `${figure(ms)} ms, RMSE ${figure(100 * rmse, 4)}`;
  const results = {
    "Heston DE job, submission to result": show(ours),
    "SciPy's DE over QuantLib": `${show(theirs)}: ${figure(theirs.ms / ours.ms)} times as long`,
    "Bates on 16 islands: one worker, two": `${figure(one.ms)} ms, ${figure(two.ms)} ms: ${figure(one.ms / two.ms)} times`,
    "A stored Heston calibration while a job fills the workers": await latencyUnderLoad(market),
    "Store calls a shard, at 10, 100 and 1,000 shards": (
      await Promise.all([10, 100, 1000].map(storeCallsPerShard))
    ).join(", "),
  };
  printTable(
    `Jobs on ${nameOf(market)} quotes`,
    Object.entries(results).map(([Case, Result]) => ({ Case, Result })),
  );
}
