// American and Bermudan options under any model: its European value, plus that of early exercise.
import { normalCdf } from "../../../core/numerics/normal.ts";
import { blackVega, impliedTotalVol } from "../../market/black.ts";
import type { Valuation } from "../valuation.ts";
import { constantVariance, type Diffusion } from "./diffusion.ts";
import { earlyExercisePricer, type FixedGrid } from "./early-exercise.ts";
import { LEAST_DEVIATION } from "./mesh.ts";
import type { Vanilla } from "./schedule.ts";
import type { Solution } from "./solve.ts";
import type { Underlying } from "./underlying.ts";

/** What early exercise adds to an option, given its European valuation. */
export type EarlyValuer = (option: Vanilla, european: Valuation) => Solution;

export interface ExerciseTerms {
  underlying: Underlying;
  /** For a Bermudan option: rising, and before expiry. */
  dates?: readonly number[];
  /** As a share of the strike. */
  tolerance?: number;
  grid?: FixedGrid;
}

/**
 * Black-Scholes's value at the vol of the European price, which is what was taken out of the quotes. Its Greeks follow
 * that vol as it moves with spot, with time and with the model's own vol.
 */
function atImpliedVol(terms: ExerciseTerms, option: Vanilla, european: Valuation): Solution {
  const { underlying, dates, tolerance, grid } = terms;
  const { years } = underlying;
  const k = Math.log(option.strike);
  const totalVol = Math.max(impliedTotalVol(k, european.price) || 0, LEAST_DEVIATION);
  const diffusion = { local: constantVariance(totalVol ** 2 / years) };
  const early = earlyExercisePricer(diffusion, underlying, dates, grid)(option, tolerance);

  const density = blackVega(k, totalVol);
  if (european.impliedVol === undefined || density === 0) return early;
  // What early exercise gains for each unit that the European option gains from a change in its vol.
  const share = early.vega / (density * Math.sqrt(years));
  const d1 = totalVol / 2 - k / totalVol;
  return {
    ...early,
    delta: early.delta + share * (european.delta - (k >= 0 ? normalCdf(d1) : -normalCdf(-d1))),
    gamma: early.gamma + share * (european.gamma - density / totalVol),
    vega: share * european.vega,
    timeSlope: early.timeSlope + share * (european.timeSlope - (density * totalVol) / (2 * years)),
  };
}

/** For options of one expiry. Without a diffusion of the model's own, it is Black-Scholes's at each option's vol. */
export function earlyValuer(diffusion: Diffusion | undefined, terms: ExerciseTerms): EarlyValuer {
  if (!diffusion) return (option, european) => atImpliedVol(terms, option, european);
  const price = earlyExercisePricer(diffusion, terms.underlying, terms.dates, terms.grid);
  return (option) => price(option, terms.tolerance);
}
