export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function total(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

export function rootMeanSquare(values: readonly number[]): number {
  return Math.sqrt(mean(values.map((value) => value * value)));
}

/** Reading a chain takes thousands of medians of a few values, for which a new array and a call to `sort` cost the most. */
const FEW = new Float64Array(64);

/** By insertion. NaN goes last, as with `sort`. */
function fewSorted(values: ArrayLike<number>): Float64Array {
  for (let next = 0; next < values.length; next++) {
    const value = values[next];
    let at = next;
    if (!Number.isNaN(value)) for (; at > 0 && !(FEW[at - 1] <= value); at--) FEW[at] = FEW[at - 1];
    FEW[at] = value;
  }
  return FEW;
}

/** The value below which the given share lies, interpolated between neighbours. */
export function quantile(values: ArrayLike<number>, share: number): number {
  if (values.length === 0) return Number.NaN;
  const sorted = values.length <= FEW.length ? fewSorted(values) : new Float64Array(values).sort();
  const position = share * (values.length - 1);
  const below = Math.floor(position);
  const fraction = position - below;
  return fraction === 0 ? sorted[below] : sorted[below] + fraction * (sorted[below + 1] - sorted[below]);
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}

/** A normal distribution's standard deviation, over the median of its absolute deviations. */
export const DEVIATION_PER_MEDIAN = 1.4826;

/** The mean of paired differences, and its standard error. */
export function pairedDifference(first: readonly number[], second: readonly number[]): { mean: number; error: number } {
  const differences = first.map((value, i) => value - second[i]);
  const centre = mean(differences);
  return { mean: centre, error: Math.sqrt(mean(differences.map((x) => (x - centre) ** 2)) / (differences.length - 1)) };
}

const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** To this many significant digits. It is ten times as fast as a round trip through `toPrecision`. */
export function rounded(value: number, digits: number): number {
  const places = digits - 1 - Math.floor(Math.log10(Math.abs(value)));
  // Powers of ten past 22 are not exact.
  if (!(Math.abs(places) <= 22)) return Number(value.toPrecision(digits));
  const power = POWERS_OF_TEN[Math.abs(places)];
  return places < 0 ? Math.round(value / power) * power : Math.round(value * power) / power;
}
