import { type ComplexNumber, line, over, plus } from "../../../core/numerics/complex-number.ts";
import { normalCdf } from "../../../core/numerics/normal.ts";
import type { Jumps } from "../../pricers/monte-carlo/jumps.ts";
import type { Values } from "../parameters.ts";
import type { KouName } from "./cumulant.ts";

/** Each jump is drawn by the inverse of its distribution function. The leading normal is the first of them. */
export function exponentialJumps({ lambda, upShare, upMean, downMean }: Values<KouName>): Jumps {
  const side = (z: ComplexNumber, share: number, mean: number): ComplexNumber =>
    over(line(z, share * mean), line(z, -mean, 1));
  const transform = (z: ComplexNumber): ComplexNumber =>
    plus(side(z, upShare, upMean), side(z, 1 - upShare, -downMean));
  return {
    law: `exponential ${[lambda, upShare, upMean, downMean]}`,
    rate: lambda,
    growth: transform({ re: 1, im: 0 }).re,
    meanSquare: 2 * (upShare * upMean ** 2 + (1 - upShare) * downMean ** 2),
    // The third moment is infinite, so the mean of the paths is far from normal.
    areHeavy: lambda * upShare > 0 && 3 * upMean >= 1,
    transform,
    draw(count, leading, random, land) {
      for (let jump = 0; jump < count; jump++) {
        const above = jump === 0 ? normalCdf(-leading) : random.uniform();
        land(above < upShare ? upMean * Math.log(upShare / above) : downMean * Math.log((1 - above) / (1 - upShare)));
      }
    },
  };
}
