// A step in spot and variance by the modified Craig-Sneyd scheme of in 't Hout and Welfert, "Unconditional stability of
// second-order ADI schemes applied to multi-dimensional diffusion equations with mixed derivative terms" (2009). There
// is a line for each variance. The floor is applied in the solves along the lines.
import { add, mul, mulAdd, splat, sub } from "../../../core/numerics/simd.as";
import {
  both,
  DIFFUSION,
  DRIFT,
  eliminate,
  FACTORS,
  FLOOR_AT_END,
  get,
  MAX_CELLS,
  MAX_NODES,
  NODE,
  put,
  substitute,
  VALUES,
} from "./lines.as";

export const MAX_LINES: i32 = 256;
/** The least at which the scheme is stable for every correlation. */
const IMPLICIT: f64 = 1.0 / 3;

/** The variance of each line, which scales DIFFUSION. */
export const SCALES = memory.data(MAX_LINES * 8, 16);
/** Three weights for each line: the variance's own drift and diffusion. */
export const ACROSS = memory.data(MAX_LINES * 24, 16);
/** The mixed derivative is the product of these two: three weights for each line, and three for each node. */
export const MIXED_ACROSS = memory.data(MAX_LINES * 24, 16);
export const MIXED_ALONG = memory.data(MAX_NODES * 24, 16);

const RIGHT_SIDE = memory.data(MAX_CELLS * 16, 16);
/** After `stepDensity`, the probabilities on which the step's operator acted: in effect, their mean over the step. */
export const CHANGE = memory.data(MAX_CELLS * 16, 16);
const ZEROS = memory.data(MAX_CELLS * 16, 16);
const ACROSS_FACTORS = memory.data(MAX_LINES * 24, 16);
const MIXED_LINE = memory.data(MAX_NODES * 16 + 32, 16);

/* @inline */ function weighted(weights: usize, gap: usize, before: v128, own: v128, after: v128): v128 {
  return mulAdd(both(weights), before, mulAdd(both(weights + gap), own, mul(both(weights + 2 * gap), after)));
}

/** result = base + the three parts of the operator on `from`, each times its own length of time. */
function explicit(
  result: usize,
  base: usize,
  from: usize,
  nodes: i32,
  lines: i32,
  mixed: f64,
  along: f64,
  across: f64,
): void {
  const end = <usize>nodes * NODE;
  const stride = end + NODE;
  put(MIXED_LINE + NODE + end, splat(0));
  for (let line: usize = 0; line < <usize>lines; line++) {
    const start = line * stride;
    const own = from + start;
    const below = line > 0 ? own - stride : own;
    const above = line < <usize>lines - 1 ? own + stride : own;
    const out = result + start;
    const weights = line * 24;
    const acrossBelow = mul(both(ACROSS + weights), splat(across));
    const acrossOwn = mul(both(ACROSS + weights + 8), splat(across));
    const acrossAbove = mul(both(ACROSS + weights + 16), splat(across));
    const mixedBelow = mul(both(MIXED_ACROSS + weights), splat(mixed));
    const mixedOwn = mul(both(MIXED_ACROSS + weights + 8), splat(mixed));
    const mixedAbove = mul(both(MIXED_ACROSS + weights + 16), splat(mixed));
    for (let at: usize = 0; at < end; at += NODE) {
      const a = get(below + at);
      const b = get(own + at);
      const c = get(above + at);
      put(out + at, add(mulAdd(a, acrossBelow, get(base + start + at)), mulAdd(b, acrossOwn, mul(c, acrossAbove))));
      put(MIXED_LINE + NODE + at, mulAdd(a, mixedBelow, mulAdd(b, mixedOwn, mul(c, mixedAbove))));
    }

    const length = splat(along);
    const scale = both(SCALES + line * 8);
    put(own + end, splat(0));
    let before = splat(0);
    for (let at: usize = 0, triple: usize = 0; at < end; at += NODE, triple += 24) {
      const here = get(own + at);
      const after = get(own + at + NODE);
      const diffusion = weighted(DIFFUSION + 2 * triple, 16, before, here, after);
      const drift = weighted(DRIFT + 2 * triple, 16, before, here, after);
      const mixedLine = MIXED_LINE + at;
      const cross = weighted(MIXED_ALONG + triple, 8, get(mixedLine), get(mixedLine + 16), get(mixedLine + 32));
      put(out + at, mulAdd(mulAdd(diffusion, scale, drift), length, add(get(out + at), cross)));
      before = here;
    }
  }
}

function factorAcross(lines: i32, years: f64): void {
  let above: f64 = 0;
  for (let at: usize = 0; at < <usize>lines * 24; at += 24) {
    const lower = years * load<f64>(ACROSS + at);
    const perPivot = 1 / (1 - years * load<f64>(ACROSS + at + 8) - lower * above);
    above = years * load<f64>(ACROSS + at + 16) * perPivot;
    store<f64>(ACROSS_FACTORS + at, lower * perPivot);
    store<f64>(ACROSS_FACTORS + at + 8, perPivot);
    store<f64>(ACROSS_FACTORS + at + 16, above);
  }
}

/* @inline */ function solveAlong(out: usize, from: usize, nodes: i32, lines: i32, years: f64, isNew: bool): void {
  const stride = <usize>(nodes + 1) * NODE;
  for (let line: usize = 0; line < <usize>lines; line += 2) {
    const factors = FACTORS + line * <usize>nodes * 24;
    eliminate(out + line * stride, from + line * stride, nodes, factors, isNew, years, get(SCALES + line * 8));
    substitute(out + line * stride, nodes, factors, FLOOR_AT_END);
  }
}

/** The right side is `from` less `less`. */
function solveAcross(out: usize, from: usize, less: usize, nodes: i32, lines: i32): void {
  const end = <usize>nodes * NODE;
  const stride = end + NODE;
  for (let line: usize = 0; line < <usize>lines; line++) {
    const start = line * stride;
    const below = line > 0 ? out + start - stride : ZEROS;
    const lower = both(ACROSS_FACTORS + line * 24);
    const perPivot = both(ACROSS_FACTORS + line * 24 + 8);
    for (let at: usize = 0; at < end; at += NODE) {
      const right = sub(get(from + start + at), get(less + start + at));
      put(out + start + at, mulAdd(right, perPivot, mul(get(below + at), lower)));
    }
  }
  for (let line = <usize>lines - 1; line > 0; line--) {
    const own = out + (line - 1) * stride;
    const upper = both(ACROSS_FACTORS + (line - 1) * 24 + 16);
    for (let at: usize = 0; at < end; at += NODE) put(own + at, mulAdd(get(own + stride + at), upper, get(own + at)));
  }
}

function addTo(out: usize, from: usize, nodes: i32, lines: i32): void {
  for (let at: usize = 0; at < <usize>(lines * (nodes + 1)) * NODE; at += NODE)
    put(out + at, add(get(out + at), get(from + at)));
}

/** Takes values back in time. `lines` must be even. */
export function stepPlane(nodes: i32, lines: i32, years: f64): void {
  const part = IMPLICIT * years;
  factorAcross(lines, part);
  explicit(RIGHT_SIDE, VALUES, VALUES, nodes, lines, years, years - part, years);
  solveAlong(CHANGE, RIGHT_SIDE, nodes, lines, part, true);
  solveAcross(CHANGE, CHANGE, VALUES, nodes, lines);
  explicit(RIGHT_SIDE, RIGHT_SIDE, CHANGE, nodes, lines, years / 2, years / 2 - part, years / 2 - part);
  solveAlong(CHANGE, RIGHT_SIDE, nodes, lines, part, false);
  solveAcross(CHANGE, CHANGE, VALUES, nodes, lines);
  addTo(VALUES, CHANGE, nodes, lines);
}

/**
 * Takes probabilities forward in time, given the transposed weights. It is the transpose of the whole of `stepPlane`,
 * so its stages come in the opposite order. In the same order they would be unstable where the variance is near 0.
 */
export function stepDensity(nodes: i32, lines: i32, years: f64): void {
  const part = IMPLICIT * years;
  factorAcross(lines, part);
  solveAcross(CHANGE, VALUES, ZEROS, nodes, lines);
  solveAlong(CHANGE, CHANGE, nodes, lines, part, true);
  explicit(RIGHT_SIDE, ZEROS, CHANGE, nodes, lines, years / 2, years / 2 - part, years / 2 - part);
  solveAcross(RIGHT_SIDE, RIGHT_SIDE, ZEROS, nodes, lines);
  solveAlong(RIGHT_SIDE, RIGHT_SIDE, nodes, lines, part, false);
  addTo(CHANGE, RIGHT_SIDE, nodes, lines);
  explicit(VALUES, VALUES, CHANGE, nodes, lines, years, years, years);
}
