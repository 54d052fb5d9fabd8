// Fits a candidate's numbers, and drops those that do not earn their place.
import { invertSymmetric } from "../../../core/numerics/linear-algebra.ts";
import { rounded } from "../../../core/numerics/statistics.ts";
import { type Fit, type Fitter, RIDGE, scaled, scalesOf } from "../fitting.ts";
import { simplifiedCandidate } from "./simplify.ts";
import {
  type Candidate,
  candidateSize,
  isFitted,
  mapNumbers,
  parameterised,
  ruleOf,
  type Slot,
  withNumbers,
} from "./sum.ts";

export interface Tuned {
  candidate: Candidate;
  fit: Fit;
  slots: Slot[];
}

/** A cost this low is rounding error in float64: the fit is exact. */
export const EXACT = 1e-24;
/** A number stays if it gains this many times what one would by chance: two standard errors. */
const WORTH_KEEPING = 4;
/** Pinning a coefficient to 1 saves less size than dropping its term does, so it may cost only this share as much. */
const PIN_TO_ONE = 0.25;
/** For each unit of size, to copy, simplify and bind a candidate. */
const HANDLING_NANOSECONDS = 700;

export function tuned(fitter: Fitter, candidate: Candidate, iterations: number, isRescaled = false): Tuned {
  const { rule, start, slots, linear } = parameterised(candidate);
  const fit = fitter.fit(rule, start, { iterations, linear: isRescaled ? linear : undefined });
  fitter.scoring.frame.work += HANDLING_NANOSECONDS * candidateSize(candidate);
  // A number that has landed on a plain value by chance would drop out of step with its slot.
  const point = fit.point.map((value, i) =>
    isFitted(slots[i], value) ? value : value * (1 + Number.EPSILON) + 1e-300,
  );
  return { candidate: withNumbers(candidate, point), fit, slots };
}

/**
 * The candidate with one number moved to a plain value, and the others making up for it: the move that costs least, if
 * that is less than `allowance`. After Hassibi and Stork, "Optimal brain surgeon" (1993).
 */
export function pinned({ candidate, fit, slots }: Tuned, allowance: number): Candidate | undefined {
  const size = slots.length;
  const scales = scalesOf(fit);
  const { normal } = scaled(fit, scales);
  for (let i = 0; i < size; i++) normal[i * size + i] += RIDGE;
  const inverse = fit.cost < Infinity && invertSymmetric(normal, size);
  if (!inverse) return undefined;
  let [index, target, least] = [-1, 0, allowance];
  fit.point.forEach((value, i) => {
    const plain =
      slots[i] === "power" ? [Math.round(2 * value) / 2] : slots[i] === "constant" ? [0] : [0, Math.sign(value)];
    for (const to of plain) {
      const loss = ((value - to) / scales[i]) ** 2 / inverse[i * size + i] / (to === 0 ? 1 : PIN_TO_ONE);
      if (loss < least) [index, target, least] = [i, to, loss];
    }
  });
  if (index < 0) return undefined;
  const move = (target - fit.point[index]) / scales[index] / inverse[index * size + index];
  const point = fit.point.map((value, i) =>
    i === index ? target : value + move * inverse[i * size + index] * scales[i],
  );
  return simplifiedCandidate(withNumbers(candidate, point));
}

/** Pins up to `most` numbers, one by one, for as long as each costs no more than chance would give it. */
export function pruned(fitter: Fitter, start: Tuned, most: number, iterations: number, floor = 0): Tuned {
  let best = start;
  for (let count = 0; count < most; count++) {
    const allowance = WORTH_KEEPING * best.fit.noise + floor;
    const simpler = pinned(best, allowance);
    const next = simpler && tuned(fitter, simpler, iterations);
    if (!next || !(next.fit.cost <= best.fit.cost + 2 * allowance)) break;
    best = next;
  }
  return best;
}

const DIGITS = [2, 3, 4, 6, 8, 10, 13];
/** Rounding may cost this share of the noise. */
const ROUNDING_LOSS = 0.05;

/** With the fewest digits that lose nothing. */
export function tidied({ scoring }: Fitter, { candidate, fit }: Tuned): Candidate {
  for (const digits of DIGITS) {
    const short = candidate.map((tree) =>
      mapNumbers(tree, (_, value) => (Math.abs(value) > 1e-300 ? rounded(value, digits) : 0)),
    );
    if (scoring.cost(ruleOf(short)) <= Math.max(fit.cost + ROUNDING_LOSS * fit.noise, EXACT)) return short;
  }
  return candidate;
}
