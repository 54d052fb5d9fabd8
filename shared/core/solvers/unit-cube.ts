import { clamp } from "../numerics/statistics.ts";

export interface Bounds {
  lower: readonly number[];
  upper: readonly number[];
}

/** The free coordinates of a box, each scaled to run from 0 to 1. Equal bounds fix a coordinate. */
export class UnitCube {
  readonly dimension: number;
  private readonly bounds: Bounds;
  private readonly free: number[];

  constructor(bounds: Bounds) {
    this.bounds = bounds;
    this.free = [...bounds.lower.keys()].filter((i) => bounds.lower[i] < bounds.upper[i]);
    this.dimension = this.free.length;
  }

  toBox(unit: readonly number[]): number[] {
    const { lower, upper } = this.bounds;
    const point = [...lower];
    this.free.forEach((i, slot) => {
      point[i] = clamp((1 - unit[slot]) * lower[i] + unit[slot] * upper[i], lower[i], upper[i]);
    });
    return point;
  }

  fromBox(point: readonly number[]): number[] {
    const { lower, upper } = this.bounds;
    return this.free.map((i) => clamp((point[i] - lower[i]) / (upper[i] - lower[i]), 0, 1));
  }
}
