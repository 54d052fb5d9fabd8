// What a path does between its nodes, from the law of the Brownian bridge: Glasserman, "Monte Carlo methods in
// financial engineering" (2004), section 6.4. Heights are log spots, and `sign` is −1 when looking down. Where vol moves
// with spot, the variance of a step is taken half way to the level in question, which removes the leading error.
import {
  add,
  constant,
  div,
  exp,
  HALF,
  mul,
  mulAdd,
  ONE,
  positivePart,
  splat,
  sub,
  TINY,
} from "../../../core/numerics/simd32.as";
import { get, put, ROW } from "./block.as";

/** That correction is of first order, so it may halve the variance, or multiply it by this, and no more. */
const MAX_RISE = memory.data<f32>([8]);

/** `distances` is the sum of those from the step's two ends to the level. */
/* @inline */ function varianceTowards(variance: v128, distances: v128, skew: v128, sign: f32): v128 {
  const moved = f32x4.pmax(mulAdd(distances, mul(skew, splat(sign / 4)), variance), mul(variance, constant(HALF)));
  return add(f32x4.pmin(moved, mul(variance, constant(MAX_RISE))), constant(TINY));
}

/**
 * `soFar` times the chance of not reaching `level` over a step from the heights `before` to those `after`. The rows
 * `early` and `late` are jumps before and after its diffusion.
 */
export function survive(
  out: usize,
  soFar: usize,
  before: usize,
  after: usize,
  early: usize,
  late: usize,
  total: usize,
  skew: usize,
  sign: f32,
  level: f32,
): void {
  const up = splat(sign);
  const barrier = splat(level);
  for (let at: usize = 0; at < ROW; at += 16) {
    const start = positivePart(mul(sub(barrier, add(get(before + at), get(early + at))), up));
    const landing = mul(sub(barrier, get(after + at)), up);
    const end = positivePart(mulAdd(get(late + at), up, landing));
    const variance = varianceTowards(get(total + at), add(start, end), get(skew + at), sign);
    const stays = sub(constant(ONE), exp(div(mul(start, end), mul(variance, splat(-0.5)))));
    const chance = mul(get(soFar + at), stays);
    put(out + at, v128.and(chance, v128.and(f32x4.gt(landing, splat(0)), f32x4.gt(chance, constant(TINY)))));
  }
}

/** The greater of `soFar` and a draw of the greatest sign·height over the step. `draws` are χ² with two degrees. */
export function reach(
  out: usize,
  soFar: usize,
  before: usize,
  after: usize,
  early: usize,
  late: usize,
  total: usize,
  skew: usize,
  sign: f32,
  draws: usize,
): void {
  const up = splat(sign);
  for (let at: usize = 0; at < ROW; at += 16) {
    const start = mul(add(get(before + at), get(early + at)), up);
    const landing = mul(get(after + at), up);
    const end = sub(landing, mul(get(late + at), up));
    const rise2 = mul(sub(end, start), sub(end, start));
    const draw = get(draws + at);
    const distances = f32x4.sqrt(mulAdd(get(total + at), draw, rise2));
    const variance = varianceTowards(get(total + at), distances, get(skew + at), sign);
    const peak = mul(add(add(start, end), f32x4.sqrt(mulAdd(variance, draw, rise2))), constant(HALF));
    put(out + at, f32x4.pmax(get(soFar + at), f32x4.pmax(peak, landing)));
  }
}
