import { clamp } from "../../core/numerics/statistics.ts";
import { type Linearisation, levenbergMarquardt, type Minimum } from "../../core/solvers/levenberg-marquardt.ts";
import { InputError } from "../../errors.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { condense } from "../market/condense.ts";
import type { Smiles } from "../market/surface.ts";
import { volLevel } from "../market/vol-level.ts";
import type { ParameterSet } from "../models/parameters.ts";
import type { VolPricer } from "../pricers/fourier/implied-vols.ts";
import { stayNear } from "./anchor.ts";
import type { Box } from "./box.ts";
import type { Fit, SolverReport } from "./calibrator.ts";
import { blocksOf } from "./jackknife.ts";
import { NEAR_PERFECT, THOROUGH } from "./multi-start.ts";
import { meanSquare, type Objective, VolObjective } from "./objective.ts";
import { implausibleWarnings, type PlausibleRanges, towardsPlausible } from "./plausible.ts";
import { heldSteady, steadinessWarnings } from "./steadiness.ts";
import { impreciseVolWarnings, parameterWarnings, uncertainty } from "./uncertainty.ts";

/** The pricer's tolerance while searching. Its error estimate is cautious: real errors are near a hundredth of this. */
const SEARCH_TOLERANCE = 5e-4;
/** The slow path's last polish can afford a pricer this exact. */
const THOROUGH_TOLERANCE = 1e-6;
/** A near-perfect fit is polished further, so its pricer must suit a cost this many times the present one. */
const FURTHER_FALL = 1e-4;
/** The pricer's tolerance for the reported vols: a share of the RMSE, within these limits. */
const REPORTED_TOLERANCE = { share: 1e-3, min: 1e-10, max: 1e-5 };
/** A reported vol that is known less well than this gets a warning. */
const IMPRECISE_VOL = 1e-4;
/** Quotes × steps in a polish on all the quotes, which along a flat valley would otherwise hold up the API. */
const MAX_QUOTE_STEPS = 2e6;

function toleranceFor(cost: number): number {
  return clamp(REPORTED_TOLERANCE.share * Math.sqrt(cost), REPORTED_TOLERANCE.min, REPORTED_TOLERANCE.max);
}

/** How a model's parameters lie in a vector, and what prices them. */
export interface Layout {
  name: string;
  box: Box;
  /** The earlier calibration to stay near, as a point. */
  anchor?: number[];
  plausible?: PlausibleRanges;
  restless?: readonly string[];
  pricer(smiles: Smiles, tolerance: number): VolPricer;
  /** Adds a penalty to the mean squared error. */
  penalised?(misfit: Objective): Objective;
  parameters(vector: readonly number[]): ParameterSet;
  indicators(vector: readonly number[]): Fit["indicators"];
}

/** The least error that was found, and the objective that measured it. */
interface Least {
  objective: Objective;
  least: Minimum;
}

/** A least-squares fit of vols to one market. The search runs on condensed smiles; what is reported is priced in full. */
export class VolCalibration {
  readonly box: Box;
  /** Condensed. */
  readonly smiles: Smiles;
  readonly level: number;
  readonly objective: Objective;
  private readonly layout: Layout;
  private readonly quotes: Smiles;

  constructor(quotes: Smiles, layout: Layout, condensed = condense(quotes)) {
    this.layout = layout;
    this.box = layout.box;
    this.box.requireQuotes(quotes.vol.length);
    this.quotes = quotes;
    this.smiles = condensed;
    this.level = volLevel(condensed);
    this.objective = this.objectiveOn(condensed, SEARCH_TOLERANCE);
  }

  /** The mean squared vol error alone. */
  misfitOn(smiles: Smiles, tolerance: number): VolObjective {
    return new VolObjective(this.layout.pricer(smiles, tolerance), smiles, this.box);
  }

  private objectiveOn(smiles: Smiles, tolerance: number): Objective {
    const misfit = this.misfitOn(smiles, tolerance);
    return this.layout.penalised?.(misfit) ?? misfit;
  }

  /** The slow path's last step, from the best point of its search. It seeks the least error, plausible or not. */
  finish(point: readonly number[], polish: boolean): Fit {
    if (!polish) return this.unpolishedFit(point);
    const objective = this.objectiveOn(this.smiles, THOROUGH_TOLERANCE);
    return this.settledFit(this.sharpened(objective, levenbergMarquardt(objective, point, THOROUGH)), {}, []);
  }

  /** The fit at a point, as it stands. */
  unpolishedFit(point: readonly number[], solver: Partial<SolverReport> = {}): Fit {
    const at = { ...this.objective.linearise(point), point };
    return this.report(this.objective, at, { ...solver, iterations: 0, stop: "unpolished" }, []);
  }

  /** The fit from a minimum of the condensed objective. */
  polishedFit(found: Minimum, solver: Omit<SolverReport, "stop">, warnings: Warning[] = []): Fit {
    const least = this.sharpened(this.objective, { ...found, iterations: solver.iterations });
    return this.settledFit(least, solver, warnings, this.layout.plausible);
  }

  /** Condensing would be most of a near-perfect fit's error, so such a fit is polished on all the quotes. */
  private sharpened(searched: Objective, found: Minimum): Least {
    if (!(found.cost < (NEAR_PERFECT * this.level) ** 2)) return { objective: searched, least: found };
    const objective = this.objectiveOn(this.quotes, toleranceFor(FURTHER_FALL * found.cost));
    const maxIterations = Math.min(THOROUGH.maxIterations, Math.ceil(MAX_QUOTE_STEPS / this.quotes.vol.length));
    const exact = levenbergMarquardt(objective, found.point, { ...THOROUGH, maxIterations });
    return { objective, least: { ...exact, iterations: found.iterations + exact.iterations } };
  }

  /** Among the fits that are nearly as good as the least, chooses one that is plausible and near the anchor. */
  private settledFit(
    { objective, least }: Least,
    solver: Partial<SolverReport>,
    warnings: Warning[],
    plausible?: PlausibleRanges,
  ): Fit {
    const { box, anchor, penalised, restless = [] } = this.layout;
    const fitAt = (chosen: Minimum): Fit =>
      this.report(objective, chosen, { ...solver, iterations: chosen.iterations, stop: chosen.stop }, warnings);
    const { leaning, best } = plausible
      ? towardsPlausible(objective, box, plausible, least)
      : { leaning: objective, best: least };
    if (!anchor) return fitAt(best);

    const exact = this.misfitOn(this.quotes, toleranceFor(best.cost));
    const near = stayNear(leaning, best, anchor, penalised ? exact : plausible && objective);
    const { steady, held } = heldSteady(leaning, { box, restless, anchor }, least.cost, near);
    const fit = fitAt(steady);
    // Two perfect fits differ only by the pricer's noise, so the rise alone cannot tell which is worse.
    const rise = steady.cost > best.cost ? meanSquare(this.quotes, fit.modelVols) / exact.cost(best.point) : 1;
    fit.steadiness = { cost: rise > 1 ? Math.sqrt(rise) - 1 : 0, held };
    fit.warnings.push(...steadinessWarnings(fit.steadiness));
    return fit;
  }

  private report(
    objective: Objective,
    whole: Linearisation & { point: readonly number[] },
    solver: SolverReport,
    warnings: Warning[],
  ): Fit {
    const { box, layout } = this;
    const { point } = whole;
    const exact = this.misfitOn(this.quotes, toleranceFor(whole.cost));
    const cost = exact.cost(point);
    if (cost === Infinity) {
      const message = `The ${layout.name} model cannot be priced on this market within these bounds: check \`fixed\` and \`bounds\``;
      throw new InputError("model-breakdown", message);
    }
    const { vols, errors } = exact.pricer;
    const vector = box.vectorAt(point);
    const parts = objective.lineariseParts(point, blocksOf(objective.smiles));
    const spread = uncertainty(box, vector, cost, { whole, parts }, vols);
    warnings.push(...parameterWarnings(spread));
    if (layout.plausible) warnings.push(...implausibleWarnings(box, layout.plausible, vector));

    let imprecise = 0;
    for (const error of errors) if (!(error <= IMPRECISE_VOL)) imprecise++;
    warnings.push(...impreciseVolWarnings(imprecise));
    return {
      parameters: layout.parameters(vector),
      standardErrors: layout.parameters(spread.standardErrors),
      indicators: layout.indicators(vector),
      modelVols: vols,
      solver,
      warnings,
    };
  }
}
