// Fits the stretches in turn, each from the prices that the one before left: the bootstrap of Andreasen and Huge,
// "Volatility interpolation" (2011), with a smooth spline for the local vol and a robust loss for the quotes.
import { indices } from "../../../core/numerics/lists.ts";
import { clamp, rounded } from "../../../core/numerics/statistics.ts";
import { levenbergMarquardt, type Minimum, type StoppingRule } from "../../../core/solvers/levenberg-marquardt.ts";
import { impliedTotalVol } from "../../market/black.ts";
import type { Slice, Span, Surface } from "../../market/surface.ts";
import type { Range } from "../parameters.ts";
import { ForwardStep, type TimeValues, timeValuesToday } from "./forward-equation.ts";
import { DIGITS, type KnotRange, STRETCHES, type Stretch } from "./parameters.ts";
import { QuoteLoss } from "./quote-loss.ts";
import { KnotSpline, logVolOf, stretchAt } from "./spline.ts";
import { type Prior, StretchProblem } from "./stretch-problem.ts";
import { type Targets, targetsOf } from "./targets.ts";
import { type ExpiryLevel, expiryLevels, quotedVol } from "./term-structure.ts";
import { wingFloors } from "./wing-floors.ts";

/** The outermost knots lie this much further out than the quotes, whose prices depend on the vol beyond them. */
const OVERHANG = 1.15;
/** Closer or more knots put no more real quotes inside their spreads. A spline through n quotes needs n + `spare`. */
const KNOTS = { spacing: 0.25, most: 20, fewest: 8, spare: 3 };
/** How many of the next expiries vote on each. Six fit real markets no better. */
const LATER_EXPIRIES = 3;
/** A local vol leans twice as steeply as its smile near the money (Derman, Kani and Zou, 1996), and less far out. */
const LOCAL_LEAN = 1.5;
/**
 * A few far quotes at one price would send the vol beyond them as high as it may go, and with it every variance swap.
 * So over a stretch it is expected to spread prices by no more than twice as far as the knots reach, counted as at least
 * two deviations. The real chains with spreads that were tried stay under that unaided.
 */
const WING = { spread: 2, leastReach: 2 };
/** A gain of 0.03 is that of one quote that misses by a sixth of the noise. */
const FINE: StoppingRule = { tolerance: 2e-3, noise: 0.03, maxIterations: 50 };
/** Near enough to tell the stale quotes from the rest. */
const ROUGH: StoppingRule = { ...FINE, tolerance: 0.1 };
/** What a quote costs that is just outside its spread. */
const NEAR_COST = 5;
/** What the penalties come to on an ordinary stretch. */
const SHAPE_COST = 20;
/** Where the quotes' variance at the money hardly grows, the forward vol is still expected to be this share of theirs. */
const LEAST_FORWARD_VOL = 1 / 3;

export interface StretchSettings {
  /** The usual error of a quote, in vol. */
  noise: number;
  bounds: Range;
  /** An earlier fit, to start from. */
  previous?: readonly Stretch[];
  /** False leaves each stretch at its first guess. */
  polish?: boolean;
}

export interface FittedStretch extends Pick<Minimum, "normal" | "iterations" | "stop"> {
  stretch: Stretch;
  /** The prices at its expiry. */
  end: TimeValues;
}

/** It never narrows, so an expiry with few strikes keeps the wings of those before it. */
function knotRange(ks: readonly number[], deviation: number, before?: KnotRange): KnotRange {
  const within = (name: keyof KnotRange, value: number): number =>
    rounded(clamp(value, STRETCHES.columns[name].domain.min, STRETCHES.columns[name].domain.max), DIGITS);
  return {
    lowest: within("lowest", Math.min(OVERHANG * Math.min(...ks), -deviation, before?.lowest ?? 0)),
    highest: within("highest", Math.max(OVERHANG * Math.max(...ks), deviation, before?.highest ?? 0)),
    width: within("width", deviation),
  };
}

function knotCount({ lowest, highest, width }: KnotRange, quotes: number): number {
  const span = Math.asinh(highest / width) - Math.asinh(lowest / width);
  return clamp(
    Math.ceil(span / KNOTS.spacing) + 1,
    KNOTS.fewest,
    clamp(quotes + KNOTS.spare, KNOTS.fewest, KNOTS.most),
  );
}

/** The shape of the stretch before, in standard deviations, at the forward vol that the quotes at the money imply. */
function priorOf(knots: readonly number[], range: KnotRange, years: number, before?: FittedStretch): Prior {
  const { lowest, highest, width } = range;
  const root = Math.sqrt(years - (before?.stretch.years ?? 0));
  const wingCeilings = [-lowest, highest].map((reach) =>
    Math.log((WING.spread * Math.max(reach, WING.leastReach * width)) / root),
  );
  const vol = width / Math.sqrt(years);
  if (!before) return { logVols: knots.map(() => Math.log(vol)), isInherited: false, wingCeilings };
  const { stretch, end } = before;
  const earlier = impliedTotalVol(0, end.values[end.grid.centre]) || stretch.width;
  const forwardVariance = Math.max(
    (width ** 2 - earlier ** 2) / (years - stretch.years),
    (LEAST_FORWARD_VOL * vol) ** 2,
  );
  const logVol = logVolOf(stretch);
  const shift = Math.log(forwardVariance) / 2 - logVol(0);
  return { logVols: knots.map((k) => logVol((k * stretch.width) / width) + shift), isInherited: true, wingCeilings };
}

function guessFromSmile(surface: Surface, slice: Span, knots: readonly number[]): number[] {
  const atTheMoney = quotedVol(surface, slice, 0);
  return knots.map((k) => Math.log(atTheMoney) + LOCAL_LEAN * Math.log(quotedVol(surface, slice, k) / atTheMoney));
}

/**
 * The earlier fit's log vols in the middle of the stretch, raised as the vol at the money has risen. On the same knots
 * they are its own control points.
 */
function guessFromPrevious(
  previous: readonly Stretch[],
  middle: number,
  level: number,
  knots: readonly number[],
): number[] {
  const stretch = previous[stretchAt(previous, middle)];
  const rise = Math.log(level / (stretch.width / Math.sqrt(stretch.years)));
  const spline = new KnotSpline(stretch, stretch.vols.length);
  const points = stretch.vols.map(Math.log);
  return knots.map((k) => spline.polygonAt(points, k) + rise);
}

export class Bootstrap {
  readonly fitted: FittedStretch[] = [];
  /** Of each quote of the expiries that are fitted. */
  readonly prices: Float64Array;
  readonly targets: Targets;
  private readonly surface: Surface;
  private readonly settings: StretchSettings;
  private readonly levels: readonly ExpiryLevel[];
  private readonly today: TimeValues;

  constructor(surface: Surface, settings: StretchSettings) {
    [this.surface, this.settings] = [surface, settings];
    this.levels = expiryLevels(surface, settings.noise);
    this.today = timeValuesToday(knotRange([0], this.levels[0].deviation).width);
    this.targets = targetsOf(surface, this.today.grid, settings.noise, this.levels);
    this.prices = new Float64Array(surface.vol.length);
    for (const slice of surface.slices) this.fitted.push(this.fitNext(slice));
  }

  private fitNext(slice: Slice): FittedStretch {
    const { surface, settings, fitted } = this;
    const { expiry, years } = slice;
    const before = fitted.at(-1);
    const start = before?.end ?? this.today;
    const duration = years - (before?.stretch.years ?? 0);
    const floors = wingFloors(surface, this.targets, fitted.length, LATER_EXPIRIES);
    const { deviation } = this.levels[fitted.length];
    const firm = floors.flatMap(({ quote, isFirm }) => (isFirm ? quote : []));
    const ks = [slice.start, slice.end - 1, ...firm].map((i) => surface.logMoneyness[i]);
    const range = knotRange(ks, deviation, before?.stretch);
    const spline = new KnotSpline(range, knotCount(range, slice.end - slice.start + firm.length));
    const knots = indices(spline.count).map((index) => spline.knot(index));
    const prior = priorOf(knots, range, years, before);

    const step = new ForwardStep(start, spline, duration);
    const laterEnd = surface.slices[fitted.length + LATER_EXPIRIES]?.end ?? surface.vol.length;
    const loss = new QuoteLoss(this.targets, slice, laterEnd, start, floors);
    const problem = new StretchProblem(step, loss, prior, settings.bounds);
    const { previous } = settings;
    const starts = [
      previous && (() => guessFromPrevious(previous, years - duration / 2, range.width / Math.sqrt(years), knots)),
      before && (() => prior.logVols),
      () => guessFromSmile(surface, slice, knots),
    ].filter((guess) => guess !== undefined);
    const { point, normal, iterations, stop } = this.bestOf(problem, starts, NEAR_COST * (slice.end - slice.start));

    const vols = point.map((logVol) =>
      clamp(rounded(Math.exp(logVol), DIGITS), settings.bounds.min, settings.bounds.max),
    );
    step.solve(vols.map(Math.log));
    for (let i = slice.start; i < slice.end; i++) this.prices[i] = loss.priceAt(i, step.gain);
    return { stretch: { expiry, years, ...range, vols }, end: step.end(), normal, iterations, stop };
  }

  /** Where a start leaves a quote's price at next to nothing, no slope leads to it. So a poor fit tries the next start. */
  private bestOf(problem: StretchProblem, starts: (() => readonly number[])[], nearCost: number): Minimum {
    if (this.settings.polish === false) return levenbergMarquardt(problem, starts[0](), { ...FINE, maxIterations: 0 });
    let best = this.descend(problem, starts[0](), this.settings.previous ? nearCost : 0);
    for (let next = 1; next < starts.length && best.cost > nearCost + SHAPE_COST; next++) {
      const other = this.descend(problem, starts[next](), 0);
      best = { ...(other.cost < best.cost ? other : best), iterations: best.iterations + other.iterations };
    }
    return best;
  }

  private descend(problem: StretchProblem, guess: readonly number[], nearCost: number): Minimum {
    const { hasSpreads } = this.targets;
    problem.loss.heedsSpreads = true;
    // From a start that is inside most spreads, a descent to the middles would only have to be undone.
    if (!hasSpreads || (nearCost > 0 && problem.linearise(guess).cost < nearCost))
      return levenbergMarquardt(problem, guess, FINE);
    problem.loss.heedsSpreads = false;
    const near = levenbergMarquardt(problem, guess, ROUGH);
    problem.loss.heedsSpreads = true;
    const best = levenbergMarquardt(problem, near.point, FINE);
    return { ...best, iterations: near.iterations + best.iterations };
  }
}
