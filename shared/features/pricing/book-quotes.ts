// The quotes that a book's vol risk moves, and the refit after each move.
import { median } from "../../core/numerics/statistics.ts";
import type { Services } from "../../platform/services.ts";
import type { FitSettings } from "../../quant/calibration/calibrator.ts";
import { buildSurface } from "../../quant/market/build-surface.ts";
import type { Market, PricingMarket } from "../../quant/market/market.ts";
import type { Surface } from "../../quant/market/surface.ts";
import { MODELS } from "../../quant/models/registry.ts";
import type { Asset } from "../../quant/pricers/monte-carlo/book.ts";
import type { Quotes } from "../../quant/risk/quote-risk.ts";
import { getCalibration } from "../calibrations/store.ts";
import { surfaceOf } from "../calibrations/stored-surface.ts";
import { type BookUnderlying, inSource, processOf } from "./book-sources.ts";

/** Where a model has no quotes, its own vols stand in: at these years, and these deviations from the forward. */
const TENORS = [1 / 12, 0.25, 0.5, 1, 2, 3, 5, 7, 10, 15, 20, 30];
const DEVIATIONS = [-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2];
/** Fewer expiries leave a term structure's parameters open. */
const FEWEST_TENORS = 4;
/** A shift leaves every vol at least this share of itself. */
const LEAST_VOL = 0.1;

export interface BookQuotes extends Quotes {
  surface: Surface;
}

async function ownVols(
  source: BookUnderlying,
  { process, curve, shift }: Asset,
  horizon: number,
  services: Services,
): Promise<Surface> {
  const count = Math.max(TENORS.filter((years) => years < horizon).length + 1, FEWEST_TENORS);
  const { length } = DEVIATIONS;
  const slices = TENORS.slice(0, count).map((years, i) => {
    return { expiry: years, years, forward: curve.forward(years) - shift, start: i * length, end: (i + 1) * length };
  });
  const ks = slices.flatMap(({ years }) => DEVIATIONS.map((each) => each * Math.sqrt(process.variance(years))));
  const grid = { slices, logMoneyness: Float64Array.from(ks), shift, isNormal: source.market.volType === "normal" };
  const { valuations } = await MODELS[source.model].european(source.parameters, grid, services);
  const quotes = valuations.flatMap(({ impliedVol }, i) => {
    const { expiry, forward } = slices[Math.floor(i / length)];
    return impliedVol === undefined ? [] : { expiry, strike: (forward + shift) * Math.exp(ks[i]) - shift, impliedVol };
  });
  const forwards = slices.map(({ expiry, forward }) => ({ expiry, forward }));
  return buildSurface({ shift, volType: source.market.volType, forwards, quotes } as PricingMarket as Market, "uniform")
    .surface;
}

async function fitInputs(
  source: BookUnderlying,
  asset: Asset,
  horizon: number,
  services: Services,
): Promise<[Surface, FitSettings]> {
  const { calibrationId, market } = source;
  if (calibrationId === undefined)
    return [
      market.quotes ? buildSurface(market as Market).surface : await ownVols(source, asset, horizon, services),
      {},
    ];
  const stored = await getCalibration(services.store, calibrationId);
  return [
    surfaceOf(stored),
    {
      fixed: stored.fixed,
      bounds: stored.bounds,
      exogenous: stored.exogenous,
      matchAtTheMoney: stored.matchAtTheMoney,
      pieceEnds: stored.pieceEnds,
    },
  ];
}

/** `horizon` is the last expiry of the asset's trades. */
export async function quotesOf(
  source: BookUnderlying,
  asset: Asset,
  horizon: number,
  services: Services,
): Promise<BookQuotes> {
  const [surface, settings] = await inSource(source, () => fitInputs(source, asset, horizon, services));
  // A fit's budget of time must not make two scenarios differ, nor two runs of one job.
  const tools = { surrogates: services.surrogates, now: () => 0 };
  return {
    surface,
    expiries: surface.slices.length,
    level: median(surface.vol),
    isParametric: !MODELS[source.model].localVol,
    async refit(shifts) {
      const [vol, bidVol, askVol] = [surface.vol, surface.bidVol, surface.askVol].map((vols) => {
        const moved = vols.slice();
        surface.slices.forEach(({ start, end }, expiry) => {
          for (let i = start; i < end; i++) moved[i] = Math.max(vols[i] + shifts[expiry], LEAST_VOL * vols[i]);
        });
        return moved;
      });
      const fit = await MODELS[source.model].calibrator.calibrate({ ...surface, vol, bidVol, askVol }, settings, tools);
      return processOf(source, fit.parameters);
    },
  };
}
