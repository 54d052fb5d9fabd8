// An asset's curves after a move in spot, in rates or in time.
import type { Asset, Curve } from "../pricers/monte-carlo/book.ts";
import { INSTANT } from "../pricers/monte-carlo/steps.ts";

/** Rates, yields and cash dividends are held. */
export function spotMoved({ curve, forwardPerSpot }: Asset, move: number): Curve {
  return { forward: (years) => curve.forward(years) + move * forwardPerSpot(years), discount: curve.discount };
}

/** Spot, yields and cash dividends are held. Futures, and forwards with no spot, are held themselves. */
export function ratesMoved({ curve, spot, forwardPerSpot, exTimes, onFutures }: Asset, move: number): Curve {
  const discount = (years: number): number => curve.discount(years) * Math.exp(-move * years);
  if (spot === undefined || onFutures) return { forward: curve.forward, discount };
  const risky = (years: number): number => curve.forward(years) / forwardPerSpot(years);
  const savings = [...new Set(exTimes)].map((time) => {
    const presentValue = risky(Math.max(time - INSTANT, 0)) - risky(time);
    return { time, saving: -presentValue * Math.expm1(-move * time) };
  });
  const forward = (years: number): number => {
    const saved = savings.reduce((sum, { time, saving }) => (time <= years ? sum + saving : sum), 0);
    return (curve.forward(years) + saved * forwardPerSpot(years)) * Math.exp(move * years);
  };
  return { forward, discount };
}

/**
 * The curves by date, once `elapsed` years have passed with spot and the zero rates to each date held. Cash dividends
 * keep their dates, so spot still drops on one that goes ex meanwhile. What is paid meanwhile is not discounted.
 */
export function rolled({ curve, spot, forwardPerSpot }: Asset, elapsed: number): Curve {
  const shareLeft = (years: number): number => (years > elapsed ? 1 - elapsed / years : 0);
  const discount = (years: number): number => curve.discount(years) ** shareLeft(years);
  if (spot === undefined) return { forward: curve.forward, discount };
  const forward = (years: number): number => {
    const dividends = spot - curve.forward(years) / forwardPerSpot(years);
    return (spot - (dividends * discount(years)) / curve.discount(years)) * forwardPerSpot(years) ** shareLeft(years);
  };
  return { forward, discount };
}

/** Spot moves by a share of itself, or without one, every forward does. */
export function spotScaled(asset: Asset, share: number): Curve {
  const { spot, shift, curve } = asset;
  if (spot !== undefined) return spotMoved(asset, share * (spot - shift));
  return {
    forward: (years) => curve.forward(years) + share * (curve.forward(years) - shift),
    discount: curve.discount,
  };
}
