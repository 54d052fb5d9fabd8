import { mean } from "../../../core/numerics/statistics.ts";
import { geometricMean, geometricMinimum } from "./geometric-average.ts";
import { geometricForward, type Sign } from "./paths.ts";
import type { Control } from "./payoff.ts";

export function terminalControl(expiry: number): Control {
  return {
    row: (paths) => paths.terminalSpot(expiry),
    mean: (process, curve) => (process.hasHeavyTail(expiry) ? undefined : curve.forward(expiry)),
  };
}

export function averageControl(dates: readonly number[]): Control {
  return { row: (paths) => paths.average(dates), mean: (_, curve) => mean(dates.map((time) => curve.forward(time))) };
}

export function geometricControl(dates: readonly number[]): Control {
  return {
    row: (paths) => paths.geometricAverage(dates),
    mean(process, curve) {
      const ratio = geometricMean(process, dates);
      return ratio && ratio * geometricForward(curve, dates);
    },
  };
}

/** The option on the geometric average (Kemna and Vorst, 1990). On one date it is the European. */
export function geometricOptionControl(dates: readonly number[], strike: number, sign: Sign): Control {
  return {
    row: (paths) => paths.option(paths.geometricAverage(dates), strike, sign),
    mean(process, curve) {
      const forward = geometricForward(curve, dates);
      const minimum = geometricMinimum(process, dates, Math.log(strike / forward));
      const whole = sign === 1 ? geometricMean(process, dates) : strike / forward;
      return minimum === undefined || whole === undefined ? undefined : forward * (whole - minimum);
    },
  };
}
