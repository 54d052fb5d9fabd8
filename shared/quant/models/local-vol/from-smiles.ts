// The local vol of any surface of smiles. Dupire's formula would divide by the density, which a formula for the smile
// may bring near zero or below. Fitting the local-vol model to the smiles' own prices stays smooth and bounded.
import { indices } from "../../../core/numerics/lists.ts";
import { rootMeanSquare, rounded } from "../../../core/numerics/statistics.ts";
import type { Warning } from "../../../warnings/catalogue.ts";
import { impliedTotalVols } from "../../market/black.ts";
import type { ForwardGrid, Slice, Surface } from "../../market/surface.ts";
import type { LocalVolatility } from "../../pricers/local-volatility.ts";
import type { Valuation } from "../../pricers/valuation.ts";
import type { SmileContext } from "../model.ts";
import { calibrateLocalVol } from "./calibrator.ts";
import { localVolatilityOf } from "./spline.ts";

/** In standard deviations: evenly spaced in asinh, from −6 to 4, which on an index spans the deltas from 1 to 99. */
const STRIKES = indices(39).map((i) => Math.sinh(0.12 * (i - 21) + 0.03));
/** A stretch ends at most this many times as late as it begins, so that vols between expiries are met to about 0.1%. */
const GROWTH = 1.2;
/** The times that are sampled run from this share of the first expiry to this multiple of the last. */
const SPAN = { first: 0.05, last: 2.5 };
/** The model's width at a vol too small to see, such as zero. */
const LEAST_TOTAL_VOL = 1e-5;
/** The fit is judged within this many standard deviations of the money, where most of a trade's value lies. */
const JUDGED_DEVIATIONS = 1.5;
/** As a share of the vols. A fit to smiles without arbitrage misses by a fifth of this. */
const NOTABLE_MISS = 0.005;

export interface SmilesFit {
  local: LocalVolatility;
  /** At each time that was sampled, the root mean square by which it misses the smile's vols, as a share of them. */
  misses: { years: number; miss: number }[];
}

function sampledTimes(expiries: readonly number[]): number[] {
  const ends = [...expiries, SPAN.last * expiries[expiries.length - 1]];
  const first = SPAN.first * expiries[0];
  const later = ends.flatMap((end, i) => {
    const start = ends[i - 1] ?? first;
    const count = Math.ceil(Math.log(end / start) / Math.log(GROWTH));
    return indices(count).map((step) => end * (start / end) ** ((count - 1 - step) / count));
  });
  return [first, ...later];
}

export function localVolOfSmiles(
  expiries: readonly number[],
  context: SmileContext,
  value: (grid: ForwardGrid) => Valuation[],
): SmilesFit {
  const slices: Slice[] = [];
  const [ks, vols]: number[][] = [[], []];
  for (const years of sampledTimes(expiries)) {
    const forward = context.forwardAt?.(years) ?? slices.at(-1)?.forward ?? 1;
    const totalVolsAt = (logMoneyness: Float64Array): Float64Array => {
      const grid = { ...context, slices: [{ years, forward, start: 0, end: logMoneyness.length }], logMoneyness };
      return impliedTotalVols(
        logMoneyness,
        Float64Array.from(value(grid), ({ price }) => price),
      );
    };
    const deviation = totalVolsAt(Float64Array.of(0))[0] || LEAST_TOTAL_VOL;
    const sampled = Float64Array.from(STRIKES, (z) => z * deviation);
    const start = ks.length;
    totalVolsAt(sampled).forEach((totalVol, i) => {
      ks.push(sampled[i]);
      vols.push((totalVol || deviation) / Math.sqrt(years));
    });
    slices.push({ expiry: years, years, forward, start, end: ks.length });
  }
  const logMoneyness = Float64Array.from(ks);
  const unquoted = logMoneyness.map(() => Number.NaN);
  const surface: Surface = {
    slices,
    logMoneyness,
    vol: Float64Array.from(vols),
    weight: logMoneyness.map(() => 1),
    index: Int32Array.from(ks.keys()),
    strike: logMoneyness.map(Math.exp),
    bidVol: unquoted,
    askVol: unquoted,
  };
  const { parameters, modelVols } = calibrateLocalVol(surface);
  const judged = indices(STRIKES.length).filter((i) => Math.abs(STRIKES[i]) <= JUDGED_DEVIATIONS);
  const misses = slices.map(({ years, start }) => ({
    years,
    miss: rootMeanSquare(judged.map((i) => modelVols[start + i] / vols[start + i] - 1)),
  }));
  return { local: localVolatilityOf(parameters), misses };
}

/** No diffusion has a total variance that falls or a density below zero, and smiles that are fitted each alone may. */
export function missWarnings({ misses }: SmilesFit, horizon: number): Warning[] {
  const missed = misses.filter(({ miss }, i) => miss > NOTABLE_MISS && (misses[i - 1]?.years ?? 0) < horizon);
  if (missed.length === 0) return [];
  const worst = missed.reduce((a, b) => (b.miss > a.miss ? b : a));
  const message = `No local vol gives back these smiles, as when their total variance falls with time. The nearest misses their vols from ${rounded(missed[0].years, 3)} years, by up to ${rounded(100 * worst.miss, 2)}% of themselves at ${rounded(worst.years, 3)}. Books, barriers and early exercise share that error, and no standard error includes it. European options priced outside a book do not. With normal vols, a larger shift may remove it`;
  return [{ code: "imprecise-local-vol", message }];
}
