import { cached, countBelow, indices } from "../../../core/numerics/lists.ts";
import { clamp } from "../../../core/numerics/statistics.ts";
import { type LocalVolatility, shiftedBy, varianceAtMoney, varianceOnRise } from "../../pricers/local-volatility.ts";
import { MAX_STEPS } from "../../pricers/monte-carlo/grid.ts";
import {
  HEAVY_VARIANCE,
  type Horizon,
  ONE_LEVEL,
  type Process,
  type Stage,
  stepLengths,
} from "../../pricers/monte-carlo/process.ts";
import { operations } from "../../pricers/monte-carlo/workspace.ts";
import { CENTRE, type NodeVols, nodeVols, roughnessOf, TABLE_NODES, volTable, WIDTH } from "./vol-table.ts";

export const kernel = operations<"leverage" | "localVol">();

const LEAST_DEVIATION = 1e-6;
/** Roughness is measured as steps of this share of the time gone by would see it. */
const TYPICAL_STEP = 0.02;
/** Whatever the tolerance, roughness times a step is at most this, as far as so many breaks allow. */
const ROUGHEST_STEP = 0.15;
const MAX_BREAKS = 2000;
/** A step costs about this many of Heston's. */
export const STEP_COST = 0.6;
/**
 * The bias, in deviations of a path's controlled payoff, is below the mean of roughness·step times the sum of these:
 * the first times roughness·step; the second times step / expiry, for the kurtosis that the scheme lacks, which is most
 * of the bias on a smooth surface; and the third for a payoff that watches between the steps.
 */
const BIAS = { rough: 0.2, kurtosis: 0.8, watched: 0.02 };

/** The vols of a process, stretch by stretch. `surface` is the local vol whose prices it has. */
export class VolTables {
  /** The variance of the log spot up to a time, were spot to stay at the money. */
  readonly variance: (years: number) => number;
  private readonly vols: LocalVolatility;
  private readonly surface: LocalVolatility;
  private readonly stretches = new Map<number, NodeVols>();
  private readonly roughness = new Map<number, number>();

  constructor(vols: LocalVolatility, surface = vols) {
    this.vols = vols;
    this.surface = surface;
    this.variance = varianceAtMoney(surface);
  }

  /** The addresses of the kernel's steps and tables. `tilt` is ρ times the vol of variance. */
  load({ times, workspace }: Stage, tilt = 0): { steps: number; tables: number } {
    const lengths = stepLengths(times);
    const horizon = times[times.length - 1];
    const positions = new Map<string, number>();
    const tables: Float64Array[] = [];
    const records = lengths.map((years, step) => {
      const end = this.endOf(countBelow(this.vols.times, times[step] + years / 2), horizon);
      // Steps within a factor of 2 share a table.
      const length = 2 ** Math.round(Math.log2(years));
      const position = cached(positions, `${end} ${length}`, () => tables.push(volTable(this.until(end), length)) - 1);
      return {
        years,
        table: position * TABLE_NODES,
        centre: CENTRE,
        width: WIDTH * this.deviation(end),
        tilt: tilt * years,
      };
    });
    const all = new Float32Array(4 * TABLE_NODES * tables.length);
    for (const [position, table] of tables.entries()) all.set(table, 4 * TABLE_NODES * position);
    return { steps: workspace.records("LocalVolStep", records), tables: workspace.table(all) };
  }

  /** The vols' own times, and more inside the rough stretches, so that a long trade need not be fine throughout. */
  breaks(): number[] {
    return this.vols.times.flatMap((end, stretch) => {
      const start = this.vols.times[stretch - 1] ?? 0;
      const count = this.partsOf(end - start, end);
      return indices(count).map((part) => end - ((end - start) * (count - 1 - part)) / count);
    });
  }

  /** As `Process.stepsFor`. */
  stepsFor({ expiry, continuous }: Horizon, tolerance: number): number {
    const total = this.variance(expiry);
    const pieces: { longest: number; share: number; roughness: number }[] = [];
    for (let stretch = 0, start = 0; start < expiry && total > 0; stretch++) {
      const end = this.endOf(stretch, expiry);
      const until = Math.min(end, expiry);
      const parts = stretch < this.vols.times.length ? this.partsOf(end - start, end) : 1;
      const share = (this.variance(until) - this.variance(start)) / total;
      pieces.push({ longest: (end - start) / parts, share, roughness: this.roughnessUntil(end) });
      start = until;
    }
    const bias = (step: number): number =>
      pieces.reduce((sum, { longest, share, roughness }) => {
        const length = Math.min(step, longest);
        const size = roughness * length;
        const factor = BIAS.rough * size + (BIAS.kurtosis * length) / expiry + (continuous ? BIAS.watched : 0);
        return sum + share * size * factor;
      }, 0);
    let steps = 1;
    while (steps < 4 * MAX_STEPS && bias(expiry / steps) > tolerance) steps *= 1.1;
    return steps;
  }

  private roughnessUntil(end: number): number {
    return cached(this.roughness, end, () => roughnessOf(this.until(end), TYPICAL_STEP * end));
  }

  private partsOf(length: number, end: number): number {
    const most = Math.max(Math.floor(MAX_BREAKS / this.vols.times.length), 1);
    return clamp(Math.ceil((length * this.roughnessUntil(end)) / ROUGHEST_STEP), 1, most);
  }

  /** The last stretch has no end, and takes a power of two, so that its tables are few. */
  private endOf(stretch: number, horizon: number): number {
    const { times } = this.vols;
    return times[stretch] ?? 2 ** Math.ceil(Math.log2(horizon));
  }

  private deviation(years: number): number {
    return Math.max(Math.sqrt(this.variance(years)), LEAST_DEVIATION);
  }

  private until(end: number): NodeVols {
    const start = this.vols.times[countBelow(this.vols.times, end) - 1] ?? 0;
    return cached(this.stretches, end, () => nodeVols(this.vols, this.surface, (start + end) / 2, this.deviation(end)));
  }
}

/** What a process takes from its surface, whatever drives it. */
export function traitsOf(surface: LocalVolatility, { variance }: VolTables) {
  const years = surface.times.at(-1) ?? 1;
  const onRise = new Map<number, number>();
  return {
    vol: Math.sqrt(variance(years) / years),
    conditional: false,
    levels: ONE_LEVEL,
    variance,
    diffusion: variance,
    hasHeavyTail: (expiry: number) =>
      Math.max(
        variance(expiry),
        cached(onRise, expiry, () => varianceOnRise(surface, expiry)),
      ) > HEAVY_VARIANCE,
    unseen: () => 0,
    maxSteps: MAX_STEPS,
  } satisfies Partial<Process>;
}

/** The paths of any local vol. Vega moves every local vol alike. */
export function localVolProcess(local: LocalVolatility): Process {
  const vols = new VolTables(local);
  return {
    ...traitsOf(local, vols),
    stepper(stage) {
      const { logRatio, variance, skew } = stage.track;
      const { steps, tables } = vols.load(stage);
      const [count, motion, isWatched] = [stage.times.length - 1, stage.ownMotion(), Number(stage.isWatched)];
      return () => kernel.localVol(steps, count, tables, logRatio, motion, variance, skew, isWatched);
    },
    shiftVol: (shift) => localVolProcess(shiftedBy(local, shift)),
    get breaks() {
      return vols.breaks();
    },
    minStepsPerYear: 0,
    stepsFor: (horizon, tolerance) => vols.stepsFor(horizon, tolerance),
    cost: (steps) => STEP_COST * steps,
  };
}
