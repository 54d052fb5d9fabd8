// The sums that give a position's Sharpe ratio, four rows at a time.
import { add, constant, mul, mulAdd, ONE, splat, sub, total } from "../../../core/numerics/simd32.as";

/** A float32 sum is moved into float64 after this many bytes. */
const PIECE_BYTES: usize = 4096;
const ALL_BUT_SIGN = memory.data<u32>([0x7fffffff]);

export const FREE: usize = __heap_base;
/** Of the gains, and of their squares. */
export const SUMS = memory.data(16);

/** Adds a piece to the sums. Without `isClamped` it is faster, but gives up if an output is not within ±1. */
/* @inline */ function addPiece(outputs: usize, moves: usize, bytes: usize, costs: v128, isClamped: bool): bool {
  const most = constant(ONE);
  const least = f32x4.neg(most);
  const size = constant(ALL_BUT_SIGN);
  let gains = splat(0);
  let squares = gains;
  let largest = gains;
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    let held = v128.load(outputs + offset);
    let before = v128.load(outputs - 4 + offset);
    if (isClamped) {
      held = f32x4.pmin(f32x4.pmax(held, least), most);
      before = f32x4.pmin(f32x4.pmax(before, least), most);
    } else largest = i32x4.max_s(largest, v128.and(held, size));
    const gain = sub(mul(held, v128.load(moves + offset)), mul(costs, v128.and(sub(held, before), size)));
    gains = add(gains, gain);
    squares = mulAdd(gain, gain, squares);
  }
  if (v128.any_true(i32x4.gt_s(largest, most))) return false;
  store<f64>(SUMS, load<f64>(SUMS) + total(gains));
  store<f64>(SUMS, load<f64>(SUMS, 8) + total(squares), 8);
  return true;
}

/** `rows` is a multiple of four. The output before the first lies just before it. */
export function sumGains(outputs: usize, moves: usize, rows: usize, cost: f32): void {
  memory.fill(SUMS, 0, 16);
  let isWithin = abs(load<f32>(outputs - 4)) <= 1;
  for (let offset: usize = 0; offset < 4 * rows; offset += PIECE_BYTES) {
    const bytes = min(PIECE_BYTES, 4 * rows - offset);
    isWithin = isWithin && addPiece(outputs + offset, moves + offset, bytes, splat(cost), false);
    if (!isWithin) addPiece(outputs + offset, moves + offset, bytes, splat(cost), true);
  }
}
