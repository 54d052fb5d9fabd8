import type { SliceModel } from "../parameters.ts";

const ANY = { min: -Infinity, max: Infinity };
const NON_NEGATIVE = { min: 0, max: Infinity };

export function sviVariance(slice: ArrayLike<number>, k: number): number {
  const offset = k - slice[3];
  return slice[0] + slice[1] * (slice[2] * offset + Math.sqrt(offset * offset + slice[4] * slice[4]));
}

/** Raw SVI: Gatheral and Jacquier, "Arbitrage-free SVI volatility surfaces" (2014). */
export const svi: SliceModel = {
  name: "svi",
  description: "A raw SVI smile for each expiry, free of butterfly and calendar arbitrage.",
  parameters: {},
  rows: {
    name: "slices",
    description: "The total variance at k = ln(strike / forward) is a + b(rho·(k − m) + √((k − m)² + sigma²)).",
    time: "slice",
    columns: {
      a: { description: "Level of total variance.", domain: ANY, bounds: { min: -10, max: 30 }, scale: 1e-3 },
      b: { description: "Mean slope of the two wings.", domain: NON_NEGATIVE, bounds: { min: 0, max: 2 }, scale: 0.01 },
      rho: {
        description: "Tilt between the wings.",
        domain: { min: -1, max: 1 },
        bounds: { min: -0.999, max: 0.999 },
        scale: 0.5,
      },
      m: { description: "Log-strike of the vertex.", domain: ANY, bounds: { min: -5, max: 5 }, scale: 0.05 },
      sigma: {
        description: "Width of the vertex, in log-strike.",
        domain: NON_NEGATIVE,
        bounds: { min: 1e-4, max: 10 },
        scale: 0.01,
      },
    },
  },

  vol: (slice, { k, years }) => Math.sqrt(Math.max(sviVariance(slice, k), 0) / years),

  // Both keep the vol at the money. Durrleman's g is concave in a factor on the variance, so scaling down keeps it
  // positive; adding a constant is the extrapolation of Gatheral and Jacquier's section 5.3.
  extend(slice, ownYears, years) {
    const [a, b, ...shape] = slice;
    const ratio = years / ownYears;
    return ratio < 1 ? [a * ratio, b * ratio, ...shape] : [a + sviVariance(slice, 0) * (ratio - 1), b, ...shape];
  },
};
