// A dense smile says no more to a smooth model than a few well-placed quotes do. Each run of neighbouring quotes is
// replaced by the two-point Gauss rule of its weights (Golub and Welsch, 1969), with vols from its least-squares line.
// That keeps the objective's dependence on the parameters, up to the smile's third derivative within a run.
import type { Smiles, Span } from "./surface.ts";

/** Where runs end, in standard deviations from the forward. A smile bends most near the money. */
const EDGES = [-40, -24, -14, -8, -4.6, -2.6, -1.4, -0.6, 0, 0.6, 1.4, 2.6, 4.6, 8, 14, 24, 40];
/** A run whose log-strikes scatter by less than this is one point. */
const SAME_STRIKE = 1e-10;

function volNearestMoney({ logMoneyness, vol }: Smiles, { start, end }: Span): number {
  let nearest = start;
  while (nearest + 1 < end && logMoneyness[nearest + 1] + logMoneyness[nearest] < 0) nearest++;
  return vol[nearest];
}

/**
 * The weights keep their sum, and a condensed vol is linear in the vols of its run. `onRun` is told each run of quotes,
 * in order, and how many points stand for it.
 */
export function condense(smiles: Smiles, onRun?: (from: number, to: number, kept: number) => void): Smiles {
  const { logMoneyness, vol, weight } = smiles;
  const room = Math.min(vol.length, 2 * (EDGES.length + 1) * smiles.slices.length);
  const columns = new Float64Array(3 * room);
  let count = 0;
  const keep = (k: number, value: number, mass: number): void => {
    columns[count] = k;
    columns[room + count] = value;
    columns[2 * room + count++] = mass;
  };

  function condenseRun(from: number, to: number): void {
    let mass = 0;
    let centre = 0;
    let level = 0;
    for (let i = from; i < to; i++) {
      mass += weight[i];
      centre += weight[i] * logMoneyness[i];
      level += weight[i] * vol[i];
    }
    centre /= mass;
    level /= mass;
    let second = 0;
    let third = 0;
    let covariance = 0;
    for (let i = from; i < to; i++) {
      const offset = logMoneyness[i] - centre;
      second += weight[i] * offset * offset;
      third += weight[i] * offset * offset * offset;
      covariance += weight[i] * offset * (vol[i] - level);
    }
    if (second < SAME_STRIKE ** 2 * mass) {
      keep(centre, level, mass);
      return;
    }
    const shift = third / second / 2;
    const reach = Math.sqrt(shift * shift + second / mass);
    const slope = covariance / second;
    keep(centre + shift - reach, level + slope * (shift - reach), (mass * (reach + shift)) / (2 * reach));
    keep(centre + shift + reach, level + slope * (shift + reach), (mass * (reach - shift)) / (2 * reach));
  }

  const slices = smiles.slices.map((slice): Span => {
    const start = count;
    const deviation = volNearestMoney(smiles, slice) * Math.sqrt(slice.years);
    for (let edge = 0, from = slice.start; from < slice.end; edge++) {
      // The last run takes all that is left, whatever its numbers are.
      let to = edge < EDGES.length ? from : slice.end;
      while (to < slice.end && logMoneyness[to] < EDGES[edge] * deviation) to++;
      const before = count;
      if (to - from > 2) condenseRun(from, to);
      else for (let i = from; i < to; i++) keep(logMoneyness[i], vol[i], weight[i]);
      onRun?.(from, to, count - before);
      from = to;
    }
    return { years: slice.years, start, end: count };
  });
  return {
    slices,
    logMoneyness: columns.subarray(0, count),
    vol: columns.subarray(room, room + count),
    weight: columns.subarray(2 * room, 2 * room + count),
  };
}
