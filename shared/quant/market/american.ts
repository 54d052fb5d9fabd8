// The value of early exercise, as the gap between the American and the European option on one Leisen-Reimer tree
// ("Binomial models for option valuation", 1996). The tree's own error cancels in the gap, and unlike the integral
// methods it takes cash dividends (escrowed) and negative rates as they come.
import { clamp } from "../../core/numerics/statistics.ts";
import { blackPrice, impliedTotalVol } from "./black.ts";
import type { CashDividend } from "./curves.ts";

/** The underlying up to one expiry. The yield is whatever takes the spot, less the cash dividends, to the forward. */
export interface Underlying {
  spot: number;
  years: number;
  forward: number;
  discount: number;
  dividends: readonly CashDividend[];
}

const COARSE_STEPS = 23;
const FINE_STEPS = 47;
/** Ex-dates fall between steps, which spoils extrapolation, so a tree with dividends is finer instead. */
const DIVIDEND_STEPS = 151;
/** Standard deviations from the money, past which the tree's probabilities lose their digits. */
const MAX_DEVIATIONS = 8;
const MAX_ROUNDS = 20;
const VOL_TOLERANCE = 2e-4;

const american = new Float64Array(DIVIDEND_STEPS + 1);
const ladder = new Float64Array(DIVIDEND_STEPS + 1);

/** Peizer and Pratt's inversion: the step probability at which a binomial tail matches Φ(z). */
function stepProbability(z: number, steps: number): number {
  const x = z / (steps + 1 / 3 + 0.1 / (steps + 1));
  return 0.5 + 0.5 * Math.sign(z) * Math.sqrt(-Math.expm1(-x * x * (steps + 1 / 6)));
}

/** The value at a time of the dividends that go ex between `after` and expiry. */
function escrow({ dividends, years, discount }: Underlying, time: number, after: number): number {
  let value = 0;
  for (const dividend of dividends) {
    if (dividend.years > after && dividend.years <= years) {
      value += dividend.amount * discount ** ((dividend.years - time) / years);
    }
  }
  return value;
}

const escrows = new WeakMap<Underlying, Float64Array>();

/** The escrow at each step of a tree with dividends. A dividend goes ex just after the step nearest to it. */
function escrowsOf(underlying: Underlying): Float64Array {
  const step = underlying.years / DIVIDEND_STEPS;
  const owed =
    escrows.get(underlying) ??
    new Float64Array(DIVIDEND_STEPS).map((_, i) => escrow(underlying, i * step, (i - 0.5) * step));
  escrows.set(underlying, owed);
  return owed;
}

function premiumOnTree(underlying: Underlying, sign: number, strike: number, totalVol: number, steps: number): number {
  const { spot, forward, discount } = underlying;
  const owed = escrowsOf(underlying);
  const start = spot - owed[0];
  const moneyness = Math.log(forward / strike) / totalVol;
  const d2 = clamp(moneyness - totalVol / 2, -MAX_DEVIATIONS, MAX_DEVIATIONS);
  const p = stepProbability(d2, steps);
  const shareP = stepProbability(d2 + totalVol, steps);
  const growth = (forward / start) ** (1 / steps);
  const down = (growth * (1 - shareP)) / (1 - p);
  const rung = (growth * shareP) / p / down;
  const stepDiscount = discount ** (1 / steps);
  const upWeight = stepDiscount * p;
  const downWeight = stepDiscount * (1 - p);

  let lowest = sign * start * down ** steps;
  let european = 0;
  for (let node = 0, weight = downWeight ** steps; node <= steps; node++) {
    ladder[node] = node === 0 ? 1 : ladder[node - 1] * rung;
    american[node] = Math.max(lowest * ladder[node] - sign * strike, 0);
    european += weight * american[node];
    weight *= (upWeight * (steps - node)) / (downWeight * (node + 1));
  }
  for (let step = steps - 1; step >= 0; step--) {
    lowest /= down;
    const cash = sign * (owed[step] - strike);
    let below = american[0];
    for (let node = 0; node <= step; node++) {
      const above = american[node + 1];
      const held = downWeight * below + upWeight * above;
      const exercised = lowest * ladder[node] + cash;
      // biome-ignore lint/complexity/useMathMinMax: Math.max is slower, as it looks for NaN and −0
      american[node] = exercised > held ? exercised : held;
      below = above;
    }
  }
  return Math.max(american[0] - european, 0);
}

/** What an American option is worth above the European one, in currency. */
export function earlyExercisePremium(
  underlying: Underlying,
  isCall: boolean,
  strike: number,
  totalVol: number,
): number {
  const { spot, forward, discount } = underlying;
  const sign = isCall ? 1 : -1;
  if (escrowsOf(underlying)[0] > 0) return premiumOnTree(underlying, sign, strike, totalVol, DIVIDEND_STEPS);
  // Exercise pays only if what it brings earns something, or what it gives up costs something to hold.
  const [rate, payout] = [1 - discount, 1 - (forward * discount) / spot];
  if (isCall ? payout <= 0 && rate >= 0 : rate <= 0 && payout >= 0) return 0;
  const coarse = premiumOnTree(underlying, sign, strike, totalVol, COARSE_STEPS);
  const fine = premiumOnTree(underlying, sign, strike, totalVol, FINE_STEPS);
  return Math.max((FINE_STEPS * fine - COARSE_STEPS * coarse) / (FINE_STEPS - COARSE_STEPS), 0);
}

/** The total vol at which an American option has the given price; NaN where the price hardly depends on it. */
export function americanTotalVol(underlying: Underlying, isCall: boolean, strike: number, price: number): number {
  const { forward, discount } = underlying;
  const k = Math.log(strike / forward);
  const intrinsic = Math.max(isCall ? forward - strike : strike - forward, 0);
  const timeValue = (price / discount - intrinsic) / forward;
  let totalVol = impliedTotalVol(k, timeValue);
  for (let round = 0; round < MAX_ROUNDS && totalVol > 0; round++) {
    const premium = earlyExercisePremium(underlying, isCall, strike, totalVol) / (discount * forward);
    if (premium === 0 && round === 0) return totalVol;
    // Out of the money the premium is nearly a fixed share of the price; in the money, nearly a fixed amount.
    const target = intrinsic > 0 ? timeValue - premium : timeValue / (1 + premium / blackPrice(k, totalVol));
    const next = impliedTotalVol(k, target);
    if (Math.abs(next - totalVol) < (intrinsic > 0 ? VOL_TOLERANCE : 10 * VOL_TOLERANCE) * totalVol) return next;
    totalVol = next;
  }
  return Number.NaN;
}
