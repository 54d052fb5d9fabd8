// One stretch of Dupire's equation in the Laplace domain: (z·inertia − D) y = mass at each pole z, where D is the
// change in slope from node to node and y is the transform of the prices' rate of growth. See forward-equation.ts.
import { add, div, exp, mul, mulAdd, splat, sub } from "../../../core/numerics/simd.as";

export const MAX_NODES: i32 = 1024;
export const POLES: i32 = 8;
/** The poles furthest to the left weigh under 1e-3, which a Jacobian can do without. */
const JACOBIAN_POLES: usize = 6;
/** As in parameters.ts. */
const MAX_KNOTS: i32 = 24;

/** A row holds the real parts at all poles, then the imaginary parts. */
const IMAGINARY: i32 = POLES * 8;
const POLE_ROW: i32 = 2 * IMAGINARY;
/** A row of single-precision numbers, one for each knot. */
const KNOT_ROW: i32 = MAX_KNOTS * 4;
/** Quotes tie each node to itself and the next three. */
const BAND: i32 = 4;

/** Three rows: the poles, their weights in the rate, and their weights in its integral. */
export const CONTOUR = memory.data(3 * POLE_ROW, 16);
export const COUPLING = memory.data(MAX_NODES * 8, 16);
export const CELLS = memory.data(MAX_NODES * 8, 16);
export const LOG_STRIKES = memory.data(MAX_NODES * 8, 16);
/** The control points of the log vol; and for each node, the position of its first one and the weights of its four. */
export const POINTS = memory.data(2 * MAX_KNOTS * 8, 16);
export const FIRST_POINT = memory.data(MAX_NODES * 4, 16);
export const POINT_WEIGHTS = memory.data(MAX_NODES * 4 * 8, 16);
export const MASS = memory.data(MAX_NODES * 8, 16);
export const RATE = memory.data(MAX_NODES * 8, 16);
export const GAIN = memory.data(MAX_NODES * 8, 16);
/** Each knot's weight in each node's log vol. */
export const BASIS = memory.data(MAX_NODES * KNOT_ROW, 16);
/** Half the loss's gradient by the nodes' prices, and the upper band of its Gauss-Newton matrix. */
export const SLOPE = memory.data(MAX_NODES * 8, 16);
export const CURVATURE = memory.data(MAX_NODES * BAND * 8, 16);
/** The same by the knots. NORMAL has MAX_KNOTS columns, and the matrix is it plus its transpose. */
export const GRADIENT = memory.data(MAX_KNOTS * 8, 16);
export const NORMAL = memory.data(MAX_KNOTS * MAX_KNOTS * 8, 16);

const VARIANCE = memory.data(MAX_NODES * 8, 16);
const INERTIA = memory.data(MAX_NODES * 8, 16);
const INVERSE_PIVOT = memory.data(MAX_NODES * POLE_ROW, 16);
const SOLUTION = memory.data(MAX_NODES * POLE_ROW, 16);
const SWEEP = memory.data(MAX_NODES * 2 * KNOT_ROW, 16);
const JACOBIAN = memory.data(MAX_NODES * KNOT_ROW, 16);
const WEIGHTED = memory.data(MAX_KNOTS * 8, 16);

/* @inline */ function at(array: usize, node: usize): f64 {
  return load<f64>(array + node * 8);
}

/* @inline */ function sumOfLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/* @inline */ function logVolAt(node: usize): f64 {
  const points = POINTS + <usize>load<i32>(FIRST_POINT + node * 4) * 8;
  const weights = POINT_WEIGHTS + node * 32;
  return sumOfLanes(mulAdd(v128.load(weights), v128.load(points), mul(v128.load(weights, 16), v128.load(points, 16))));
}

/** Sets each node's variance over the stretch, and its inertia: the inverse of the rate at which probability leaves it. */
export function setVariances(nodes: usize, duration: f64): void {
  for (let node: usize = 0; node < nodes; node += 2) {
    const variance = mul(splat(duration), exp(f64x2(2 * logVolAt(node), 2 * logVolAt(node + 1))));
    v128.store(VARIANCE + node * 8, variance);
    v128.store(INERTIA + node * 8, div(v128.load(CELLS + node * 8), variance));
  }
}

/** The node that lies this many of the stretch's standard deviations past `edge`, but no further than `limit`. */
export function reach(edge: i32, limit: i32, deviations: f64): i32 {
  const direction = limit < edge ? -1 : 1;
  let node = edge;
  for (let distance = 0.0; node !== limit && distance < deviations; node += direction) {
    const variance = at(VARIANCE, node + direction);
    // The log spot drifts by half its variance as well.
    const step = abs(at(LOG_STRIKES, node + direction) - at(LOG_STRIKES, node));
    distance += step / (sqrt(variance) + variance / (2 * deviations));
  }
  return node;
}

/** Fills RATE and GAIN at the end of the stretch, by Thomas's algorithm. The nodes outside the range stay at zero. */
export function advance(first: usize, last: usize): void {
  memory.fill(INVERSE_PIVOT + (first - 1) * POLE_ROW, 0, POLE_ROW);
  memory.fill(SOLUTION + (first - 1) * POLE_ROW, 0, POLE_ROW);
  memory.fill(SOLUTION + (last + 1) * POLE_ROW, 0, POLE_ROW);
  for (let node = first; node <= last; node++) {
    const below = splat(at(COUPLING, node - 1));
    const below2 = mul(below, below);
    const both = add(below, splat(at(COUPLING, node)));
    const inertia = splat(at(INERTIA, node));
    const mass = splat(at(MASS, node));
    for (let pole: usize = 0; pole < <usize>IMAGINARY; pole += 16) {
      const pivot = INVERSE_PIVOT + (node - 1) * POLE_ROW + pole;
      const solution = SOLUTION + (node - 1) * POLE_ROW + pole;
      const re = sub(mulAdd(v128.load(CONTOUR + pole), inertia, both), mul(below2, v128.load(pivot)));
      const minusIm = sub(mul(below2, v128.load(pivot, IMAGINARY)), mul(v128.load(CONTOUR + pole, IMAGINARY), inertia));
      const size = mulAdd(re, re, mul(minusIm, minusIm));
      const inverseRe = div(re, size);
      const inverseIm = div(minusIm, size);
      v128.store(pivot, inverseRe, POLE_ROW);
      v128.store(pivot, inverseIm, POLE_ROW + IMAGINARY);
      const sourceRe = mulAdd(below, v128.load(solution), mass);
      const sourceIm = mul(below, v128.load(solution, IMAGINARY));
      v128.store(solution, sub(mul(sourceRe, inverseRe), mul(sourceIm, inverseIm)), POLE_ROW);
      v128.store(solution, mulAdd(sourceRe, inverseIm, mul(sourceIm, inverseRe)), POLE_ROW + IMAGINARY);
    }
  }
  for (let node = last; node >= first; node--) {
    const above = splat(at(COUPLING, node));
    let rate = splat(0);
    let gain = splat(0);
    for (let pole: usize = 0; pole < <usize>IMAGINARY; pole += 16) {
      const solution = SOLUTION + node * POLE_ROW + pole;
      const ratioRe = mul(above, v128.load(INVERSE_PIVOT + node * POLE_ROW + pole));
      const ratioIm = mul(above, v128.load(INVERSE_PIVOT + node * POLE_ROW + pole, IMAGINARY));
      const nextRe = v128.load(solution, POLE_ROW);
      const nextIm = v128.load(solution, POLE_ROW + IMAGINARY);
      const re = add(v128.load(solution), sub(mul(ratioRe, nextRe), mul(ratioIm, nextIm)));
      const im = add(v128.load(solution, IMAGINARY), mulAdd(ratioRe, nextIm, mul(ratioIm, nextRe)));
      v128.store(solution, re);
      v128.store(solution, im, IMAGINARY);
      const weights = CONTOUR + POLE_ROW + pole;
      rate = add(rate, sub(mul(re, v128.load(weights)), mul(im, v128.load(weights, IMAGINARY))));
      gain = add(gain, sub(mul(re, v128.load(weights, POLE_ROW)), mul(im, v128.load(weights, POLE_ROW + IMAGINARY))));
    }
    store<f64>(RATE + node * 8, sumOfLanes(rate));
    store<f64>(GAIN + node * 8, sumOfLanes(gain));
  }
}

/** Added to every sweep, to keep it clear of subnormal numbers, which are slow. */
const UNDERFLOW_GUARD: f32 = 1e-24;

/* @inline */ function single(x: f64): v128 {
  return f32x4.splat(<f32>x);
}

/** Adds one pole's part of the gains' derivatives by each knot's log vol, down to the node `lowest`. */
function addPole(pole: usize, first: usize, last: usize, lowest: usize, width: usize): void {
  // A knot's log vol moves the log variance twice as far.
  const weightRe = 2 * load<f64>(CONTOUR + POLE_ROW + pole);
  const weightIm = 2 * load<f64>(CONTOUR + POLE_ROW + pole, IMAGINARY);
  const guard = f32x4.splat(UNDERFLOW_GUARD);
  // Each row is the elimination's right-hand side, before its pivot divides it.
  let ratioRe = f32x4.splat(0);
  let ratioIm = ratioRe;
  for (let node = first; node <= last; node++) {
    const re = at(INERTIA, node) * load<f64>(SOLUTION + node * POLE_ROW + pole);
    const im = at(INERTIA, node) * load<f64>(SOLUTION + node * POLE_ROW + pole, IMAGINARY);
    const sourceRe = single(re * weightRe - im * weightIm);
    const sourceIm = single(re * weightIm + im * weightRe);
    const before = SWEEP + (node - 1) * 2 * KNOT_ROW;
    const basis = BASIS + node * KNOT_ROW;
    for (let knot: usize = 0; knot < width; knot += 16) {
      const share = v128.load(basis + knot);
      const beforeRe = v128.load(before + knot);
      const beforeIm = v128.load(before + knot, KNOT_ROW);
      const carriedRe = f32x4.sub(f32x4.mul(ratioRe, beforeRe), f32x4.mul(ratioIm, beforeIm));
      const carriedIm = f32x4.add(f32x4.mul(ratioRe, beforeIm), f32x4.mul(ratioIm, beforeRe));
      v128.store(before + knot, f32x4.add(carriedRe, f32x4.add(f32x4.mul(share, sourceRe), guard)), 2 * KNOT_ROW);
      v128.store(before + knot, f32x4.add(carriedIm, f32x4.mul(share, sourceIm)), 3 * KNOT_ROW);
    }
    ratioRe = single(at(COUPLING, node) * load<f64>(INVERSE_PIVOT + node * POLE_ROW + pole));
    ratioIm = single(at(COUPLING, node) * load<f64>(INVERSE_PIVOT + node * POLE_ROW + pole, IMAGINARY));
  }
  for (let node = last; node >= lowest; node--) {
    const above = single(at(COUPLING, node));
    const inverseRe = single(load<f64>(INVERSE_PIVOT + node * POLE_ROW + pole));
    const inverseIm = single(load<f64>(INVERSE_PIVOT + node * POLE_ROW + pole, IMAGINARY));
    const sweep = SWEEP + node * 2 * KNOT_ROW;
    const jacobian = JACOBIAN + node * KNOT_ROW;
    for (let knot: usize = 0; knot < width; knot += 16) {
      const sumRe = f32x4.add(v128.load(sweep + knot), f32x4.mul(above, v128.load(sweep + knot, 2 * KNOT_ROW)));
      const sumIm = f32x4.add(
        v128.load(sweep + knot, KNOT_ROW),
        f32x4.mul(above, v128.load(sweep + knot, 3 * KNOT_ROW)),
      );
      const re = f32x4.sub(f32x4.mul(sumRe, inverseRe), f32x4.mul(sumIm, inverseIm));
      v128.store(sweep + knot, re);
      v128.store(sweep + knot, f32x4.add(f32x4.mul(sumRe, inverseIm), f32x4.mul(sumIm, inverseRe)), KNOT_ROW);
      v128.store(jacobian + knot, f32x4.add(v128.load(jacobian + knot), re));
    }
  }
}

/* @inline */ function jacobianPair(node: usize, knot: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(JACOBIAN + node * KNOT_ROW + knot * 4));
}

/** After `advance`: the gains' derivatives by the knots' log vols, at the nodes from `from` up. */
export function differentiate(first: usize, last: usize, from: usize, nodes: usize, knots: usize): void {
  memory.fill(SWEEP + (first - 1) * 2 * KNOT_ROW, 0, 2 * KNOT_ROW);
  memory.fill(SWEEP + (last + 1) * 2 * KNOT_ROW, 0, 2 * KNOT_ROW);
  memory.fill(JACOBIAN + from * KNOT_ROW, 0, (nodes - from + BAND) * KNOT_ROW);
  for (let pole: usize = 0; pole < JACOBIAN_POLES; pole++) addPole(pole * 8, first, last, max(from, first), knots * 4);
}

/** Carries SLOPE and CURVATURE, which are zero outside the nodes `from` to `to`, to the knots. */
export function linearise(from: usize, to: usize, knots: usize): void {
  // With U the band's upper half, the matrix is JᵀUJ plus its transpose.
  memory.fill(GRADIENT, 0, MAX_KNOTS * 8);
  memory.fill(NORMAL, 0, knots * MAX_KNOTS * 8);
  for (let node = from; node <= to; node++) {
    const band = CURVATURE + node * BAND * 8;
    if (load<f64>(band) === 0) continue;
    const slope = splat(at(SLOPE, node));
    for (let knot: usize = 0; knot < knots; knot += 2) {
      const own = jacobianPair(node, knot);
      let sum = mul(own, splat(load<f64>(band) / 2));
      sum = mulAdd(jacobianPair(node + 1, knot), splat(load<f64>(band, 8)), sum);
      sum = mulAdd(jacobianPair(node + 2, knot), splat(load<f64>(band, 16)), sum);
      sum = mulAdd(jacobianPair(node + 3, knot), splat(load<f64>(band, 24)), sum);
      v128.store(WEIGHTED + knot * 8, sum);
      v128.store(GRADIENT + knot * 8, mulAdd(own, slope, v128.load(GRADIENT + knot * 8)));
    }
    for (let row: usize = 0; row < knots; row += 2) {
      const pair = jacobianPair(node, row);
      const upper = splat(f64x2.extract_lane(pair, 0));
      const lower = splat(f64x2.extract_lane(pair, 1));
      const normal = NORMAL + row * MAX_KNOTS * 8;
      for (let column: usize = 0; column < knots * 8; column += 16) {
        const weighted = v128.load(WEIGHTED + column);
        v128.store(normal + column, mulAdd(upper, weighted, v128.load(normal + column)));
        v128.store(normal + column, mulAdd(lower, weighted, v128.load(normal + column, MAX_KNOTS * 8)), MAX_KNOTS * 8);
      }
    }
  }
}
