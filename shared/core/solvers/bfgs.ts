// BFGS in a box, with central differences: Nocedal and Wright, "Numerical Optimization" (2006).
// Coordinates that press against a bound are held there, and steps are projected on to the box.
import { dot, zeros } from "../numerics/linear-algebra.ts";
import { clamp } from "../numerics/statistics.ts";
import type { Scored } from "./evolution.ts";
import type { Bounds } from "./unit-cube.ts";

const MAX_ITERATIONS = 300;
const MAX_HALVINGS = 50;
/** As a share of the box. It is short, so that the descent stays in the basin where it starts. */
const FIRST_STEP = 1e-3;
const DIFFERENCE_STEP = Math.cbrt(Number.EPSILON);

type Cost = (point: readonly number[]) => number;

/** One-sided at a bound, and where the function is undefined on one side. */
function gradientAt(cost: Cost, { lower, upper }: Bounds, at: Scored): number[] {
  return at.point.map((x, i) => {
    const width = upper[i] - lower[i];
    const step = Math.min(DIFFERENCE_STEP * Math.max(Math.abs(x), 0.01 * Math.min(width, 1)), 1e-4 * width);
    const [below, above] = [Math.max(x - step, lower[i]), Math.min(x + step, upper[i])].map((moved) => {
      const value = moved === x ? at.cost : cost(at.point.with(i, moved));
      return Number.isFinite(value) ? { moved, value } : { moved: x, value: at.cost };
    });
    return above.moved > below.moved ? (above.value - below.value) / (above.moved - below.moved) : 0;
  });
}

/** Halves the step until the cost falls. A full step that succeeds is doubled for as long as that pays. */
function lineSearch(cost: Cost, { lower, upper }: Bounds, from: Scored, direction: number[]): Scored {
  const along = (length: number): Scored => {
    const point = from.point.map((x, i) => clamp(x + length * direction[i], lower[i], upper[i]));
    const value = cost(point);
    return { point, cost: Number.isFinite(value) ? value : Infinity };
  };
  let best = from;
  for (let length = 1, next = along(1); next.cost < best.cost; next = along(length)) {
    best = next;
    length *= 2;
  }
  for (let halvings = 1; best === from && halvings <= MAX_HALVINGS; halvings++) {
    const next = along(2 ** -halvings);
    if (next.cost < from.cost) best = next;
  }
  return best;
}

/** Nocedal and Wright's equation (6.17), on the rows of the inverse Hessian. */
function updateInverse(inverse: number[][], step: number[], change: number[]): void {
  const curvature = dot(step, change);
  const image = inverse.map((row) => dot(row, change));
  const stretch = 1 + dot(change, image) / curvature;
  inverse.forEach((row, i) => {
    for (let j = 0; j < row.length; j++) {
      row[j] += (stretch * step[i] * step[j] - step[i] * image[j] - image[i] * step[j]) / curvature;
    }
  });
}

/** The lowest point reached from `start`, which is `start` itself if no step gains. */
export function bfgs(objective: Cost, bounds: Bounds, start: readonly number[]): Scored & { evaluations: number } {
  const { lower, upper } = bounds;
  const widths = lower.map((low, i) => upper[i] - low);
  let evaluations = 0;
  const cost: Cost = (point) => {
    evaluations++;
    return objective(point);
  };
  let at: Scored = { point: [...start], cost: cost(start) };
  let gradient = gradientAt(cost, bounds, at);
  let inverse: number[][] | undefined;

  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const isFree = at.point.map((x, i) => (gradient[i] > 0 ? x > lower[i] : x < upper[i]));
    const onFree = (vector: number[]): number[] => vector.map((value, i) => (isFree[i] ? value : 0));
    const slope = onFree(gradient);
    const steepness = Math.hypot(...slope.map((value, i) => value * widths[i]));
    if (!(steepness > 0 && steepness < Infinity)) break;
    const direction = inverse
      ? onFree(inverse.map((row) => -dot(row, slope)))
      : slope.map((value, i) => -FIRST_STEP * widths[i] * ((widths[i] * value) / steepness));

    const next = lineSearch(cost, bounds, at, direction);
    const hasStalled = at.cost - next.cost <= 4 * Number.EPSILON * Math.abs(at.cost);
    const step = next.point.map((x, i) => x - at.point[i]);
    at = next;
    if (hasStalled && !inverse) break;
    const previous = gradient;
    gradient = gradientAt(cost, bounds, at);
    const change = onFree(gradient.map((value, i) => value - previous[i]));
    // A stall may be the fault of stale curvature, so the last word goes to steepest descent.
    if (hasStalled) inverse = undefined;
    else if (dot(step, change) > 0) {
      const scaled = change.map((value, i) => value * widths[i]);
      const size = dot(step, change) / dot(scaled, scaled);
      inverse ??= widths.map((width, i) => zeros(widths.length).with(i, size * width * width));
      updateInverse(inverse, step, change);
    }
  }
  return { ...at, evaluations };
}
