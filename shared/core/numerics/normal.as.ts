import { add, div, mul, mulAdd, polynomial12, power8, splat, sub } from "./simd.as";

// The Chebyshev interpolant of degree 23 to (x + 1)·M(x) in q = (x − 5)/(x + 5), in powers of q: the change of
// variable of Shepherd and Laframboise, "Chebyshev approximation of (1 + 2x) exp(x²) erfc x" (1981).
// biome-ignore format: a table
const MILLS = memory.data<f64>([
  1.1568486282918946, -0.2294875382521129, 0.07778159886873764, 0.02507217930161715,
  -0.06617760077909461, 0.06150504584074597, -0.03802659218586716, 0.016348231274349995,
  -0.0042012903289861386, 1.9530682704042314e-05, 0.00045704392266072, -0.00013437445842160464,
  -2.4805835828998953e-05, 2.2710081536644496e-05, -1.7633721137504215e-07, -3.2780889332747656e-06,
  3.2054886338682205e-07, 4.92889412763629e-07, -6.589393318333421e-08, -7.821049220473805e-08,
  9.094218432472913e-09, 1.1281645525139734e-08, -7.077031841982677e-10, -9.99802240829343e-10,
]);

/** Mills's ratio M(x) = Φ(−x)/φ(x), for x ≥ 0. */
/* @inline */ export function millsRatio(x: v128): v128 {
  const q = div(sub(x, splat(5)), add(x, splat(5)));
  const q2 = mul(q, q);
  const sum = mulAdd(polynomial12(MILLS + 96, q), mul(power8(q), mul(q2, q2)), polynomial12(MILLS, q));
  return div(sum, add(x, splat(1)));
}
