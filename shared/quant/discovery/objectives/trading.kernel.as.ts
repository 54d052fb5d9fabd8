// The sums that give a position's Sharpe ratio, four rows at a time.
import { add, mul, mulAdd, ONE, splat, sub, total } from "../../../core/numerics/simd32.as";

/** A float32 sum is moved into float64 after this many bytes. */
const PIECE_BYTES: usize = 4096;

export const FREE: usize = __heap_base;
/** Of the gains, and of their squares. */
export const SUMS = memory.data(16);

/* @inline */ function held(outputs: v128, least: v128, most: v128): v128 {
  return f32x4.pmin(f32x4.pmax(outputs, least), most);
}

/** `rows` is a multiple of four. The output before the first lies just before it. */
export function sumGains(outputs: usize, moves: usize, rows: usize, cost: f32): void {
  // Read from memory, so that they are not rebuilt at every step.
  const most = v128.load32_splat(ONE);
  const least = f32x4.neg(most);
  const costs = splat(cost);
  let before = held(v128.load32_splat(outputs - 4), least, most);
  let sum = 0.0;
  let sumOfSquares = 0.0;
  for (let offset: usize = 0; offset < 4 * rows; ) {
    let gains = splat(0);
    let squares = gains;
    for (const end = min(offset + PIECE_BYTES, 4 * rows); offset < end; offset += 16) {
      const positions = held(v128.load(outputs + offset), least, most);
      const trades = sub(positions, f32x4.shuffle(before, positions, 3, 4, 5, 6));
      const gain = sub(mul(positions, v128.load(moves + offset)), mul(costs, f32x4.pmax(trades, mul(trades, least))));
      gains = add(gains, gain);
      squares = mulAdd(gain, gain, squares);
      before = positions;
    }
    sum += total(gains);
    sumOfSquares += total(squares);
  }
  store<f64>(SUMS, sum);
  store<f64>(SUMS, sumOfSquares, 8);
}
