import { checkBudget } from "../../../core/numerics/budget.ts";
import type { Grid } from "../../market/surface.ts";
import { type Cumulant, FourierKernel, type Multipliers, SMOOTHING_VARIANCE } from "./kernel.ts";
import { saddleContour } from "./saddle.ts";

/** What to compute on a grid, and where the results go. */
export interface Task {
  grid: Grid;
  /** The error allowed in each implied vol. */
  tolerance: number;
  /** Vols near the model's, if known. They say how small the prices are. */
  expectedVols?: Float64Array;
  /** How many channels to integrate, the price included. */
  channels: number;
  /**
   * For further channels whose error is to be controlled too: the size of each, relative to the price, at a given
   * frequency. Channels past these share the price's panels.
   */
  channelSizes?(years: number, frequency: number): number[];
  /** Receives the results in the kernel's buffers at `slot`, for the grid's `point`. A later call overrides. */
  accept(point: number, slot: number, pass: Pass): void;
}

export interface Pass {
  years: number;
  rootYears: number;
  alpha: number;
  logLevel: number;
  /** The estimated error in the price's sum. */
  error: number;
}

/** The first panel ends this many standard deviations of the characteristic function out. */
const FIRST_PANEL = 3.5;
/** Errors of a few panels add up, and the model's vega may be below the expected one. */
const MARGIN = 0.1;
/** Prices whose vega is below this share of that at the money are left to a contour of their own. */
const SMALLEST_VEGA = 1e-5;
const ROUNDING_ERROR = 4e-16;
/** Black's vega by total vol, on a forward of 1: 1/√(2π). */
const VEGA_AT_THE_MONEY = 0.4;
/** No sum is credited with a smaller error than this share of its tolerance. */
const LEAST_ERROR_SHARE = 0.01;
/** On its own contour a price is found to a relative error: this share of the tolerance in vol, or a double's precision. */
const FAR_MARGIN = 0.01;
const FINEST_RELATIVE_ERROR = 1e-16;

/** The inversion for the vol is of fourth order, so after a step this small it is within the tolerance. */
function lastStepFor(tolerance: number): number {
  return 0.25 * Math.sqrt(Math.sqrt(tolerance));
}

function relativeVega(k: number, totalVol: number): number {
  return Math.exp(-0.5 * (k / totalVol) ** 2 - 0.125 * totalVol * totalVol);
}

/** Prices grids with one kernel: all strikes of an expiry on Lewis's contour, then any far ones on their own. */
export class FourierPricer {
  readonly kernel: FourierKernel;
  private readonly points: Int32Array;
  private vector: readonly number[] = [];

  constructor(kernel: FourierKernel) {
    this.kernel = kernel;
    this.points = new Int32Array(kernel.capacity);
  }

  run(vector: readonly number[], task: Task): void {
    const { kernel } = this;
    this.vector = vector;
    kernel.setParameters(vector);
    const { slices } = task.grid;
    const logLevels = kernel.logLevels(slices);
    for (let slice = 0; slice < slices.length; slice++) {
      const { years, start, end } = slices[slice];
      kernel.setYears(years);
      for (let from = start; from < end; from += kernel.capacity) {
        this.priceNearMoney(task, years, logLevels[slice], from, Math.min(end, from + kernel.capacity));
      }
    }
  }

  private priceNearMoney(task: Task, years: number, logLevel: number, start: number, end: number): void {
    const { logMoneyness } = task.grid;
    const { expectedVols } = task;
    const rootYears = Math.sqrt(years);

    // The control of Andersen and Piterbarg, "Interest rate modeling" (2010): Black's model with the same E[√S].
    const variance = Math.max(-8 * logLevel, SMOOTHING_VARIANCE);
    const deviation = Math.sqrt(variance);
    const vega = Math.min(
      relativeVega(logMoneyness[start], expectedVols ? expectedVols[start] * rootYears : deviation),
      relativeVega(logMoneyness[end - 1], expectedVols ? expectedVols[end - 1] * rootYears : deviation),
    );
    const tolerance = MARGIN * task.tolerance * rootYears * VEGA_AT_THE_MONEY * Math.max(vega, SMALLEST_VEGA);
    for (let point = start; point < end; point++) this.points[point - start] = point;

    // The control can make the price far better than its tolerance, but it does not help the other channels.
    const pass: Pass = {
      years,
      rootYears,
      alpha: 0.5,
      logLevel,
      error: ROUNDING_ERROR + LEAST_ERROR_SHARE * tolerance,
    };
    const far = this.integrate(
      task,
      pass,
      end - start,
      Math.max(tolerance, ROUNDING_ERROR / 4),
      variance,
      1 / deviation,
    );
    if (!far) return;
    const puts = far.filter((point) => logMoneyness[point] < 0);
    this.priceFar(task, years, deviation, puts);
    this.priceFar(task, years, deviation, far.slice(puts.length));
  }

  /** Prices the middle one of some far strikes on its own contour, with all others that the contour serves. */
  private priceFar(task: Task, years: number, deviation: number, points: number[]): void {
    if (points.length === 0) return;
    const middle = points[points.length >> 1];
    const k = task.grid.logMoneyness[middle];
    const contour = saddleContour(this.kernel, this.vector, years, k);
    if (!contour) return;
    const { alpha, logLevel } = contour;
    const frequency = Math.min(1 / deviation, Math.abs(alpha));
    const size = frequency / (Math.PI * alpha * (alpha - 1));
    this.points.set(points);
    const error = ROUNDING_ERROR * size * (1 + Math.abs(logLevel));
    const pass: Pass = { years, rootYears: Math.sqrt(years), alpha, logLevel, error };
    const rest = this.integrate(
      task,
      pass,
      points.length,
      Math.max(FAR_MARGIN * task.tolerance, FINEST_RELATIVE_ERROR) * size,
      0,
      frequency,
      middle,
    );
    if (!rest) return;
    const below = rest.filter((point) => point < middle);
    this.priceFar(task, years, deviation, below);
    this.priceFar(
      task,
      years,
      deviation,
      rest.filter((point) => point > middle),
    );
  }

  /**
   * Integrates the first `count` of `points` and returns those that missed the tolerance, if any. On a contour that
   * was chosen for one `target`, the others that missed are not passed on.
   */
  private integrate(
    task: Task,
    pass: Pass,
    count: number,
    tolerance: number,
    blackVariance: number,
    frequency: number,
    target?: number,
  ): number[] | undefined {
    checkBudget();
    const { kernel, points } = this;
    const { logMoneyness, perVega, tolerances, exports } = kernel;
    // An odd last strike fills both lanes of its pair.
    for (let slot = 0; slot < count; slot++) logMoneyness[slot] = task.grid.logMoneyness[points[slot]];
    if (count % 2 === 1) logMoneyness[count] = logMoneyness[count - 1];
    const sizes = task.channelSizes?.(pass.years, Math.max(frequency, Math.abs(pass.alpha)));
    tolerances[0] = tolerance;
    if (sizes)
      tolerances.set(
        sizes.map((size) => size * tolerance),
        1,
      );

    const { alpha, logLevel } = pass;
    const governing = sizes ? 1 + sizes.length : 1;
    pass.error += exports.integrate(
      count,
      task.channels,
      governing,
      alpha,
      logLevel,
      blackVariance,
      FIRST_PANEL * frequency,
    );
    exports.invert(count, alpha, logLevel, blackVariance, pass.error, lastStepFor(task.tolerance));

    let missed: number[] | undefined;
    for (let slot = 0; slot < count; slot++) {
      const met = pass.error * perVega[slot] <= task.tolerance * pass.rootYears;
      if (met || target === undefined || (points[slot] === target && perVega[slot] < Infinity)) {
        task.accept(points[slot], slot, pass);
      }
      if (met) continue;
      missed ??= [];
      missed.push(points[slot]);
    }
    return pass.error < Infinity ? missed : undefined;
  }
}

/** Makes each model's pricer for these multipliers when it is first asked for. */
export function pricerCache(multipliers: Multipliers): (model: Cumulant) => FourierPricer {
  const pricers = new Map<Cumulant, FourierPricer>();
  return (model) => {
    const pricer = pricers.get(model) ?? new FourierPricer(new FourierKernel(model, multipliers));
    pricers.set(model, pricer);
    return pricer;
  };
}
