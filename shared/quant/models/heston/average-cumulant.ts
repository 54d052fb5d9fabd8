// The cumulant of an average of log spots under Heston's model with jumps. Going back from the last date, each stretch between
// two dates solves Heston's Riccati equation from where the later one left it: Kim and Wee, "Pricing of geometric
// Asian options under Heston's stochastic volatility model" (2014), treat the continuous limit.

import {
  type ComplexNumber,
  expm1,
  line,
  log1p,
  over,
  plus,
  sqrt,
  times,
} from "../../../core/numerics/complex-number.ts";
import type { Jumps } from "../../pricers/monte-carlo/jumps.ts";
import type { Values } from "../parameters.ts";
import type { HestonName } from "./cumulant.ts";

export function averageCumulant(
  values: Values<HestonName>,
  jumps: Jumps,
  dates: readonly number[],
  order: ComplexNumber,
): ComplexNumber {
  const { v0, kappa, theta, rho } = values;
  const sigma = Math.max(values.sigma, 1e-12);
  const halfSigma2 = (sigma * sigma) / 2;
  let level: ComplexNumber = { re: 0, im: 0 };
  let slope: ComplexNumber = { re: 0, im: 0 };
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
    if (jumps.rate > 0) level = plus(level, line(plus(jumps.transform(z), line(z, -jumps.growth)), jumps.rate * years));
  }
  return plus(level, line(slope, v0));
}
