// Where SVI slices admit arbitrage, at any strike.
import { type SviSlice, sviVariance } from "./formula.ts";

/** Offsets from the vertex, in widths: evenly spaced near it, then geometric, out to the asymptotes. */
const OFFSETS = Float64Array.from({ length: 73 }, (_, i) => {
  const x = (i - 36) / 36;
  return Math.sinh(7 * x + 11 * x ** 7);
});
/** Parabolic steps towards each minimum. The offsets are close enough for three to find it to rounding. */
const REFINEMENTS = 3;
/** A margin above this is rounding, and a log-strike past that is as good as infinite. */
const ROUNDING = -1e-12;
const ASYMPTOTE = 1e6;
const BISECTIONS = 30;

/**
 * Durrleman's g, which has the sign of the density: Gatheral and Jacquier (2014), equation (2.1). Far out it tends to
 * (4 − slope²)/16, so keeping it positive keeps the wings inside Lee's bound as well.
 */
export function butterflyMargin(slice: SviSlice, k: number, leastVariance = 1e-12): number {
  const { a, b, rho, m, sigma } = slice;
  const offset = k - m;
  const width2 = sigma * sigma;
  const root = Math.sqrt(offset * offset + width2);
  const perRoot = 1 / root;
  const perVariance = 1 / Math.max(a + b * (rho * offset + root), leastVariance);
  const slope = b * (rho + offset * perRoot);
  const skewTerm = 1 - 0.5 * k * slope * perVariance;
  // A negative skew term is arbitrage too (Fukasawa, "The normalizing transformation of the implied volatility smile",
  // 2012). Squaring it would hide that, and leave only a narrow trough where it crosses zero.
  return (
    (skewTerm > 0 ? skewTerm * skewTerm : skewTerm) -
    0.25 * slope * slope * (perVariance + 0.25) +
    0.5 * b * width2 * perRoot * perRoot * perRoot
  );
}

/** The unit in which gaps of total variance are measured. It grows as the wings do. */
export function varianceUnit(deviation: number, k: number): number {
  return deviation * (deviation + Math.abs(k));
}

export function calendarMargin(slice: SviSlice, earlier: SviSlice | undefined, deviation: number, k: number): number {
  return (sviVariance(slice, k) - (earlier ? sviVariance(earlier, k) : 0)) / varianceUnit(deviation, k);
}

/** One kind of margin as a function of the log-strike. It is an object, not a closure, so that V8 can inline `at`. */
export class Margin {
  readonly kind: "butterfly" | "calendar";
  private readonly slice: SviSlice;
  private readonly earlier: SviSlice | undefined;
  private readonly deviation: number;

  constructor(kind: Margin["kind"], slice: SviSlice, earlier?: SviSlice, deviation = 1) {
    this.kind = kind;
    this.slice = slice;
    this.earlier = earlier;
    this.deviation = deviation;
  }

  at(k: number): number {
    return this.kind === "butterfly"
      ? butterflyMargin(this.slice, k)
      : calendarMargin(this.slice, this.earlier, this.deviation, k);
  }
}

const samples = new Float64Array(OFFSETS.length);

/** Calls `found` at each local minimum below `level` of a function that is smooth on the scale of the slice's vertex. */
export function eachMinimum(
  margin: Margin,
  slice: SviSlice,
  level: number,
  found: (k: number, depth: number) => void,
): void {
  const last = OFFSETS.length - 1;
  const at = (i: number): number => slice.m + slice.sigma * OFFSETS[i];
  for (let i = 0; i <= last; i++) samples[i] = margin.at(at(i));
  for (let i = 0; i <= last; i++) {
    const before = i > 0 ? samples[i - 1] : Infinity;
    const after = i < last ? samples[i + 1] : Infinity;
    if (!(samples[i] < before && samples[i] <= after)) continue;
    let [k, depth] = [at(i), samples[i]];
    if (i > 0 && i < last) {
      if (depth - Math.max(before - depth, after - depth) > level) continue;
      // Successive parabolas through the best point and its two neighbours.
      let [left, leftValue, right, rightValue] = [at(i - 1), before, at(i + 1), after];
      for (let round = 0; round < REFINEMENTS; round++) {
        const falling = (k - left) * (depth - rightValue);
        const rising = (k - right) * (depth - leftValue);
        const next = k - (0.5 * ((k - left) * falling - (k - right) * rising)) / (falling - rising);
        if (!(next > left && next < right && next !== k)) break;
        const value = margin.at(next);
        const [outer, outerValue] = value < depth ? [k, depth] : [next, value];
        if (value < depth) [k, depth] = [next, value];
        if (outer < k) [left, leftValue] = [outer, outerValue];
        else [right, rightValue] = [outer, outerValue];
      }
    }
    if (depth < level) found(k, depth);
  }
}

export interface Arbitrage {
  kind: Margin["kind"];
  slice: number;
  /** Log-strikes; infinite where it runs out along a wing. */
  from: number;
  to: number;
}

/** Where a function that is negative at `inside` first stops being so, in one direction. */
function edge(margin: Margin, inside: number, step: number): number {
  let [near, far] = [inside, inside + step];
  for (; margin.at(far) < 0; far += far - inside) {
    if (Math.abs(far) > ASYMPTOTE) return step * Infinity;
    near = far;
  }
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (near + far) / 2;
    if (margin.at(middle) < 0) near = middle;
    else far = middle;
  }
  return near;
}

export function findArbitrage(slices: readonly SviSlice[]): Arbitrage[] {
  const found: Arbitrage[] = [];
  slices.forEach((slice, index) => {
    const search = (margin: Margin, around: SviSlice): void =>
      eachMinimum(margin, around, ROUNDING, (k) => {
        const { kind } = margin;
        if (found.some((other) => other.kind === kind && other.slice === index && other.from <= k && k <= other.to))
          return;
        const step = 0.01 * (slice.sigma + Math.abs(k)) + 1e-9;
        found.push({ kind, slice: index, from: edge(margin, k, -step), to: edge(margin, k, step) });
      });
    search(new Margin("butterfly", slice), slice);
    const earlier = slices[index - 1];
    for (const around of earlier ? [slice, earlier] : [slice]) search(new Margin("calendar", slice, earlier), around);
  });
  return found;
}
