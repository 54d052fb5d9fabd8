import {
  add,
  constant,
  HALF,
  log,
  mul,
  mulAdd,
  ONE,
  quantileFactor,
  splat,
  sub,
} from "../../../core/numerics/simd32.as";
import { get, put, ROW, SCRATCH_A, SCRATCH_B } from "./block.as";

/** The row of 32 random bits that `drawSobol` and `drawRandom` fill. */
const BITS = memory.data(128 * 4, 64);
const LANES = memory.data<i32>([0, 1, 2, 3], 16);
const EVEN_MULTIPLIERS = memory.data<u32>([0x9e3779b8, 0x85ebca6a, 0xc2b2ae36]);
const MURMUR = memory.data<u32>([0x85ebca6b, 0xc2b2ae35]);
const REVERSED_NIBBLES = memory.data<u8>([0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15], 16);
const PER_BIT = memory.data<f32>([1.0 / 2147483648.0]);

/* @inline */ function reverseBits(x: v128): v128 {
  const nibble = i8x16.splat(15);
  const low = i8x16.swizzle(get(REVERSED_NIBBLES), v128.and(x, nibble));
  const high = i8x16.swizzle(get(REVERSED_NIBBLES), v128.and(i32x4.shr_u(x, 4), nibble));
  const bytes = v128.or(i32x4.shl(low, 4), high);
  return i8x16.shuffle(bytes, bytes, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
}

/* @inline */ function carryUp(x: v128, round: usize): v128 {
  return v128.xor(x, i32x4.mul(x, constant(EVEN_MULTIPLIERS, round)));
}

/**
 * One coordinate of a block of Sobol points: `offsets` is that of the first block and `base` that of this block's
 * first point, with bits reversed. Each operation lets a digit depend only on those before it, which makes a nested
 * scramble: Burley, "Practical hash-based Owen scrambling" (2020).
 */
export function drawSobol(offsets: usize, base: i32, key: i32, otherKey: i32): void {
  const start = i32x4.splat(base);
  const shift = i32x4.splat(key);
  const odd = i32x4.splat(otherKey | 1);
  const secondShift = i32x4.splat(rotl(otherKey, 16));
  for (let at: usize = 0; at < ROW; at += 16) {
    put(BITS + at, i32x4.mul(carryUp(i32x4.add(v128.xor(get(offsets + at), start), shift), 0), odd));
  }
  for (let at: usize = 0; at < ROW; at += 16) {
    put(BITS + at, reverseBits(carryUp(carryUp(i32x4.add(get(BITS + at), secondShift), 1), 2)));
  }
}

/* @inline */ function mix(x: v128): v128 {
  const y = i32x4.mul(v128.xor(x, i32x4.shr_u(x, 16)), constant(MURMUR));
  return i32x4.mul(v128.xor(y, i32x4.shr_u(y, 13)), constant(MURMUR, 1));
}

/** Hashes each path's number with the keys, by two rounds of the finaliser of MurmurHash3. It keeps no state. */
export function drawRandom(firstPath: i32, key: i32, otherKey: i32): void {
  let counter = i32x4.add(get(LANES), i32x4.splat(firstPath + key));
  const four = i32x4.splat(4);
  for (let at: usize = 0; at < ROW; at += 16) {
    put(BITS + at, mix(counter));
    counter = i32x4.add(counter, four);
  }
  const salt = i32x4.splat(otherKey);
  for (let at: usize = 0; at < ROW; at += 16) put(BITS + at, mix(i32x4.add(get(BITS + at), salt)));
}

/** A number in (0, 1] from the 31 lower bits, mirrored where the top bit is set. Small ones keep all their digits. */
/* @inline */ function foldedUniform(bits: v128): v128 {
  const folded = f32x4.convert_i32x4_s(v128.xor(bits, i32x4.shr_s(bits, 31)));
  return mul(add(folded, constant(HALF)), constant(PER_BIT));
}

/** Turns the bits into normals with this standard deviation. */
export function toNormals(out: usize, deviation: f32): void {
  const scale = splat(deviation);
  for (let at: usize = 0; at < ROW; at += 16) {
    const bits = get(BITS + at);
    const tails = foldedUniform(bits);
    put(SCRATCH_A + at, v128.xor(mul(sub(tails, constant(ONE)), scale), i32x4.shl(i32x4.shr_u(bits, 31), 31)));
    put(SCRATCH_B + at, mul(tails, sub(add(constant(ONE), constant(ONE)), tails)));
  }
  for (let at: usize = 0; at < ROW; at += 16) put(SCRATCH_B + at, f32x4.neg(log(get(SCRATCH_B + at))));
  for (let at: usize = 0; at < ROW; at += 16)
    put(out + at, mul(get(SCRATCH_A + at), quantileFactor(get(SCRATCH_B + at))));
}

/** Turns the bits into χ² draws with two degrees of freedom. */
export function toChiSquares(out: usize): void {
  for (let at: usize = 0; at < ROW; at += 16) put(out + at, mul(log(foldedUniform(get(BITS + at))), splat(-2)));
}

/** One stage of the Brownian bridge, with the bits as its noise. */
export function split(first: usize, middle: usize, share: f32, rest: f32, deviation: f32): void {
  toNormals(middle, deviation);
  const firstShare = splat(share);
  const secondShare = splat(rest);
  for (let at: usize = 0; at < ROW; at += 16) {
    const whole = get(first + at);
    const noise = get(middle + at);
    put(first + at, mulAdd(whole, firstShare, noise));
    put(middle + at, sub(mul(whole, secondShare), noise));
  }
}
