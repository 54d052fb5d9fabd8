// Nodes in the log of spot over today's, crowded around today's spot and each barrier, with a node on each barrier.
import { clamp } from "../../../core/numerics/statistics.ts";

/** Nodes are evenly spaced within about `width` of `centre`, and geometrically beyond. */
export interface Cluster {
  centre: number;
  width: number;
}

/** From the node before, Newton's method reaches the next to rounding in fewer than this. */
const NEWTON_STEPS = 8;

export class BarrierMesh {
  /** On the first level. */
  readonly cells: number;
  private readonly anchors: readonly number[];
  private readonly clusters: readonly Cluster[];
  private readonly counts: number[];

  /** `anchors` rise from one end to the other, and each is a node on every level. */
  constructor(anchors: readonly number[], clusters: readonly Cluster[], cells: number) {
    this.anchors = anchors;
    this.clusters = clusters;
    const places = anchors.map((anchor) => this.placeOf(anchor));
    const spacing = (places[places.length - 1] - places[0]) / cells;
    this.counts = places.slice(1).map((place, i) => Math.max(Math.round((place - places[i]) / spacing), 2));
    this.cells = this.counts.reduce((sum, count) => sum + count);
  }

  /** The node of an anchor. */
  nodeOf(anchor: number, level: number): number {
    return level * this.counts.slice(0, this.anchors.indexOf(anchor)).reduce((sum, count) => sum + count, 0);
  }

  nodes(level: number): number[] {
    const { anchors } = this;
    const nodes = [anchors[0]];
    this.counts.forEach((count, piece) => {
      const [first, last] = [this.placeOf(anchors[piece]), this.placeOf(anchors[piece + 1])];
      for (let cell = 1; cell < level * count; cell++) {
        const place = first + ((last - first) * cell) / (level * count);
        const before = nodes[nodes.length - 1];
        let x = before;
        for (let step = 0, miss = 1; step < NEWTON_STEPS && Math.abs(miss) > 1e-9; step++) {
          miss = place - this.placeOf(x);
          x = clamp(x + miss / this.densityAt(x), (before + x) / 2, (x + anchors[piece + 1]) / 2);
        }
        nodes.push(x);
      }
      nodes.push(anchors[piece + 1]);
    });
    return nodes;
  }

  /** The coordinate in which nodes are evenly spaced. */
  private placeOf(x: number): number {
    return this.clusters.reduce((sum, { centre, width }) => sum + Math.asinh((x - centre) / width), 0);
  }

  private densityAt(x: number): number {
    return this.clusters.reduce((sum, { centre, width }) => sum + 1 / Math.sqrt((x - centre) ** 2 + width ** 2), 0);
  }
}
