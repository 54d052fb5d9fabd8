import { indices, sampleOf } from "../shared/core/numerics/lists.ts";
import { Random } from "../shared/core/numerics/random.ts";
import { summariseFit } from "../shared/features/calibrations/fit-summary.ts";
import { buildSurface } from "../shared/quant/market/build-surface.ts";
import type { Market } from "../shared/quant/market/market.ts";
import type { Surface } from "../shared/quant/market/surface.ts";
import { calibrateLocalVol } from "../shared/quant/models/local-vol/calibrator.ts";
import { nameOf } from "./support/markets.ts";
import { runPeer } from "./support/peer.ts";
import { withServer } from "./support/server.ts";
import { printTable, time } from "./support/timing.ts";

/** QuantLib gives each quote a knot, and its time grows with the cube of their number. */
const PEER_STRIKES = 20;
/** A market a moment later: every vol moves by this share of itself, and by up to this share of its spread at random. */
const TICK = { level: 0.002, scatter: 0.15 };
/** Expiries, and quotes in all. */
const SIZES = [
  [12, 1200],
  [48, 4800],
  [48, 48_000],
  [192, 19_200],
];

/** With `heston`, the time includes a leverage function by particles. */
export function quantLibMs({ slices, logMoneyness, vol }: Surface, heston?: object): number {
  const daily = new Map(slices.map((slice) => [Math.max(Math.round(365 * slice.years), 1), slice]));
  return runPeer<{ ms: number }>("local-vol.py", {
    heston,
    slices: Array.from(daily, ([days, { start, end }]) => ({
      days,
      strikes: sampleOf(Array.from(logMoneyness.subarray(start, end), Math.exp), PEER_STRIKES),
      vols: sampleOf([...vol.subarray(start, end)], PEER_STRIKES),
    })),
  }).ms;
}

/** A skewed surface to two years, from three standard deviations below the forward to two above. */
function marketOfSize(expiries: number, quotes: number): Market {
  const strikes = quotes / expiries;
  const all = indices(quotes).map((i) => {
    const expiry = (2 * (1 + Math.floor(i / strikes))) / expiries;
    const z = (5 * (i % strikes)) / strikes - 3;
    const impliedVol = 0.2 * Math.sqrt(1 - 0.3 * z + 0.05 * z * z);
    return { expiry, strike: Math.exp(0.2 * z * Math.sqrt(expiry)), impliedVol };
  });
  return { underlying: "SKEW", asOf: "2026-06-01", spot: 1, rate: 0, dividendYield: 0, quotes: all };
}

function ticked(surface: Surface): Surface {
  const random = new Random(1);
  const { vol, bidVol, askVol } = surface;
  const moves = vol.map(
    (value, i) => TICK.level * value + TICK.scatter * random.uniform(-1, 1) * (askVol[i] - bidVol[i] || 0),
  );
  const moved = (vols: Float64Array): Float64Array => vols.map((value, i) => value + moves[i]);
  return { ...surface, vol: moved(vol), bidVol: moved(bidVol), askVol: moved(askVol) };
}

/** The fit alone, a refit, and the request over HTTP, beside QuantLib's Andreasen-Huge; then its growth with size. */
export async function benchLocalVol(markets: Market[]): Promise<void> {
  const rows: Record<string, string | number>[] = [];
  for (const market of markets) {
    const { surface } = buildSurface(market);
    const { modelVols, parameters: previous } = calibrateLocalVol(surface);
    const { rmse, withinSpread } = summariseFit(surface, modelVols, 0);
    const later = ticked(surface);
    rows.push({
      "Market, quotes": nameOf(market),
      Fitted: `${surface.vol.length} on ${surface.slices.length}`,
      "Inside, %": withinSpread === undefined ? "–" : 100 * withinSpread,
      RMSE: 100 * rmse,
      Fit: (await time(() => calibrateLocalVol(surface))).p50,
      Refit: (await time(() => calibrateLocalVol(later, { previous }))).p50,
      QuantLib: quantLibMs(surface),
    });
  }
  await withServer(async ({ call }) => {
    for (const [i, market] of markets.entries()) {
      const body = Buffer.from(JSON.stringify({ model: "local-vol", market, store: false, detail: "summary" }));
      const { p50 } = await time(() => call("/v1/calibrations", body));
      Object.assign(rows[i], { HTTP: p50, "Times faster over HTTP": Number(rows[i].QuantLib) / p50 });
    }
  });
  printTable("Local vol, in ms; RMSE in vol points", rows);

  const growth = [];
  for (const [expiries, quotes] of SIZES) {
    const { surface } = buildSurface(marketOfSize(expiries, quotes));
    growth.push({
      Expiries: expiries,
      Quotes: surface.vol.length,
      Fit: (await time(() => calibrateLocalVol(surface))).p50,
    });
  }
  printTable("Local vol by size, in ms", growth);
}
