import { cached, firstAtLeast } from "../../../core/numerics/lists.ts";
import { type Amount, type Corridor, option, type Path, type Sign, sumOf } from "../../products/payoff.ts";
import { amountOf, levelOf, single, type Underlying } from "../../products/underlying.ts";
import { type Book, type Curve, drawsExtremes, keyOf, type Trade } from "./book.ts";
import { Graph, type Node } from "./graph.ts";
import type { Track } from "./process.ts";
import { type Row, rowAt } from "./workspace.ts";

/** Where a block's paths lie. */
export interface Simulated {
  times: readonly number[];
  /** For each asset. */
  tracks: readonly Track[];
  /** For each step, χ² draws with two degrees of freedom, which are independent of the paths. */
  draws(): Row;
}

/** Builds the graph of a book's payoffs on one grid. It leaves the curves open, so one graph serves every scenario. */
export class Paths {
  readonly graph = new Graph();
  /** How a scenario's curves set each of the graph's variables. */
  readonly variables: ((curves: readonly Curve[]) => number)[] = [];
  readonly book: Book;
  readonly simulated: Simulated;
  readonly drawsExtremes: boolean;
  private readonly paths = new Map<string, SimulatedPath>();

  constructor(book: Book, simulated: Simulated) {
    this.book = book;
    this.simulated = simulated;
    this.drawsExtremes = drawsExtremes(book);
  }

  of(underlying: Underlying): SimulatedPath {
    return cached(this.paths, keyOf(underlying), () => new SimulatedPath(this, underlying));
  }

  variable(read: (curves: readonly Curve[]) => number): Amount {
    return this.graph.variable(this.variables.push(read) - 1);
  }
}

function byTime(make: (time: number) => Amount): (time: number) => Amount {
  const known = new Map<number, Amount>();
  return (time) => cached(known, time, () => make(time));
}

/** A level near an asset's forwards. */
function referenceOf({ assets, trades }: Book, asset: number): number {
  const isLive = ({ underlying, payoff }: Trade): boolean => payoff.expiry > 0 && underlying.assets.includes(asset);
  const expiry = assets[asset].spot === undefined && trades.find(isLive)?.payoff.expiry;
  return expiry ? assets[asset].curve.forward(expiry) : (assets[asset].spot ?? 1);
}

/** One underlying's path. A height is the log of spot over a fixed reference, so that it keeps its digits. */
class SimulatedPath implements Path {
  private readonly paths: Paths;
  private readonly graph: Graph;
  private readonly times: readonly number[];
  private readonly underlying: Underlying;
  /** That of its first asset. */
  private readonly asset: number;
  private readonly track: Track;
  /** Empty for a single asset. */
  private readonly parts: SimulatedPath[];
  private readonly reference: number;
  private readonly running = new Map<string, Amount[]>();

  constructor(paths: Paths, underlying: Underlying) {
    this.paths = paths;
    this.graph = paths.graph;
    this.times = paths.simulated.times;
    this.underlying = underlying;
    this.asset = underlying.assets[0];
    this.track = paths.simulated.tracks[this.asset];
    this.parts = underlying.kind === "single" ? [] : underlying.assets.map((asset) => paths.of(single(asset)));
    const references = underlying.assets.map((asset) => referenceOf(paths.book, asset));
    this.reference = levelOf(underlying, references);
  }

  constant(value: number): Amount {
    return this.graph.literal(value);
  }

  readonly discount = byTime((time) => this.paths.variable((curves) => curves[this.asset].discount(time)));

  private readonly forward = byTime((time) => this.paths.variable((curves) => curves[this.asset].forward(time)));

  private readonly forwardHeight = byTime((time) =>
    this.paths.variable((curves) => Math.log(curves[this.asset].forward(time) / this.reference)),
  );

  readonly spot = byTime((time): Amount => {
    if (this.parts.length === 0) return this.at(this.track.logRatio, time).expTimes(this.forward(time));
    const spots = this.parts.map((part) => part.spot(time));
    return amountOf(this.underlying, spots);
  });

  private readonly height = byTime((time): Amount => {
    if (this.parts.length > 0) return this.spot(time).over(this.reference).log();
    return this.at(this.track.logRatio, time).plus(this.forwardHeight(time));
  });

  average(dates: readonly number[]): Amount {
    return sumOf(this, dates.map(this.spot)).times(1 / dates.length);
  }

  geometricAverage(dates: readonly number[]): Amount {
    if (dates.length === 1) return this.spot(dates[0]);
    const height = sumOf(this, dates.map(this.height)).times(1 / dates.length);
    return height.exp().times(this.reference);
  }

  logReturn(start: number, end: number): Amount {
    return this.height(end).minus(this.height(start));
  }

  /** The spot at expiry, or its expectation given the vol's path. */
  terminalSpot(expiry: number): Amount {
    const { conditioning } = this;
    return conditioning ? this.at(conditioning.logForward, expiry).expTimes(this.forward(expiry)) : this.spot(expiry);
  }

  terminalOption(expiry: number, strike: number, sign: Sign): Amount {
    // A put is bounded, so parity gives a call under a heavy tail with an error that can be trusted.
    if (sign === 1 && this.parts.length === 0 && this.paths.book.assets[this.asset].process.hasHeavyTail(expiry))
      return this.terminalOption(expiry, strike, -1).plus(this.forward(expiry).minus(strike));
    return this.conditionalClaim(expiry, strike, sign, sign, -sign * strike) ?? option(this.spot(expiry), strike, sign);
  }

  terminalDigital(expiry: number, strike: number, sign: Sign): Amount {
    return (
      this.conditionalClaim(expiry, strike, sign, 0, 1) ?? this.spot(expiry)[sign === 1 ? "atLeast" : "atMost"](strike)
    );
  }

  survival({ lower, upper }: Corridor, start: number, end: number): Amount {
    // The two barriers are taken as independent within a step, which the time step keeps far shorter than a crossing.
    return this.clearOf(lower, -1, start, end).times(this.clearOf(upper, 1, start, end));
  }

  extreme(sign: Sign, start: number, end: number): Amount {
    return this.greatestHeight(sign, start, end).times(sign).exp().times(this.reference);
  }

  nodeBefore(time: number): number {
    const node = firstAtLeast(this.times, time);
    return this.times[this.times[node] > time ? node - 1 : node];
  }

  private get conditioning(): Track["conditioning"] {
    return this.parts.length === 0 ? this.track.conditioning : undefined;
  }

  /**
   * The expectation, given the vol's path, of asset·spot + cash if spot ends beyond the strike: Romano and Touzi,
   * "Contingent claims and market completeness in a stochastic volatility model" (1997).
   */
  private conditionalClaim(
    expiry: number,
    strike: number,
    sign: Sign,
    asset: number,
    cash: number,
  ): Amount | undefined {
    const { conditioning } = this;
    if (!conditioning) return undefined;
    const height = this.at(conditioning.logForward, expiry).plus(this.forwardHeight(expiry));
    const variance = this.at(conditioning.variance, expiry);
    const k = Math.log(strike / this.reference);
    return this.graph.call("black", this.terminalSpot(expiry), height, variance, k, sign, asset, cash);
  }

  private clearOf(level: number | undefined, sign: Sign, start: number, end: number): Amount {
    if (level === undefined) return this.constant(1);
    const height = Math.log(level / this.reference);
    const isClear = (greatest: Amount): Amount => greatest.atLeast(sign * height).complement();
    if (this.paths.drawsExtremes) return isClear(this.greatestHeight(sign, start, end));
    return this.sweep(`survival ${level} ${sign}`, isClear(this.height(start).times(sign)), start, end, (soFar, step) =>
      this.graph.call("survive", soFar, ...this.bridge(step), sign, height),
    );
  }

  private greatestHeight(sign: Sign, start: number, end: number): Amount {
    return this.sweep(`extreme ${sign}`, this.height(start).times(sign), start, end, (soFar, step) => {
      const draws = this.graph.input(rowAt(this.paths.simulated.draws(), step));
      return this.graph.call("reach", soFar, ...this.bridge(step), sign, draws);
    });
  }

  /** A statistic that is carried from step to step, so that trades with different expiries share it. */
  private sweep(
    name: string,
    first: Amount,
    start: number,
    end: number,
    next: (soFar: Amount, step: number) => Amount,
  ): Amount {
    const [from, to] = [this.nodeAt(start), this.nodeAt(end)];
    const series = cached(this.running, `${name} ${from}`, () => [first]);
    for (let step = from + series.length - 1; step < to; step++) series.push(next(series[step - from], step));
    return series[to - from];
  }

  /** A step as extremes.as.ts takes it. Of several assets, jumps count as part of the diffusion. */
  private bridge(step: number): Amount[] {
    const ends = [this.times[step], this.times[step + 1]];
    // Every path starts on its forward.
    const zeros = this.graph.input(this.track.logRatio);
    if (this.parts.length > 0) return [...ends.map(this.height), zeros, zeros, this.jointVariance(step, ends), zeros];
    const [jumps, variance, skew] = (["jumps", "variance", "skew"] as const).map((name) => this.over(name, step));
    // Jumps come last and first in turn, so that the errors in their timing cancel.
    return [...ends.map(this.height), ...(step % 2 === 0 ? [zeros, jumps] : [jumps, zeros]), variance, skew];
  }

  /** The variance of a step of several assets' level, with each asset's share of it taken at both ends. */
  private jointVariance(step: number, ends: readonly number[]): Amount {
    const { kind, weights, assets } = this.underlying;
    const shares = this.parts.map((part, i) => {
      const shareAt = (time: number): Amount => {
        const [own, whole] = [part.spot(time).times(weights[i]), this.spot(time)];
        return kind === "basket" ? own.over(whole) : kind === "worst-of" ? own.atMost(whole) : own.atLeast(whole);
      };
      return sumOf(this, ends.map(shareAt));
    });
    const variances = this.parts.map((part) => part.over("variance", step));
    const { loadings } = this.paths.book;
    if (kind !== "basket" || !loadings) {
      const weighted = shares.map((share, i) => share.times(variances[i]));
      return sumOf(this, weighted).over(sumOf(this, shares));
    }
    const deviations = shares.map((share, i) => share.times(variances[i].sqrt()));
    const squares = loadings[0].flatMap((_, factor) => {
      const loaded = deviations.flatMap((each, i) =>
        loadings[assets[i]][factor] ? each.times(loadings[assets[i]][factor]) : [],
      );
      return sumOf(this, loaded).times(sumOf(this, loaded));
    });
    return sumOf(this, squares).over(ends.length ** 2);
  }

  private over(series: "jumps" | "variance" | "skew", step: number): Amount {
    return this.graph.input(rowAt(this.track[series], step));
  }

  private at(series: Row, time: number): Node {
    return this.graph.input(rowAt(series, this.nodeAt(time)));
  }

  private nodeAt(time: number): number {
    const node = firstAtLeast(this.times, time);
    if (this.times[node] !== time) throw new Error(`The time ${time} is not among the payoff's dates`);
    return node;
  }
}
