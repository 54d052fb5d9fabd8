// Whole-row operations, from which the host puts together paths.
import { add, constant, HALF, mul, mulAdd, splat, sub } from "../../../core/numerics/simd32.as";
import { get, put, ROW } from "./block.as";

export { HestonStep, heston } from "../../models/heston/process.as";
export { LocalVolStep, leverage, localVol } from "../../models/local-vol/process.as";
export { RoughStep, roughBergomi, volterra } from "../../models/rough-bergomi/process.as";
export { drawRandom, drawSobol, split, toChiSquares, toNormals } from "./noise.as";
export { Operation, runTape } from "./tape.as";

function fill(out: usize, value: f32): void {
  for (let at: usize = 0; at < ROW; at += 16) put(out + at, splat(value));
}

/** Fills each row of a series with its entry of the table. */
export function fillRows(out: usize, table: usize, rows: i32): void {
  for (let row: usize = 0; row < <usize>rows; row++) fill(out + row * ROW, load<f32>(table + row * 4));
}

/** Adds each row of `source` to that of `out`, times its entry of the table. */
export function addWeighted(out: usize, source: usize, table: usize, rows: i32): void {
  for (let row: usize = 0; row < <usize>rows; row++)
    addScaled(out + row * ROW, source + row * ROW, load<f32>(table + row * 4), 1);
}

/** Each row of `out` is the sum of `stride` successive rows of `source`. */
export function coarsen(out: usize, source: usize, stride: i32, rows: i32): void {
  for (let row: usize = 0; row < <usize>rows; row++) {
    const first = source + row * stride * ROW;
    memory.copy(out + row * ROW, first, ROW);
    for (let next: usize = 1; next < <usize>stride; next++) addScaled(out + row * ROW, first + next * ROW, 1, 1);
  }
}

/** Adds weight·source to `out`, for one row or a whole series. */
export function addScaled(out: usize, source: usize, weight: f32, rows: i32): void {
  const factor = splat(weight);
  for (let at: usize = 0; at < <usize>rows * ROW; at += 16)
    put(out + at, mulAdd(get(source + at), factor, get(out + at)));
}

/** Running sums of a series, starting with a row of zeros. */
export function cumulate(out: usize, source: usize, steps: i32): void {
  fill(out, 0);
  for (let at: usize = 0; at < <usize>steps * ROW; at += 16) put(out + ROW + at, add(get(out + at), get(source + at)));
}

/** The log of spot over forward at each node. The table holds one over the length of each step. */
export function walk(out: usize, table: usize, steps: i32, known: usize, own: usize, noise: usize): void {
  fill(out, 0);
  for (let index: usize = 0; index < <usize>steps; index++) {
    const row = index * ROW;
    const perTime = constant(table, index);
    for (let at: usize = 0; at < ROW; at += 16) {
      const variance = get(own + row + at);
      const shock = mul(f32x4.sqrt(mul(variance, perTime)), get(noise + row + at));
      const move = add(sub(get(known + row + at), mul(variance, constant(HALF))), shock);
      put(out + row + ROW + at, add(get(out + row + at), move));
    }
  }
}
