// The deltas by which options are quoted: Reiswich and Wystup, "FX volatility smile construction" (2012). They are those
// of Black's formula, or Bachelier's, at the option's own vol, and not a model's hedge ratio.

import { normalCdf, normalDensity } from "../../core/numerics/normal.ts";
import { faultAt, InputError } from "../../errors.ts";
import type { CarryCurve } from "./carry.ts";
import type { AtmType, Conventions, DeltaType } from "./market.ts";
import { readTenor } from "./tenors.ts";

/** How deltas are quoted at one expiry. */
export interface DeltaConvention {
  /** On a forward delta: 1, or for a spot delta the discount factor times ∂forward/∂spot. */
  factor: number;
  /** Whether the premium, paid in the underlying, is taken off. Only Black vols are quoted so. */
  lessPremium: boolean;
  /** A total vol is then Bachelier's, over the forward. */
  isNormal: boolean;
}

/** Newton's method starts left of every root, and needs about eight steps. */
const LEFTMOST = -12;
const MAX_STEPS = 60;
/** In years: the date of a tenor such as 1Y may roll past it by a weekend and holidays. */
const ROLL = 10 / 365;

export const isOnSpot = (type: DeltaType): boolean => type.startsWith("spot");
export const isLessPremium = (type: DeltaType): boolean => type.endsWith("premium");

/** `sign` is 1 for a call and −1 for a put, and k is ln(strike / forward). */
export function quotedDelta(
  { factor, lessPremium, isNormal }: DeltaConvention,
  sign: number,
  k: number,
  totalVol: number,
): number {
  if (isNormal) return sign * factor * normalCdf((-sign * Math.expm1(k)) / totalVol);
  const d = -k / totalVol + (lessPremium ? -totalVol : totalVol) / 2;
  return sign * factor * (lessPremium ? Math.exp(k) : 1) * normalCdf(sign * d);
}

/**
 * ln(strike / forward) of the option with this delta, negative for a put, at a given vol; NaN if none has it. Less its
 * premium, a call has each delta at two strikes, and the market means the higher.
 */
export function logMoneynessAtDelta(
  { factor, lessPremium, isNormal }: DeltaConvention,
  delta: number,
  totalVol: number,
): number {
  const sign = Math.sign(delta);
  const target = Math.log(Math.abs(delta) / factor);
  const strikeAt = (x: number): number => -totalVol * (sign * x + (lessPremium ? totalVol : -totalVol) / 2);
  // The log of the delta's size is concave in x = ±d, so the steps rise to the first root.
  for (let step = 0, x = LEFTMOST; step < MAX_STEPS; step++) {
    const probability = normalCdf(x);
    const slope = normalDensity(x) / probability - (lessPremium ? sign * totalVol : 0);
    if (!(slope > 0)) break;
    const move = (target - Math.log(probability) - (lessPremium ? strikeAt(x) : 0)) / slope;
    x += move;
    if (Math.abs(move) < 1e-9) return isNormal ? Math.log1p(-sign * x * totalVol) : strikeAt(x);
  }
  return NaN;
}

/** ln(strike / forward) of the straddle with no delta. */
function deltaNeutralLogMoneyness({ lessPremium, isNormal }: DeltaConvention, totalVol: number): number {
  return isNormal ? 0 : ((lessPremium ? -totalVol : totalVol) * totalVol) / 2;
}

export function deltaConvention(
  carry: CarryCurve,
  years: number,
  isNormal: boolean,
  { deltaType = "forward", forwardDeltaAfter }: Conventions,
): DeltaConvention {
  const lessPremium = isLessPremium(deltaType);
  if (lessPremium && isNormal)
    throw new InputError("invalid-request", "Normal vols have no delta less the premium: choose forward or spot", [
      "deltaType",
    ]);
  const isLong = forwardDeltaAfter !== undefined && years > Number(readTenor(forwardDeltaAfter)) + ROLL;
  if (isLong || !isOnSpot(deltaType)) return { factor: 1, lessPremium, isNormal };
  const { discount, forwardPerSpot = 1 } = carry.at(years);
  return { factor: discount * forwardPerSpot, lessPremium, isNormal };
}

/** A put's delta is negative. */
export function strikeRule(
  convention: DeltaConvention,
  delta: number | "atm",
  atmType?: AtmType,
): (totalVol: number) => number {
  if (delta !== "atm") return (totalVol) => logMoneynessAtDelta(convention, delta, totalVol);
  return (totalVol) => (atmType === "delta-neutral" ? deltaNeutralLogMoneyness(convention, totalVol) : 0);
}

export const strikeAt = (forward: number, k: number, shift: number): number =>
  k === 0 ? forward : (forward + shift) * Math.exp(k) - shift;

/** The conventions that are asked for, and else the market's. Another `deltaType` than the market's holds at every expiry. */
export function conventionsOf(
  asked: Conventions,
  market: Conventions & { tenor?: string },
): Conventions & Required<Omit<Conventions, "forwardDeltaAfter">> {
  const deltaType = asked.deltaType ?? market.deltaType ?? "forward";
  if (market.tenor !== undefined && isOnSpot(deltaType))
    throw faultAt(["deltaType"], "A swap rate has no spot: use the forward delta");
  return {
    deltaType,
    forwardDeltaAfter:
      (asked.deltaType ?? market.deltaType) === market.deltaType ? market.forwardDeltaAfter : undefined,
    atmType: asked.atmType ?? market.atmType ?? "forward",
    butterfly: asked.butterfly ?? market.butterfly ?? "smile",
  };
}
