// Any chain becomes a fixed list of numbers: around each point of a grid in moneyness and log expiry, the weight of
// the quotes nearby and the plane that fits their vols. The vol level is divided out and given once.

import type { Smiles } from "../market/surface.ts";
import { zeros } from "../numerics/linear-algebra.ts";
import { indices } from "../numerics/lists.ts";
import { clamp } from "../numerics/statistics.ts";

/** Changes whenever the features do. A network is served only with the version that it was trained on. */
export const FEATURES_VERSION = 1;

const MONEYNESS = { count: 9, first: -4.4, step: 0.9 };
const LOG_YEARS = { count: 8, first: -5.4, step: 1.05 };
/** A cell's features are its weight, then its plane's height, skew and trend, each times its gain. */
const PER_CELL = 4;
const GAINS = { height: 3, skew: 6, trend: 12 };
export const FEATURE_COUNT = MONEYNESS.count * LOG_YEARS.count * PER_CELL + 1;

/** Σ of weight times 1, x, x², y and xy along one expiry; a cell adds those with t, t², xt and ty. */
const ROW_SUMS = 5;
const CELL_SUMS = 9;
const rowSums = new Float64Array(MONEYNESS.count * ROW_SUMS);
const cellSums = new Float64Array(MONEYNESS.count * LOG_YEARS.count * CELL_SUMS);
/** A cell with less than this share of the weight fades towards zero. */
const FAINT_MASS = 1e-4;
/** Shrinks a slope that the quotes cannot fix, such as that across expiries where there is only one. */
const SLOPE_RIDGE = 0.02;

/** A bell with heavier tails than the normal, so that cells beyond the quotes still hold their trend. */
function bell(distance: number): number {
  const base = 1 / (1 + 0.55 * distance * distance);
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
  return clamp((compress(deviations) - MONEYNESS.first) / MONEYNESS.step, -2, 10);
}

function rowOf(years: number): number {
  return (Math.log(years) - LOG_YEARS.first) / LOG_YEARS.step;
}

/** The weighted mean vol. */
export function volLevel({ vol, weight }: Smiles): number {
  let sum = 0;
  let mass = 0;
  for (let i = 0; i < vol.length; i++) {
    sum += weight[i] * vol[i];
    mass += weight[i];
  }
  return sum / mass;
}

function accumulate({ slices, logMoneyness, vol, weight }: Smiles, level: number): number {
  let mass = 0;
  cellSums.fill(0);
  for (const { years, start, end } of slices) {
    rowSums.fill(0);
    const perDeviation = 1 / (level * Math.sqrt(years));
    for (let i = start; i < end; i++) {
      const position = columnOf(logMoneyness[i] * perDeviation);
      const y = vol[i] / level - 1;
      mass += weight[i];
      for (let column = 0, at = 0; column < MONEYNESS.count; column++, at += ROW_SUMS) {
        const x = position - column;
        const w = weight[i] * bell(x);
        rowSums[at] += w;
        rowSums[at + 1] += w * x;
        rowSums[at + 2] += w * x * x;
        rowSums[at + 3] += w * y;
        rowSums[at + 4] += w * x * y;
      }
    }
    const position = rowOf(years);
    for (let row = 0, cell = 0; row < LOG_YEARS.count; row++) {
      const t = position - row;
      const w = bell(t);
      for (let at = 0; at < rowSums.length; at += ROW_SUMS, cell += CELL_SUMS) {
        cellSums[cell] += w * rowSums[at];
        cellSums[cell + 1] += w * rowSums[at + 1];
        cellSums[cell + 2] += w * rowSums[at + 2];
        cellSums[cell + 3] += w * rowSums[at + 3];
        cellSums[cell + 4] += w * rowSums[at + 4];
        cellSums[cell + 5] += w * t * rowSums[at];
        cellSums[cell + 6] += w * t * t * rowSums[at];
        cellSums[cell + 7] += w * t * rowSums[at + 1];
        cellSums[cell + 8] += w * t * rowSums[at + 3];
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
    result[at] = 6 * Math.sqrt(mass / totalMass) - 0.5;
    result[at + 1] = presence * compress(GAINS.height * height);
    result[at + 2] = presence * compress(GAINS.skew * skew);
    result[at + 3] = presence * compress(GAINS.trend * trend);
  }
  result[FEATURE_COUNT - 1] = 3 * Math.log(level / 0.3);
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
