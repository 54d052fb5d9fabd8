import { expm1, line, times } from "../../../core/numerics/complex-number.ts";
import type { Jumps } from "../../pricers/monte-carlo/jumps.ts";
import type { Values } from "../parameters.ts";
import type { JumpName } from "./jumps.ts";

/** The leading normal is their sum, and each then takes its share of that. */
export function normalJumps({ lambda, jumpMean, jumpVol }: Values<JumpName>): Jumps {
  return {
    law: `normal ${[lambda, jumpMean, jumpVol]}`,
    rate: lambda,
    growth: lambda === 0 ? 0 : Math.expm1(jumpMean + (jumpVol * jumpVol) / 2),
    meanSquare: jumpMean ** 2 + jumpVol ** 2,
    areHeavy: false,
    transform: (z) => expm1(times(z, line(z, (jumpVol * jumpVol) / 2, jumpMean))),
    draw(count, leading, random, land) {
      for (let left = count, sum = Math.sqrt(count) * leading; left > 0; left--) {
        const size = left === 1 ? sum : random.normal(sum / left, Math.sqrt(1 - 1 / left));
        land(jumpMean + jumpVol * size);
        sum -= size;
      }
    },
  };
}
