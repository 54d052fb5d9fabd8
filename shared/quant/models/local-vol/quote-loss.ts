// What it costs to miss the quotes at one expiry. A quote pulls gently towards its middle and hard into its spread, and
// both pulls level off with distance, so that a stale quote is outvoted by its neighbours. Prices can only rise with
// the expiry, so the quotes of the next few expiries vote too, against any price that is above their own.
import type { Span } from "../../market/surface.ts";
import type { ForwardStep, TimeValues } from "./forward-equation.ts";
import { SPLINE_ORDER } from "./spline.ts";
import type { Targets } from "./targets.ts";
import type { WingFloor } from "./wing-floors.ts";

/** A miss of over this many times the noise counts by its size, no longer by its square. */
const HUBER_SCALE = 2;
/** A spread says more than its middle does, so the middle of one counts for less than a mark. */
const MID_WEIGHT = 0.5;
/** The hard pull begins at this share of the half-spread, and is strong enough to hold most quotes short of its edge. */
const SPREAD = { inner: 0.7, weight: 30 };
/** An expiry's own quotes outvote those of one later expiry, but not those of two. */
const LATER_VOTE = 0.6;

/** Less 1, it is the pseudo-Huber loss up to a factor: quadratic within the noise, and linear beyond it. */
const huberHypotenuse = (error: number): number => Math.sqrt(1 + (error * error) / HUBER_SCALE ** 2);

export class QuoteLoss {
  /** Without them the loss is convex, which brings a poor start near the quotes. */
  heedsSpreads = false;
  /** The nodes that the loss depends on, after `evaluate`. */
  from = 0;
  to = 0;
  private readonly targets: Targets;
  private readonly own: Span;
  private readonly wingFloors: readonly WingFloor[];
  /** At the start of the stretch, of this expiry's quotes and then of the later ones. */
  private readonly earlierPrices: Float64Array;

  /** The later quotes are those from the end of `own` up to `laterEnd`. */
  constructor(targets: Targets, own: Span, laterEnd: number, { values }: TimeValues, wingFloors: readonly WingFloor[]) {
    [this.targets, this.own, this.wingFloors] = [targets, own, wingFloors];
    this.earlierPrices = targets.pricesToday.slice(own.start, laterEnd);
    for (let i = own.start; i < laterEnd; i++) this.earlierPrices[i - own.start] = this.priceAt(i, values);
  }

  /** A quote's price, once the nodes have gained this much. */
  priceAt(quote: number, gain: Float64Array): number {
    const { nodes, nodeWeights: weights } = this.targets;
    const node = nodes[quote];
    const offset = SPLINE_ORDER * quote;
    return (
      this.earlierPrices[quote - this.own.start] +
      weights[offset] * gain[node] +
      weights[offset + 1] * gain[node + 1] +
      weights[offset + 2] * gain[node + 2] +
      weights[offset + 3] * gain[node + 3]
    );
  }

  /** The loss after a solved step, whose `slope` and `curvature` it fills as iteratively reweighted least squares. */
  evaluate(step: ForwardStep): number {
    const { gain } = step;
    const { nodes, mids, floors, logMids, midScales, spreadCentres, spreadScales, weights } = this.targets;
    const { start, end } = this.own;
    this.from = this.to = nodes[start];
    let loss = 0;
    for (let i = start; i < start + this.earlierPrices.length; i++) {
      const price = this.priceAt(i, gain);
      if (i >= end && price <= mids[i]) continue;
      const vote = i < end ? 1 : LATER_VOTE;
      const floored = Math.max(price, 0) + floors[i];
      const logPrice = Math.log(floored);

      const error = (logPrice - logMids[i]) * midScales[i];
      const hypotenuse = huberHypotenuse(error);
      const weight = vote * weights[i] * (spreadScales[i] > 0 ? MID_WEIGHT : 1);
      loss += 2 * HUBER_SCALE ** 2 * weight * (hypotenuse - 1);
      const midShare = (weight * midScales[i]) / hypotenuse;
      let pull = midShare * error;
      let stiffness = midShare * midScales[i];

      // Cauchy's loss on the distance past the inner part of the spread.
      const place = (logPrice - spreadCentres[i]) * spreadScales[i];
      const excess = (i < end ? Math.abs(place) : place) - SPREAD.inner;
      if (this.heedsSpreads && excess > 0) {
        loss += vote * SPREAD.weight * Math.log(1 + excess * excess);
        const share = (vote * SPREAD.weight * spreadScales[i]) / (1 + excess * excess);
        pull += share * Math.sign(place) * excess;
        stiffness += share * spreadScales[i];
      }

      this.addSlopes(step, i, pull / floored, stiffness / (floored * floored));
    }

    for (const { quote, logPrice, scale } of this.wingFloors) {
      const floored = Math.max(this.priceAt(quote, gain), 0) + floors[quote];
      const error = (Math.log(floored) - logPrice) * scale;
      if (error >= 0) continue;
      const hypotenuse = huberHypotenuse(error);
      loss += 2 * HUBER_SCALE ** 2 * (hypotenuse - 1);
      const slope = scale / floored;
      this.addSlopes(step, quote, (slope * error) / hypotenuse, (slope * slope) / hypotenuse);
    }
    return loss;
  }

  /** Spreads half a loss's slope and curvature in a quote's price over the nodes that give that price. */
  private addSlopes({ slope, curvature }: ForwardStep, quote: number, pull: number, stiffness: number): void {
    const { nodes, nodeWeights } = this.targets;
    const node = nodes[quote];
    if (node < this.from) this.from = node;
    if (node + SPLINE_ORDER - 1 > this.to) this.to = node + SPLINE_ORDER - 1;
    for (let j = 0; j < SPLINE_ORDER; j++) {
      const share = nodeWeights[SPLINE_ORDER * quote + j];
      slope[node + j] += pull * share;
      for (let l = j; l < SPLINE_ORDER; l++)
        curvature[SPLINE_ORDER * (node + j) + l - j] += stiffness * share * nodeWeights[SPLINE_ORDER * quote + l];
    }
  }
}
