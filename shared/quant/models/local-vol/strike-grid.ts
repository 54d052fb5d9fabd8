// The strikes on which Dupire's equation is solved, on a forward of 1. Each node's probability is spread over a
// triangle, so a price is a cubic B-spline whose control points are the nodes' prices. That keeps convexity in the
// strike and order in time (Schoenberg's variation-diminishing spline: de Boor, "A practical guide to splines", ch. XI).
import { FURTHEST_STRIKE } from "./parameters.ts";
import { SPLINE_ORDER } from "./spline.ts";

/** The step in asinh(k / scale). Vols are then within about 0.1% of the diffusion's own, out to three deviations. */
const STEP = 0.04;
/** Nodes beyond each end, which only shape the splines. */
const MARGIN = 3;

export class StrikeGrid {
  readonly size: number;
  /** The node at the forward. */
  readonly centre: number;
  /** Each is the mean of its triangle. */
  readonly strikes: Float64Array;
  readonly logStrikes: Float64Array;
  /** One over the distance to the next node. */
  readonly couplings: Float64Array;
  /** A node's price grows at its probability times its variance, over this. */
  readonly cells: Float64Array;
  /** The triangles' peaks. */
  private readonly peaks: Float64Array;

  /** Nodes are evenly spaced within `scale` of the forward, in log-strike, and ever wider beyond. */
  constructor(scale: number) {
    this.centre = Math.ceil(Math.asinh(FURTHEST_STRIKE / scale) / STEP) + MARGIN;
    this.size = 2 * this.centre + 1;
    const { size, centre } = this;
    const all = new Float64Array(5 * size);
    const [peaks, strikes, logStrikes, couplings, cells] = [0, 1, 2, 3, 4].map((i) =>
      all.subarray(i * size, (i + 1) * size),
    );
    const meanAtCentre = (1 + 2 * Math.cosh(scale * Math.sinh(STEP))) / 3;
    for (let i = 0; i <= centre; i++) {
      const ratio = Math.exp(scale * Math.sinh(STEP * i));
      peaks[centre + i] = ratio / meanAtCentre;
      peaks[centre - i] = 1 / ratio / meanAtCentre;
    }
    for (let node = 0; node < size; node++) {
      strikes[node] = (peaks[Math.max(node - 1, 0)] + peaks[node] + peaks[Math.min(node + 1, size - 1)]) / 3;
      logStrikes[node] = Math.log(strikes[node]);
    }
    strikes[centre] = 1;
    for (let node = 1; node < size - 1; node++) {
      couplings[node] = 1 / (strikes[node + 1] - strikes[node]);
      cells[node] = (strikes[node + 1] - strikes[node - 1]) / strikes[node] ** 2;
    }
    [this.peaks, this.strikes, this.logStrikes, this.couplings, this.cells] = [
      peaks,
      strikes,
      logStrikes,
      couplings,
      cells,
    ];
  }

  /** The nodes whose prices can move. */
  get first(): number {
    return MARGIN;
  }

  get last(): number {
    return this.size - 1 - MARGIN;
  }

  /** The first of the four nodes that give the price at a strike, found by walking from those of a strike nearby. */
  nodeBelow(strike: number, nearby: number): number {
    let node = nearby;
    while (node > 1 && this.peaks[node + 1] > strike) node--;
    while (node + SPLINE_ORDER + 1 < this.size && this.peaks[node + 2] <= strike) node++;
    return node;
  }

  /** Writes those nodes' weights in the price at `offset`, by the recurrence of Cox and de Boor; or in a derivative. */
  weights(node: number, strike: number, into: Float64Array, offset: number, derivative = 0): void {
    const { peaks } = this;
    into[offset] = 1;
    for (let degree = 1; degree < SPLINE_ORDER; degree++) {
      const differentiates = degree >= SPLINE_ORDER - derivative;
      let carried = 0;
      for (let i = 0; i < degree; i++) {
        const low = peaks[node + 2 + i - degree];
        const high = peaks[node + 2 + i];
        const share = into[offset + i] / (high - low);
        into[offset + i] = carried + share * (differentiates ? -degree : high - strike);
        carried = share * (differentiates ? degree : strike - low);
      }
      into[offset + degree] = carried;
    }
  }

  /** What the option that is out of the money at `k` pays at a node's strike, if it is exercised now. */
  intrinsic(node: number, k: number): number {
    return Math.max(k >= 0 ? 1 - this.strikes[node] : this.strikes[node] - 1, 0);
  }
}
