import { Random } from "../shared/core/numerics/random.ts";
import type { Fit } from "../shared/quant/calibration/calibrator.ts";
import { meanSquare } from "../shared/quant/calibration/objective.ts";
import { buildSurface } from "../shared/quant/market/build-surface.ts";
import type { Market } from "../shared/quant/market/market.ts";
import type { Surface } from "../shared/quant/market/surface.ts";
import { piecewiseHeston } from "../shared/quant/models/piecewise-heston/cumulant.ts";
import { MODELS } from "../shared/quant/models/registry.ts";
import { shippedSurrogates } from "../shared/quant/surrogate/surrogates.ts";
import { STREAMS } from "../shared/quant/training/streams.ts";
import { quantLib } from "./fast-path.ts";
import { nameOf } from "./support/markets.ts";
import { printTable, time } from "./support/timing.ts";

const tools = { surrogates: shippedSurrogates, now: () => performance.now() };
/** QuantLib takes minutes on more. */
const MOST_PEER_QUOTES = 500;
const NOISE = 0.001;
const NOISY_COPIES = 20;

const calibrate = (surface: Surface, model = piecewiseHeston.name): Promise<Fit> =>
  MODELS[model].calibrator.calibrate(surface, {}, tools);
const piecesOf = ({ parameters: { pieces } }: Fit): Record<string, number>[] => (Array.isArray(pieces) ? pieces : []);
const vectorOf = (fit: Fit): number[] =>
  [fit.parameters, ...piecesOf(fit)].flatMap(Object.values).filter((value) => typeof value === "number");

/** The largest relative move of any parameter, over copies of the market with noise in every vol. */
async function largestMove(surface: Surface, before: number[]): Promise<number> {
  const random = new Random(STREAMS.benchmark);
  let largest = 0;
  for (let copy = 0; copy < NOISY_COPIES; copy++) {
    const after = vectorOf(await calibrate({ ...surface, vol: surface.vol.map((vol) => random.normal(vol, NOISE)) }));
    largest = Math.max(largest, ...after.map((value, i) => Math.abs(value / before[i] - 1)));
  }
  return largest;
}

/** Piecewise Heston beside Heston, and beside QuantLib's PiecewiseTimeDependentHestonModel on the same pieces. */
export async function benchPiecewise(markets: Market[]): Promise<void> {
  const rows: Record<string, string | number>[] = [];
  for (const market of markets) {
    const { surface } = buildSurface(market, "uniform");
    const rmseOf = ({ modelVols }: Fit): number => 100 * Math.sqrt(meanSquare(surface, modelVols));
    const found = await calibrate(surface);
    const ends = piecesOf(found).map(({ until }) => until);
    const { p50 } = await time(() => calibrate(buildSurface(market, "uniform").surface), 2);
    const peer = surface.vol.length <= MOST_PEER_QUOTES ? quantLib(piecewiseHeston.name, market, { ends }) : undefined;
    rows.push({
      "Market, quotes": nameOf(market),
      Pieces: ends.length,
      "In-process p50": p50,
      RMSE: rmseOf(found),
      "Heston's RMSE": rmseOf(await calibrate(surface, piecewiseHeston.constant.name)),
      "Largest move under noise, %": 100 * (await largestMove(surface, vectorOf(found))),
      ...(peer && { QuantLib: peer.ms, "Its RMSE": 100 * peer.rmse, "Times faster": peer.ms / p50 }),
    });
  }
  printTable(`Piecewise Heston (milliseconds; RMSE in vol points; noise of ${100 * NOISE} vol points)`, rows);
}
