import { clamp, div, exp, mul, scale, splat, where } from "../../core/numerics/simd.as";
import { impliedTotalVol, normalisedBlack, totalVolGuess } from "./black.as";

export const CAPACITY: i32 = 1024;
export const LOG_MONEYNESS = memory.data(CAPACITY * 8, 16);
/** Holds the argument on entry and the result on return. */
export const VALUES = memory.data(CAPACITY * 8, 16);

export function prices(count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const k = v128.load(LOG_MONEYNESS + at);
    v128.store(VALUES + at, mul(exp(scale(k, 0.5)), normalisedBlack(k, v128.load(VALUES + at), true)));
  }
}

export function totalVols(count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const k = v128.load(LOG_MONEYNESS + at);
    const price = v128.load(VALUES + at);
    const root = exp(scale(k, 0.5));
    const valid = v128.and(f64x2.gt(price, splat(1e-305)), f64x2.lt(price, clamp(mul(root, root), 0, 1)));
    // A lane without a solution gets an easy problem, so that it does not hold up its neighbour.
    const safeK = v128.and(valid, k);
    const b = where(valid, div(price, root), splat(0.1));
    const near = impliedTotalVol(safeK, b, splat(0), totalVolGuess(safeK, b, splat(0)), 0.03, false);
    const s = impliedTotalVol(safeK, b, splat(0), near, 2e-5, true);
    v128.store(VALUES + at, where(valid, s, splat(NaN)));
  }
}
