import type { Dynamics } from "./dynamics.ts";

export const MAX_STEPS = 16_384;

/** The times that an instrument needs, and how many steps a year until the last of them. */
export interface Demand {
  dates: readonly number[];
  expiry: number;
  stepsPerYear: number;
}

/**
 * Every date, and equal steps between each and the next, as dense as the most demanding instrument still alive needs.
 * So a week and ten years share a grid at little more cost than either. Demands past MAX_STEPS are scaled down.
 */
export function timeGrid(dynamics: Dynamics, demands: readonly Demand[], scale = 1): number[] {
  const stride = Math.max(...dynamics.levels.map((level) => level.stride));
  const dates = [...new Set([0, ...demands.flatMap((demand) => demand.dates)])].sort((a, b) => a - b);
  const counts = dates.slice(1).map((end, stretch) => {
    let density = dynamics.minStepsPerYear;
    for (const { expiry, stepsPerYear } of demands)
      if (expiry >= end) density = Math.max(density, scale * stepsPerYear);
    return stride * Math.max(Math.ceil(((end - dates[stretch]) * density) / stride - 1e-9), 1);
  });
  const steps = counts.reduce((sum, count) => sum + count, 0);
  if (steps > MAX_STEPS) return timeGrid(dynamics, demands, scale * Math.min(MAX_STEPS / steps, 0.9));
  const inner = counts.flatMap((count, stretch) =>
    Array.from({ length: count }, (_, step) => dates[stretch] + ((dates[stretch + 1] - dates[stretch]) * step) / count),
  );
  return [...inner, dates[dates.length - 1]];
}

/** The steps a year at the coarsest point before an expiry. */
export function densityUntil(times: readonly number[], expiry: number): number {
  let longest = 0;
  for (let node = 1; times[node] <= expiry; node++) longest = Math.max(longest, times[node] - times[node - 1]);
  return 1 / longest;
}
