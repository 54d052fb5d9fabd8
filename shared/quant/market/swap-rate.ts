// A swap's annuity and forward rate, from discount factors.
import type { PricingMarket } from "./market.ts";
import { readTenor } from "./tenors.ts";

/** In periods: a first period shorter than this is the rounding of the tenor. */
const SHORTEST_STUB = 1e-9;

export interface Swap {
  annuity: number;
  forward: number;
}

/**
 * The swap that starts after `years`, on one curve that both discounts and projects. Its fixed periods are equal, with
 * any short one first. Undefined where there is no curve.
 */
export function swapOn(
  discount: (years: number) => number | undefined,
  years: number,
  length: number,
  frequency = 1,
): Swap | undefined {
  let annuity = 0;
  for (let period = 0; period < length * frequency - SHORTEST_STUB; period++) {
    const paid = length - period / frequency;
    annuity += Math.min(1 / frequency, paid) * (discount(years + paid) ?? NaN);
  }
  const forward = ((discount(years) ?? NaN) - (discount(years + length) ?? NaN)) / annuity;
  return Number.isNaN(forward) ? undefined : { annuity, forward };
}

export const swapLength = ({ tenor = "" }: Pick<PricingMarket, "tenor">): number => readTenor(tenor) ?? NaN;
