import type { FourierModel } from "../parameters.ts";

export type HestonName = "v0" | "kappa" | "theta" | "sigma" | "rho";

const NON_NEGATIVE = { min: 0, max: Infinity };

/** Heston, "A closed-form solution for options with stochastic volatility" (1993). */
export const heston: FourierModel<HestonName> = {
  name: "heston",
  description: "A mean-reverting square-root variance, correlated with spot.",
  parameters: {
    v0: {
      description: "Annual variance now; 0.04 is a vol of 20%.",
      domain: NON_NEGATIVE,
      bounds: { min: 1e-4, max: 4 },
      scale: 0.003,
      levelPower: 2,
    },
    kappa: {
      description: "Speed of mean reversion, per year.",
      domain: NON_NEGATIVE,
      bounds: { min: 1e-3, max: 50 },
      scale: 0.05,
    },
    theta: {
      description: "Long-run annual variance.",
      domain: NON_NEGATIVE,
      bounds: { min: 1e-4, max: 4 },
      scale: 0.003,
      levelPower: 2,
    },
    sigma: {
      description: "Vol of variance.",
      domain: NON_NEGATIVE,
      bounds: { min: 0.01, max: 10 },
      scale: 0.1,
      levelPower: 1,
    },
    rho: {
      description: "Correlation of spot and variance.",
      domain: { min: -1, max: 1 },
      bounds: { min: -0.999, max: 0.999 },
      scale: 0.5,
    },
  },

  // The form that stays on the principal branch (Albrecher et al., "The little Heston trap", 2007), with
  // (β − d)/σ² rewritten as z(z − 1)/(β + d) so that nothing cancels as σ falls to 0.
  cumulant({ v0, kappa, theta, sigma, rho }, z, t) {
    const halfSigma2 = sigma.squared().times(0.5).plus(1e-60);
    const convexity = z.times(z.minus(1));
    const beta = kappa.minus(z.times(rho.times(sigma)));
    const d = beta
      .squared()
      .minus(convexity.times(halfSigma2.times(2)))
      .sqrt();
    const root = convexity.over(beta.plus(d));
    const negativeDuration = d.times(t.times(-1)).expm1().over(d);
    const growth = root.times(negativeDuration).times(halfSigma2.times(-1));
    const level = root.times(t).minus(growth.log1p().over(halfSigma2)).times(kappa.times(theta));
    return level.minus(convexity.times(negativeDuration).over(growth.plus(1)).times(v0.times(0.5)));
  },

  // Andersen and Piterbarg, "Moment explosions in stochastic volatility models" (2007), proposition 3.1.
  hasMoment({ kappa, sigma, rho }, order, t) {
    const beta = kappa - rho * sigma * order;
    const discriminant = beta * beta - sigma * sigma * order * (order - 1);
    const root = Math.sqrt(Math.abs(discriminant));
    if (discriminant < 0) return t < (2 * Math.atan2(root, -beta)) / root;
    return beta >= 0 || t < Math.log((beta - root) / (beta + root)) / root;
  },

  spotVolatility: "v0",

  starts(level) {
    const variance = level * level;
    return [
      { v0: variance, kappa: 2, theta: variance, sigma: 4 * level, rho: -0.5 },
      { v0: variance, kappa: 25, theta: variance, sigma: 15 * level, rho: -0.3 },
      { v0: variance, kappa: 0.3, theta: 2 * variance, sigma: 1.5 * level, rho: 0.2 },
    ];
  },

  indicators: ({ kappa, theta, sigma }) => ({ fellerMargin: 2 * kappa * theta - sigma * sigma }),
};
