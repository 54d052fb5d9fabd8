import { loadKernel } from "./kernel.ts";

const { mills } = loadKernel<{ mills(x: number): number }>("normal").exports;

export function normalDensity(x: number): number {
  return Math.exp(-0.5 * x * x) / Math.sqrt(2 * Math.PI);
}

/** Φ(x), with full relative precision in the lower tail. */
export function normalCdf(x: number): number {
  const tail = normalDensity(x) * mills(Math.min(Math.abs(x), 40));
  return x < 0 ? tail : 1 - tail;
}
