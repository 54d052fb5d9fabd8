// What a path does between its nodes, from the law of the Brownian bridge: Glasserman, "Monte Carlo methods in
// financial engineering" (2004), section 6.4. Heights are log spots, negated when looking down. Where vol moves with
// spot, the variance of a step is taken half way to the level in question, which removes the leading error.
import {
  add,
  constant,
  div,
  exp,
  HALF,
  log,
  mul,
  mulAdd,
  ONE,
  positivePart,
  splat,
  sub,
  TINY,
} from "../../../core/numerics/simd32.as";
import { get, put, ROW } from "./block.as";
import { BITS, foldedUniform } from "./noise.as";

/* @inline */ function varianceTowards(variance: v128, distances: v128, slope: v128): v128 {
  const moved = f32x4.pmax(mulAdd(distances, slope, variance), mul(variance, constant(HALF)));
  return add(f32x4.pmin(moved, mul(variance, splat(8))), constant(TINY));
}

/**
 * Multiplies `out` by the chance of staying below the barrier over the step that starts at the row `path`. `before`
 * and `after` are the height of the forward over the barrier at the step's ends. The rows `early` and
 * `late` are jumps before and after its diffusion.
 */
export function survive(
  out: usize,
  path: usize,
  early: usize,
  late: usize,
  total: usize,
  sign: f32,
  before: f32,
  after: f32,
  skew: usize,
): void {
  const down = splat(-sign);
  for (let at: usize = 0; at < ROW; at += 16) {
    const start = positivePart(sub(mul(add(get(path + at), get(early + at)), down), splat(before)));
    const landing = sub(mul(get(path + ROW + at), down), splat(after));
    const end = positivePart(sub(landing, mul(get(late + at), down)));
    const variance = varianceTowards(get(total + at), add(start, end), mul(get(skew + at), splat(sign / 4)));
    const stays = sub(constant(ONE), exp(div(mul(start, end), mul(variance, splat(-0.5)))));
    const chance = mul(get(out + at), stays);
    put(out + at, v128.and(chance, v128.and(f32x4.gt(landing, splat(0)), f32x4.gt(chance, constant(TINY)))));
  }
}

/** Raises `out` to a draw, from the random bits, of the greatest height over the step. Arguments are as above. */
export function reach(
  out: usize,
  path: usize,
  early: usize,
  late: usize,
  total: usize,
  sign: f32,
  before: f32,
  after: f32,
  skew: usize,
): void {
  const up = splat(sign);
  for (let at: usize = 0; at < ROW; at += 16) put(BITS + at, mul(log(foldedUniform(get(BITS + at))), splat(-2)));
  for (let at: usize = 0; at < ROW; at += 16) {
    const start = mulAdd(add(get(path + at), get(early + at)), up, splat(before));
    const landing = mulAdd(get(path + ROW + at), up, splat(after));
    const end = sub(landing, mul(get(late + at), up));
    const rise2 = mul(sub(end, start), sub(end, start));
    const draw = get(BITS + at);
    const variance = varianceTowards(
      get(total + at),
      f32x4.sqrt(mulAdd(get(total + at), draw, rise2)),
      mul(get(skew + at), splat(sign / 4)),
    );
    const peak = mul(add(add(start, end), f32x4.sqrt(mulAdd(variance, draw, rise2))), constant(HALF));
    put(out + at, f32x4.pmax(get(out + at), f32x4.pmax(peak, landing)));
  }
}
