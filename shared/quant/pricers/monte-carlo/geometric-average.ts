import type { Process } from "./process.ts";

const TOLERANCE = 1e-9;
/** By here, 1/cosh has brought any finite integrand below the tolerance. */
const MAX_END = 60;

/** E[G], where G is the geometric average of spot over forward, or undefined if the model has no formula. */
export function geometricMean(process: Process, dates: readonly number[]): number | undefined {
  const cumulant = process.averageCumulant?.(dates, { re: 1 - 1e-12, im: 0 });
  return cumulant && Math.exp(cumulant.re);
}

/**
 * E[min(G, exp k)] by Lewis, "A simple option formula for general jump-diffusion and other exponential Lévy processes"
 * (2001), or undefined if it does not settle. With u = sinh(t)/2, the trapezoid rule converges exponentially. It works
 * through at most `budget` stretches between dates.
 */
export function geometricMinimum(
  process: Process,
  dates: readonly number[],
  k: number,
  budget: number,
): number | undefined {
  const { averageCumulant } = process;
  if (!averageCumulant) return undefined;
  const sample = (t: number): { size: number; value: number } => {
    const u = Math.sinh(t) / 2;
    const { re, im } = averageCumulant(dates, { re: 0.5, im: u });
    const size = (2 * Math.exp(re + k / 2)) / (Math.PI * Math.cosh(t));
    return { size, value: size * Math.cos(im - u * k) };
  };

  let end = 1;
  while (end < MAX_END && sample(end).size > TOLERANCE / 10) end += 0.25;
  let sum = sample(0).value / 2;
  let estimate = Infinity;
  for (let nodes = 2, settled = 0; nodes * (dates.length + 10) <= budget; nodes *= 2) {
    for (let node = 1; node < nodes; node += 2) sum += sample((node * end) / nodes).value;
    const previous = estimate;
    estimate = (sum * end) / nodes;
    settled = Math.abs(estimate - previous) < 10 * TOLERANCE ? settled + 1 : 0;
    if (settled === 2) return estimate;
  }
  return undefined;
}
