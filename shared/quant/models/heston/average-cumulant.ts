// The cumulant of an average of log spots under Heston's model with jumps. Going back from the last date, each period between
// two dates solves Heston's Riccati equation from where the later one left it: Kim and Wee, "Pricing of geometric
// Asian options under Heston's stochastic volatility model" (2014), treat the continuous limit.

import { type ComplexNumber, ComplexValue } from "../../../core/numerics/complex-number.ts";
import type { Jumps } from "../../pricers/monte-carlo/jumps.ts";
import { periodsBetween } from "../piecewise.ts";
import { type Affine, cumulantOf, type PiecewiseVariance, riccatiAt, riccatiStep } from "./riccati.ts";

export function averageCumulant(
  { v0, pieces }: PiecewiseVariance,
  jumps: Jumps,
  dates: readonly number[],
  order: ComplexNumber,
): ComplexNumber {
  let affine: Affine<ComplexValue> = { level: new ComplexValue(0), slope: new ComplexValue(0) };
  for (let date = dates.length - 1; date >= 0; date--) {
    const [from, to] = [date === 0 ? 0 : dates[date - 1], dates[date]];
    const z = ComplexValue.of(order).times((dates.length - date) / dates.length);
    for (const { piece, years } of periodsBetween(pieces, from, to).reverse()) {
      affine = riccatiStep(riccatiAt(piece, z), new ComplexValue(years), affine);
    }
    if (jumps.rate === 0) continue;
    const compensated = z.times(-jumps.growth).plus(jumps.transform(z));
    affine.level = affine.level.plus(compensated.times(jumps.rate * (to - from)));
  }
  return cumulantOf(affine, v0);
}
