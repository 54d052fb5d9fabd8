import { clamp } from "../../../core/numerics/statistics.ts";
import type { SliceModel } from "../../pricers/smiles/slice-model.ts";
import { NON_NEGATIVE, type SmilePoint, type Values } from "../parameters.ts";

export type SabrSlice = Values<"alpha" | "beta" | "rho" | "nu">;

/** Huge values of alpha and nu can fit well, with a correction that cancels most of the vol. They describe no SABR model. */
const LEAST_TIME_FACTOR = 0.6;

/** z / x(z) of Hagan's (2.17c), with the logarithm's argument arranged not to cancel at small or negative z. */
function smileFactor(z: number, rho: number): number {
  if (z === 0) return 1;
  const [size, tilt] = z > 0 ? [z, rho] : [-z, -rho];
  const root = Math.sqrt(1 - 2 * tilt * size + size * size);
  const growth = size > tilt ? (root + size - tilt) / (1 - tilt) : (1 + tilt) / (root - size + tilt);
  return size / Math.log1p((size * (1 + growth)) / (1 + root));
}

/** 1 + x²/24 + x⁴/1920 */
function evenSeries(x: number): number {
  return 1 + (x * x * (1 + (x * x) / 80)) / 24;
}

/** The expansion's correction for the time to expiry, where `level` is the lognormal vol to leading order. */
function timeFactor({ beta, rho, nu }: SabrSlice, level: number, { years, isNormal }: SmilePoint): number {
  const convexity = isNormal ? -beta * (2 - beta) : (1 - beta) * (1 - beta);
  return 1 + (years * (convexity * level * level + 6 * rho * beta * nu * level + (2 - 3 * rho * rho) * nu * nu)) / 24;
}

/** The secant method takes about five steps to reach rounding. */
const MAX_SECANT_STEPS = 40;
const VOL_ROUNDING = 1e-14;

/**
 * The slice of this shape with the least alpha that gives a vol at a point, as in West, "Calibration of the SABR model
 * in illiquid markets" (2005). Alpha is NaN if none does.
 */
export function throughQuote({ beta, rho, nu }: SabrSlice, point: SmilePoint, vol: number): SabrSlice {
  const missAt = (alpha: number): number => sabr.vol({ alpha, beta, rho, nu }, point) / vol - 1;
  let alpha = vol * point.forward ** ((point.isNormal ? 0 : 1) - beta);
  let [before, missBefore] = [0, -1];
  for (let step = 0; step < MAX_SECANT_STEPS; step++) {
    const miss = missAt(alpha);
    if (Math.abs(miss) < VOL_ROUNDING) return { alpha, beta, rho, nu };
    const next = alpha - (miss * (alpha - before)) / (miss - missBefore);
    [before, missBefore, alpha] = [alpha, miss, clamp(next, alpha / 4, 4 * alpha)];
  }
  return { alpha: NaN, beta, rho, nu };
}

/** Hagan, Kumar, Lesniewski and Woodward, "Managing smile risk" (2002): (2.17a) for Black vols, (A.67a) for normal. */
export const sabr: SliceModel<SabrSlice> = {
  name: "sabr",
  description: "Hagan's SABR smile for each expiry, in Black or normal vols, with an optional shift.",
  parameters: {},
  termStructure: {
    name: "slices",
    description: "The shifted forward F follows dF = alpha·F^beta dW, and alpha is lognormal with vol nu.",
    time: "slice",
    columns: {
      alpha: {
        description: "Vol of the forward now, in currency^(1 − beta).",
        domain: NON_NEGATIVE,
        bounds: { min: 1e-6, max: 1e7 },
        scale: 1e-6,
      },
      beta: {
        description:
          "Exponent of the forward: 0 is normal, 1 lognormal. A fit holds it at that of the market's vols, unless it is in fixed or bounds.",
        domain: { min: 0, max: 1 },
        bounds: { min: 0, max: 1 },
        scale: 2,
      },
      rho: {
        description: "Correlation of the forward and its vol.",
        domain: { min: -1, max: 1 },
        bounds: { min: -0.999, max: 0.999 },
        scale: 0.5,
      },
      nu: { description: "Annual vol of vol.", domain: NON_NEGATIVE, bounds: { min: 0, max: 100 }, scale: 0.1 },
    },
  },

  sliceOf: ([alpha, beta, rho, nu]) => ({ alpha, beta, rho, nu }),
  vectorOf: ({ alpha, beta, rho, nu }) => [alpha, beta, rho, nu],

  vol(slice, point) {
    const { alpha, beta, rho, nu } = slice;
    const { forward, k, isNormal } = point;
    const logMean = Math.log(forward) + k / 2;
    const level = alpha * Math.exp((beta - 1) * logMean);
    const vol = level * timeFactor(slice, level, point);
    if (!isNormal) return (vol * smileFactor((-nu * k) / level, rho)) / evenSeries((1 - beta) * k);
    // The normal expansion keeps F − K where the lognormal one has ln(F/K), so that beta 0 does not depend on the shift.
    const gap = 2 * Math.sinh(k / 2);
    const stretch = k === 0 ? 1 : beta === 1 ? gap / k : ((1 - beta) * gap) / (2 * Math.sinh(((1 - beta) * k) / 2));
    return vol * Math.exp(logMean) * stretch * smileFactor((-nu * gap) / level, rho);
  },

  isSound: (slice, point) =>
    timeFactor(slice, slice.alpha * point.forward ** (slice.beta - 1), point) > LEAST_TIME_FACTOR,

  dependsOnLevel: ({ beta }) => beta < 1,
  rebased: ({ alpha, beta, rho, nu }, ratio, isNormal) => ({
    alpha: alpha * ratio ** ((isNormal ? 0 : 1) - beta),
    beta,
    rho,
    nu,
  }),
  level: { name: "alpha", through: throughQuote },
  extend: (slice) => slice,
};
