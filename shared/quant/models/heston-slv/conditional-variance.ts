// E[v | x] from the grid's density, made safe to divide by.
import { clamp } from "../../../core/numerics/statistics.ts";
import type { Marginal } from "../../pricers/pde/density.ts";
import { LEAST_DEVIATION } from "../../pricers/pde/mesh.ts";
import { differences } from "../../pricers/pde/stencils.ts";

/** Past this chance in either tail the density is too small to divide by, and E[v | x] is held. */
const TAIL = 2e-5;
/** E[v | x] is kept within this factor of E[v], and so the leverage within its root of the surface's vol over Heston's. */
const FURTHEST_FROM_MEAN = 400;
/** The smoothing of ln E[v | x], as a share of a step's variance. On index surfaces, ripples grow below about 0.1. */
const SMOOTHING = 0.25;

/** ln E[v | x] at each node, held flat in the tails and wherever the grid's density is no longer positive. */
export function logMeansOf({ mass, variance }: Marginal, centre: number): Float64Array {
  const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);
  const mean = Math.max(sum(variance) / sum(mass), LEAST_DEVIATION ** 2);
  const logMeans = new Float64Array(mass.length);
  for (const side of [-1, 1]) {
    let beyond = sum(side > 0 ? mass.subarray(centre) : mass.subarray(0, centre + 1));
    let [held, isTrusted] = [mean, true];
    for (let node = centre; node >= 0 && node < mass.length; node += side) {
      isTrusted &&= beyond > TAIL && mass[node] > 0 && variance[node] > 0;
      if (isTrusted) held = clamp(variance[node] / mass[node], mean / FURTHEST_FROM_MEAN, mean * FURTHEST_FROM_MEAN);
      beyond -= mass[node];
      logMeans[node] = Math.log(held);
    }
  }
  return logMeans;
}

/**
 * The leverage feeds back on the density, and ripples much shorter than a step's own spread would grow. They are taken
 * out by an implicit step of diffusion, twice over, so that the second gives back what the first took from the smooth part.
 */
export function smoothed(values: Float64Array, points: Float64Array, stepVariances: Float64Array): Float64Array {
  const count = values.length;
  const weights = differences(
    points,
    () => 0,
    () => SMOOTHING,
  );
  const diffuse = (right: Float64Array): Float64Array => {
    const [result, uppers] = [new Float64Array(count), new Float64Array(count)];
    for (let i = 0; i < count; i++) {
      const lower = stepVariances[i] * weights[3 * i];
      const pivot = 1 - stepVariances[i] * weights[3 * i + 1] - (i > 0 ? lower * uppers[i - 1] : 0);
      uppers[i] = (stepVariances[i] * weights[3 * i + 2]) / pivot;
      result[i] = (right[i] + (i > 0 ? lower * result[i - 1] : 0)) / pivot;
    }
    for (let i = count - 2; i >= 0; i--) result[i] += uppers[i] * result[i + 1];
    return result;
  };
  const once = diffuse(values);
  const rest = diffuse(values.map((value, i) => value - once[i]));
  return once.map((value, i) => value + rest[i]);
}
