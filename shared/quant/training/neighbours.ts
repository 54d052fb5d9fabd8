// Synthetic markets drawn around a real one.

import type { Random } from "../../core/numerics/random.ts";
import { mean } from "../../core/numerics/statistics.ts";
import type { FourierCalibration } from "../calibration/fourier-calibration.ts";
import type { Grid, Smiles } from "../market/surface.ts";
import { ImpliedVols } from "../pricers/fourier/implied-vols.ts";

/** How far a neighbour's parameters stray: a share of the gap between two real optima, and a step in each coordinate. */
const GAP_SHARE = 0.4;
const STEP = 0.12;
/** Standard deviations of the logs of the first expiry, of all expiries, of the strikes' range, and of each weight. */
const SCATTER = { frontExpiry: 0.25, expiries: 0.06, strikes: 0.08, weight: 0.1 };
/** How far the forward moves, in standard deviations of spot at the first expiry. */
const FORWARD_MOVE = 0.15;
/** The real fit errors are scaled by 1 ± `scale`, and get fresh noise of up to `noise` times their typical size. */
const ERRORS = { scale: 0.25, noise: 0.3 };
const PRICER_TOLERANCE = 1e-3;

/** The layout on another day: expiries nearer or further, the forward moved, and strikes that follow the vol level. */
function shiftedLayout(random: Random, { slices, logMoneyness }: Grid, level: number, widening: number): Grid {
  const [front, all] = [random.normal(0, SCATTER.frontExpiry), random.normal(0, SCATTER.expiries)];
  const first = slices[0].years;
  const shift = random.normal(0, FORWARD_MOVE) * level * Math.sqrt(first);
  return {
    slices: slices.map((slice) => ({ ...slice, years: (slice.years + first * Math.expm1(front)) * Math.exp(all) })),
    logMoneyness: logMoneyness.map((k) => widening * (k + shift)),
  };
}

/** Draws smiles with a real market's layout and fit errors, each with the point that made it. */
export function neighboursOf(
  calibration: FourierCalibration,
  optimum: readonly number[],
  optima: readonly (readonly number[])[],
): (random: Random) => { smiles: Smiles; point: number[] } | undefined {
  const { model, box, smiles, level } = calibration;
  const volsAt = (point: readonly number[], { slices, logMoneyness }: Grid): Float64Array =>
    new ImpliedVols(model, { slices, logMoneyness }, PRICER_TOLERANCE).compute(box.vectorAt(point));
  const fitted = volsAt(optimum, smiles);
  const errors = smiles.vol.map((vol, i) => Math.log(vol / fitted[i]));
  const typicalError = mean(errors.map(Math.abs));

  return (random) => {
    const [from, to, share] = [random.pick(optima), random.pick(optima), random.normal(0, GAP_SHARE)];
    const point = box.clamped(optimum.map((x, i) => x + share * (to[i] - from[i]) + random.normal(0, STEP)));
    const widening = (mean(volsAt(point, smiles)) / mean(fitted)) ** random.uniform();
    const grid = shiftedLayout(random, smiles, level, widening * Math.exp(random.normal(0, SCATTER.strikes)));
    const [kept, fresh] = [random.normal(1, ERRORS.scale), typicalError * random.uniform(0, ERRORS.noise)];
    const vol = volsAt(point, grid).map((value, i) => value * Math.exp(kept * errors[i] + random.normal(0, fresh)));
    if (!vol.every((value) => value > 0)) return undefined;
    const weight = smiles.weight.map((value) => value * Math.exp(random.normal(0, SCATTER.weight)));
    return { smiles: { ...grid, vol, weight }, point };
  };
}
