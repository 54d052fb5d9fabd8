import type { Noise } from "./noise.ts";
import type { Track } from "./process.ts";
import { kernel, type Row, rowAt, type Workspace } from "./workspace.ts";

export interface Curve {
  /** At 0 it is the spot. */
  forward(years: number): number;
  discount(years: number): number;
}

/** 1 for a call, or for up; −1 for a put, or for down. */
export type Sign = 1 | -1;

/** Where a block's paths lie. The three series have a row for each time. */
export interface Simulated extends Track {
  times: readonly number[];
  hasHeavyTail(years: number): boolean;
  noise: Noise;
}

/**
 * What a payoff may ask of a block of paths, under any model. Each method returns a row that `refresh` fills for each
 * new block, and instruments that ask the same thing share it. Every time must be one of the payoff's `dates`, or 0.
 */
export class Paths {
  readonly curve: Curve;
  private readonly simulated: Simulated;
  private readonly workspace: Workspace;
  private readonly zeros: Row;
  private readonly nodes: Map<number, number>;
  private readonly rows = new Map<string, Row>();
  private readonly tasks: (() => void)[] = [];

  constructor(simulated: Simulated, curve: Curve, workspace: Workspace) {
    this.simulated = simulated;
    this.curve = curve;
    this.workspace = workspace;
    // Every path starts on its forward.
    this.zeros = simulated.logRatio;
    this.nodes = new Map(simulated.times.map((time, node) => [time, node]));
  }

  refresh(): void {
    for (const task of this.tasks) task();
  }

  hasHeavyTail(years: number): boolean {
    return this.simulated.hasHeavyTail(years);
  }

  spot(time: number): Row {
    return this.average([time]);
  }

  average(dates: readonly number[]): Row {
    return this.shared(`average ${dates}`, () => {
      const sources = dates.map((time) => this.at(this.simulated.logRatio, time));
      const weights = dates.map((time) => this.curve.forward(time) / dates.length);
      return (out) => {
        kernel.fill(out, 0);
        for (let i = 0; i < sources.length; i++) kernel.addExp(out, sources[i], weights[i], 1);
      };
    });
  }

  geometricAverage(dates: readonly number[]): Row {
    const logRatio = this.shared(`mean log ${dates}`, () => {
      const sources = dates.map((time) => this.at(this.simulated.logRatio, time));
      return (out) => {
        kernel.fill(out, 0);
        for (const source of sources) kernel.addScaled(out, source, 1 / sources.length, 1);
      };
    });
    return this.exponential(logRatio, geometricForward(this.curve, dates));
  }

  /** ln(spot at `end` / spot at `start`) */
  logReturn(start: number, end: number): Row {
    return this.shared(`return ${start} ${end}`, () => {
      const [before, after] = [start, end].map((time) => this.at(this.simulated.logRatio, time));
      const drift = Math.log(this.curve.forward(end) / this.curve.forward(start));
      return (out) => {
        kernel.fill(out, drift);
        kernel.addScaled(out, after, 1, 1);
        kernel.addScaled(out, before, -1, 1);
      };
    });
  }

  /** scale·exp(sign·row) */
  exponential(row: Row, scale = 1, sign: Sign = 1): Row {
    return this.shared(`exp ${row} ${scale} ${sign}`, () => (out) => {
      kernel.fill(out, 0);
      kernel.addExp(out, row, scale, sign);
    });
  }

  /** The payoff of a call or a put on a row. */
  option(underlying: Row, strike: number, sign: Sign): Row {
    return this.shared(`option ${underlying} ${strike} ${sign}`, () => (out) => {
      kernel.intrinsic(out, underlying, strike, sign);
    });
  }

  /** For a `terminal` payoff: the spot at expiry, or its expectation given the variance's path. */
  terminalSpot(expiry: number): Row {
    const { conditioning, logRatio } = this.simulated;
    return this.exponential(this.at(conditioning?.logForward ?? logRatio, expiry), this.curve.forward(expiry));
  }

  /**
   * For a `terminal` payoff: asset·spot + cash if spot ends beyond the strike, or the expectation of that given the
   * variance's path (Romano and Touzi, "Contingent claims and market completeness in a stochastic volatility model", 1997).
   */
  terminalClaim(expiry: number, strike: number, sign: Sign, asset: number, cash: number): Row {
    const forward = this.terminalSpot(expiry);
    const { conditioning, logRatio } = this.simulated;
    const known = this.at(conditioning?.logForward ?? logRatio, expiry);
    // With no variance Black's formula is the payoff itself.
    const variance = conditioning ? this.at(conditioning.variance, expiry) : this.zeros;
    const k = Math.log(strike / this.curve.forward(expiry));
    return this.shared(`claim ${expiry} ${strike} ${sign} ${asset} ${cash}`, () => (out) => {
      kernel.black(out, forward, known, variance, k, sign, asset, cash);
    });
  }

  /** For a `continuous` payoff: the chance that spot never reaches the barrier, given the path's nodes. */
  survival(barrier: number, sign: Sign, expiry: number): Row {
    return this.shared(`survival ${barrier} ${sign} ${expiry}`, () =>
      this.sweep(kernel.survive, 1, barrier, sign, expiry),
    );
  }

  /** For a `continuous` payoff: the highest or lowest spot from now to expiry. */
  extreme(sign: Sign, expiry: number): Row {
    const spot = this.curve.forward(0);
    const height = this.shared(`height ${sign} ${expiry}`, () => this.sweep(kernel.reach, 0, spot, sign, expiry));
    return this.exponential(height, spot, sign);
  }

  /** Runs an operation of extremes.as.ts over the steps to expiry, with heights measured from `level`. */
  private sweep(
    operation: typeof kernel.reach,
    start: number,
    level: number,
    sign: Sign,
    expiry: number,
  ): (out: Row) => void {
    const { times, jumps, variance, skew, logRatio, noise } = this.simulated;
    const heights = times
      .filter((time) => time <= expiry)
      .map((time) => sign * Math.log(this.curve.forward(time) / level));
    return (out) => {
      kernel.fill(out, start);
      for (let step = 0; step < heights.length - 1; step++) {
        if (operation === kernel.reach) noise.drawForStep(step);
        // Jumps come last and first in turn, so that the errors in their timing cancel.
        const early = step % 2 === 0 ? this.zeros : rowAt(jumps, step);
        const late = step % 2 === 0 ? rowAt(jumps, step) : this.zeros;
        operation(
          out,
          rowAt(logRatio, step),
          early,
          late,
          rowAt(variance, step),
          sign,
          heights[step],
          heights[step + 1],
          rowAt(skew, step),
        );
      }
    };
  }

  private at(series: Row, time: number): Row {
    const node = this.nodes.get(time);
    if (node === undefined) throw new Error(`The time ${time} is not among the payoff's dates`);
    return rowAt(series, node);
  }

  private shared(key: string, prepare: () => (out: Row) => void): Row {
    const known = this.rows.get(key);
    if (known !== undefined) return known;
    const fill = prepare();
    const row = this.workspace.rows();
    this.rows.set(key, row);
    this.tasks.push(() => fill(row));
    return row;
  }
}

export function geometricForward(curve: Curve, dates: readonly number[]): number {
  return Math.exp(dates.reduce((sum, time) => sum + Math.log(curve.forward(time)), 0) / dates.length);
}
