import { normalDensity } from "../../core/numerics/normal.ts";
import { median } from "../../core/numerics/statistics.ts";
import { InputError } from "../../errors.ts";
import { blackVega } from "./black.ts";
import type { Weighting } from "./market.ts";
import type { Surface } from "./surface.ts";

/** As a share of a vol, for a market that is mostly locked. */
const MIN_TYPICAL_SPREAD = 5e-4;
/** Keeps the weight of a far wing positive where its vega underflows. */
const MIN_VEGA = 1e-12;

/** 1 / (spread² + typical²): a tight or locked quote counts at most twice as much as a typical one. */
function weighBySpread({ vol, bidVol, askVol, weight }: Surface): void {
  const spreads = new Float64Array(weight.length);
  let count = 0;
  for (let i = 0; i < weight.length; i++) if (askVol[i] >= bidVol[i]) spreads[count++] = askVol[i] - bidVol[i];
  const typical = Math.max(median(spreads.subarray(0, count)), MIN_TYPICAL_SPREAD * vol[0]);
  for (let i = 0; i < weight.length; i++)
    weight[i] /= (askVol[i] >= bidVol[i] ? askVol[i] - bidVol[i] : typical) ** 2 + typical ** 2;
}

function weighByVega({ slices, logMoneyness, strike, vol, weight, isNormal }: Surface): void {
  for (const { years, forward, start, end } of slices) {
    const root = Math.sqrt(years);
    for (let i = start; i < end; i++) {
      const vega = isNormal
        ? normalDensity((strike[i] - forward) / (vol[i] * root))
        : blackVega(logMoneyness[i], vol[i] * root);
      weight[i] *= Math.max(root * vega, MIN_VEGA);
    }
  }
}

/** Multiplies the callers' weights, which the surface holds, by those of the weighting, and scales them to average 1. */
export function applyWeighting(surface: Surface, hasSpreads: boolean, asked?: Weighting): Weighting {
  const weighting = asked ?? (hasSpreads ? "spread" : "uniform");
  if (weighting === "spread" && !hasSpreads) {
    const message = 'Weighting by spread needs quotes with a bid and an ask: choose "uniform" or "vega"';
    throw new InputError("invalid-request", message, ["weighting"]);
  }
  if (weighting === "spread") weighBySpread(surface);
  if (weighting === "vega") weighByVega(surface);
  const { weight } = surface;
  let sum = 0;
  for (let i = 0; i < weight.length; i++) sum += weight[i];
  if (sum !== weight.length) for (let i = 0; i < weight.length; i++) weight[i] *= weight.length / sum;
  return weighting;
}
