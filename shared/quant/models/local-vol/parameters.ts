import type { Expiry } from "../../market/surface.ts";
import type { Parameter, Parameterisation, TermStructure } from "../parameters.ts";

/** Where a stretch's knots lie: evenly in asinh(k / width), from the log-moneyness `lowest` to `highest`. */
export type KnotRange = Readonly<{ lowest: number; highest: number; width: number }>;

/** The local vol from the expiry before to this one. The last stretch holds for ever. */
export type Stretch = KnotRange & Readonly<{ expiry?: Expiry; years: number; vols: readonly number[] }>;

export type LocalVolParameters = Readonly<{ localVols: readonly Stretch[] }>;

export const MAX_KNOTS = 24;
/** Of a fitted value. Enough to reprice to a thousandth of a basis point, in half the text. */
export const DIGITS = 7;
/** Every option further than this from the forward, in log-strike, is worth under 1e-13 of it or of its strike. */
export const FURTHEST_STRIKE = 30;

const place = (description: string, min: number, max: number): Parameter => ({
  description,
  domain: { min, max },
  bounds: { min, max },
  scale: 1,
});

export const VOLS: Parameter = {
  description: "Local vols at the knots, as decimals. They are the control points of a cubic B-spline in log vol.",
  domain: { min: 1e-6, max: 100 },
  bounds: { min: 1e-3, max: 20 },
  scale: 1e-3,
  levelPower: 1,
};

export const STRETCHES: TermStructure = {
  name: "localVols",
  description: "The local vol up to each expiry, by ln(spot / forward). It is flat beyond the knots.",
  time: "slice",
  columns: {
    lowest: place("Log-moneyness of the first knot.", -FURTHEST_STRIKE, -1e-6),
    highest: place("Log-moneyness of the last knot.", 1e-6, FURTHEST_STRIKE),
    width: place("The knots are evenly spaced in asinh(log-moneyness / width).", 1e-5, FURTHEST_STRIKE),
  },
  lists: { vols: { ...VOLS, minLength: 2, maxLength: MAX_KNOTS } },
};

/** Dupire, "Pricing with a smile" (1994). */
export const localVol: Parameterisation = {
  name: "local-vol",
  description: "A smooth local vol whose prices lie inside the spreads, free of arbitrage at every strike and time.",
  parameters: {},
  termStructure: STRETCHES,
};
