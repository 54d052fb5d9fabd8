// Runs the payoffs of a whole book on a block of paths. An instruction is 32-bit words: its operation, its length in
// words, where its result goes, and its operands. An operand is the address of a row, or 1 more than that of a number.
import {
  add,
  constant,
  div,
  exp,
  HALF,
  log,
  mul,
  mulAdd,
  normalCdf,
  ONE,
  splat,
  sub,
  TINY,
} from "../../../core/numerics/simd32.as";
import { get, put, ROW, SCRATCH_A, SCRATCH_B, SCRATCH_C, SCRATCH_D } from "./block.as";
import { reach, survive } from "./extremes.as";

export enum Operation {
  plus,
  minus,
  times,
  over,
  max,
  min,
  atLeast,
  atMost,
  complement,
  exp,
  expTimes,
  log,
  sqrt,
  black,
  survive,
  reach,
  sum,
  dot,
}

/* @inline */ function operand(instruction: usize, index: usize): usize {
  return load<u32>(instruction + 12 + 4 * index);
}

/* @inline */ function numberAt(instruction: usize, index: usize): f32 {
  return load<f32>(operand(instruction, index) - 1);
}

/** An operand as a row. A number is spread over `spare`. */
/* @inline */ function rowAt(instruction: usize, index: usize, spare: usize): usize {
  const address = operand(instruction, index);
  if ((address & 1) === 0) return address;
  const value = constant(address - 1);
  for (let at: usize = 0; at < ROW; at += 16) put(spare + at, value);
  return spare;
}

/** Every caller passes a constant operation, so that all but one line is compiled away. */
/* @inline */ function apply(operation: Operation, a: v128, b: v128): v128 {
  if (operation === Operation.plus) return add(a, b);
  if (operation === Operation.minus) return sub(a, b);
  if (operation === Operation.times) return mul(a, b);
  if (operation === Operation.over) return div(a, b);
  if (operation === Operation.max) return f32x4.pmax(a, b);
  if (operation === Operation.min) return f32x4.pmin(a, b);
  if (operation === Operation.atLeast) return v128.and(f32x4.ge(a, b), constant(ONE));
  if (operation === Operation.atMost) return v128.and(f32x4.le(a, b), constant(ONE));
  if (operation === Operation.complement) return sub(constant(ONE), a);
  if (operation === Operation.exp) return exp(a);
  if (operation === Operation.expTimes) return mul(exp(a), b);
  if (operation === Operation.log) return log(a);
  return f32x4.sqrt(a);
}

/* @inline */ function unary(operation: Operation, out: usize, a: usize): void {
  for (let at: usize = 0; at < ROW; at += 16) put(out + at, apply(operation, get(a + at), get(a + at)));
}

/** Most of a book's time is spent here, and four vectors a turn halve it. */
/* @inline */ function binary(operation: Operation, out: usize, a: usize, b: usize): void {
  if ((b & 1) === 1) {
    const value = constant(b - 1);
    for (let at: usize = 0; at < ROW; at += 64) {
      v128.store(out + at, apply(operation, v128.load(a + at), value));
      v128.store(out + at, apply(operation, v128.load(a + at, 16), value), 16);
      v128.store(out + at, apply(operation, v128.load(a + at, 32), value), 32);
      v128.store(out + at, apply(operation, v128.load(a + at, 48), value), 48);
    }
  } else {
    for (let at: usize = 0; at < ROW; at += 64) {
      v128.store(out + at, apply(operation, v128.load(a + at), v128.load(b + at)));
      v128.store(out + at, apply(operation, v128.load(a + at, 16), v128.load(b + at, 16)), 16);
      v128.store(out + at, apply(operation, v128.load(a + at, 32), v128.load(b + at, 32)), 32);
      v128.store(out + at, apply(operation, v128.load(a + at, 48), v128.load(b + at, 48)), 48);
    }
  }
}

/**
 * Black's formula on each path, given its forward, the height of that, and its total variance. `k` is the height of the
 * strike. The result is asset·forward·Φ(±d₁) + cash·Φ(±d₂).
 */
function black(
  out: usize,
  forward: usize,
  height: usize,
  variance: usize,
  k: f32,
  sign: f32,
  asset: f32,
  cash: f32,
): void {
  for (let at: usize = 0; at < ROW; at += 16) {
    const vol = mul(f32x4.sqrt(add(get(variance + at), constant(TINY))), splat(sign));
    const d1 = mulAdd(vol, constant(HALF), div(sub(get(height + at), splat(k)), vol));
    put(SCRATCH_A + at, d1);
    put(SCRATCH_B + at, sub(d1, vol));
  }
  for (let at: usize = 0; at < ROW; at += 16) put(out + at, mul(normalCdf(get(SCRATCH_B + at)), splat(cash)));
  for (let at: usize = 0; at < ROW; at += 16) {
    put(out + at, mulAdd(mul(get(forward + at), splat(asset)), normalCdf(get(SCRATCH_A + at)), get(out + at)));
  }
}

/* @inline */ function doublesAt(a: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(a));
}

/* @inline */ function lanesOf(low: v128, high: v128): f64 {
  const lanes = f64x2.add(low, high);
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

/** The sum over the first `count` paths of a row, in double precision. */
function sum(a: usize, count: i32): f64 {
  const end = <usize>count * 4;
  let low = f64x2.splat(0);
  let high = low;
  let at: usize = 0;
  for (; at + 32 <= end; at += 32) {
    low = f64x2.add(low, f64x2.add(doublesAt(a + at), doublesAt(a + at + 8)));
    high = f64x2.add(high, f64x2.add(doublesAt(a + at + 16), doublesAt(a + at + 24)));
  }
  let total = lanesOf(low, high);
  for (; at < end; at += 4) total += <f64>load<f32>(a + at);
  return total;
}

/** The same of the product of two rows. */
function dot(a: usize, b: usize, count: i32): f64 {
  const end = <usize>count * 4;
  let low = f64x2.splat(0);
  let high = low;
  let at: usize = 0;
  for (; at + 16 <= end; at += 16) {
    low = f64x2.add(low, f64x2.mul(doublesAt(a + at), doublesAt(b + at)));
    high = f64x2.add(high, f64x2.mul(doublesAt(a + at + 8), doublesAt(b + at + 8)));
  }
  let total = lanesOf(low, high);
  for (; at < end; at += 4) total += <f64>load<f32>(a + at) * <f64>load<f32>(b + at);
  return total;
}

function runWide(operation: Operation, at: usize, out: usize, a: usize): void {
  const b = operand(at, 1);
  const c = operand(at, 2);
  if (operation === Operation.black) {
    black(out, a, b, c, numberAt(at, 3), numberAt(at, 4), numberAt(at, 5), numberAt(at, 6));
    return;
  }
  const early = operand(at, 3);
  const late = operand(at, 4);
  const total = operand(at, 5);
  const skew = operand(at, 6);
  if (operation === Operation.survive)
    survive(out, a, b, c, early, late, total, skew, numberAt(at, 7), numberAt(at, 8));
  else reach(out, a, b, c, early, late, total, skew, numberAt(at, 7), operand(at, 8));
}

/** `sum` and `dot` take the first `count` paths, and add to the double that lies `out` bytes into `totals`. */
export function runTape(tape: usize, words: i32, totals: usize, count: i32): void {
  for (let at = tape; at < tape + 4 * <usize>words; at += 4 * load<u32>(at, 4)) {
    const operation = load<i32>(at);
    const out = <usize>load<u32>(at, 8);
    const a = rowAt(at, 0, SCRATCH_C);
    // biome-ignore format: a table
    switch (operation) {
      case Operation.plus: binary(Operation.plus, out, a, operand(at, 1)); break;
      case Operation.minus: binary(Operation.minus, out, a, operand(at, 1)); break;
      case Operation.times: binary(Operation.times, out, a, operand(at, 1)); break;
      case Operation.over: binary(Operation.over, out, a, operand(at, 1)); break;
      case Operation.max: binary(Operation.max, out, a, operand(at, 1)); break;
      case Operation.min: binary(Operation.min, out, a, operand(at, 1)); break;
      case Operation.atLeast: binary(Operation.atLeast, out, a, operand(at, 1)); break;
      case Operation.atMost: binary(Operation.atMost, out, a, operand(at, 1)); break;
      case Operation.complement: unary(Operation.complement, out, a); break;
      case Operation.exp: unary(Operation.exp, out, a); break;
      case Operation.expTimes: binary(Operation.expTimes, out, a, operand(at, 1)); break;
      case Operation.log: unary(Operation.log, out, a); break;
      case Operation.sqrt: unary(Operation.sqrt, out, a); break;
      case Operation.sum: store<f64>(totals + out, load<f64>(totals + out) + sum(a, count)); break;
      case Operation.dot: store<f64>(totals + out, load<f64>(totals + out) + dot(a, rowAt(at, 1, SCRATCH_D), count)); break;
      default: runWide(operation, at, out, a);
    }
  }
}
