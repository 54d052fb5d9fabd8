// Any chain becomes a fixed list of numbers: around each point of a grid in moneyness and log expiry, the weight of
// the quotes nearby and the plane that fits their vols. The vol level is divided out and given once.

import { zeros } from "../../core/numerics/linear-algebra.ts";
import { indices } from "../../core/numerics/lists.ts";
import { clamp } from "../../core/numerics/statistics.ts";
import type { Smiles } from "../market/surface.ts";

/** Changes whenever the features do. A network is served only with the version that it was trained on. */
export const FEATURES_VERSION = 1;

/** The grid reaches from 10 deviations below the forward to 4 above, compressed, and from two days to seven years. */
const MONEYNESS = { count: 9, first: -4.4, step: 0.9 };
const LOG_YEARS = { count: 8, first: -5.4, step: 1.05 };
/** A cell's features are its weight, then its plane's height, skew and trend, each times its gain. */
const PER_CELL = 4;
const GAINS = { height: 3, skew: 6, trend: 12 };
/** Like the gains, these bring each feature to about mean 0 and deviation 1 over the training markets. */
const WEIGHT_FEATURE = { gain: 6, offset: 0.5 };
const LEVEL_FEATURE = { gain: 3, usual: 0.3 };
export const FEATURE_COUNT = MONEYNESS.count * LOG_YEARS.count * PER_CELL + 1;

/** A cell holds the sums of weight times 1, x, x², y, xy, t, t², xt and ty. */
const CELL_SUMS = 9;
const cellSums = new Float64Array(MONEYNESS.count * LOG_YEARS.count * CELL_SUMS);

/** A cell with less than this share of the weight fades towards zero. */
const FAINT_MASS = 1e-4;
/** Shrinks a slope that the quotes cannot fix, such as that across expiries where there is only one. */
const SLOPE_RIDGE = 0.02;
/** A quote counts a sixth as much in the next cell as in its own. */
const BELL_NARROWNESS = 0.55;
/** A quote further than this beyond the grid counts as if it were this far. */
const MARGIN_CELLS = 2;

/** A bell with heavier tails than the normal, so that cells beyond the quotes still hold their trend. */
function bell(distance: number): number {
  const base = 1 / (1 + BELL_NARROWNESS * distance * distance);
  return base * base * base * base;
}

/** Linear near zero and a square root far from it. */
function compress(x: number): number {
  return x / Math.sqrt(Math.sqrt(1 + 0.25 * x * x));
}

function compressSlope(x: number): number {
  return (1 + 0.125 * x * x) / (1 + 0.25 * x * x) ** 1.25;
}

/** Places on the grid, counted in cells. */
function columnOf(deviations: number): number {
  return clamp(
    (compress(deviations) - MONEYNESS.first) / MONEYNESS.step,
    -MARGIN_CELLS,
    MONEYNESS.count - 1 + MARGIN_CELLS,
  );
}

function rowOf(years: number): number {
  return (Math.log(years) - LOG_YEARS.first) / LOG_YEARS.step;
}

function accumulate({ slices, logMoneyness, vol, weight }: Smiles, level: number): number {
  const sums = cellSums.fill(0);
  const [columns, rows] = [MONEYNESS.count, LOG_YEARS.count];
  const positions = zeros(vol.length);
  const bells = zeros(rows);
  const perLevel = 1 / level;
  let mass = 0;
  for (const { years, start, end } of slices) {
    const perDeviation = perLevel / Math.sqrt(years);
    for (let i = start; i < end; i++) {
      positions[i] = columnOf(logMoneyness[i] * perDeviation);
      mass += weight[i];
    }
    const time = rowOf(years);
    for (let row = 0; row < rows; row++) bells[row] = bell(time - row);
    for (let column = 0; column < columns; column++) {
      let ones = 0;
      let xs = 0;
      let xxs = 0;
      let ys = 0;
      let xys = 0;
      for (let i = start; i < end; i++) {
        const x = positions[i] - column;
        const y = vol[i] * perLevel - 1;
        const w = weight[i] * bell(x);
        ones += w;
        xs += w * x;
        xxs += w * x * x;
        ys += w * y;
        xys += w * x * y;
      }
      for (let row = 0; row < rows; row++) {
        const cell = (row * columns + column) * CELL_SUMS;
        const t = time - row;
        const w = bells[row];
        sums[cell] += w * ones;
        sums[cell + 1] += w * xs;
        sums[cell + 2] += w * xxs;
        sums[cell + 3] += w * ys;
        sums[cell + 4] += w * xys;
        sums[cell + 5] += w * t * ones;
        sums[cell + 6] += w * t * t * ones;
        sums[cell + 7] += w * t * xs;
        sums[cell + 8] += w * t * ys;
      }
    }
  }
  return mass;
}

interface Plane extends Record<keyof typeof GAINS, number> {
  mass: number;
  /** The centre of the cell's weight, and the inverse of its covariance. */
  x: number;
  t: number;
  perXX: number;
  perXT: number;
  perTT: number;
}

function planeAt(cell: number): Plane {
  const mass = cellSums[cell];
  const perMass = 1 / mass;
  const x = cellSums[cell + 1] * perMass;
  const y = cellSums[cell + 3] * perMass;
  const t = cellSums[cell + 5] * perMass;
  const xx = cellSums[cell + 2] * perMass - x * x + SLOPE_RIDGE;
  const tt = cellSums[cell + 6] * perMass - t * t + SLOPE_RIDGE;
  const xt = cellSums[cell + 7] * perMass - x * t;
  const xy = cellSums[cell + 4] * perMass - x * y;
  const ty = cellSums[cell + 8] * perMass - t * y;
  const perDeterminant = 1 / (xx * tt - xt * xt);
  const perXX = tt * perDeterminant;
  const perXT = -xt * perDeterminant;
  const perTT = xx * perDeterminant;
  const skew = xy * perXX + ty * perXT;
  const trend = ty * perTT + xy * perXT;
  return { mass, x, t, perXX, perXT, perTT, height: y - skew * x - trend * t, skew, trend };
}

const presenceOf = (share: number): number => share / (share + FAINT_MASS);

/** Takes condensed smiles and their vol level. */
export function features(smiles: Smiles, level: number): Float32Array {
  const totalMass = accumulate(smiles, level);
  const result = new Float32Array(FEATURE_COUNT);
  for (let cell = 0, at = 0; cell < cellSums.length; cell += CELL_SUMS, at += PER_CELL) {
    const { mass, height, skew, trend } = planeAt(cell);
    const presence = presenceOf(mass / totalMass);
    result[at] = WEIGHT_FEATURE.gain * Math.sqrt(mass / totalMass) - WEIGHT_FEATURE.offset;
    result[at + 1] = presence * compress(GAINS.height * height);
    result[at + 2] = presence * compress(GAINS.skew * skew);
    result[at + 3] = presence * compress(GAINS.trend * trend);
  }
  result[FEATURE_COUNT - 1] = LEVEL_FEATURE.gain * Math.log(level / LEVEL_FEATURE.usual);
  return result;
}

/** The positions of the features that move with the vols while the level is held. */
export const VOL_FEATURES = indices(FEATURE_COUNT - 1).filter((at) => at % PER_CELL > 0);

/** Carries gradients by the features back to the vols, with the level held: `features` in reverse. */
export function overVols(smiles: Smiles, level: number, gradients: readonly Float64Array[]): Float64Array[] {
  const totalMass = accumulate(smiles, level);
  const planes = indices(MONEYNESS.count * LOG_YEARS.count).map((cell) => planeAt(cell * CELL_SUMS));
  return gradients.map((gradient) => {
    // Per unit of its weight in a cell, a vol's pull is a plane in its place there.
    const pulls = planes.map((plane, cell) => {
      const [byHeight, bySkew, byTrend] = (["height", "skew", "trend"] as const).map(
        (part, i) => gradient[PER_CELL * cell + 1 + i] * GAINS[part] * compressSlope(GAINS[part] * plane[part]),
      );
      const [skew, trend] = [bySkew - byHeight * plane.x, byTrend - byHeight * plane.t];
      const factor = presenceOf(plane.mass / totalMass) / (plane.mass * level);
      const x = factor * (skew * plane.perXX + trend * plane.perXT);
      const t = factor * (trend * plane.perTT + skew * plane.perXT);
      return { constant: factor * byHeight - x * plane.x - t * plane.t, x, t };
    });
    const byVol = new Float64Array(smiles.vol.length);
    for (const { years, start, end } of smiles.slices) {
      const [constants, slopes] = [zeros(MONEYNESS.count), zeros(MONEYNESS.count)];
      const row = rowOf(years);
      pulls.forEach((pull, cell) => {
        const t = row - Math.floor(cell / MONEYNESS.count);
        constants[cell % MONEYNESS.count] += bell(t) * (pull.constant + pull.t * t);
        slopes[cell % MONEYNESS.count] += bell(t) * pull.x;
      });
      for (let i = start; i < end; i++) {
        const position = columnOf(smiles.logMoneyness[i] / (level * Math.sqrt(years)));
        for (let column = 0; column < MONEYNESS.count; column++) {
          const x = position - column;
          byVol[i] += smiles.weight[i] * bell(x) * (constants[column] + slopes[column] * x);
        }
      }
    }
    return byVol;
  });
}
