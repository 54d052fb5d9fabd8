// Black's formula in the normalised form of Jäckel, "Let's be rational" (2015): for k = ln(K/F) and total vol s, the
// out-of-the-money price is √(FK)·b(k, s). Here b is held as vega × ratio, so that neither factor underflows.
import { millsRatio } from "../../core/numerics/normal.as";
import {
  add,
  clamp,
  div,
  exp,
  log,
  logNearOne,
  mul,
  mulAdd,
  scale,
  splat,
  sub,
  where,
} from "../../core/numerics/simd.as";

const SQRT_2PI: f64 = 2.5066282746310007;
const LOG_SQRT_2PI: f64 = 0.9189385332046728;
/** Past this total vol the price equals its upper bound to every digit, and the ratio would overflow. */
const MAX_TOTAL_VOL: f64 = 60;

/** ln ∂b/∂s */
/* @inline */ export function logVega(k: v128, s: v128): v128 {
  const h = div(k, s);
  return sub(splat(-LOG_SQRT_2PI), add(scale(mul(h, h), 0.5), scale(mul(s, s), 0.125)));
}

/** M(h − t) − M(h + t) by its Taylor series in t, where the difference itself would cancel. */
/* @inline */ function ratioBySeries(h: v128, t: v128): v128 {
  // With y(n) = (−t)ⁿ M⁽ⁿ⁾(h)/n!, the equation M′ = hM − 1 gives y(n + 1) = (t² y(n − 1) − ht y(n))/(n + 1).
  const t2 = mul(t, t);
  const ht = mul(h, t);
  let even = millsRatio(h);
  let odd = sub(t, mul(ht, even));
  let sum = odd;
  for (let n: f64 = 2; n < 14; n += 2) {
    even = scale(sub(mul(t2, even), mul(ht, odd)), 1 / n);
    odd = scale(sub(mul(t2, odd), mul(ht, even)), 1 / (n + 1));
    sum = add(sum, odd);
  }
  return add(sum, sum);
}

/** b ÷ ∂b/∂s. Unless `isExact`, it may lose four digits, and takes half the time. */
/* @inline */ function priceOverVega(k: v128, s: v128, isExact: bool): v128 {
  const distance = f64x2.abs(k);
  const h = div(distance, s);
  const t = scale(s, 0.5);
  const cancels = v128.and(f64x2.lt(t, splat(isExact ? 0.2 : 1e-4)), f64x2.lt(distance, splat(2)));
  let ratio = splat(0);
  if (v128.any_true(cancels)) ratio = ratioBySeries(h, t);
  if (i64x2.all_true(cancels)) return ratio;
  const gap = sub(h, t);
  let near = millsRatio(f64x2.abs(gap));
  const reflected = f64x2.lt(gap, splat(0));
  if (v128.any_true(reflected))
    near = where(reflected, sub(scale(exp(scale(mul(gap, gap), 0.5)), SQRT_2PI), near), near);
  return where(cancels, ratio, sub(near, millsRatio(add(h, t))));
}

/* @inline */ export function normalisedBlack(k: v128, totalVol: v128, isExact: bool): v128 {
  const s = clamp(totalVol, 1e-100, MAX_TOTAL_VOL);
  const exponent = logVega(k, s);
  return v128.andnot(mul(exp(exponent), priceOverVega(k, s, isExact)), f64x2.lt(exponent, splat(-708)));
}

/**
 * Near the total vol at which b = price·exp(logScale). With y = ln(1 + |k|/b), it joins the limits at and far from the
 * money of Bachelier's model, whose inverse it meets within 2%.
 */
/* @inline */ export function totalVolGuess(k: v128, price: v128, logScale: v128): v128 {
  const distance = f64x2.pmax(f64x2.abs(k), splat(1e-100));
  const logRatio = sub(log(div(distance, price)), logScale);
  const held = clamp(logRatio, -30, 30);
  const ratio = exp(held);
  const y = add(logNearOne(add(ratio, splat(1)), ratio), f64x2.pmax(sub(logRatio, held), splat(0)));
  const widening = f64x2.sqrt(add(splat(2 * Math.PI), div(mul(y, y), mulAdd(y, splat(2), splat(13)))));
  const atMoney = f64x2.lt(logRatio, held);
  let base = div(distance, y);
  if (v128.any_true(atMoney)) base = where(atMoney, mul(price, exp(logScale)), base);
  return mul(base, widening);
}

/**
 * The total vol at which b = price·exp(logScale), by Householder's fourth-order iteration on ln b. It stops after a
 * relative step below `lastStep`, which leaves an error near that step's fourth power.
 */
/* @inline */ export function impliedTotalVol(
  k: v128,
  price: v128,
  logScale: v128,
  guess: v128,
  lastStep: f64,
  isExact: bool,
): v128 {
  let s = clamp(guess, 1e-100, MAX_TOTAL_VOL);
  for (let round = 0; round < 100; round++) {
    const ratio = f64x2.pmax(priceOverVega(k, s, isExact), splat(1e-300));
    const miss = add(sub(logVega(k, s), logScale), log(div(ratio, price)));
    // Steps are relative to s; `second` and `third` are the derivatives of ln b over its first, scaled to match.
    const elasticity = div(s, ratio);
    const h = div(k, s);
    const h2 = mul(h, h);
    const t2 = scale(mul(s, s), 0.25);
    const second = sub(sub(h2, t2), elasticity);
    const third = sub(mul(second, sub(second, elasticity)), mulAdd(h2, splat(3), t2));
    const newton = f64x2.neg(div(miss, elasticity));
    const bend = mul(newton, second);
    const denominator = add(add(splat(1), bend), scale(mul(mul(newton, newton), third), 1.0 / 6));
    const factor = div(mulAdd(bend, splat(0.5), splat(1)), denominator);
    const trusted = v128.and(f64x2.gt(factor, splat(0.25)), f64x2.lt(factor, splat(4)));
    const step = clamp(where(trusted, mul(newton, factor), newton), -0.75, 3);
    s = f64x2.pmin(mulAdd(s, step, s), splat(MAX_TOTAL_VOL));
    if (!v128.any_true(f64x2.gt(f64x2.abs(step), splat(lastStep)))) break;
  }
  return s;
}
