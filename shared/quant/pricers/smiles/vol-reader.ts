// Any model's implied vols, read from its European prices: at given strikes, and at the strikes of given deltas.
import { checkBudget } from "../../../core/numerics/budget.ts";
import { indices } from "../../../core/numerics/lists.ts";
import { InputError } from "../../../errors.ts";
import type { Warning } from "../../../warnings/catalogue.ts";
import type { Tools } from "../../calibration/calibrator.ts";
import type { Span } from "../../market/surface.ts";
import type { Model, SmileContext } from "../../models/model.ts";
import type { ParameterSet } from "../../models/parameters.ts";

/** The forward is without any shift, and k is ln(strike / forward) with it. */
export interface VolPoint {
  years: number;
  forward: number;
  k: number;
}

/** A strike that depends on its own vol. */
export interface Pillar extends Omit<VolPoint, "k"> {
  /** For a normal vol, the total vol is over the forward. */
  logMoneynessAt(totalVol: number): number;
}

/** The secant method takes four or five rounds to come within this share of a standard deviation. */
const TOLERANCE = 1e-9;
const MAX_ROUNDS = 40;
/** A strike this many powers of e from its forward is beyond every pricer. */
const FURTHEST = 30;

export class VolReader {
  /** The model's warnings about the latest points. */
  warnings: Warning[] = [];
  readonly shift: number;
  readonly isNormal: boolean;
  private readonly model: Model;
  private readonly parameters: ParameterSet;
  private readonly context: SmileContext;
  private readonly tools: Tools;

  constructor(source: { model: Model; parameters: ParameterSet }, context: SmileContext, tools: Tools) {
    this.model = source.model;
    this.parameters = source.parameters;
    this.context = context;
    this.tools = tools;
    this.shift = context.shift ?? 0;
    this.isNormal = context.isNormal ?? false;
  }

  /** In the order of the points. NaN where the model gives no vol. */
  async vols(points: readonly VolPoint[]): Promise<number[]> {
    const order = indices(points.length)
      .filter((i) => Math.abs(points[i].k) < FURTHEST)
      .sort((a, b) => points[a].years - points[b].years || points[a].k - points[b].k);
    const vols = points.map(() => NaN);
    this.warnings = [];
    (await this.inOrder(order.map((i) => points[i]))).forEach((vol, i) => {
      vols[order[i]] = vol;
    });
    return vols;
  }

  /** A model refuses a whole grid for one point, so a refused grid is halved until that point stands alone. */
  private async inOrder(points: readonly VolPoint[]): Promise<number[]> {
    if (points.length === 0) return [];
    checkBudget();
    const slices: (Span & { forward: number })[] = [];
    points.forEach(({ years, forward }, i) => {
      if (years !== slices.at(-1)?.years) slices.push({ years, forward, start: i, end: i });
      slices[slices.length - 1].end++;
    });
    try {
      const grid = { ...this.context, slices, logMoneyness: Float64Array.from(points, ({ k }) => k) };
      const { valuations, warnings } = await this.model.european(this.parameters, grid, this.tools);
      this.warnings.push(...warnings.filter(({ code }) => !this.warnings.some((held) => held.code === code)));
      return valuations.map(({ impliedVol = NaN }) => impliedVol);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (points.length === 1) return [NaN];
      const half = points.length >> 1;
      return [...(await this.inOrder(points.slice(0, half))), ...(await this.inOrder(points.slice(half)))];
    }
  }

  /** A standard deviation of the forward by a time, over the forward. */
  totalVol({ years, forward }: Omit<VolPoint, "k">, vol: number): number {
    return (vol * Math.sqrt(years)) / (this.isNormal ? forward + this.shift : 1);
  }

  /**
   * The log-moneyness of each pillar, NaN if it has none. All advance together, so that each round is one pricing. On a
   * smile without arbitrage the gap between a strike and the one that its vol points to falls as the strike rises.
   */
  async solve(pillars: readonly Pillar[]): Promise<number[]> {
    const found = pillars.map(() => NaN);
    let open = pillars.map((pillar, position) => {
      const { years, forward } = pillar;
      return { pillar, position, years, forward, k: 0, before: NaN, gapBefore: NaN, low: -Infinity, high: Infinity };
    });
    for (let round = 0; round < MAX_ROUNDS && open.length > 0; round++) {
      const vols = await this.vols(open);
      open = open.filter((search, i) => {
        const { pillar, k, before, gapBefore } = search;
        const totalVol = this.totalVol(pillar, vols[i]);
        const gap = pillar.logMoneynessAt(totalVol) - k;
        if (Math.abs(gap) <= TOLERANCE * totalVol) {
          found[search.position] = k;
          return false;
        }
        if (Number.isNaN(gap)) {
          // The step may have gone past where the model gives vols.
          search.k = (k + before) / 2;
          return round > 0;
        }
        search[gap > 0 ? "low" : "high"] = k;
        const { low, high } = search;
        const steps = [k - (gap * (k - before)) / (gap - gapBefore), k + gap];
        search.k = steps.find((next) => next > low && next < high) ?? (low + high) / 2;
        [search.before, search.gapBefore] = [k, gap];
        return true;
      });
    }
    return found;
  }
}
