// Functions of the last `window` rows of a column. Sums are in float64, whatever T is. The source begins at its first
// defined row, and has `rows` rows; the result is written from row `window` − 1 on.
import { WINDOW_DEVIATION, WINDOW_HIGHEST, WINDOW_LOWEST, WINDOW_MEAN } from "./opcodes";

/* @inline */ function at<T>(column: usize, row: i32): f64 {
  return <f64>load<T>(column + <usize>row * sizeof<T>());
}

/* @inline */ function joined(kind: i32, a: f64, b: f64): f64 {
  return kind === WINDOW_LOWEST ? min(a, b) : kind === WINDOW_HIGHEST ? max(a, b) : a + b;
}

/**
 * Every window holds exactly one row of each `window`-th, its pivot, and is the scan back from the pivot joined to the
 * scan forward: van Herk, "A fast algorithm for local minimum and maximum filters" (1992). Nothing is ever subtracted
 * from a running sum, so an outlier or a NaN is forgotten once it leaves the window. `scratch` holds 16 bytes a row.
 */
export function windows<T>(kind: i32, result: usize, source: usize, rows: i32, window: i32, scratch: usize): void {
  const isSum = kind === WINDOW_MEAN || kind === WINDOW_DEVIATION;
  const count = <f64>window;
  for (let pivot = window - 1; pivot < rows; pivot += window) {
    const centre = isSum ? at<T>(source, pivot) : 0;
    const empty = at<T>(source, pivot) - centre;
    let scan = empty;
    let squares = 0.0;
    for (let back = 0; back < window; back++) {
      const x = at<T>(source, pivot - back) - centre;
      scan = joined(kind, scan, x);
      squares += x * x;
      store<f64>(scratch + 16 * back, scan);
      store<f64>(scratch + 16 * back, squares, 8);
    }
    scan = empty;
    squares = 0;
    for (let row = pivot, end = min(pivot + window, rows); row < end; row++) {
      const x = at<T>(source, row) - centre;
      const earlier = scratch + 16 * (window - 1 - row + pivot);
      scan = joined(kind, scan, x);
      squares += x * x;
      let value = joined(kind, scan, load<f64>(earlier));
      if (kind === WINDOW_MEAN) value = centre + value / count;
      else if (kind === WINDOW_DEVIATION) {
        value = sqrt(max(squares + load<f64>(earlier, 8) - (value * value) / count, 0) / max(count - 1, 1));
      }
      store<T>(result + <usize>row * sizeof<T>(), <T>value);
    }
  }
}

/** With the weight 2/(window + 1) on the latest row, starting from the first. */
export function exponentialMean<T>(result: usize, source: usize, rows: i32, window: i32): void {
  const weight = 2 / <f64>(window + 1);
  let mean = at<T>(source, 0);
  for (let row = 0; row < rows; row++) {
    mean += weight * (at<T>(source, row) - mean);
    store<T>(result + <usize>row * sizeof<T>(), <T>mean);
  }
}

/** The sums of the first 0 to `rows` floats. Gives the last. */
export function runningSums(sums: usize, source: usize, rows: i32): f64 {
  let sum = 0.0;
  store<f64>(sums, sum);
  for (let row = 0; row < rows; row++) {
    sum += at<f32>(source, row);
    store<f64>(sums + 8 * row, sum, 8);
  }
  return sum;
}

/** A search tries many means of one column. In float32, differences of its sums in float64 are exact enough. */
export function meanOfSums(result: usize, sums: usize, rows: i32, window: i32): void {
  const share = f64x2.splat(1 / <f64>window);
  let early = sums;
  let late = sums + 8 * window;
  for (let mean = result + 4 * (window - 1), end = result + 4 * rows; mean < end; mean += 16) {
    const low = f32x4.demote_f64x2_zero(f64x2.mul(f64x2.sub(v128.load(late), v128.load(early)), share));
    const high = f32x4.demote_f64x2_zero(f64x2.mul(f64x2.sub(v128.load(late, 16), v128.load(early, 16)), share));
    v128.store64_lane(mean, low, 0);
    v128.store64_lane(mean, high, 0, 8);
    early += 32;
    late += 32;
  }
}
