import { add, constant, exp, HALF, mul, mulAdd, splat, sub } from "../../../core/numerics/simd32.as";
import { get, put, ROW, SCRATCH_A } from "../../pricers/monte-carlo/block.as";

/**
 * Fills the series `out` with the Volterra process at the start of each step; see volterra.ts. The table holds, for
 * each step, the weight of its increment, and then a decay and a gain for each of an even number of factors.
 */
export function volterra(table: usize, steps: i32, factors: i32, state: usize, noise: usize, out: usize): void {
  memory.fill(state, 0, <usize>factors * ROW);
  memory.fill(out, 0, ROW);
  for (let index: usize = 0; index < <usize>steps - 1; index++) {
    const step = table + index * (1 + 2 * factors) * 4;
    const next = out + (index + 1) * ROW;
    for (let at: usize = 0; at < ROW; at += 16) {
      const increment = get(noise + index * ROW + at);
      put(SCRATCH_A + at, increment);
      put(next + at, mul(increment, constant(step)));
    }
    for (let factor: usize = 0; factor < <usize>factors; factor += 2) {
      const decay = constant(step + factor * 8, 1);
      const gain = constant(step + factor * 8, 2);
      const otherDecay = constant(step + factor * 8, 3);
      const otherGain = constant(step + factor * 8, 4);
      const row = state + factor * ROW;
      for (let at: usize = 0; at < ROW; at += 16) {
        const increment = get(SCRATCH_A + at);
        const past = mul(get(row + at), decay);
        const otherPast = mul(get(row + ROW + at), otherDecay);
        put(next + at, add(get(next + at), add(past, otherPast)));
        put(row + at, mulAdd(increment, gain, past));
        put(row + ROW + at, mulAdd(increment, otherGain, otherPast));
      }
    }
  }
}

export enum RoughStep {
  /** The log of the vol where the Volterra process is zero. */
  logVol,
  years,
  /** Of spot with the step's increment. */
  correlation,
  size,
}

/** Fills the `Moves` of variance-first.ts, and the variance of each step. */
export function roughBergomi(
  table: usize,
  steps: i32,
  eta: f32,
  driver: usize,
  noise: usize,
  known: usize,
  own: usize,
  total: usize,
): void {
  const halfEta = splat(eta / 2);
  for (let index: usize = 0; index < <usize>steps; index++) {
    const step = table + index * RoughStep.size * 4;
    const row = index * ROW;
    const correlation = constant(step, RoughStep.correlation);
    const shared = mul(correlation, correlation);
    for (let at: usize = 0; at < ROW; at += 16)
      put(SCRATCH_A + at, exp(mulAdd(get(driver + row + at), halfEta, constant(step, RoughStep.logVol))));
    for (let at: usize = 0; at < ROW; at += 16) {
      const vol = get(SCRATCH_A + at);
      const variance = mul(mul(vol, vol), constant(step, RoughStep.years));
      const explained = mul(variance, shared);
      const shock = mul(mul(vol, correlation), get(noise + row + at));
      put(known + row + at, sub(shock, mul(explained, constant(HALF))));
      put(own + row + at, sub(variance, explained));
      put(total + row + at, variance);
    }
  }
}
