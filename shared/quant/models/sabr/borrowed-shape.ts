// A slice with fewer strikes than free parameters takes its shape from the slices around it.
import { levenbergMarquardt, type Minimum } from "../../../core/solvers/levenberg-marquardt.ts";
import { pulled } from "../../calibration/anchor.ts";
import { THOROUGH } from "../../calibration/multi-start.ts";
import { quoteAtMoney } from "../../calibration/smiles/linear-fit.ts";
import type { SliceProblem } from "../../calibration/smiles/slice-problem.ts";
import type { Dated } from "../../pricers/smiles/slice-model.ts";
import { type SabrSlice, throughQuote } from "./formula.ts";

/** A large change of shape costs as much as missing the quotes by this share of their vol, about a typical spread. */
const SHAPE_PRICE = 0.005;

/**
 * Beta, rho and nu·√years, linear in the root of time between the neighbours and flat beyond them. With those held, the
 * smile keeps its shape in standard deviations.
 */
function shapeAt(known: readonly Dated<SabrSlice>[], years: number): SabrSlice {
  const later = known.find((each) => each.years > years) ?? known[known.length - 1];
  const earlier = known.findLast((each) => each.years < years) ?? later;
  const [from, to] = [Math.sqrt(earlier.years), Math.sqrt(later.years)];
  const share = earlier === later ? 0 : (Math.sqrt(years) - from) / (to - from);
  const between = (first: number, last: number): number => first + share * (last - first);
  return {
    alpha: later.slice.alpha,
    beta: between(earlier.slice.beta, later.slice.beta),
    rho: between(earlier.slice.rho, later.slice.rho),
    nu: between(earlier.slice.nu * from, later.slice.nu * to) / Math.sqrt(years),
  };
}

/** One quote sets the level alone. More also move the shape, as far as they say something of it. */
export function fitBorrowingShape(problem: SliceProblem<SabrSlice>, known: readonly Dated<SabrSlice>[]): Minimum {
  const { k, vol } = quoteAtMoney(problem.smile);
  const shape = problem.sliceAt(problem.pointAt(shapeAt(known, problem.point.years)));
  const borrowed = problem.pointAt(throughQuote(shape, { ...problem.point, k }, vol));
  return levenbergMarquardt(pulled(problem, borrowed, (SHAPE_PRICE * vol) ** 2), borrowed, THOROUGH);
}
