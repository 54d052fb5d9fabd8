import { setTimeout as sleep } from "node:timers/promises";
import type { Calibration } from "../shared/features/calibrations/schemas.ts";
import { FourierCalibration } from "../shared/quant/calibration/fourier-calibration.ts";
import { descend } from "../shared/quant/calibration/multi-start.ts";
import { meanSquare } from "../shared/quant/calibration/objective.ts";
import { buildSurface } from "../shared/quant/market/build-surface.ts";
import type { Market } from "../shared/quant/market/market.ts";
import { MODELS, modelsWith } from "../shared/quant/models/registry.ts";
import { shippedSurrogates } from "../shared/quant/surrogate/surrogates.ts";
import { nameOf, variantsOf } from "./support/markets.ts";
import { runPeer } from "./support/peer.ts";
import { withServer } from "./support/server.ts";
import { figure, printTable, type Timing, time } from "./support/timing.ts";

const tools = { surrogates: shippedSurrogates, now: () => performance.now() };
/** The server warms itself while it is idle. */
const WARM_UP_MS = 6000;
/** Long enough for the warm-up before it to make the thousands of calls that V8 needs. */
const SECONDS = 4;
const IN_QUANTLIB = ["heston", "bates", "svi", "sabr"];
/** As desks run it, and as the peer does. */
const FIXED: Record<string, Record<string, number>> = { sabr: { beta: 1 } };

interface PeerFit {
  ms: number;
  rmse: number;
}

interface Case {
  model: string;
  variants: Market[];
  fixed?: Record<string, number>;
  peer?: PeerFit;
  inProcess: Timing;
}

export function quantLib(model: string, market: Market, options?: object): PeerFit {
  const { slices, logMoneyness, vol } = buildSurface(market).surface;
  return runPeer("calibration.py", {
    model,
    options,
    slices: slices.map(({ years, start, end }) => ({
      days: Math.max(Math.round(365 * years), 1),
      strikes: Array.from(logMoneyness.subarray(start, end), Math.exp),
      vols: [...vol.subarray(start, end)],
    })),
  });
}

/** Each model on each market: from a market in memory to a fit, over HTTP, and in QuantLib. */
export async function benchFastPath(markets: Market[], models: string[]): Promise<void> {
  // All but HTTP goes first: it blocks this process for longer than the server keeps a connection open.
  const cases: Case[] = [];
  for (const model of models) {
    for (const market of markets) {
      const [variants, fixed] = [variantsOf(market), FIXED[model]];
      const calibrate = (run: number): unknown =>
        MODELS[model].calibrator.calibrate(
          buildSurface(variants[run % variants.length], "uniform").surface,
          { fixed },
          tools,
        );
      const peer = IN_QUANTLIB.includes(model) ? quantLib(model, market) : undefined;
      cases.push({ model, variants, fixed, peer, inProcess: await time(calibrate, SECONDS) });
    }
  }
  const rows: Record<string, string | number>[] = [];
  await withServer(async ({ call }) => {
    await sleep(WARM_UP_MS);
    for (const { model, variants, fixed, peer, inProcess } of cases) {
      const bodies = variants.map((market) =>
        Buffer.from(JSON.stringify({ model, market, fixed, weighting: "uniform", store: false, detail: "summary" })),
      );
      const http = await time((run) => call("/v1/calibrations", bodies[run % bodies.length]), SECONDS);
      const { fit } = await call<Calibration>("/v1/calibrations", bodies[0]);
      rows.push({
        Model: model,
        "Market, quotes": nameOf(variants[0]),
        "In-process p50, p99": `${figure(inProcess.p50)}, ${figure(inProcess.p99)}`,
        "HTTP p50, p99": `${figure(http.p50)}, ${figure(http.p99)}`,
        RMSE: 100 * fit.rmse,
        ...(peer && {
          QuantLib: peer.ms,
          "Its RMSE": 100 * peer.rmse,
          "Times faster: in-process, HTTP": `${figure(peer.ms / inProcess.p50)}, ${figure(peer.ms / http.p50)}`,
        }),
      });
    }
  });
  printTable("The fast path (milliseconds; RMSE in vol points)", rows);
}

/** The same pricer and polish without the network: from the model's likeliest start, and from all of its starts. */
export async function benchNetwork(markets: Market[], models: string[]): Promise<void> {
  const rows: Record<string, string | number>[] = [];
  for (const model of modelsWith("cumulant")
    .map(({ cumulant }) => cumulant)
    .filter(({ name }) => models.includes(name))) {
    for (const market of markets) {
      const { surface } = buildSurface(market, "uniform");
      const fromStarts = (count: number) => () => {
        const calibration = new FourierCalibration(model, surface);
        const { best, iterations } = descend(calibration.objective, calibration.otherStarts().slice(0, count));
        return calibration.polishedFit(best, { iterations });
      };
      const ways = {
        "Network and polish": () => MODELS[model.name].calibrator.calibrate(surface, {}, tools),
        "One fixed start": fromStarts(1),
        "All fixed starts": fromStarts(Infinity),
      };
      const row: Record<string, string> = { Model: model.name, "Market, quotes": nameOf(market) };
      for (const [name, way] of Object.entries(ways)) {
        const { modelVols, solver } = await way();
        row[name] =
          `${figure((await time(way, 0.5)).p50)}, ${solver.iterations}, ${figure(100 * Math.sqrt(meanSquare(surface, modelVols)))}`;
      }
      rows.push(row);
    }
  }
  printTable("What the network adds (milliseconds, steps, RMSE in vol points)", rows);
}
