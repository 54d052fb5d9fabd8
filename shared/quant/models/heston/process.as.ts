// The quadratic-exponential scheme with martingale correction of Andersen, "Simple and efficient simulation of the
// Heston stochastic volatility model" (2008). It is written in the surprise δ = (v′ − E v′)/σ, so that nothing
// cancels in single precision, however small σ is.
import {
  add,
  constant,
  div,
  HALF,
  log,
  logRemainder,
  mul,
  mulAdd,
  ONE,
  positivePart,
  scaledNormalTail,
  splat,
  sub,
  TINY,
} from "../../../core/numerics/simd32.as";
import {
  get,
  put,
  ROW,
  SCRATCH_A,
  SCRATCH_B,
  SCRATCH_C,
  SCRATCH_D,
  SCRATCH_E,
} from "../../pricers/monte-carlo/block.as";

/** The constants of one step, which `hestonStep` in process.ts gives by these names. */
export enum HestonStep {
  sigma,
  pull,
  inflow,
  spreadSlope,
  spreadLevel,
  perRootTime,
  loading,
  drift,
  endWeight,
  interior,
  unshared,
  restSlope,
  restLevel,
  size,
}

const VARIANCE = memory.data(128 * 4, 64);
const MEAN = SCRATCH_A;
/** Var δ, over E v′. */
const SPREAD = SCRATCH_B;
/** Half of Andersen's ψ. */
const HALF_PSI = SCRATCH_C;
/** δ, and then the step of the log spot. */
const SURPRISE = SCRATCH_D;
const CORRECTION = SCRATCH_E;
const LINEAR = memory.data(128 * 4, 64);
const CURVATURE = memory.data(128 * 4, 64);
const SWITCH = memory.data<f32>([0.75]);

/* @inline */ function moments(step: usize, sigma: v128): bool {
  const halfSigma2 = mul(mul(sigma, sigma), constant(HALF));
  let worst = splat(0);
  for (let at: usize = 0; at < ROW; at += 16) {
    const v = get(VARIANCE + at);
    const mean = add(v, sub(constant(step, HestonStep.inflow), mul(v, constant(step, HestonStep.pull))));
    const perMean = div(constant(ONE), add(mean, constant(TINY)));
    const spread = mul(
      mulAdd(v, constant(step, HestonStep.spreadSlope), constant(step, HestonStep.spreadLevel)),
      perMean,
    );
    const halfPsi = mul(mul(spread, halfSigma2), perMean);
    put(MEAN + at, mean);
    put(SPREAD + at, spread);
    put(HALF_PSI + at, halfPsi);
    worst = f32x4.pmax(worst, halfPsi);
  }
  return v128.any_true(f32x4.gt(worst, constant(SWITCH)));
}

/** δ = L·z + Q·(z² − 1) */
/* @inline */ function quadratic(step: usize, noise: usize, sigma: v128): void {
  for (let at: usize = 0; at < ROW; at += 16) {
    const root = f32x4.sqrt(sub(constant(ONE), f32x4.pmin(get(HALF_PSI + at), constant(SWITCH))));
    const share = div(get(SPREAD + at), add(root, constant(ONE)));
    put(LINEAR + at, f32x4.sqrt(mul(mul(share, add(root, root)), get(MEAN + at))));
    put(CURVATURE + at, mul(share, sigma));
  }
  for (let at: usize = 0; at < ROW; at += 16) {
    const z = mul(get(noise + at), constant(step, HestonStep.perRootTime));
    const linear = get(LINEAR + at);
    const twiceQuadratic = get(CURVATURE + at);
    put(SURPRISE + at, mulAdd(mul(twiceQuadratic, constant(HALF)), sub(mul(z, z), constant(ONE)), mul(linear, z)));
    const loaded = mul(linear, constant(step, HestonStep.loading));
    const y = f32x4.neg(mul(twiceQuadratic, constant(step, HestonStep.loading)));
    put(CORRECTION + at, mul(sub(div(mul(loaded, loaded), add(y, constant(ONE))), logRemainder(y)), constant(HALF)));
  }
}

/** Replaces the lanes whose variance is near zero: v′ is 0, or else exponential. */
/* @inline */ function exponential(step: usize, noise: usize, sigma: v128): void {
  const perSigma = div(constant(ONE), sigma);
  const loading = mul(constant(step, HestonStep.loading), perSigma);
  for (let at: usize = 0; at < ROW; at += 16) {
    const z = mul(get(noise + at), constant(step, HestonStep.perRootTime));
    put(LINEAR + at, mul(scaledNormalTail(z), add(get(HALF_PSI + at), constant(HALF))));
    put(
      CURVATURE + at,
      v128.and(
        mul(mul(z, z), constant(HALF)),
        f32x4.gt(z, sub(constant(HALF), add(constant(SWITCH), constant(SWITCH)))),
      ),
    );
  }
  for (let at: usize = 0; at < ROW; at += 16) {
    put(LINEAR + at, positivePart(sub(get(CURVATURE + at), log(get(LINEAR + at)))));
  }
  for (let at: usize = 0; at < ROW; at += 16) {
    const chosen = f32x4.gt(get(HALF_PSI + at), constant(SWITCH));
    const mean = get(MEAN + at);
    const scale = mul(mean, add(get(HALF_PSI + at), constant(HALF)));
    put(
      SURPRISE + at,
      v128.bitselect(mul(sub(mul(scale, get(LINEAR + at)), mean), perSigma), get(SURPRISE + at), chosen),
    );
    const tilt = mul(scale, loading);
    const y = div(mul(mean, loading), sub(constant(ONE), tilt));
    put(CORRECTION + at, v128.bitselect(mulAdd(y, tilt, logRemainder(y)), get(CORRECTION + at), chosen));
  }
}

/** Fills the `Moves` of variance-first.ts, and the variance of each step. */
export function heston(table: usize, steps: i32, v0: f32, noise: usize, known: usize, own: usize, total: usize): void {
  for (let at: usize = 0; at < ROW; at += 16) put(VARIANCE + at, splat(v0));
  for (let index: usize = 0; index < <usize>steps; index++) {
    const step = table + index * HestonStep.size * 4;
    const row = index * ROW;
    const sigma = constant(step, HestonStep.sigma);
    const nearZero = moments(step, sigma);
    quadratic(step, noise + row, sigma);
    if (nearZero) exponential(step, noise + row, sigma);
    for (let at: usize = 0; at < ROW; at += 16) {
      const v = get(VARIANCE + at);
      const surprise = get(SURPRISE + at);
      const next = positivePart(mulAdd(surprise, sigma, get(MEAN + at)));
      const integral = mulAdd(add(v, next), constant(step, HestonStep.endWeight), constant(step, HestonStep.interior));
      const rest = mulAdd(v, constant(step, HestonStep.restSlope), constant(step, HestonStep.restLevel));
      put(VARIANCE + at, next);
      put(
        known + row + at,
        mulAdd(
          surprise,
          constant(step, HestonStep.loading),
          sub(constant(step, HestonStep.drift), get(CORRECTION + at)),
        ),
      );
      put(own + row + at, positivePart(mulAdd(integral, constant(step, HestonStep.unshared), rest)));
      put(total + row + at, integral);
    }
  }
}
