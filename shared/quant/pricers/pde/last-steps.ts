import type { Grid, Stepper } from "./grid.ts";

/**
 * Steps a grid, and gives the time slope of its gap from the last two steps. The pricing equation would give it from the
 * curvature across the variances, which jumps where exercise begins: on so few lines, that can get even its sign wrong.
 */
export class LastSteps implements Stepper {
  readonly nodes: number;
  readonly lines: number;
  private readonly grid: Grid;
  private readonly smoothUntil: number;
  private readonly gaps: { time: number; gap: number }[] = [];

  /** It reads the steps that end by `smoothUntil`, of which there must be one. */
  constructor(grid: Grid, smoothUntil: number) {
    this.nodes = grid.nodes;
    this.lines = grid.lines;
    this.grid = grid;
    this.smoothUntil = smoothUntil;
  }

  step(start: number, end: number): void {
    if (end <= this.smoothUntil) this.gaps.push({ time: end, gap: this.grid.read(true).price });
    this.grid.step(start, end);
  }

  timeSlope(): number {
    const today = this.grid.read(true).price;
    const [near, far] = this.gaps.toReversed().map(({ time, gap }) => ({ time, slope: (today - gap) / time }));
    return far ? (near.slope * far.time - far.slope * near.time) / (far.time - near.time) : near.slope;
  }
}
