import { countBelow } from "../../../core/numerics/lists.ts";
import { type LocalVolatility, shiftedBy } from "../local-volatility.ts";

/** Heston's variance: dv = kappa·(theta − v) dt + sigma·√v dZ, where Z has correlation rho with spot's noise. */
export interface SquareRootVariance {
  v0: number;
  kappa: number;
  theta: number;
  sigma: number;
  rho: number;
}

/** A model as finite differences see it. Spot's variance is the local one, times the random one if there is one. */
export interface Diffusion {
  local: LocalVolatility;
  random?: SquareRootVariance;
  /** Where vega is not that of the local vol or of √v0: `local` once the model's vol has risen by this much. */
  shiftVol?(shift: number): LocalVolatility;
}

/** Once the model's vol, the one that vega moves, has risen by this much. */
export function withVolShift({ local, random, shiftVol }: Diffusion, shift: number): Diffusion {
  if (shiftVol) return { local: shiftVol(shift), random };
  if (random) return { local, random: { ...random, v0: (Math.sqrt(random.v0) + shift) ** 2 } };
  return { local: shiftedBy(local, shift) };
}

export function constantVariance(variance: number): LocalVolatility {
  return { times: [], variances: (_years, _logMoneyness, into) => into.fill(variance) };
}

/** The mean of exp(−kappa·t) up to a time, times that time. */
export function decayedTime({ kappa }: SquareRootVariance, years: number): number {
  return kappa > 0 ? -Math.expm1(-kappa * years) / kappa : years;
}

/** The expected variance, averaged up to a time. */
export function meanVariance(variance: SquareRootVariance, years: number): number {
  return variance.theta + ((variance.v0 - variance.theta) * decayedTime(variance, years)) / years;
}

/** Local variances at some points, averaged over intervals of time. Each stretch is asked for once, if taken in turn. */
export class LocalVariances {
  readonly means: Float64Array;
  private readonly local: LocalVolatility;
  private readonly points: Float64Array;
  private readonly latest: Float64Array;
  private latestStretch = -1;
  private isOneStretch = false;

  constructor(local: LocalVolatility, points: Float64Array) {
    this.local = local;
    this.points = points;
    this.means = new Float64Array(points.length);
    this.latest = new Float64Array(points.length);
  }

  /** To be called when the points have been moved. */
  forget(): void {
    this.latestStretch = -1;
  }

  /** Sets `means` for an interval, going back from its end. Returns whether they changed. */
  average(start: number, end: number): boolean {
    const { local, means, latest } = this;
    const { times } = local;
    let stretch = countBelow(times, end);
    const isOneStretch = stretch === 0 || times[stretch - 1] <= start;
    if (isOneStretch && this.isOneStretch && stretch === this.latestStretch) return false;
    this.isOneStretch = isOneStretch;
    means.fill(0);
    for (let until = end; until > start; stretch--) {
      const from = stretch > 0 ? Math.max(times[stretch - 1], start) : start;
      if (stretch !== this.latestStretch) local.variances((from + until) / 2, this.points, latest);
      this.latestStretch = stretch;
      const share = (until - from) / (end - start);
      for (let i = 0; i < means.length; i++) means[i] += share * latest[i];
      until = from;
    }
    return true;
  }
}
