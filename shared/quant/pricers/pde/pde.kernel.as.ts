// The operations from which grid.ts puts together a solution. lines.as.ts describes the layout.
import { add, div, exp, mul, mulAdd, scale, splat, sub } from "../../../core/numerics/simd.as";
import {
  both,
  DIFFUSION,
  DRIFT,
  eliminate,
  FACTORS,
  FLOOR_AT_END,
  FLOORS,
  get,
  LEVELS,
  MAX_NODES,
  NODE,
  put,
  substitute,
  VALUES,
} from "./lines.as";

export { ACROSS, CHANGE, MAX_LINES, MIXED_ACROSS, MIXED_ALONG, SCALES, stepDensity, stepPlane } from "./adi.as";
export { DIFFUSION, DRIFT, FLOORS, LEVELS, MAX_CELLS, MAX_NODES, VALUES } from "./lines.as";

export const VARIANCES = memory.data(MAX_NODES * 16, 16);
const STAGE = memory.data(2 * MAX_NODES * 16, 16);

/** Sets ln y to width·sinh(spacing·(node − centre)), with a width for each of the two lines. */
export function placeNodes(nodes: i32, centre: i32, spacing: f64, firstWidth: f64, secondWidth: f64): void {
  const halfWidths = scale(f64x2(firstWidth, secondWidth), 0.5);
  const ratios = exp(f64x2(spacing, -spacing));
  let powers = exp(scale(f64x2(-spacing, spacing), centre));
  for (let at: usize = 0; at < <usize>nodes * NODE; at += NODE) {
    put(LEVELS + at, exp(scale(halfWidths, f64x2.extract_lane(powers, 0) - f64x2.extract_lane(powers, 1))));
    powers = mul(powers, ratios);
  }
  put(LEVELS + <usize>centre * NODE, splat(1));
}

/** Sets DIFFUSION to ½·variance·y² times the second difference, which is taken to be 0 at the ends. */
export function diffuse(nodes: i32): void {
  const last = <usize>(nodes - 1) * NODE;
  for (let at: usize = 0; at < 48; at += 16) {
    put(DIFFUSION + at, splat(0));
    put(DIFFUSION + 3 * last + at, splat(0));
  }
  for (let at = NODE; at < last; at += NODE) {
    const y = get(LEVELS + at);
    const before = sub(y, get(LEVELS + at - NODE));
    const after = sub(get(LEVELS + at + NODE), y);
    const common = div(mul(get(VARIANCES + at), mul(y, y)), mul(mul(before, after), add(before, after)));
    put(DIFFUSION + 3 * at, mul(common, after));
    put(DIFFUSION + 3 * at + 16, f64x2.neg(mul(common, add(before, after))));
    put(DIFFUSION + 3 * at + 32, mul(common, before));
  }
}

/** Gives each of two lines one variance throughout, and no drift. */
export function flatten(nodes: i32, first: f64, second: f64): void {
  for (let at: usize = 0; at < <usize>nodes * NODE; at += NODE) put(VARIANCES + at, f64x2(first, second));
  memory.fill(DRIFT, 0, <usize>nodes * 48);
  diffuse(nodes);
}

/**
 * A step of two separate lines by the trapezoidal rule and then BDF2, which share one matrix and damp every kink: Le
 * Floc'h, "TR-BDF2 for fast stable American option pricing" (2014).
 */
export function stepLines(nodes: i32, years: f64): void {
  eliminate(STAGE, VALUES, nodes, FACTORS, true, (1 - Math.SQRT1_2) * years);
  substitute(STAGE, nodes, FACTORS, FLOORS, true, VALUES);
  eliminate(VALUES, VALUES, nodes, FACTORS, false, 0, splat(1), true, -Math.SQRT2, STAGE, 1 + Math.SQRT2);
  substitute(VALUES, nodes, FACTORS, FLOOR_AT_END);
}

/**
 * Raises the values to the floor at the step's end: in both lanes from 0 if `isExpiry`. The node at the kink takes the
 * mean over its cell, so that the error does not depend on where between two nodes the kink falls.
 */
export function exercise(nodes: i32, lines: i32, isExpiry: bool): void {
  const end = <usize>nodes * NODE;
  for (let line: usize = 0; line < <usize>lines; line++) {
    const floor = FLOOR_AT_END + (line & 1) * 32;
    const levels = LEVELS + (line & 1) * 8;
    const values = VALUES + line * (end + NODE);
    const slope = both(floor);
    const constant = both(floor + 16);
    let gain = sub(mulAdd(both(levels), slope, constant), isExpiry ? splat(0) : both(values));
    let before = gain;
    for (let at: usize = 0; at < end; at += NODE) {
      const next = at + NODE < end ? at + NODE : at;
      const after = sub(mulAdd(both(levels + next), slope, constant), isExpiry ? splat(0) : both(values + next));
      const half = scale(f64x2.abs(sub(after, before)), 0.25);
      const overlap = sub(half, f64x2.abs(gain));
      let rise = f64x2.pmax(gain, splat(0));
      if (f64x2.extract_lane(overlap, 0) > 0) rise = add(rise, div(mul(overlap, overlap), scale(half, 4)));
      put(values + at, isExpiry ? rise : add(get(values + at), f64x2.replace_lane(rise, 1, 0)));
      before = gain;
      gain = after;
    }
  }
}
