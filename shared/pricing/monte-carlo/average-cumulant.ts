// The cumulant of an average of log spots under Bates's model. Going back from the last date, each stretch between
// two dates solves Heston's Riccati equation from where the later one left it: Kim and Wee, "Pricing of geometric
// Asian options under Heston's stochastic volatility model" (2014), treat the continuous limit.
import type { BatesValues } from "./bates.ts";
import type { Pair } from "./dynamics.ts";
import { jumpGrowth } from "./jumps.ts";

const plus = (a: Pair, b: Pair): Pair => ({ re: a.re + b.re, im: a.im + b.im });
const times = (a: Pair, b: Pair): Pair => ({ re: a.re * b.re - a.im * b.im, im: a.re * b.im + a.im * b.re });
/** slope·a + level */
const line = (a: Pair, slope: number, level = 0): Pair => ({ re: slope * a.re + level, im: slope * a.im });
const over = (a: Pair, b: Pair): Pair => line(times(a, { re: b.re, im: -b.im }), 1 / (b.re * b.re + b.im * b.im));

function sqrt({ re, im }: Pair): Pair {
  const larger = Math.sqrt((Math.sqrt(re * re + im * im) + Math.abs(re)) / 2);
  const smaller = im / (2 * larger);
  return re >= 0 ? { re: larger, im: smaller } : { re: Math.abs(smaller), im: im < 0 ? -larger : larger };
}

function expm1({ re, im }: Pair): Pair {
  const growth = Math.expm1(re);
  const halfSine = Math.sin(im / 2);
  return { re: growth - 2 * halfSine * halfSine * (growth + 1), im: (growth + 1) * Math.sin(im) };
}

function log1p({ re, im }: Pair): Pair {
  return { re: Math.log1p(re * (2 + re) + im * im) / 2, im: Math.atan2(im, 1 + re) };
}

export function averageCumulant(values: BatesValues, dates: readonly number[], order: Pair): Pair {
  const { v0, kappa, theta, rho, lambda, jumpMean, jumpVol } = values;
  const sigma = Math.max(values.sigma, 1e-12);
  const halfSigma2 = (sigma * sigma) / 2;
  let level: Pair = { re: 0, im: 0 };
  let slope: Pair = { re: 0, im: 0 };
  for (let date = dates.length - 1; date >= 0; date--) {
    const years = dates[date] - (date === 0 ? 0 : dates[date - 1]);
    const z = line(order, (dates.length - date) / dates.length);
    const convexity = times(z, line(z, 1, -1));
    const beta = line(z, -rho * sigma, kappa);
    const d = sqrt(plus(times(beta, beta), line(convexity, -2 * halfSigma2)));
    const root = beta.re >= 0 ? over(convexity, plus(beta, d)) : line(plus(beta, line(d, -1)), 0.5 / halfSigma2);
    const negativeDuration = over(expm1(line(d, -years)), d);
    const growth = line(times(plus(slope, line(root, -1)), negativeDuration), halfSigma2);
    const rate = plus(times(slope, plus(line(slope, halfSigma2), line(beta, -1))), line(convexity, 0.5));
    slope = plus(slope, over(times(rate, negativeDuration), line(growth, -1, -1)));
    level = plus(level, line(plus(line(root, years), line(log1p(growth), -1 / halfSigma2)), kappa * theta));
    if (lambda === 0) continue;
    const jump = expm1(times(z, line(z, (jumpVol * jumpVol) / 2, jumpMean)));
    level = plus(level, plus(line(jump, lambda * years), line(z, -jumpGrowth(values) * years)));
  }
  return plus(level, line(slope, v0));
}
