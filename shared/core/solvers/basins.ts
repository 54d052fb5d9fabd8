import { byCost, type Scored } from "./evolution.ts";

const MAX_MINIMA = 10;

function squaredDistance(a: readonly number[], b: readonly number[]): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] - b[i]) ** 2;
  return sum;
}

/**
 * The points likeliest to lie in different basins: those furthest from any better point of the sample or any better
 * known minimum. After Preuss, "Niching the CMA-ES via nearest-better clustering" (2010).
 */
export function basinSeeds(sample: readonly Scored[], known: readonly Scored[], count: number): Scored[] {
  const ranked = byCost([...known, ...sample]);
  const seeds = ranked.map((seed, rank) => {
    let isolation = Number.MAX_VALUE;
    for (let better = 0; better < rank; better++) {
      isolation = Math.min(isolation, squaredDistance(seed.point, ranked[better].point));
    }
    return { seed, isolation: known.includes(seed) ? 0 : isolation };
  });
  return seeds
    .filter(({ isolation }) => isolation > 0)
    .sort((a, b) => b.isolation - a.isolation)
    .slice(0, count)
    .map(({ seed }) => seed);
}

/** Two descents into one flat valley stop some way apart, but at nearly one cost. */
function areOneMinimum(a: Scored, b: Scored): boolean {
  const level = Math.abs(a.cost - b.cost) <= 2e-3 * Math.abs(a.cost);
  return Math.sqrt(squaredDistance(a.point, b.point)) < (level ? 0.05 : 0.005);
}

/** The best few, with each minimum once. Points are in the unit cube. */
export function distinctMinima<Minimum extends Scored>(minima: readonly Minimum[]): Minimum[] {
  const kept: Minimum[] = [];
  for (const minimum of byCost(minima)) {
    if (kept.length < MAX_MINIMA && !kept.some((better) => areOneMinimum(better, minimum))) kept.push(minimum);
  }
  return kept;
}
