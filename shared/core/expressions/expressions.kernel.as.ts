// The engine's entry points. A generic function cannot be exported, so each is chosen here by the instance's precision.
import * as interpreter from "./interpreter.as";
import * as products from "./products.as";
import * as rolling from "./rolling.as";

export { meanOfSums, runningSums } from "./rolling.as";

let isDouble = false;

/** Gives the first free address. */
export function start(bytesPerNumber: i32): usize {
  isDouble = bytesPerNumber === 8;
  return __heap_base;
}

export function run(program: usize, instructions: usize, from: usize, to: usize): void {
  if (isDouble) interpreter.run<f64>(program, instructions, from, to);
  else interpreter.run<f32>(program, instructions, from, to);
}

export function setScalar(address: usize, value: f64): void {
  if (isDouble) interpreter.setScalar<f64>(address, value);
  else interpreter.setScalar<f32>(address, value);
}

export function windows(kind: i32, result: usize, source: usize, rows: i32, window: i32, scratch: usize): void {
  if (isDouble) rolling.windows<f64>(kind, result, source, rows, window, scratch);
  else rolling.windows<f32>(kind, result, source, rows, window, scratch);
}

export function exponentialMean(result: usize, source: usize, rows: i32, window: i32): void {
  if (isDouble) rolling.exponentialMean<f64>(result, source, rows, window);
  else rolling.exponentialMean<f32>(result, source, rows, window);
}

export function dot(a: usize, b: usize, rows: usize): f64 {
  return isDouble ? products.dot<f64>(a, b, rows) : products.dot<f32>(a, b, rows);
}

export function gram(result: usize, columns: usize, count: usize, rows: usize): void {
  if (isDouble) products.gram<f64>(result, columns, count, rows);
  else products.gram<f32>(result, columns, count, rows);
}

export function multiply(result: usize, a: usize, b: usize, rows: usize): void {
  if (isDouble) products.multiply<f64>(result, a, b, rows);
  else products.multiply<f32>(result, a, b, rows);
}

export function blend(result: usize, keep: f64, a: usize, factor: f64, rows: usize): void {
  if (isDouble) products.blend<f64>(result, keep, a, factor, rows);
  else products.blend<f32>(result, keep, a, factor, rows);
}

export function whiten(slopes: usize, curvatures: usize, rows: usize): void {
  if (isDouble) products.whiten<f64>(slopes, curvatures, rows);
  else products.whiten<f32>(slopes, curvatures, rows);
}
