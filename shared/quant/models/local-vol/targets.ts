// The quotes as the fit reads them. Errors are in log price, which is nearly linear in the log of local vol far into
// the wings, and needs no implied vol.
import { blackPrices, blackVega } from "../../market/black.ts";
import type { Surface } from "../../market/surface.ts";
import { SMALLEST_SHARE } from "./prices.ts";
import { SPLINE_ORDER } from "./spline.ts";
import type { StrikeGrid } from "./strike-grid.ts";
import type { ExpiryLevel } from "./term-structure.ts";

/** A half-spread counts as at least this share of the noise. A locked quote has none, and is a mark. */
const LEAST_HALF_SPREAD = 0.05;
/** A bid counts as at least this share of the ask, which keeps its log finite. */
const LEAST_BID = 0.05;

/** A column for each, in the order of the surface's quotes. */
export interface Targets {
  /** The first of the nodes that give its price, their weights, and what it is worth today on the grid. */
  nodes: Int32Array;
  nodeWeights: Float64Array;
  pricesToday: Float64Array;
  mids: Float64Array;
  /** Added to a price before its log is taken, so that one lost in the solver's error counts for nothing. */
  floors: Float64Array;
  logMids: Float64Array;
  /** Turns an error in log price into one in units of the noise. */
  midScales: Float64Array;
  weights: Float64Array;
  spreadCentres: Float64Array;
  /** One over the half-spread in log price, or 0 where there is no spread. */
  spreadScales: Float64Array;
  hasSpreads: boolean;
}

/** `noise` is the usual error of a quote in vol. The quotes of an expiry that the others outvote get scales of 0. */
export function targetsOf(surface: Surface, grid: StrikeGrid, noise: number, levels: readonly ExpiryLevel[]): Targets {
  const { slices, logMoneyness, vol, bidVol, askVol, weight: weights } = surface;
  const count = vol.length;
  const pricesAt = (vols: Float64Array): Float64Array => {
    const totalVols = new Float64Array(count);
    for (const { years, start, end } of slices) {
      const root = Math.sqrt(years);
      for (let i = start; i < end; i++) totalVols[i] = root * (vols[i] || vol[i] * Number.EPSILON);
    }
    return blackPrices(logMoneyness, totalVols);
  };
  const hasSpreads = askVol.some((ask, i) => ask > bidVol[i]);
  const mids = pricesAt(vol);
  const [bids, asks] = hasSpreads ? [pricesAt(bidVol), pricesAt(askVol)] : [mids, mids];
  const [pricesToday, floors, logMids, midScales, spreadCentres, spreadScales] = Array.from(
    { length: 6 },
    () => new Float64Array(count),
  );
  const nodes = new Int32Array(count);
  const nodeWeights = new Float64Array(SPLINE_ORDER * count);

  slices.forEach(({ years, start, end }, slice) => {
    const root = Math.sqrt(years);
    const { deviation, isCrossed } = levels[slice];
    const floor = SMALLEST_SHARE * deviation;
    let node = grid.centre;
    for (let i = start; i < end; i++) {
      const k = logMoneyness[i];
      const strike = Math.exp(k);
      node = grid.nodeBelow(strike, node);
      nodes[i] = node;
      grid.weights(node, strike, nodeWeights, SPLINE_ORDER * i);
      for (let j = 0; j < SPLINE_ORDER; j++)
        pricesToday[i] += nodeWeights[SPLINE_ORDER * i + j] * grid.intrinsic(node + j, k);

      floors[i] = floor;
      if (isCrossed) continue;
      logMids[i] = Math.log(mids[i] + floor);
      const logNoise = (noise * root * blackVega(k, vol[i] * root) + floor) / (mids[i] + floor);
      midScales[i] = 1 / logNoise;
      if (!(askVol[i] > bidVol[i])) continue;
      const logAsk = Math.log(asks[i] + floor);
      const logBid = Math.log(Math.max(bids[i] || 0, LEAST_BID * asks[i]) + floor);
      spreadCentres[i] = (logAsk + logBid) / 2;
      spreadScales[i] = 1 / Math.max((logAsk - logBid) / 2, LEAST_HALF_SPREAD * logNoise);
    }
  });
  return {
    nodes,
    nodeWeights,
    pricesToday,
    mids,
    floors,
    logMids,
    midScales,
    weights,
    spreadCentres,
    spreadScales,
    hasSpreads,
  };
}
