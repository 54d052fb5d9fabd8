// Whole-row operations, from which the host puts together paths and their statistics.
import {
  add,
  constant,
  div,
  exp,
  HALF,
  mul,
  mulAdd,
  normalCdf,
  positivePart,
  splat,
  sub,
  TINY,
} from "../../../core/numerics/simd32.as";
import { get, put, ROW, SCRATCH_A, SCRATCH_B } from "./block.as";

export { HestonStep, heston } from "../../models/heston/process.as";
export { RoughStep, roughBergomi, volterra } from "../../models/rough-bergomi/process.as";
export { reach, survive } from "./extremes.as";
export { drawRandom, drawSobol, split, toNormals } from "./noise.as";

export function fill(out: usize, value: f32): void {
  for (let at: usize = 0; at < ROW; at += 16) put(out + at, splat(value));
}

/** Fills each row of a series with its entry of the table. */
export function fillRows(out: usize, table: usize, rows: i32): void {
  for (let row: usize = 0; row < <usize>rows; row++) fill(out + row * ROW, load<f32>(table + row * 4));
}

/** Adds each row of `source` to that of `out`, times its entry of the table. */
export function addWeighted(out: usize, source: usize, table: usize, rows: i32): void {
  for (let row: usize = 0; row < <usize>rows; row++)
    addScaled(out + row * ROW, source + row * ROW, load<f32>(table + row * 4), 1);
}

/** Each row of `out` is the sum of `stride` successive rows of `source`. */
export function coarsen(out: usize, source: usize, stride: i32, rows: i32): void {
  for (let row: usize = 0; row < <usize>rows; row++) {
    const first = source + row * stride * ROW;
    memory.copy(out + row * ROW, first, ROW);
    for (let next: usize = 1; next < <usize>stride; next++) addScaled(out + row * ROW, first + next * ROW, 1, 1);
  }
}

/** Adds weight·source to `out`, for one row or a whole series. */
export function addScaled(out: usize, source: usize, weight: f32, rows: i32): void {
  const factor = splat(weight);
  for (let at: usize = 0; at < <usize>rows * ROW; at += 16)
    put(out + at, mulAdd(get(source + at), factor, get(out + at)));
}

/** Adds weight·exp(sign·source) to `out`. */
export function addExp(out: usize, source: usize, weight: f32, sign: f32): void {
  const factor = splat(weight);
  const direction = splat(sign);
  for (let at: usize = 0; at < ROW; at += 16)
    put(out + at, mulAdd(exp(mul(get(source + at), direction)), factor, get(out + at)));
}

/** The payoff of a call (sign 1) or a put (sign −1). */
export function intrinsic(out: usize, underlying: usize, strike: f32, sign: f32): void {
  for (let at: usize = 0; at < ROW; at += 16)
    put(out + at, positivePart(mul(sub(get(underlying + at), splat(strike)), splat(sign))));
}

/** Running sums of a series, starting with a row of zeros. */
export function cumulate(out: usize, source: usize, steps: i32): void {
  fill(out, 0);
  for (let at: usize = 0; at < <usize>steps * ROW; at += 16) put(out + ROW + at, add(get(out + at), get(source + at)));
}

/** The log of spot over forward at each node. The table holds one over the length of each step. */
export function walk(out: usize, table: usize, steps: i32, known: usize, own: usize, noise: usize): void {
  fill(out, 0);
  for (let index: usize = 0; index < <usize>steps; index++) {
    const row = index * ROW;
    const perTime = constant(table, index);
    for (let at: usize = 0; at < ROW; at += 16) {
      const variance = get(own + row + at);
      const shock = mul(f32x4.sqrt(mul(variance, perTime)), get(noise + row + at));
      const move = add(sub(get(known + row + at), mul(variance, constant(HALF))), shock);
      put(out + row + ROW + at, add(get(out + row + at), move));
    }
  }
}

/**
 * Black's formula on each path, given its forward, the log of that over today's forward, and its total variance. The
 * result is asset·forward·Φ(±d₁) + cash·Φ(±d₂).
 */
export function black(
  out: usize,
  forward: usize,
  logRatio: usize,
  variance: usize,
  k: f32,
  sign: f32,
  asset: f32,
  cash: f32,
): void {
  for (let at: usize = 0; at < ROW; at += 16) {
    const vol = mul(f32x4.sqrt(add(get(variance + at), constant(TINY))), splat(sign));
    const d1 = mulAdd(vol, constant(HALF), div(sub(get(logRatio + at), splat(k)), vol));
    put(SCRATCH_A + at, d1);
    put(SCRATCH_B + at, sub(d1, vol));
  }
  for (let at: usize = 0; at < ROW; at += 16) put(out + at, mul(normalCdf(get(SCRATCH_B + at)), splat(cash)));
  for (let at: usize = 0; at < ROW; at += 16) {
    put(out + at, mulAdd(mul(get(forward + at), splat(asset)), normalCdf(get(SCRATCH_A + at)), get(out + at)));
  }
}

/* @inline */ function productAt(a: usize, b: usize): v128 {
  return f64x2.mul(f64x2.promote_low_f32x4(v128.load64_zero(a)), f64x2.promote_low_f32x4(v128.load64_zero(b)));
}

/** The sum over the first `count` paths of the product of two rows, in double precision. */
export function dot(a: usize, b: usize, count: i32): f64 {
  const end = <usize>count * 4;
  let low = f64x2.splat(0);
  let high = low;
  let at: usize = 0;
  for (; at + 16 <= end; at += 16) {
    low = f64x2.add(low, productAt(a + at, b + at));
    high = f64x2.add(high, productAt(a + at + 8, b + at + 8));
  }
  const lanes = f64x2.add(low, high);
  let sum = f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
  for (; at < end; at += 4) sum += <f64>load<f32>(a + at) * <f64>load<f32>(b + at);
  return sum;
}
