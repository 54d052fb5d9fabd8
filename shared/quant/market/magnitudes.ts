// Floors and ceilings that lie orders of magnitude outside real markets. Within them no product, quotient or logarithm
// that a pricer takes of a market's numbers overflows or comes to zero.
import type { Smiles } from "./surface.ts";

/** Spots, forwards and strikes, after any shift. The cheapest coins cost about 1e-9 dollars. */
export const MIN_AMOUNT = 1e-15;
export const MAX_AMOUNT = 1e15;
/** Pegged currencies trade at a vol of about 5e-4. */
export const MIN_VOL = 1e-6;
/** A Black vol above this was typed in percent. */
export const MAX_VOL = 10;
/** One second. What expires sooner has expired. */
export const MIN_YEARS = 1 / (365 * 86_400);
export const MAX_YEARS = 100;
/** A strike this many powers of e from its forward is a mistake of units. */
export const MAX_LOG_MONEYNESS = 40;
/** Forwards and strikes that lie below this are taken for interest rates. */
export const MAX_RATE = 0.5;
/** Rates of 34% and of −7%, kept up for a century. */
const MIN_DISCOUNT = 1e-15;
const MAX_DISCOUNT = 1e3;
/** A smaller weight counts as this, so that it survives being multiplied by others. */
export const MIN_WEIGHT = 1e-100;

const isWithin = (value: number, min: number, max: number): boolean => value >= min && value <= max;

/** What is out of range in the carry to one time, if anything is. The forward includes any shift. */
export function carryFault(forward: number, discount = 1): string | undefined {
  if (!isWithin(forward, MIN_AMOUNT, 2 * MAX_AMOUNT)) {
    return `the forward is ${forward}, outside ${MIN_AMOUNT} to ${MAX_AMOUNT.toExponential()}`;
  }
  if (isWithin(discount, MIN_DISCOUNT, MAX_DISCOUNT)) return undefined;
  return `the discount factor is ${discount}, outside ${MIN_DISCOUNT} to ${MAX_DISCOUNT}`;
}

/** For smiles that were stored, and so did not come through `buildSurface` under today's limits. */
export function isWithinLimits({ slices, logMoneyness, vol, weight }: Smiles): boolean {
  return (
    slices.length > 0 &&
    slices.every(
      ({ years, start, end }) => isWithin(years, MIN_YEARS, MAX_YEARS) && start < end && end <= vol.length,
    ) &&
    logMoneyness.every((k) => Math.abs(k) <= MAX_LOG_MONEYNESS) &&
    vol.every((value) => isWithin(value, MIN_VOL, MAX_VOL)) &&
    weight.every((value) => value >= 0 && value < Infinity)
  );
}
