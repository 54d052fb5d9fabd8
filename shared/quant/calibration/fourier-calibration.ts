import { clamp } from "../../core/numerics/statistics.ts";
import { levenbergMarquardt, type Minimum } from "../../core/solvers/levenberg-marquardt.ts";
import { InputError } from "../../errors.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import type { Smiles } from "../market/surface.ts";
import type { FourierModel, Values } from "../models/parameters.ts";
import { condense } from "../surrogate/condense.ts";
import { volLevel } from "../surrogate/features.ts";
import { stayNear } from "./anchor.ts";
import { Box } from "./box.ts";
import type { Fit, FitSettings, SolverReport } from "./calibrator.ts";
import type { Situation } from "./fast-path.ts";
import { NEAR_PERFECT, THOROUGH } from "./multi-start.ts";
import { VolObjective } from "./objective.ts";
import { parameterWarnings, uncertainty } from "./uncertainty.ts";

/** The pricer's tolerance for the reported vols: a thousandth of the RMSE, within these limits. */
const REPORTED_TOLERANCE = { min: 1e-10, max: 1e-5 };
/** Quotes × steps in a polish on all the quotes, which along a flat valley would otherwise hold up the API. */
const MAX_QUOTE_STEPS = 2e6;

/** One market and one Fourier model. The search runs on condensed smiles; what is reported is priced in full. */
export class FourierCalibration implements Situation {
  readonly model: FourierModel;
  readonly box: Box;
  /** Condensed. */
  readonly smiles: Smiles;
  readonly level: number;
  readonly objective: VolObjective;
  private readonly quotes: Smiles;
  private readonly previous: Values | undefined;

  constructor(model: FourierModel, quotes: Smiles, settings: FitSettings = {}) {
    this.model = model;
    this.box = new Box(model.parameters, settings);
    this.box.requireQuotes(quotes.vol.length);
    this.quotes = quotes;
    this.previous = settings.previous as Values | undefined;
    this.smiles = condense(quotes);
    this.level = volLevel(this.smiles);
    this.objective = new VolObjective(model, this.smiles, this.box);
  }

  otherStarts(): number[][] {
    return this.model.starts(this.level).map((values) => this.box.pointOf(values));
  }

  /** The fit at a point, as it stands. */
  unpolishedFit(point: readonly number[], solver: Partial<SolverReport> = {}): Fit {
    const { cost, normal } = this.objective.linearise(point);
    return this.report(point, cost, normal, { ...solver, iterations: 0, stop: "unpolished" }, []);
  }

  /** The fit from a minimum of the condensed objective. */
  polishedFit(found: Minimum, solver: Omit<SolverReport, "stop">, warnings: Warning[] = []): Fit {
    let { objective } = this;
    let best = found;
    let { iterations } = solver;
    if (best.cost < (NEAR_PERFECT * this.level) ** 2) {
      objective = this.inFull(1e-4 * best.cost);
      const maxIterations = Math.min(THOROUGH.maxIterations, Math.ceil(MAX_QUOTE_STEPS / this.quotes.vol.length));
      best = levenbergMarquardt(objective, best.point, { ...THOROUGH, maxIterations });
      iterations += best.iterations;
    }
    if (this.previous) {
      best = stayNear(objective, { ...best, iterations }, this.box.pointOf(this.previous));
      iterations = best.iterations;
    }
    return this.report(best.point, best.cost, best.normal, { ...solver, iterations, stop: best.stop }, warnings);
  }

  private inFull(cost: number): VolObjective {
    const tolerance = clamp(1e-3 * Math.sqrt(cost), REPORTED_TOLERANCE.min, REPORTED_TOLERANCE.max);
    return new VolObjective(this.model, this.quotes, this.box, tolerance);
  }

  private report(
    point: readonly number[],
    roughCost: number,
    normal: number[],
    solver: SolverReport,
    warnings: Warning[],
  ): Fit {
    const { box, model } = this;
    const exact = this.inFull(roughCost);
    const cost = exact.cost(point);
    if (cost === Infinity) {
      const message = `The ${model.name} model cannot be priced on this market within these bounds: check \`fixed\` and \`bounds\``;
      throw new InputError("model-breakdown", message);
    }
    const { vols, errors } = exact.pricer;
    const vector = box.vectorAt(point);
    const spread = uncertainty(box, vector, cost, normal, vols);
    const parameters = box.named(vector);
    warnings.push(...parameterWarnings(spread));

    let imprecise = 0;
    for (const error of errors) if (!(error <= 10 * REPORTED_TOLERANCE.max)) imprecise++;
    if (imprecise > 0) {
      const message = `At ${imprecise} quotes the model's price is too near its bound to fix a vol, so modelVol is approximate there`;
      warnings.push({ code: "imprecise-model-vol", message });
    }
    const indicators = model.indicators?.(parameters);
    return {
      parameters,
      standardErrors: box.named(spread.standardErrors),
      indicators,
      modelVols: vols,
      solver,
      warnings,
    };
  }
}
