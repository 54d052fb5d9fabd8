import { clamp, rounded } from "../../../core/numerics/statistics.ts";
import { InputError, listed } from "../../../errors.ts";
import type { Warning } from "../../../warnings/catalogue.ts";
import { ALLOWED_RISE } from "../../calibration/anchor.ts";
import type { Box } from "../../calibration/box.ts";
import { PlaneFit, volAtMoney } from "../../calibration/smiles/linear-fit.ts";
import type { FittedSlices, SliceFitter, SliceTask } from "../../calibration/smiles/slice-calibrator.ts";
import type { SliceProblem } from "../../calibration/smiles/slice-problem.ts";
import type { DatedSlice } from "../../pricers/smiles/slice-prices.ts";
import { findArbitrage } from "./arbitrage.ts";
import { svi, sviVariance } from "./formula.ts";
import { SviSlice } from "./slice.ts";
import { type SurfaceFit, SviSurface } from "./surface.ts";

/** Vertices to try, in standard deviations. */
const CENTRES = [-2.5, -1.2, -0.5, 0, 0.4, 0.9, 1.6, 3];
const WIDTHS = [0.25, 0.6, 1.3, 3];
const WING_RIDGE = 1e-3;

const inBox = ({ ranges }: Box, vector: readonly number[]): number[] =>
  vector.map((x, i) => clamp(x, ranges[i].min, ranges[i].max));

/**
 * Given its vertex, a slice is linear in its level and the slopes of its wings, so a grid of vertices can be tried in
 * closed form: Zeliade Systems, "Quasi-explicit calibration of Gatheral's SVI model" (2009).
 */
function quasiExplicit({ smile, point, box }: SliceProblem): number[] {
  const { logMoneyness, vol, weight } = smile;
  const level = volAtMoney(smile);
  const deviation = level * Math.sqrt(point.years);
  let best = [deviation ** 2, 0, 0, 0, deviation];
  let least = Infinity;
  const mass = weight.reduce((sum, x) => sum + x);
  for (const centre of CENTRES) {
    for (const width of WIDTHS) {
      const plane = new PlaneFit();
      for (let i = 0; i < vol.length; i++) {
        const offset = logMoneyness[i] / deviation - centre;
        const root = Math.sqrt(offset * offset + width * width);
        const variance = (vol[i] / level) ** 2;
        plane.add(weight[i] / variance, (root - offset) / 2, (root + offset) / 2, variance);
      }
      const { constant, byU: left, byV: right, squares } = plane.solve(0.02, 1.9 / deviation);
      // Of vertices that fit alike, prefer that with the gentlest wings: the quotes do not reach them.
      const score = squares + WING_RIDGE * mass * (left * left + right * right);
      if (!(score < least && constant + width * Math.sqrt(left * right) > 0.05)) continue;
      least = score;
      best = [
        constant * deviation ** 2,
        ((left + right) / 2) * deviation,
        (right - left) / (left + right),
        centre * deviation,
        width * deviation,
      ];
    }
  }
  return inBox(box, best);
}

/** The last resort: draws each slice that still has arbitrage towards the one before, which has none. */
function repaired(vectors: readonly number[][], box: Box): number[][] {
  const done: number[][] = [];
  for (const vector of vectors) {
    const earlier = done.at(-1);
    const variance = Math.max(sviVariance(vector, 0), 1e-8);
    const lifted = earlier?.with(0, earlier[0] + Math.max(variance - sviVariance(earlier, 0), 0)) ?? [
      variance,
      0,
      ...vector.slice(2),
    ];
    const blends = [0, 0.01, 0.03, 0.1, 0.2, 0.4, 0.7, 1].map((share) =>
      vector.map((x, i) => x + share * (lifted[i] - x)),
    );
    const safe = [...blends, ...done.slice(-1)]
      .map((blend) => inBox(box, blend))
      .find((blend) => findArbitrage([...done.slice(-1), blend]).length === 0);
    if (!safe)
      throw new InputError(
        "model-breakdown",
        "No SVI surface within `fixed` and `bounds` is free of arbitrage: loosen them, or set `allowArbitrage`",
      );
    done.push(safe);
  }
  return done;
}

function fitFrom(
  start: number[][],
  { problems, condensed, settings, expiries }: SliceTask,
): SurfaceFit & { warnings: Warning[] } {
  const { box } = problems[0];
  const slices = condensed.map(({ smile }, i) => new SviSlice(smile, problems[i - 1]?.point.years ?? 0));
  const surface = new SviSurface(slices, box.ranges, !settings.allowArbitrage);
  const rough = surface.fit(start.map((vector) => inBox(box, vector)));
  slices.forEach((slice, i) => {
    slice.smile = problems[i].smile;
  });
  const fine = surface.fit(rough.vectors);
  const vectors = fine.isArbitrageFree ? fine.vectors : repaired(fine.vectors, box);
  const cost = slices.reduce((sum, slice, i) => sum + slice.squares(vectors[i]), 0);
  const places = slices.flatMap((slice, i) =>
    slice.binding().map(({ kind, k }) => `${kind} at expiry ${expiries[i]} near log-strike ${k.toFixed(2)}`),
  );
  const message = `A closer fit to the quotes would admit arbitrage, and was held back: ${listed(places)}`;
  const warnings: Warning[] = places.length > 0 ? [{ code: "arbitrage-prevented", message }] : [];
  return { ...fine, vectors, cost, iterations: rough.iterations + fine.iterations, warnings };
}

/** Without its constraints a slice can run off to a bound, so a free fit also starts from the constrained one. */
function heldFrom(start: number[][], { problems }: SliceTask): number[][] {
  const { box } = problems[0];
  const slices = problems.map(({ smile }, i) => new SviSlice(smile, problems[i - 1]?.point.years ?? 0));
  return new SviSurface(slices, box.ranges, true).fit(start.map((vector) => inBox(box, vector))).vectors;
}

function fitSurface(task: SliceTask): FittedSlices {
  const first = task.condensed.map(quasiExplicit);
  const fits = [first, task.settings.allowArbitrage && heldFrom(first, task), task.found, task.anchors].flatMap(
    (start) => (start ? [fitFrom(start, task)] : []),
  );
  const best = fits.reduce((a, b) => (b.cost < a.cost ? b : a));
  const near = fits[fits.length - 1];
  const { vectors, stop, warnings } = task.anchors && near.cost <= best.cost * (1 + ALLOWED_RISE) ? near : best;
  return {
    vectors,
    solver: { iterations: fits.reduce((sum, { iterations }) => sum + iterations, 0), stop, starts: fits.length },
    warnings,
  };
}

function arbitrageWarnings(slices: readonly DatedSlice[]): Warning[] {
  const found = findArbitrage(slices.map(({ vector }) => vector));
  if (found.length === 0) return [];
  const places = found.map(({ kind, slice, from, to }) => {
    return `${kind} at ${rounded(slices[slice].years, 4)} years for log-strikes ${from.toFixed(2)} to ${to.toFixed(2)}`;
  });
  return [{ code: "arbitrage-in-parameters", message: `These slices admit arbitrage: ${listed(places)}` }];
}

export const sviFitter: SliceFitter = { model: svi, start: quasiExplicit, fit: fitSurface, faults: arbitrageWarnings };
