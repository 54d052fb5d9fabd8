// Arithmetic and elementary functions on four floats at once, each good to a few units in the last place.
// Constants are read from memory because V8 builds a vector constant with three instructions and loads it with one.

/* @inline */ export function splat(x: f32): v128 {
  return f32x4.splat(x);
}
/** The entry of a table of 32-bit numbers, in every lane. */
/* @inline */ export function constant(table: usize, entry: usize = 0): v128 {
  return v128.load32_splat(table + entry * 4);
}
/* @inline */ export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}
/* @inline */ export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}
/* @inline */ export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}
/* @inline */ export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}
/** a·b + c */
/* @inline */ export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return add(mul(a, b), c);
}
/* @inline */ export function positivePart(x: v128): v128 {
  return f32x4.pmax(x, splat(0));
}

/** The sum of the four lanes. */
/* @inline */ export function total(x: v128): f64 {
  const pair = f64x2.add(f64x2.promote_low_f32x4(x), f64x2.promote_low_f32x4(i64x2.shuffle(x, x, 1, 1)));
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

export const ONE = memory.data<f32>([1]);
export const HALF = memory.data<f32>([0.5]);
/** Keeps a divisor away from zero. */
export const TINY = memory.data<f32>([1e-18]);
const LOG2E = memory.data<f32>([<f32>Math.LOG2E]);
/** ln 2 in two parts, so that a whole multiple of the first is exact (Cody and Waite, 1980), and then whole. */
const LN2 = memory.data<f32>([0.693359375, -2.1219444e-4, <f32>Math.LN2]);
/** Adding this rounds a float to an integer, which is left in the low bits of the sum. */
const ROUNDER = memory.data<f32>([12582912]);
/** Far enough inside the range of floats that products of results are not subnormal, which is slow. */
const EXP_RANGE = memory.data<f32>([-40, 60]);
const ROOT_HALF = memory.data<f32>([<f32>Math.SQRT1_2]);

/* @inline */ function polynomial4(table: usize, x: v128, x2: v128): v128 {
  const low = mulAdd(constant(table, 1), x, constant(table));
  return mulAdd(mulAdd(constant(table, 3), x, constant(table, 2)), x2, low);
}
/* @inline */ function polynomial8(table: usize, x: v128): v128 {
  const x2 = mul(x, x);
  return mulAdd(polynomial4(table + 16, x, x2), mul(x2, x2), polynomial4(table, x, x2));
}
/* @inline */ function polynomial12(table: usize, x: v128): v128 {
  const x2 = mul(x, x);
  return mulAdd(polynomial8(table + 16, x), mul(x2, x2), polynomial4(table, x, x2));
}

const EXP = memory.data<f32>([1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040]);

/* @inline */ export function exp(x: v128): v128 {
  const clamped = f32x4.pmin(f32x4.pmax(x, constant(EXP_RANGE)), constant(EXP_RANGE, 1));
  const rounded = mulAdd(clamped, constant(LOG2E), constant(ROUNDER));
  const n = sub(rounded, constant(ROUNDER));
  const r = sub(sub(clamped, mul(n, constant(LN2))), mul(n, constant(LN2, 1)));
  const r2 = mul(r, r);
  const series = mulAdd(mulAdd(constant(EXP, 5), r, constant(EXP, 4)), mul(r2, r2), polynomial4(EXP, r, r2));
  return i32x4.add(add(mulAdd(r2, series, r), constant(ONE)), i32x4.shl(rounded, 23));
}

// Each table below is a Chebyshev interpolant, in powers of its argument, on the range that its comment gives.

// (ln(1 + y) − y)/y² for 1 + y in [√½, √2].
// biome-ignore format: a table
const LOG = memory.data<f32>([
  -0.499999971, 0.333336706, -0.250011477, 0.199720497, -0.165884885, 0.148347868, -0.14159647, 0.0878726551,
]);

/** ln(1 + y) − y, for y from −0.29 to 0.41. */
/* @inline */ export function logRemainder(y: v128): v128 {
  return mul(mul(y, y), polynomial8(LOG, y));
}

/** For a positive normal x. */
/* @inline */ export function log(x: v128): v128 {
  const exponent = i32x4.shr_s(i32x4.sub(x, constant(ROOT_HALF)), 23);
  const y = sub(i32x4.sub(x, i32x4.shl(exponent, 23)), constant(ONE));
  return add(mulAdd(f32x4.convert_i32x4_s(exponent), constant(LN2, 2), y), logRemainder(y));
}

// Φ(−x)·exp(x²/2)/t in t − 3/4, where t = 4/(x + 4), for x in [−0.9, 14].
// biome-ignore format: a table
const TAIL = memory.data<f32>([
  0.295819322, 0.58333264, 0.762727615, 0.628825682, 0.241861058, -0.071569669, -0.10037465, 0.0117576552,
  0.0386227989, -0.0075013967, -0.0120735922, 0.00450373708,
]);
const TAIL_MAP = memory.data<f32>([4, 0.75, -0.9]);

/** Φ(−x)·exp(x²/2). An x below −0.9 is taken as −0.9. */
/* @inline */ export function scaledNormalTail(x: v128): v128 {
  const t = div(constant(TAIL_MAP), add(f32x4.pmax(x, constant(TAIL_MAP, 2)), constant(TAIL_MAP)));
  return mul(t, polynomial12(TAIL, sub(t, constant(TAIL_MAP, 1))));
}

/* @inline */ export function normalCdf(x: v128): v128 {
  const exponent = f32x4.neg(mul(mul(x, x), constant(HALF)));
  const density = v128.and(exp(exponent), f32x4.gt(exponent, constant(EXP_RANGE)));
  const tail = mul(scaledNormalTail(f32x4.abs(x)), density);
  return v128.bitselect(tail, sub(constant(ONE), tail), i32x4.shr_s(x, 31));
}

// Φ⁻¹((1 + x)/2)/x as a function of w = −ln(1 − x²), the change of variable of Giles, "Approximating the erfinv
// function" (2011): in w − 3 for w in [0, 6], and in √w − 3 for w in [6, 21].
// biome-ignore format: a table
const CENTRAL_QUANTILE = memory.data<f32>([
  2.29603513, 0.341716994, -0.00811499313, -0.00118253534, 0.000275916314, -1.79893743e-5, -2.49978781e-6,
  6.39149946e-7, -2.74521348e-8, -8.36906055e-9, 9.53913032e-10, 2.78618225e-11,
]);
// biome-ignore format: a table
const OUTER_QUANTILE = memory.data<f32>([
  4.00643421, 1.41658276, 0.0133579313, -0.0108100734, 0.00804100373, -0.00503193409, 0.00209134877,
  -0.00021026539, -0.000377980009, 0.000269389226, -8.21751984e-5, 1.01062731e-5,
]);
const QUANTILE_MAP = memory.data<f32>([3, 6]);

/** Φ⁻¹((1 + x)/2)/x, from the depth w = −ln(1 − x²). */
/* @inline */ export function quantileFactor(depth: v128): v128 {
  const central = polynomial12(CENTRAL_QUANTILE, sub(depth, constant(QUANTILE_MAP)));
  const isOuter = f32x4.gt(depth, constant(QUANTILE_MAP, 1));
  if (!v128.any_true(isOuter)) return central;
  return v128.bitselect(polynomial12(OUTER_QUANTILE, sub(f32x4.sqrt(depth), constant(QUANTILE_MAP))), central, isOuter);
}
