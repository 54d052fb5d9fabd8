// Theta carries a European option at the zero rates to its expiry. What happens sooner, such as exercise or a hit, is
// carried at those to its own date. The gap between the two is the slope of the curves.

/** Today's rates are read over this many years. */
export const FIRST_INSTANT = 1e-6;
/** Zero rates that differ by less than this are one rate. */
const SAME_RATE = 1e-7;
/** A curve whose zero rate is that to expiry at these shares of the life is taken to be flat. */
const PROBES = [0, 0.25, 0.5, 0.75];

type Curve = (years: number) => number;

/** By how much the rate at which a curve has fallen from 1 by a time passes that by expiry. Undefined if it never does. */
export function slopeOf(factor: Curve, expiry: number): Curve | undefined {
  const zeroRate = (years: number): number => -Math.log(factor(years)) / years;
  const last = zeroRate(expiry);
  const gap = (years: number): number => zeroRate(Math.max(years, FIRST_INSTANT)) - last;
  return PROBES.some((share) => Math.abs(gap(share * expiry)) > SAME_RATE) ? gap : undefined;
}

/** The factor by which a slope changes its curve at a time, once `age` years have passed. */
export const aging = (slope: Curve | undefined, age: number, years: number): number =>
  slope && age ? Math.exp(age * slope(years)) : 1;
