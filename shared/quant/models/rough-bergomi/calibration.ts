import { levenbergMarquardt, type Minimum } from "../../../core/solvers/levenberg-marquardt.ts";
import { InputError } from "../../../errors.ts";
import { ALLOWED_RISE, stayNear } from "../../calibration/anchor.ts";
import type { Box } from "../../calibration/box.ts";
import type { Fit, FitSettings, SolverReport } from "../../calibration/calibrator.ts";
import { piecewiseBox } from "../../calibration/curves.ts";
import { POLISH } from "../../calibration/multi-start.ts";
import { meanSquare } from "../../calibration/objective.ts";
import { volAtMoney } from "../../calibration/smiles/linear-fit.ts";
import { parameterWarnings, uncertainty } from "../../calibration/uncertainty.ts";
import type { Smiles } from "../../market/surface.ts";
import { condense } from "../../surrogate/condense.ts";
import { volLevel } from "../../surrogate/features.ts";
import { LocalObjective, parametersAt, type RoughLayout, SHAPE_SIZE, volsOf } from "./objective.ts";
import { type RoughBergomiParameters, roughBergomi, totalVariance } from "./parameters.ts";
import type { RoughExpiry, RoughSmiles } from "./smiles.ts";

/** The forward variance steps at expiries at least this factor apart; closer ones would fit only noise. */
const KNOT_RATIO = 1.2;
/** A step by a factor e in the forward variance costs as much as missing that stretch by this share of the vol. */
const ROUGHNESS = 0.005;
/** Large enough to stand clear of a float's rounding. */
const BUMP = 0.02;
const FIRST_RADIUS = 0.6;
const MAX_EXPANSIONS = 12;
/** The descent ends when a further expansion would gain less than this share of the cost. */
const TOLERANCE = 1e-3;

/** A minimum of the last expansion, whose cost is that of the real smiles at its point. */
export interface RoughMinimum extends Minimum {
  objective: LocalObjective;
}

function knotsOf({ slices }: Smiles): number[] {
  const knots: number[] = [];
  for (const { years } of slices.toReversed())
    if (knots.length === 0 || years * KNOT_RATIO <= knots[0]) knots.unshift(years);
  return knots;
}

/** One market under rough Bergomi, whichever source its smiles come from. */
export class RoughCalibration implements RoughLayout {
  readonly box: Box;
  readonly knots: number[];
  readonly smiles: Smiles;
  readonly roughness: number;
  readonly level: number;
  private readonly quotes: Smiles;
  private readonly previous: RoughBergomiParameters | undefined;

  constructor(quotes: Smiles, settings: FitSettings<RoughBergomiParameters> = {}) {
    this.quotes = quotes;
    this.knots = knotsOf(quotes);
    this.box = piecewiseBox(roughBergomi, this.knots.length, settings);
    this.box.requireQuotes(quotes.vol.length);
    this.previous = settings.previous;
    const condensed = condense(quotes);
    const mass = condensed.weight.reduce((sum, weight) => sum + weight);
    this.smiles = { ...condensed, weight: condensed.weight.map((weight) => weight / mass) };
    this.level = volLevel(condensed);
    this.roughness = (ROUGHNESS * this.level) ** 2 / this.knots.length;
  }

  expiries(point: readonly number[]): RoughExpiry[] {
    const { hurst, eta, rho, forwardVariance } = parametersAt(this, point);
    return this.smiles.slices.map(({ years }) => ({ hurst, eta, rho, forwardVariance, years }));
  }

  /** The point with these first coordinates, and a forward variance that follows a curve of total variance. */
  private pointWith(shape: readonly number[], varianceAt: (years: number) => number): number[] {
    const { box, knots } = this;
    const values = knots.map((until, i) => {
      const earlier = knots[i - 1] ?? 0;
      const variance = varianceAt(until);
      return Math.max((variance - (i > 0 ? varianceAt(earlier) : 0)) / (until - earlier), (0.3 * variance) / until);
    });
    return box.clamped([...shape, ...box.pointAt([0, 0, 0, ...values]).slice(SHAPE_SIZE)]);
  }

  /** Completes hurst, eta and rho with a forward variance a little above the vols at the money. */
  start(shape: readonly number[]): number[] {
    const { slices, logMoneyness, vol } = this.smiles;
    return this.pointWith(shape, (until) => {
      const { start, end } = slices.find(({ years }) => years === until) ?? slices[0];
      return (
        1.3 *
        until *
        volAtMoney({ logMoneyness: logMoneyness.subarray(start, end), vol: vol.subarray(start, end) }) ** 2
      );
    });
  }

  private async expand(source: RoughSmiles, point: readonly number[], radius: number): Promise<LocalObjective> {
    const { lower, upper } = this.box;
    const moving = radius > 0 ? [0, 1, 2].filter((i) => lower[i] < upper[i]) : [];
    const bumps = moving.map(
      (i) => (upper[i] - point[i] > point[i] - lower[i] ? 1 : -1) * Math.min(BUMP, (upper[i] - lower[i]) / 2),
    );
    const points = [point, ...moving.map((i, which) => point.with(i, point[i] + bumps[which]))];
    const all = await source(points.flatMap((each) => this.expiries(each)));
    const count = this.smiles.slices.length;
    const values = all.slice(0, count);
    const slopes = [0, 1, 2].map((i) => {
      const which = moving.indexOf(i);
      if (which < 0) return undefined;
      return values.map((base, slice) =>
        Array.from(base, (value, knot) => (all[(which + 1) * count + slice][knot] - value) / bumps[which]),
      );
    });
    return new LocalObjective(this, { point, values, slopes }, radius);
  }

  /** A trust-region descent over expansions. With `movesShape` false it fits the forward variance alone. */
  async descend(
    source: RoughSmiles,
    start: readonly number[],
    movesShape: boolean,
    maxExpansions = MAX_EXPANSIONS,
  ): Promise<RoughMinimum> {
    let radius = movesShape ? FIRST_RADIUS : 0;
    let objective = await this.expand(source, start, radius);
    let at = objective.linearise(start);
    const startCost = at.cost;
    for (let iterations = 0; ; iterations++) {
      const { point } = objective.expansion;
      const local = levenbergMarquardt(objective, point, POLISH);
      const isDone = !(at.cost - local.cost > TOLERANCE * at.cost + 1e-10);
      if (isDone || iterations === maxExpansions) {
        return {
          ...at,
          point: [...point],
          objective,
          startCost,
          iterations,
          stop: isDone ? "converged" : "iteration-limit",
        };
      }
      const next = await this.expand(source, local.point, radius);
      const trial = next.linearise(local.point);
      if (trial.cost < at.cost) [objective, at] = [next, trial];
      else if (radius < 0.1) return { ...at, point: [...point], objective, startCost, iterations, stop: "stalled" };
      else {
        radius /= 4;
        objective = new LocalObjective(this, objective.expansion, radius);
      }
    }
  }

  /** The best point, or one nearly as good that is near `previous`. */
  async steadied(source: RoughSmiles, best: RoughMinimum): Promise<number[]> {
    const { previous, box } = this;
    if (!previous) return best.point;
    const shape = box.pointAt([previous.hurst, previous.eta, previous.rho]);
    const anchor = this.pointWith(shape, (years) => totalVariance(previous.forwardVariance, years));
    const near = stayNear(new LocalObjective(this, best.objective.expansion, 0.2), best, anchor).point;
    // The expansion only estimates what the move costs, so the real smiles have the last word.
    const costAt = async (point: number[]): Promise<number> =>
      meanSquare(this.quotes, await this.volsAt(source, point));
    const allowed = (1 + ALLOWED_RISE) * (await costAt(best.point));
    for (const share of [1, 0.5, 0.25]) {
      const point = best.point.map((x, i) => x + share * (near[i] - x));
      if ((await costAt(point)) <= allowed) return point;
    }
    return best.point;
  }

  async volsAt(source: RoughSmiles, point: readonly number[]): Promise<Float64Array> {
    return volsOf(await source(this.expiries(point)), parametersAt(this, point), this.quotes);
  }

  report(point: readonly number[], normal: readonly number[], modelVols: Float64Array, solver: SolverReport): Fit {
    const { box, knots } = this;
    const cost = meanSquare(this.quotes, modelVols);
    if (cost === Infinity) {
      throw new InputError(
        "model-breakdown",
        "Rough Bergomi cannot be priced on this market: check its expiries, `fixed` and `bounds`",
      );
    }
    const spread = uncertainty(box, box.vectorAt(point), cost, normal, modelVols);
    const [hurst, eta, rho, ...values] = spread.standardErrors;
    return {
      parameters: parametersAt(this, point),
      standardErrors: { hurst, eta, rho, forwardVariance: knots.map((until, i) => ({ until, value: values[i] })) },
      modelVols,
      solver,
      // Neighbouring forward variances trade off against each other on any data; their sums are what the quotes fix.
      warnings: parameterWarnings({
        ...spread,
        unidentified: spread.unidentified.filter((name) => name in roughBergomi.parameters),
      }),
    };
  }
}
