/** A complex number, computed at once. Formulas for the Fourier kernel use complex-expression.ts. */
export interface ComplexNumber {
  re: number;
  im: number;
}

export const plus = (a: ComplexNumber, b: ComplexNumber): ComplexNumber => ({ re: a.re + b.re, im: a.im + b.im });
export const times = (a: ComplexNumber, b: ComplexNumber): ComplexNumber => ({
  re: a.re * b.re - a.im * b.im,
  im: a.re * b.im + a.im * b.re,
});
/** slope·a + level */
export const line = (a: ComplexNumber, slope: number, level = 0): ComplexNumber => ({
  re: slope * a.re + level,
  im: slope * a.im,
});
export const over = (a: ComplexNumber, b: ComplexNumber): ComplexNumber =>
  line(times(a, { re: b.re, im: -b.im }), 1 / (b.re * b.re + b.im * b.im));

export function sqrt({ re, im }: ComplexNumber): ComplexNumber {
  const larger = Math.sqrt((Math.sqrt(re * re + im * im) + Math.abs(re)) / 2);
  const smaller = im / (2 * larger);
  return re >= 0 ? { re: larger, im: smaller } : { re: Math.abs(smaller), im: im < 0 ? -larger : larger };
}

export function expm1({ re, im }: ComplexNumber): ComplexNumber {
  const growth = Math.expm1(re);
  const halfSine = Math.sin(im / 2);
  return { re: growth - 2 * halfSine * halfSine * (growth + 1), im: (growth + 1) * Math.sin(im) };
}

export function log1p({ re, im }: ComplexNumber): ComplexNumber {
  return { re: Math.log1p(re * (2 + re) + im * im) / 2, im: Math.atan2(im, 1 + re) };
}
