// A line is a row of nodes in y = spot / forward. Each node holds two values, one in each lane: that of a claim with
// early exercise and that of the same claim without. Lines are solved two at a time, since one alone would keep the
// processor waiting on its own results. In an array of coefficients, the lanes are those two lines.
import { add, div, mul, mulAdd, splat, sub } from "../../../core/numerics/simd.as";

export const MAX_NODES: i32 = 4100;
/** The most nodes of all lines together, with one spare after each line. */
export const MAX_CELLS: i32 = 1 << 17;
export const NODE: usize = 16;

export const LEVELS = memory.data(MAX_NODES * 16, 16);
/** Three weights for each node: on the node before it, on itself and on the next. */
export const DIFFUSION = memory.data(MAX_NODES * 48, 16);
export const DRIFT = memory.data(MAX_NODES * 48, 16);
export const VALUES = memory.data(MAX_CELLS * 16, 16);
/** For each node of each pair of lines: the weight on the node before, one over the pivot, and that on the next. */
export const FACTORS = memory.data(MAX_CELLS * 24, 16);
/** The value of exercise, as a slope in y and a constant, for each line: within the step, and then at its end. */
export const FLOORS = memory.data(8 * 16, 16);
export const FLOOR_AT_END = FLOORS + 64;

/* @inline */ export function get(address: usize): v128 {
  return v128.load(address);
}
/* @inline */ export function put(address: usize, value: v128): void {
  v128.store(address, value);
}
/** One double, in both lanes. */
/* @inline */ export function both(address: usize): v128 {
  return v128.load64_splat(address);
}

/* @inline */ function weightAt(offset: usize, scale: v128): v128 {
  return mulAdd(get(DIFFUSION + offset), scale, get(DRIFT + offset));
}

/* @inline */ function source(address: usize, weight: v128, offset: usize, otherWeight: v128, isMixed: bool): v128 {
  return isMixed ? mulAdd(get(address), weight, mul(get(address + offset), otherWeight)) : get(address);
}

/**
 * The first sweep of Thomas's algorithm for (1 − years·(scale·DIFFUSION + DRIFT)) u = right side, on the line at `from`
 * and the next. It makes the factors if `isNew`. If `isMixed`, the right side is weight·from + otherWeight·other.
 */
/* @inline */ export function eliminate(
  out: usize,
  from: usize,
  nodes: i32,
  factors: usize,
  isNew: bool,
  years: f64 = 0,
  scale: v128 = splat(1),
  isMixed: bool = false,
  weight: f64 = 1,
  other: usize = 0,
  otherWeight: f64 = 0,
): void {
  const end = <usize>nodes * NODE;
  const next = end + NODE;
  const length = splat(years);
  const own = splat(weight);
  const others = splat(otherWeight);
  let above = splat(0);
  let first = splat(0);
  let second = splat(0);
  for (let at: usize = 0, triple: usize = 0; at < end; at += NODE, triple += 48) {
    const factor = factors + triple;
    if (isNew) {
      const lower = mul(weightAt(triple, scale), length);
      const middle = sub(splat(1), mul(weightAt(triple + 16, scale), length));
      const upper = mul(weightAt(triple + 32, scale), length);
      const perPivot = div(splat(1), sub(middle, mul(lower, above)));
      above = mul(upper, perPivot);
      put(factor, mul(lower, perPivot));
      put(factor + 16, perPivot);
      put(factor + 32, above);
    }
    const firstSide = source(from + at, own, other - from, others, isMixed);
    const secondSide = source(from + next + at, own, other - from, others, isMixed);
    first = mulAdd(first, both(factor), mul(firstSide, both(factor + 16)));
    second = mulAdd(second, both(factor + 8), mul(secondSide, both(factor + 24)));
    put(out + at, first);
    put(out + next + at, second);
  }
}

/**
 * The second sweep, in place. It starts at the end where exercise pays, and so taking the greater of each value and its
 * floor solves the step's complementarity problem (Brennan and Schwartz, "The valuation of American put options", 1977).
 * If `isHalfway`, the unknown is the mean of the new value and the one at `before`.
 */
/* @inline */ export function substitute(
  line: usize,
  nodes: i32,
  factors: usize,
  floors: usize,
  isHalfway: bool = false,
  before: usize = 0,
): void {
  const next = <usize>(nodes + 1) * NODE;
  let first = splat(0);
  let second = splat(0);
  for (let at = <usize>nodes * NODE, factor = factors + <usize>nodes * 48; at > 0; ) {
    at -= NODE;
    factor -= 48;
    let firstFloor = mulAdd(both(LEVELS + at), get(floors), get(floors + 16));
    let secondFloor = mulAdd(both(LEVELS + at + 8), get(floors + 32), get(floors + 48));
    if (isHalfway) {
      firstFloor = mul(add(firstFloor, get(before + at)), splat(0.5));
      secondFloor = mul(add(secondFloor, get(before + next + at)), splat(0.5));
    }
    first = f64x2.pmax(mulAdd(first, both(factor + 32), get(line + at)), firstFloor);
    second = f64x2.pmax(mulAdd(second, both(factor + 40), get(line + next + at)), secondFloor);
    put(line + at, first);
    put(line + next + at, second);
  }
}
