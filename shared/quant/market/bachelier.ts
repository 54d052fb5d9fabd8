// Bachelier's formula. A gap is |strike − forward|, a total vol is σ√T in the same unit, and a price is that of the
// out-of-the-money option, undiscounted.
import { normalCdf, normalDensity } from "../../core/numerics/normal.ts";

export function bachelierPrice(gap: number, totalVol: number): number {
  return totalVol * normalDensity(gap / totalVol) - gap * normalCdf(-gap / totalVol);
}

/** Below this the normal density underflows on the way to the root. */
const SMALLEST_PRICE = 1e-290;
const MAX_NEWTON_STEPS = 100;
/** Newton's method converges quadratically, so after a relative step this small the vol is exact to rounding. */
const LAST_STEP = 1e-9;

/** NaN where no vol gives the price. */
export function bachelierTotalVol(gap: number, price: number): number {
  if (!(price > SMALLEST_PRICE)) return NaN;
  // The log of the price is concave in the log of the vol, so Newton's method rises to the root from below.
  let totalVol = Math.max(
    price * Math.sqrt(2 * Math.PI),
    price < gap ? gap / Math.sqrt(2 * Math.log(gap / price) + 2) : 0,
  );
  for (let round = 0; round < MAX_NEWTON_STEPS; round++) {
    const value = bachelierPrice(gap, totalVol);
    const step = (Math.log(price / value) * value) / (totalVol * normalDensity(gap / totalVol));
    totalVol *= Math.exp(step);
    if (Math.abs(step) < LAST_STEP) break;
  }
  return totalVol;
}
