import { clamp } from "../../../core/numerics/statistics.ts";
import type { Span, Surface } from "../../market/surface.ts";

/** The vol at the money is the median of three, this many deviations apart, so that no one stale quote sets it. */
const NEAR_MONEY = 0.3;
/** Two expiries cross if the variance at the money falls by more than both of these, in vol. */
const CROSSING = { noises: 5, share: 0.02 };

/** The quoted vol at a log-strike: linear between the quotes, and flat beyond them. */
export function quotedVol({ logMoneyness: ks, vol }: Surface, { start, end }: Span, k: number): number {
  let i = start;
  while (i < end - 1 && ks[i] < k) i++;
  if (i === start || ks[i] <= k) return vol[i];
  return vol[i - 1] + ((vol[i] - vol[i - 1]) * (k - ks[i - 1])) / (ks[i] - ks[i - 1]);
}

function volAtMoney(surface: Surface, slice: Span): number {
  const middle = quotedVol(surface, slice, 0);
  const [below, above] = [-1, 1].map((side) =>
    quotedVol(surface, slice, side * NEAR_MONEY * middle * Math.sqrt(slice.years)),
  );
  return clamp(middle, Math.min(below, above), Math.max(below, above));
}

/** Expiries in order, by the last of them. */
interface Chain {
  position: number;
  votes: number;
  before?: Chain;
}

/** The expiries, with the most quotes between them, of which none crosses the next: a heaviest rising subsequence. */
function agreeingExpiries(
  { slices }: Surface,
  judged: readonly number[],
  vols: readonly number[],
  noise: number,
): number[] {
  const chains: Chain[] = [];
  for (const position of judged) {
    const { years, start, end } = slices[position];
    const ceiling = (vols[position] + Math.max(CROSSING.noises * noise, CROSSING.share * vols[position])) ** 2 * years;
    let before: Chain | undefined;
    for (const chain of chains) {
      const isBelow = vols[chain.position] ** 2 * slices[chain.position].years <= ceiling;
      if (isBelow && chain.votes > (before?.votes ?? 0)) before = chain;
    }
    chains.push({ position, votes: end - start + (before?.votes ?? 0), before });
  }
  const agreeing: number[] = [];
  for (let chain: Chain | undefined = chains.toSorted((a, b) => b.votes - a.votes).at(0); chain; chain = chain.before)
    agreeing.unshift(chain.position);
  return agreeing;
}

export interface ExpiryLevel {
  /** The total vol at the money. */
  deviation: number;
  /** Whether the other expiries outvote this one. Its deviation is then theirs, interpolated. */
  isCrossed: boolean;
}

export function expiryLevels(surface: Surface, noise: number): ExpiryLevel[] {
  const { slices, logMoneyness } = surface;
  const vols = slices.map((slice) => volAtMoney(surface, slice));
  const varianceAt = (position: number): number => vols[position] ** 2 * slices[position].years;
  const judged = [...slices.keys()].filter(
    (i) => logMoneyness[slices[i].start] <= 0 && logMoneyness[slices[i].end - 1] >= 0,
  );
  const agreeing = agreeingExpiries(surface, judged, vols, noise);
  return slices.map(({ years }, position) => {
    if (agreeing.includes(position) || !judged.includes(position))
      return { deviation: Math.sqrt(varianceAt(position)), isCrossed: false };
    const [before, after] = [
      agreeing.findLast((other) => other < position),
      agreeing.find((other) => other > position),
    ];
    if (before === undefined || after === undefined)
      return { deviation: vols[(before ?? after) as number] * Math.sqrt(years), isCrossed: true };
    const share = (years - slices[before].years) / (slices[after].years - slices[before].years);
    return { deviation: Math.sqrt((1 - share) * varianceAt(before) + share * varianceAt(after)), isCrossed: true };
  });
}
