// The cumulant of an average of log spots under Heston's model with jumps. Going back from the last date, each period between
// two dates solves Heston's Riccati equation from where the later one left it: Kim and Wee, "Pricing of geometric
// Asian options under Heston's stochastic volatility model" (2014), treat the continuous limit.

import { type ComplexNumber, ComplexValue } from "../../../core/numerics/complex-number.ts";
import type { Jumps } from "../../pricers/monte-carlo/jumps.ts";
import type { Values } from "../parameters.ts";
import type { HestonName } from "./cumulant.ts";
import { type Affine, cumulantOf, riccatiAt, riccatiStep } from "./riccati.ts";

export function averageCumulant(
  values: Values<HestonName>,
  jumps: Jumps,
  dates: readonly number[],
  order: ComplexNumber,
): ComplexNumber {
  let affine: Affine<ComplexValue> = { level: new ComplexValue(0), slope: new ComplexValue(0) };
  for (let date = dates.length - 1; date >= 0; date--) {
    const years = dates[date] - (date === 0 ? 0 : dates[date - 1]);
    const z = ComplexValue.of(order).times((dates.length - date) / dates.length);
    affine = riccatiStep(riccatiAt(values, z), new ComplexValue(years), affine);
    if (jumps.rate === 0) continue;
    const compensated = z.times(-jumps.growth).plus(jumps.transform(z));
    affine.level = affine.level.plus(compensated.times(jumps.rate * years));
  }
  return cumulantOf(affine, values.v0);
}
