// The markets that users brought, and synthetic ones drawn around them.

import type { Random } from "../../core/numerics/random.ts";
import { mean } from "../../core/numerics/statistics.ts";
import type { Minimum } from "../../core/solvers/levenberg-marquardt.ts";
import { FourierCalibration } from "../calibration/fourier-calibration.ts";
import { descend } from "../calibration/multi-start.ts";
import type { Grid, Smiles } from "../market/surface.ts";
import type { FourierModel, Values } from "../models/parameters.ts";
import { ImpliedVols } from "../pricers/fourier/implied-vols.ts";

export interface Solved {
  calibration: FourierCalibration;
  optimum: Minimum;
  exogenous?: Values;
}

export interface RealMarket {
  /** Condensed. */
  smiles: Smiles;
  /** Absent where the calibration was not free to find the best fit. */
  label?: { parameters: Values; path: "fast" | "global" };
  exogenous?: Values;
}

/** How far a neighbour's parameters stray: a share of the gap between two real optima, and a step in each coordinate. */
const GAP_SHARE = 0.4;
const STEP = 0.12;
const PRICER_TOLERANCE = 1e-3;
/** About 80 dense expiries. A thousand larger markets would not fit in one task. */
const MAX_POINTS = 2000;

function solve(calibration: FourierCalibration, starts: number[][], exogenous?: Values): Solved | undefined {
  const optimum = descend(calibration.objective, starts).best;
  return optimum.cost < Infinity ? { calibration, optimum, exogenous } : undefined;
}

/** A stored label is only a start: it is polished in the default bounds, against other starts unless a search gave it. */
export function solveReal(model: FourierModel, { smiles, label, exogenous }: RealMarket): Solved | undefined {
  const points = smiles.vol.length;
  if (points <= Object.keys(model.parameters).length || points > MAX_POINTS) return undefined;
  const calibration = new FourierCalibration(model, smiles);
  const starts = label ? [calibration.box.pointOf(label.parameters)] : [];
  return solve(calibration, label?.path === "global" ? starts : [...starts, ...calibration.otherStarts()], exogenous);
}

/** The layout on another day: expiries nearer or further, the forward moved, and strikes that follow the vol level. */
function shiftedLayout(random: Random, { slices, logMoneyness }: Grid, level: number, widening: number): Grid {
  const [front, all] = [random.normal(0, 0.25), random.normal(0, 0.06)];
  const first = slices[0].years;
  const shift = random.normal(0, 0.15) * level * Math.sqrt(first);
  return {
    slices: slices.map((slice) => ({ ...slice, years: (slice.years + first * Math.expm1(front)) * Math.exp(all) })),
    logMoneyness: logMoneyness.map((k) => widening * (k + shift)),
  };
}

/** Draws markets with a real one's layout and fit errors, at parameters scattered as the real `optima` are. */
export function neighboursOf(
  { calibration, optimum }: Solved,
  optima: readonly (readonly number[])[],
): (random: Random) => Solved | undefined {
  const { model, box, smiles, level } = calibration;
  const volsAt = (point: readonly number[], { slices, logMoneyness }: Grid): Float64Array =>
    new ImpliedVols(model, { slices, logMoneyness }, PRICER_TOLERANCE).compute(box.vectorAt(point));
  const fitted = volsAt(optimum.point, smiles);
  const errors = smiles.vol.map((vol, i) => Math.log(vol / fitted[i]));
  const typicalError = mean(errors.map(Math.abs));

  return (random) => {
    const [from, to, share] = [random.pick(optima), random.pick(optima), random.normal(0, GAP_SHARE)];
    const point = box.clamped(optimum.point.map((x, i) => x + share * (to[i] - from[i]) + random.normal(0, STEP)));
    const widening = (mean(volsAt(point, smiles)) / mean(fitted)) ** random.uniform();
    const grid = shiftedLayout(random, smiles, level, widening * Math.exp(random.normal(0, 0.08)));
    const [kept, fresh] = [random.normal(1, 0.25), typicalError * random.uniform(0, 0.3)];
    const vol = volsAt(point, grid).map((value, i) => value * Math.exp(kept * errors[i] + random.normal(0, fresh)));
    if (!vol.every((value) => value > 0)) return undefined;
    const weight = smiles.weight.map((value) => value * Math.exp(random.normal(0, 0.1)));
    const neighbour = new FourierCalibration(model, { ...grid, vol, weight });
    return solve(neighbour, model.minima ? [point, ...neighbour.otherStarts()] : [point]);
  };
}
