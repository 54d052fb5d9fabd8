// Elementary functions of any four floats: unlike those that they build on, they are right outside their domains too.
import { add, constant, div, exp, HALF, log, mul, mulAdd, ONE, splat, sub } from "../numerics/simd32.as";

/** Where `exp` is accurate. Past these it is 0 or infinite. */
const EXP_RANGE = memory.data<f32>([-40, 60]);

/* @inline */ export function anyExp(x: v128): v128 {
  const inside = v128.andnot(exp(x), f32x4.lt(x, constant(EXP_RANGE)));
  return v128.bitselect(splat(Infinity), inside, f32x4.gt(x, constant(EXP_RANGE, 1)));
}

/* @inline */ export function anyLog(x: v128): v128 {
  const isInside = v128.and(f32x4.gt(x, splat(0)), f32x4.lt(x, splat(Infinity)));
  if (i32x4.all_true(isInside)) return log(x);
  // The root of a negative number is NaN, and that of infinity is infinite.
  return v128.bitselect(log(x), v128.bitselect(splat(-Infinity), f32x4.sqrt(x), f32x4.eq(x, splat(0))), isInside);
}

/** 1/π, then π in three parts, so that whole multiples of the first two are exact (Cody and Waite, 1980). */
const PI = memory.data<f32>([<f32>(1 / Math.PI), 3.140625, 9.675025939941406e-4, 1.509957990978376e-7]);
/** Taylor's series of (sin r − r)/r³ in r², to half an ulp for |r| ≤ π/2. */
const SINE = memory.data<f32>([-1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800]);
/** Past this a float holds fewer than three digits of an angle's phase, and the result is NaN. */
const LARGEST_ANGLE = memory.data<f32>([2e4]);

/** sin x, or cos x, which is the sine a quarter turn on. */
/* @inline */ export function sine(x: v128, isCosine: bool): v128 {
  const turns = mul(x, constant(PI));
  const whole = f32x4.nearest(isCosine ? add(turns, constant(HALF)) : turns);
  const n = isCosine ? sub(whole, constant(HALF)) : whole;
  const r = sub(sub(sub(x, mul(n, constant(PI, 1))), mul(n, constant(PI, 2))), mul(n, constant(PI, 3)));
  const r2 = mul(r, r);
  const high = mulAdd(mulAdd(constant(SINE, 4), r2, constant(SINE, 3)), r2, constant(SINE, 2));
  const series = mulAdd(high, mul(r2, r2), mulAdd(constant(SINE, 1), r2, constant(SINE)));
  const signed = v128.xor(mulAdd(mul(r, r2), series, r), i32x4.shl(i32x4.trunc_sat_f32x4_s(whole), 31));
  return v128.or(signed, f32x4.gt(f32x4.abs(x), constant(LARGEST_ANGLE)));
}

/** Below the first, Taylor's series with the other terms is closer than the difference of exponentials. */
const TANH = memory.data<f32>([0.2, -1.0 / 3, 2.0 / 15, -17.0 / 315]);

/* @inline */ export function tanh(x: v128): v128 {
  const grown = exp(add(x, x));
  const x2 = mul(x, x);
  const series = mulAdd(mulAdd(constant(TANH, 3), x2, constant(TANH, 2)), x2, constant(TANH, 1));
  const ratio = div(sub(grown, constant(ONE)), add(grown, constant(ONE)));
  return v128.bitselect(mulAdd(mul(x, x2), series, x), ratio, f32x4.lt(f32x4.abs(x), constant(TANH)));
}
