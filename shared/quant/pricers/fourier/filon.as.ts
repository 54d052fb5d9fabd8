// Filon quadrature on one panel: expand a smooth function in Legendre polynomials, then integrate each against the
// oscillation exactly, by ∫ Pₙ(x) exp(−iωx) dx = 2 (−i)ⁿ jₙ(ω) over [−1, 1] (Bakhvalov and Vasil'eva, 1968).
// The number of nodes so depends on the model alone, however far the strike is from the money.
import {
  add,
  cosine,
  div,
  mul,
  mulAdd,
  polynomial12,
  scale,
  sinCos,
  splat,
  sub,
  where,
} from "../../../core/numerics/simd.as";
import { IMAGINARY, NODES } from "./program.as";

/** The Gauss-Legendre nodes on [−1, 1], ascending. */
export const ABSCISSAS = memory.data(16 * 8, 16);
/** For each degree n and each node in the upper half: ±(2n + 1)·weight·Pₙ(node), with the sign of (−i)ⁿ. Twice over. */
const PROJECTION = memory.data(16 * 8 * 16, 16);
/** The power series in ω² of the scaled Bessel functions of degrees 15 and 16. */
const SERIES = memory.data(2 * 12 * 8, 16);
/** For each degree n: 2n + 1, its reciprocal, and 1/((2n + 1)(2n + 3)). */
const RECURRENCE = memory.data(16 * 24, 16);
const FOLDED = memory.data(2 * 8 * 16, 16);
const BESSEL = memory.data(16 * 16, 16);

function legendre(degree: i32, x: f64): f64 {
  let before: f64 = 0;
  let value: f64 = 1;
  for (let n = 0; n < degree; n++) {
    const next = (<f64>(2 * n + 1) * x * value - <f64>n * before) / <f64>(n + 1);
    before = value;
    value = next;
  }
  return value;
}

function legendreSlope(x: f64): f64 {
  return (<f64>NODES * (legendre(NODES - 1, x) - x * legendre(NODES, x))) / (1 - x * x);
}

function tabulate(): void {
  for (let node = 0; node < 8; node++) {
    let x = f64x2.extract_lane(sinCos(splat((Math.PI * (<f64>node + 0.5)) / 16.5)), 0);
    for (let round = 0; round < 6; round++) x -= legendre(NODES, x) / legendreSlope(x);
    store<f64>(ABSCISSAS + (8 + node) * 8, x);
    store<f64>(ABSCISSAS + (7 - node) * 8, -x);
    const weight = 2 / ((1 - x * x) * legendreSlope(x) * legendreSlope(x));
    for (let n = 0; n < NODES; n++) {
      v128.store(
        PROJECTION + (n * 8 + node) * 16,
        splat(<f64>((n & 2 ? -1 : 1) * (2 * n + 1)) * weight * legendre(n, x)),
      );
    }
  }
  for (let row = 0; row < 2; row++) {
    let term: f64 = 1;
    for (let power = 0; power < 12; power++) {
      store<f64>(SERIES + (row * 12 + power) * 8, term);
      term /= <f64>(-2 * (power + 1) * (2 * (15 + row + power) + 3));
    }
  }
  for (let n = 0; n < NODES; n++) {
    store<f64>(RECURRENCE + n * 24, 2 * n + 1);
    store<f64>(RECURRENCE + n * 24, 1 / <f64>(2 * n + 1), 8);
    store<f64>(RECURRENCE + n * 24, 1 / <f64>((2 * n + 1) * (2 * n + 3)), 16);
  }
}
tabulate();

/* @inline */ function dot2(a: usize, b: usize): v128 {
  return mulAdd(v128.load(a), v128.load(b), mul(v128.load(a, 16), v128.load(b, 16)));
}
/* @inline */ function dot4(a: usize, b: usize): v128 {
  return add(dot2(a, b), dot2(a + 32, b + 32));
}

/** From a register of values at the nodes to 16 pairs (real, imaginary): 2 (−i)ⁿ times the Legendre coefficients. */
export function expand(coefficients: usize, values: usize): void {
  for (let node: usize = 0; node < 8; node++) {
    const above = values + 64 + node * 8;
    const below = values + 56 - node * 8;
    const upper = f64x2(load<f64>(above), load<f64>(above + IMAGINARY));
    const lower = f64x2(load<f64>(below), load<f64>(below + IMAGINARY));
    const odd = sub(upper, lower);
    v128.store(FOLDED + node * 16, add(upper, lower));
    v128.store(FOLDED + node * 16, v128.shuffle<f64>(odd, f64x2.neg(odd), 1, 2), 128);
  }
  for (let n: usize = 0; n < 16; n++) {
    const folded = FOLDED + (n & 1) * 128;
    // Storing half way keeps the loads within the registers: see `integratePanel`.
    v128.store(coefficients + n * 16, dot4(PROJECTION + n * 128, folded));
    v128.store(
      coefficients + n * 16,
      add(v128.load(coefficients + n * 16), dot4(PROJECTION + n * 128 + 64, folded + 64)),
    );
  }
}

/** The size of the coefficients of degrees n and n + 1. */
/* @inline */ export function coefficientSize(coefficients: usize, n: usize): f64 {
  const sizes = add(f64x2.abs(v128.load(coefficients + n * 16)), f64x2.abs(v128.load(coefficients + n * 16, 16)));
  return f64x2.extract_lane(sizes, 0) + f64x2.extract_lane(sizes, 1);
}

/** Recurs downwards on gₙ = jₙ(ω)(2n + 1)!!/ωⁿ, which is stable where ω is small. */
/* @inline */ function besselDownwards(omega: v128): void {
  const omega2 = mul(omega, omega);
  let value = polynomial12(SERIES, omega2);
  let above = polynomial12(SERIES + 96, omega2);
  for (let n: usize = 15; n > 0; n--) {
    v128.store(BESSEL + n * 16, value);
    const below = sub(value, mul(mul(omega2, v128.load64_splat(RECURRENCE + n * 24, 16)), above));
    above = value;
    value = below;
  }
  v128.store(BESSEL, value);
  let factor = splat(1);
  for (let n: usize = 1; n < 16; n++) {
    factor = mul(factor, mul(omega, v128.load64_splat(RECURRENCE + n * 24, 8)));
    v128.store(BESSEL + n * 16, mul(v128.load(BESSEL + n * 16), factor));
  }
}

/** Recurs upwards. That loses digits for n > ω, but only in terms whose coefficients are smaller still. */
/* @inline */ function besselUpwards(omega: v128, keep: v128): void {
  const inverse = div(splat(1), omega);
  let value = mul(sinCos(omega), inverse);
  let below = mul(cosine, inverse);
  for (let n: usize = 0; n < 16; n++) {
    v128.store(BESSEL + n * 16, where(keep, v128.load(BESSEL + n * 16), value));
    const above = sub(mul(mul(inverse, v128.load64_splat(RECURRENCE + n * 24)), value), below);
    below = value;
    value = above;
  }
}

/* @inline */ function besselSum2(coefficients: usize, bessel: usize): v128 {
  const first = mul(v128.load64_splat(coefficients), v128.load(bessel));
  return mulAdd(v128.load64_splat(coefficients, 16), v128.load(bessel, 16), first);
}
/* @inline */ function besselSum4(coefficients: usize, bessel: usize): v128 {
  return add(besselSum2(coefficients, bessel), besselSum2(coefficients + 32, bessel + 32));
}

/**
 * For two strikes k, adds (1/π) Re ∫ g(u) exp(i·drift·(u − centre) − iuk) du over the panel to `sums`, for each of
 * `channels` expansions g. The sums of successive channels are `stride` bytes apart.
 */
/* @inline */ export function integratePanel(
  sums: usize,
  stride: usize,
  coefficients: usize,
  channels: i32,
  k: v128,
  centre: f64,
  halfWidth: f64,
  drift: f64,
): void {
  const omega = scale(sub(k, splat(drift)), halfWidth);
  const small = f64x2.lt(f64x2.abs(omega), splat(4));
  if (v128.any_true(small)) besselDownwards(omega);
  if (!i64x2.all_true(small)) besselUpwards(omega, small);
  const sine = scale(sinCos(scale(k, centre)), halfWidth / Math.PI);
  const cos = scale(cosine, halfWidth / Math.PI);
  for (let channel: usize = 0; channel < <usize>channels; channel++) {
    const expansion = coefficients + channel * 256;
    let real = splat(0);
    let imaginary = splat(0);
    // V8 makes all of a block's loads before its arithmetic, so a longer turn would run out of registers.
    for (let at: usize = 0; at < 256; at += 64) {
      real = add(real, besselSum4(expansion + at, BESSEL + at));
      imaginary = add(imaginary, besselSum4(expansion + at + 8, BESSEL + at));
    }
    const integral = mulAdd(real, cos, mul(imaginary, sine));
    v128.store(sums + channel * stride, add(v128.load(sums + channel * stride), integral));
  }
}
