// Vols and prices at any expiry, tenor and strike of a swaption cube.
import { checkBudget } from "../../core/numerics/budget.ts";
import { groupBy } from "../../core/numerics/lists.ts";
import { faultAt, InputError, listed } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import type { Curve } from "../../quant/market/curves.ts";
import { tenorAsYears } from "../../quant/market/fit-range.ts";
import { swapLength } from "../../quant/market/swap-rate.ts";
import { BASIS_POINT, rateAt, ratesOf } from "../../quant/market/swaps.ts";
import { layersAround, swapBetween, swaptionValue, type Weighted } from "../../quant/pricers/smiles/cube.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { sourceWarnings } from "../pricing/source.ts";
import { type Layer, layersOf } from "./layers.ts";
import { MAX_SWAPTIONS, type Swaption, type SwaptionPrice, type Swaptions, type SwaptionsRequest } from "./schemas.ts";

interface Placed extends Pick<SwaptionPrice, "years" | "forward" | "strike" | "vol"> {
  swaption: Swaption;
  around: Weighted<Layer>[];
  /** NaN where it is not known. */
  annuity: number;
  pointer: string;
}

const NO_ANNUITY: Warning = {
  code: "no-annuity",
  message:
    "Some swaptions have a vol and no price, since their annuity is not known: give rate, rateCurve or annuities",
};

function swaptionsOf({ swaptions, grid }: SwaptionsRequest, layers: readonly Layer[]): Swaption[] {
  if (swaptions && grid) throw faultAt(["grid"], "Give swaptions or grid, not both");
  if (swaptions) return swaptions;
  const {
    expiries = layers[0].calibration.forwards.map(({ expiry }) => expiry),
    tenors = layers.map(({ tenor }) => tenor),
    strikes = [],
    offsetsBp = strikes.length > 0 ? [] : [0],
  } = grid ?? {};
  const places = [...offsetsBp.map((offsetBp) => ({ offsetBp })), ...strikes.map((strike) => ({ strike }))];
  if (expiries.length * tenors.length * places.length > MAX_SWAPTIONS)
    throw new InputError("too-large", `A grid may have at most ${MAX_SWAPTIONS} swaptions`, ["grid"]);
  return expiries.flatMap((expiry) => tenors.flatMap((tenor) => places.map((place) => ({ expiry, tenor, ...place }))));
}

const refusal = (
  { swaption: { expiry, tenor }, pointer }: Pick<Placed, "swaption" | "pointer">,
  detail: string,
): InputError => faultAt(pointer, `At ${expiry} into ${tenor}, ${detail}`);

function placed(swaption: Swaption, pointer: string, layers: readonly Layer[], rates: Curve): Placed {
  checkBudget();
  const at = { swaption, pointer };
  if (swaption.strike !== undefined && swaption.offsetBp !== undefined)
    throw refusal(at, "give strike or offsetBp, not both");
  const length = swapLength(swaption);
  const around = layersAround(layers, length);
  const { carry, calibration } = around[0].layer;
  const years = carry.years(tenorAsYears(swaption.expiry), pointer);
  const swap = swapBetween(around, { years, length, frequency: calibration.fixedFrequency, rates });
  if (Number.isNaN(swap.forward))
    throw refusal(
      at,
      "the cube has no forward swap rate: give rate or rateCurve, or quote a second expiry at each tenor",
    );
  const { forward = rateAt(swap.forward), annuity = swap.annuity, offsetBp = 0 } = swaption;
  const { strike = rateAt(forward, offsetBp) } = swaption;
  return { ...at, around, years, forward, annuity, strike, vol: 0 };
}

/** Adds one layer's share to the vol of each swaption that is read from it, and gives its warnings. */
async function addVols(layer: Layer, shares: readonly { each: Placed; weight: number }[]): Promise<Warning[]> {
  const { reader, source, tenor } = layer;
  const points = shares.map(({ each }) => {
    const forward = layer.forwardAt(each.years) as number;
    const logMoneyness = Math.log1p((each.strike - each.forward) / (forward + reader.shift));
    if (!Number.isFinite(logMoneyness))
      throw refusal(each, `the strike ${each.strike} is too far below the forward: fit the cube with a larger shift`);
    return { years: each.years, forward, k: logMoneyness, logMoneyness };
  });
  (await reader.vols(points)).forEach((vol, i) => {
    const { each, weight } = shares[i];
    if (Number.isNaN(vol))
      throw refusal(each, `the model of the tenor ${tenor} gives no vol at the strike ${each.strike}`);
    each.vol += weight * vol;
  });
  const horizon = points.reduce((latest, { years }) => Math.max(latest, years), 0);
  const ofPrices = [...reader.warnings, ...sourceWarnings(source, horizon, points)];
  const ofFit = layer.calibration.id ? [] : layer.calibration.warnings;
  return [...ofFit, ...ofPrices.filter(({ code }) => !ofFit.some((each) => each.code === code))].map(
    ({ code, message }) => ({
      code,
      message: `Tenor ${tenor}: ${message}`,
    }),
  );
}

function priced(each: Placed): SwaptionPrice {
  const { swaption, around, years, forward, strike, vol, annuity } = each;
  const { expiry, tenor, notional = 1, type = strike < forward ? "receiver" : "payer" } = swaption;
  const read = {
    expiry,
    years,
    tenor,
    type,
    forward,
    strike,
    offsetBp: Number(((strike - forward) / BASIS_POINT).toFixed(8)),
    vol,
  };
  if (Number.isNaN(annuity)) return read;
  const shift = Math.max(...around.map(({ layer }) => layer.reader.shift));
  if (Math.min(forward, strike) + shift <= 0)
    throw refusal(
      each,
      "the forward and the strike must be above zero after the shift: fit the cube with a larger one",
    );
  const point = {
    forward: forward + shift,
    k: Math.log((strike + shift) / (forward + shift)),
    years,
    isNormal: around[0].layer.reader.isNormal,
  };
  const { price, delta, vega } = swaptionValue(point, vol, type === "payer" ? 1 : -1);
  const size = notional * annuity;
  return { ...read, annuity, price: size * price, delta: size * delta, vega: size * vega };
}

function beyondTenors(all: readonly Placed[]): Warning[] {
  const tenors = new Set(
    all.flatMap(({ swaption: { tenor }, around }) =>
      around.length === 1 && around[0].layer.tenor !== tenor ? tenor : [],
    ),
  );
  const message = `The quoted tenors do not reach ${listed([...tenors])}, which take the smile of the nearest`;
  return tenors.size > 0 ? [{ code: "beyond-quoted-tenors", message }] : [];
}

export async function priceSwaptions(request: SwaptionsRequest, services: Services): Promise<Swaptions> {
  const layers = await layersOf(request, services);
  const rates = ratesOf(layers[0].source.market);
  const all = swaptionsOf(request, layers).map((swaption, i) =>
    placed(swaption, request.swaptions ? `/swaptions/${i}` : "/grid", layers, rates),
  );
  const shares = all.flatMap((each) => each.around.map((share) => ({ each, ...share })));
  const warnings = beyondTenors(all);
  for (const [layer, own] of groupBy(shares, (share) => share.layer)) warnings.push(...(await addVols(layer, own)));
  if (all.some(({ annuity }) => Number.isNaN(annuity))) warnings.push(NO_ANNUITY);
  const { underlying, asOf, volType, source } = layers[0].calibration;
  const fits = layers.map(({ tenor, calibration: { id, model, shift, parameters, fit } }) => {
    const { rmse, maxError, quotesUsed } = fit;
    return { tenor, id, model, shift, parameters, rmse, maxError, quotesUsed };
  });
  return { underlying, asOf, volType, source, data: all.map(priced), fits, warnings };
}
