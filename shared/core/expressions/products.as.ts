// The linear algebra of fitting, on ranges of columns. An address is that of a range's first row.
import { total } from "../numerics/simd32.as";

/** A float32 sum is moved into float64 after this many bytes, and the pieces of many columns stay in the cache. */
const PIECE_BYTES: usize = 2048;

/* @inline */ function plusProduct<T>(sums: v128, a: usize, b: usize, offset: usize): v128 {
  return v128.add<T>(sums, v128.mul<T>(v128.load(a + offset), v128.load(b + offset)));
}

/* @inline */ function dotOfPiece<T>(first: usize, second: usize, bytes: usize): f64 {
  let a = first;
  let b = second;
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  const end = a + bytes;
  for (; a + 64 <= end; a += 64, b += 64) {
    s0 = plusProduct<T>(s0, a, b, 0);
    s1 = plusProduct<T>(s1, a, b, 16);
    s2 = plusProduct<T>(s2, a, b, 32);
    s3 = plusProduct<T>(s3, a, b, 48);
  }
  const sums = v128.add<T>(v128.add<T>(s0, s1), v128.add<T>(s2, s3));
  let sum = sizeof<T>() === 4 ? total(sums) : f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
  for (; a < end; a += sizeof<T>(), b += sizeof<T>()) sum += <f64>load<T>(a) * <f64>load<T>(b);
  return sum;
}

export function dot<T>(a: usize, b: usize, rows: usize): f64 {
  let sum = 0.0;
  for (let offset: usize = 0, bytes = rows * sizeof<T>(); offset < bytes; offset += PIECE_BYTES) {
    sum += dotOfPiece<T>(a + offset, b + offset, min(PIECE_BYTES, bytes - offset));
  }
  return sum;
}

/** The lower triangle of the products of `count` columns, whose addresses are listed at `columns`, row by row. */
export function gram<T>(result: usize, columns: usize, count: usize, rows: usize): void {
  memory.fill(result, 0, 8 * count * count);
  for (let offset: usize = 0, bytes = rows * sizeof<T>(); offset < bytes; offset += PIECE_BYTES) {
    const piece = min(PIECE_BYTES, bytes - offset);
    for (let i: usize = 0; i < count; i++) {
      const a = load<usize>(columns + 4 * i) + offset;
      for (let j: usize = 0; j <= i; j++) {
        const cell = result + 8 * (i * count + j);
        store<f64>(cell, load<f64>(cell) + dotOfPiece<T>(a, load<usize>(columns + 4 * j) + offset, piece));
      }
    }
  }
}

export function multiply<T>(result: usize, a: usize, b: usize, rows: usize): void {
  for (let offset: usize = 0, bytes = rows * sizeof<T>(); offset < bytes; offset += 16) {
    v128.store(result + offset, v128.mul<T>(v128.load(a + offset), v128.load(b + offset)));
  }
}

/** result = keep·result + factor·a */
export function blend<T>(result: usize, keep: f64, a: usize, factor: f64, rows: usize): void {
  const kept = v128.splat<T>(<T>keep);
  const added = v128.splat<T>(<T>factor);
  for (let offset: usize = 0, bytes = rows * sizeof<T>(); offset < bytes; offset += 16) {
    const sum = v128.add<T>(v128.mul<T>(v128.load(result + offset), kept), v128.mul<T>(v128.load(a + offset), added));
    v128.store(result + offset, sum);
  }
}

/** Turns a loss's slopes and curvatures into the residuals and weights of the least squares that has the same. */
export function whiten<T>(slopes: usize, curvatures: usize, rows: usize): void {
  for (let offset: usize = 0, bytes = rows * sizeof<T>(); offset < bytes; offset += 16) {
    const weight = v128.sqrt<T>(v128.load(curvatures + offset));
    const residual = v128.div<T>(v128.load(slopes + offset), weight);
    v128.store(slopes + offset, v128.and(residual, v128.gt<T>(weight, i32x4.splat(0))));
    v128.store(curvatures + offset, weight);
  }
}
