// What every claim's finite differences share: the grids, their refinement, and the Greeks that one grid does not give.
import type { LocalVolatility } from "../local-volatility.ts";
import type { Diffusion } from "./diffusion.ts";
import type { Reading } from "./grid.ts";
import { MAX_CELLS, MAX_LINES, MAX_NODES } from "./kernel.ts";
import { extrapolate, refine } from "./refine.ts";

/** The first level's grid, and the error aimed at, as a share of the strike. */
export interface Resolution {
  cells: number;
  steps: number;
  lines: number;
  tolerance: number;
}

// Sizes chosen for the least work to the tolerance on random options. `npm run bench -- american` measures the error.
const ONE_FACTOR: Resolution = { cells: 96, steps: 8, lines: 2, tolerance: 1e-5 };
const TWO_FACTORS: Resolution = { cells: 28, steps: 8, lines: 10, tolerance: 1e-4 };

/** No grid after the first two has more nodes times steps than this. */
const MAX_WORK = 2e7;
/** The first two levels are too coarse to be trusted unless they agree within this share of the tolerance. */
const FIRST_AGREEMENT = 0.5;
/** Or two extrapolations may agree within this many tolerances, as the later has a quarter of the error or less. */
const STEADY = 2.5;
/** Theta and vega by differences take this share of the life, and this much vol. */
export const AGE = 1e-4;
const VOL_SHIFT = 1e-3;
/** Delta and gamma by differences take this share of a deviation. */
const SPOT_MOVE = 0.03;

export function resolutionOf({ random }: Diffusion): Resolution {
  return random ? TWO_FACTORS : ONE_FACTOR;
}

/** A claim on grids of any level. */
export interface Claim {
  years: number;
  /** Of the log spot at expiry. */
  deviation: number;
  /** Whether its error falls evenly with the spacing. An exercise boundary, which wanders among the nodes, spoils that. */
  isSmooth?: boolean;
  /** Whether its value depends on the forwards other than in proportion to spot. */
  hasCashDividends?: boolean;
  /** On the first level. */
  cells: number;
  /** The time steps of a level. Each level has as many more as the second has over the first. */
  stepsOn(level: 1 | 2): number;
  /** The error allowed, in the units of a Reading. */
  tolerance: number;
  /** In place of that, the level to stop at. The Greeks are then only those that one grid gives. */
  level?: number;
  /**
   * `move` is a relative change in spot, which takes the smile along but not the point that is read. `isExact` says
   * that the grid's own error does not matter here, as for an option that is exercised at once.
   */
  solve(diffusion: Diffusion, level: number, move: number): Reading & { isExact?: boolean };
  /** The price after the slope of the carry curves has acted for a time. Absent where it has no effect. */
  carried?: { age: number; price(level: number): number };
}

export interface Solution extends Reading {
  /** By how much the last two grids differ, if they never agreed within the tolerance. */
  disagreement?: number;
  /** For a claim with a `level`: the price on the finest grid, less that on the one before. */
  gap?: number;
  isExact: boolean;
}

/** The same local vols by time to expiry, seen from an earlier day. Events stay on their dates. */
function delayed(local: LocalVolatility, delay: number): LocalVolatility {
  const { times, variances } = local.later?.(delay) ?? local;
  return {
    times: times.map((time) => time + delay),
    variances: (years, logMoneyness, into) => variances(Math.max(years - delay, Number.MIN_VALUE), logMoneyness, into),
  };
}

export function solveClaim(diffusion: Diffusion, claim: Claim): Solution {
  const linesAt = (level: number): number => (diffusion.random ? level : 1) * resolutionOf(diffusion).lines;
  const cellsAt = (level: number): number => (level * claim.cells + 2) * linesAt(level);
  const [first, second] = [claim.stepsOn(1), claim.stepsOn(2)];
  const workAt = (level: number): number => cellsAt(level) * (first + (level - 1) * (second - first));
  const fits = (level: number): boolean =>
    level * claim.cells < MAX_NODES && linesAt(level) <= MAX_LINES && cellsAt(level) <= MAX_CELLS;
  let lastLevel = 2;
  while (fits(2 * lastLevel) && workAt(2 * lastLevel) <= MAX_WORK) lastLevel *= 2;

  const exact: boolean[] = [];
  const solve = (model: Diffusion, level: number, move = 0): number[] => {
    const { price, delta, gamma, vega, timeSlope, isExact = false } = claim.solve(model, level, move);
    if (model === diffusion && move === 0) exact.push(isExact);
    return [price, delta, gamma, vega, timeSlope];
  };
  const found: number[][] = [];
  const isExact = (): boolean => exact.slice(-2).every(Boolean);
  const { values, isSettled } = refine(
    (level) => {
      found.push(solve(diffusion, level));
      return found[found.length - 1];
    },
    (coarse, fine, level) => {
      if (claim.level) return true;
      const gap = Math.abs(fine[0] - coarse[0]);
      if (level === 2) return gap <= FIRST_AGREEMENT * claim.tolerance;
      const drift = extrapolate(coarse, fine)[0] - extrapolate(found[found.length - 3], coarse)[0];
      const isSteady = claim.isSmooth && Math.abs(drift) <= STEADY * claim.tolerance;
      return isSteady || isExact() || gap <= claim.tolerance;
    },
    claim.level ? Math.min(claim.level, lastLevel) / 2 : 1,
    lastLevel,
  );
  const [price, delta, gamma, vega, timeSlope] = values;
  const disagreement = isSettled ? undefined : Math.abs(found[found.length - 1][0] - found[found.length - 2][0]);
  const solution = { price, delta, gamma, vega, timeSlope, disagreement, isExact: isExact() };
  if (claim.level) return { ...solution, gap: found[1][0] - found[0][0] };

  const [roughPrice, , , , roughSlope] = extrapolate(found[0], found[1]);
  const changeWith = (local: LocalVolatility): number =>
    extrapolate(solve({ ...diffusion, local }, 1), solve({ ...diffusion, local }, 2))[0] - roughPrice;
  // As for European options, theta keeps the vols by time to expiry, where the grid keeps them by date.
  if (!solution.isExact && diffusion.local.times[0] < claim.years) {
    // No event may pass meanwhile.
    const age = Math.min(AGE * claim.years, diffusion.local.times[0] / 2);
    solution.timeSlope = roughSlope - changeWith(delayed(diffusion.local, age)) / age;
  }
  if (!solution.isExact && claim.carried) {
    const { price: carriedOn, age } = claim.carried;
    solution.timeSlope -= (extrapolate([carriedOn(1)], [carriedOn(2)])[0] - roughPrice) / age;
  }
  // As for European options, the smile moves with spot, where the grid's own derivatives keep it still.
  if (!solution.isExact && (diffusion.local.times.length > 0 || claim.hasCashDividends)) {
    const move = SPOT_MOVE * Math.min(claim.deviation, 1);
    const [up, down] = [move, -move].map((each) => extrapolate(solve(diffusion, 1, each), solve(diffusion, 2, each)));
    solution.delta += (up[0] - down[0]) / (2 * move);
    solution.gamma += (up[1] - down[1]) / move + (up[0] - 2 * roughPrice + down[0]) / move ** 2;
  }
  if (!solution.isExact && diffusion.shiftVol) solution.vega = changeWith(diffusion.shiftVol(VOL_SHIFT)) / VOL_SHIFT;
  return solution;
}
