import { type Piecewise, periodsBetween } from "../piecewise.ts";

/** The forward variance from the `until` of the piece before to this one's. The last piece holds for ever. */
export type ForwardVariance = readonly Readonly<{ until: number; value: number }>[];

export type RoughBergomiParameters = Readonly<{
  hurst: number;
  eta: number;
  rho: number;
  forwardVariance: ForwardVariance;
}>;

/**
 * Bayer, Friz and Gatheral, "Pricing under rough volatility" (2016): the variance is ξ(t)·exp(ηY − η²t^2H/2), where
 * Y = √(2H) ∫ (t − s)^(H − ½) dW and spot has correlation ρ with W.
 */
export const roughBergomi: Piecewise<"hurst" | "eta" | "rho", "value"> = {
  name: "rough-bergomi",
  description: "A lognormal variance driven by a rough Volterra process, around a forward variance curve.",
  parameters: {
    hurst: {
      description: "Hurst exponent of the variance; the lower, the rougher.",
      domain: { min: 0.001, max: 0.5 },
      bounds: { min: 0.02, max: 0.5 },
      scale: 0.05,
    },
    eta: {
      description: "Standard deviation of the log variance one year ahead.",
      domain: { min: 0, max: 10 },
      bounds: { min: 0.3, max: 5 },
      scale: 0.5,
    },
    rho: {
      description: "Correlation of spot and the noise that drives the variance.",
      domain: { min: -1, max: 1 },
      bounds: { min: -1, max: 0.5 },
      scale: 0.5,
    },
  },
  termStructure: {
    name: "forwardVariance",
    description: "The expected variance: constant up to each time, and flat after the last.",
    time: "until",
    columns: {
      value: {
        description: "Annual forward variance; 0.04 is a vol of 20%.",
        domain: { min: 0, max: 100 },
        bounds: { min: 1e-4, max: 4 },
        scale: 0.003,
        levelPower: 2,
      },
    },
  },
};

/** The integral of the forward variance from now to `years`. */
export function totalVariance(curve: ForwardVariance, years: number): number {
  return periodsBetween(curve, 0, years).reduce((total, period) => total + period.piece.value * period.years, 0);
}
