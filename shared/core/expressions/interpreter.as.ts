// Runs a program over a range of rows, one block at a time, so that what lies between instructions stays in the cache.
// T is f32 or f64.
import { log, mul, normalCdf } from "../numerics/simd32.as";
import { anyExp, anyLog, sine, tanh } from "./elementary.as";
import {
  ABS,
  ADD,
  BLOCK_BYTES,
  CHOOSE,
  COPY,
  COS,
  DIVIDE,
  EQUAL,
  EXP,
  FIRST_ON_HOST,
  FLOOR,
  INSTRUCTION_WORDS,
  IS_COLUMN,
  IS_SCALAR,
  LESS,
  LOG,
  MAX,
  MIN,
  MULTIPLY,
  NEGATE,
  NORMAL_CDF,
  POWER,
  SIGN,
  SIN,
  SQRT,
  STEP_BYTES,
  SUBTRACT,
  TANH,
} from "./opcodes";

declare function onHost(opcode: i32, result: usize, a: usize, aStep: usize, b: usize, bStep: usize, rows: i32): void;

/** 1, and a number whose square takes any other but 0 past 1. They are read from memory, or V8 would rebuild them at every step. */
const SINGLES = memory.data<f32>([1, 1e38]);
const DOUBLES = memory.data<f64>([1, 1e308]);

/* @inline */ function constant<T>(entry: usize): v128 {
  return v128.load_splat<T>((sizeof<T>() === 4 ? SINGLES : DOUBLES) + entry * sizeof<T>());
}

/** 1 or 0, and NaN if either side is: an undefined value never decides a comparison. */
/* @inline */ function truth<T>(mask: v128, a: v128, b: v128, one: v128): v128 {
  return v128.or(v128.and(mask, one), v128.or(v128.ne<T>(a, a), v128.ne<T>(b, b)));
}

/** An operand that is not used is not loaded, since a load may trap and so is never optimised away. */
/* @inline */ function arithmetic<T>(
  opcode: i32,
  first: usize,
  second: usize,
  third: usize,
  at: usize,
  one: v128,
  minusOne: v128,
  huge: v128,
): v128 {
  const a = v128.load(first + at);
  if (opcode === COPY) return a;
  if (opcode === NEGATE) return v128.neg<T>(a);
  if (opcode === ABS) return v128.abs<T>(a);
  if (opcode === SQRT) return v128.sqrt<T>(a);
  if (opcode === FLOOR) return v128.floor<T>(a);
  const b = v128.load(second + at);
  if (opcode === ADD) return v128.add<T>(a, b);
  if (opcode === SUBTRACT) return v128.sub<T>(a, b);
  if (opcode === MULTIPLY) return v128.mul<T>(a, b);
  if (opcode === DIVIDE) return v128.div<T>(a, b);
  if (opcode === MIN) return v128.min<T>(a, b);
  if (opcode === MAX) return v128.max<T>(a, b);
  if (opcode === LESS) return truth<T>(v128.lt<T>(a, b), a, b, one);
  if (opcode === EQUAL) return truth<T>(v128.eq<T>(a, b), a, b, one);
  if (opcode === SIGN)
    return v128.pmin<T>(v128.pmax<T>(v128.mul<T>(v128.mul<T>(v128.sub<T>(a, b), huge), huge), minusOne), one);
  return v128.or(v128.bitselect(v128.load(third + at), b, v128.eq<T>(a, i32x4.splat(0))), v128.ne<T>(a, a));
}

/* @inline */ function elementary(opcode: i32, a: v128, b: v128): v128 {
  if (opcode === EXP) return anyExp(a);
  if (opcode === LOG) return anyLog(a);
  if (opcode === SIN) return sine(a, false);
  if (opcode === COS) return sine(a, true);
  if (opcode === TANH) return tanh(a);
  if (opcode === NORMAL_CDF) return normalCdf(a);
  return anyExp(mul(b, log(a)));
}

/* @inline */ function addressOf(instruction: usize, slot: usize, offset: usize): usize {
  const operand = load<usize>(instruction + 4 * slot);
  return (operand & ~(IS_COLUMN | IS_SCALAR)) + (operand & IS_COLUMN ? offset : 0);
}

/* @inline */ function stepOf(instruction: usize, slot: usize, step: usize): usize {
  return load<u32>(instruction + 4 * slot) & IS_SCALAR ? 0 : step;
}

/* @inline */ function arithmeticLoop<T>(opcode: i32, instruction: usize, offset: usize, bytes: usize): void {
  let result = addressOf(instruction, 1, offset);
  let a = addressOf(instruction, 2, offset);
  let b = addressOf(instruction, 3, offset);
  let c = addressOf(instruction, 4, offset);
  const aStep = stepOf(instruction, 2, STEP_BYTES);
  const bStep = stepOf(instruction, 3, STEP_BYTES);
  const cStep = stepOf(instruction, 4, STEP_BYTES);
  const one = constant<T>(0);
  const minusOne = v128.neg<T>(one);
  const huge = constant<T>(1);
  const end = result + bytes;
  do {
    v128.store(result, arithmetic<T>(opcode, a, b, c, 0, one, minusOne, huge));
    v128.store(result, arithmetic<T>(opcode, a, b, c, 16, one, minusOne, huge), 16);
    v128.store(result, arithmetic<T>(opcode, a, b, c, 32, one, minusOne, huge), 32);
    v128.store(result, arithmetic<T>(opcode, a, b, c, 48, one, minusOne, huge), 48);
    a += aStep;
    b += bStep;
    c += cStep;
    result += STEP_BYTES;
  } while (result < end);
}

/* @inline */ function elementaryLoop(opcode: i32, instruction: usize, offset: usize, bytes: usize): void {
  let a = addressOf(instruction, 2, offset);
  let b = addressOf(instruction, 3, offset);
  const aStep = stepOf(instruction, 2, 16);
  const bStep = stepOf(instruction, 3, 16);
  for (let result = addressOf(instruction, 1, offset), end = result + bytes; result < end; result += 16) {
    const x = v128.load(a);
    // A power's rules for a base that is not positive and finite are the host's.
    if (
      opcode === POWER &&
      !i32x4.all_true(v128.and(f32x4.gt(x, i32x4.splat(0)), f32x4.lt(x, f32x4.splat(Infinity))))
    ) {
      onHost(POWER, result, a, 1, b, 1, 4);
    } else v128.store(result, elementary(opcode, x, v128.load(b)));
    a += aStep;
    b += bStep;
  }
}

function runElementary(opcode: i32, instruction: usize, offset: usize, bytes: usize): void {
  if (opcode === EXP) elementaryLoop(EXP, instruction, offset, bytes);
  else if (opcode === LOG) elementaryLoop(LOG, instruction, offset, bytes);
  else if (opcode === SIN) elementaryLoop(SIN, instruction, offset, bytes);
  else if (opcode === COS) elementaryLoop(COS, instruction, offset, bytes);
  else if (opcode === TANH) elementaryLoop(TANH, instruction, offset, bytes);
  else if (opcode === NORMAL_CDF) elementaryLoop(NORMAL_CDF, instruction, offset, bytes);
  else elementaryLoop(POWER, instruction, offset, bytes);
}

function runBlock<T>(first: usize, end: usize, offset: usize, bytes: usize): void {
  for (let instruction = first; instruction < end; instruction += 4 * INSTRUCTION_WORDS) {
    const opcode = load<i32>(instruction);
    if (opcode === MULTIPLY) arithmeticLoop<T>(MULTIPLY, instruction, offset, bytes);
    else if (opcode === ADD) arithmeticLoop<T>(ADD, instruction, offset, bytes);
    else if (opcode === SUBTRACT) arithmeticLoop<T>(SUBTRACT, instruction, offset, bytes);
    else if (opcode === DIVIDE) arithmeticLoop<T>(DIVIDE, instruction, offset, bytes);
    else if (opcode === COPY) arithmeticLoop<T>(COPY, instruction, offset, bytes);
    else if (opcode === NEGATE) arithmeticLoop<T>(NEGATE, instruction, offset, bytes);
    else if (opcode === ABS) arithmeticLoop<T>(ABS, instruction, offset, bytes);
    else if (opcode === SQRT) arithmeticLoop<T>(SQRT, instruction, offset, bytes);
    else if (opcode === SIGN) arithmeticLoop<T>(SIGN, instruction, offset, bytes);
    else if (opcode === FLOOR) arithmeticLoop<T>(FLOOR, instruction, offset, bytes);
    else if (opcode === MIN) arithmeticLoop<T>(MIN, instruction, offset, bytes);
    else if (opcode === MAX) arithmeticLoop<T>(MAX, instruction, offset, bytes);
    else if (opcode === LESS) arithmeticLoop<T>(LESS, instruction, offset, bytes);
    else if (opcode === EQUAL) arithmeticLoop<T>(EQUAL, instruction, offset, bytes);
    else if (opcode === CHOOSE) arithmeticLoop<T>(CHOOSE, instruction, offset, bytes);
    else if (sizeof<T>() === 4 && opcode < FIRST_ON_HOST) runElementary(opcode, instruction, offset, bytes);
    else {
      const result = addressOf(instruction, 1, offset);
      const a = addressOf(instruction, 2, offset);
      const b = addressOf(instruction, 3, offset);
      onHost(opcode, result, a, stepOf(instruction, 2, 1), b, stepOf(instruction, 3, 1), <i32>(bytes / sizeof<T>()));
    }
  }
}

export function run<T>(program: usize, instructions: usize, from: usize, to: usize): void {
  const end = program + 4 * INSTRUCTION_WORDS * instructions;
  for (let offset = from * sizeof<T>(), last = to * sizeof<T>(); offset < last; offset += BLOCK_BYTES) {
    runBlock<T>(program, end, offset, min(<usize>BLOCK_BYTES, last - offset));
  }
}

export function setScalar<T>(address: usize, value: f64): void {
  const repeated = v128.splat<T>(<T>value);
  for (let offset: usize = 0; offset < <usize>STEP_BYTES; offset += 16) v128.store(address + offset, repeated);
}
