import { brownianBridge, type Split } from "../../../core/numerics/brownian-bridge.ts";
import { Random } from "../../../core/numerics/random.ts";
import { sobolDirections, sobolPoint } from "../../../core/numerics/sobol.ts";
import { BLOCK, kernel, type Row, rowAt, type Workspace } from "./workspace.ts";

/** Later dimensions carry too little variance for Sobol points to pay, and are pseudo-random. */
const SOBOL_DIMENSIONS = 160;

let directions: Int32Array[] | undefined;

/** The random numbers of a block. Each is a function of the seed, the replicate, the path and the dimension alone. */
export class Noise {
  /** The increments of each Brownian motion. */
  readonly motions: Row[] = [];
  private readonly times: readonly number[];
  private readonly workspace: Workspace;
  private readonly bridge: Split[];
  private readonly sobol: { columns: Int32Array; offsets: number }[];
  private readonly leading: Row[] = [];
  private keys = new Int32Array();
  private stream: number[] = [];
  private firstPath = 0;

  constructor(times: readonly number[], workspace: Workspace) {
    this.times = times;
    this.workspace = workspace;
    this.bridge = brownianBridge(times);
    directions ??= sobolDirections(SOBOL_DIMENSIONS);
    this.sobol = directions.map((columns) => {
      const offsets = new Int32Array(BLOCK);
      for (let path = 1; path < BLOCK; path++) {
        offsets[path] = offsets[path & (path - 1)] ^ columns[31 - Math.clz32(path & -path)];
      }
      return { columns, offsets: workspace.table(offsets) };
    });
  }

  /** Adds a Brownian motion, and returns the series of its increments. */
  motion(): Row {
    this.motions.push(this.workspace.rows(this.times.length));
    return this.motions[this.motions.length - 1];
  }

  /** Adds one standard normal for each path, from the best dimensions. */
  normal(): Row {
    this.leading.push(this.workspace.rows());
    return this.leading[this.leading.length - 1];
  }

  /** Moves to an independent scramble. */
  scramble(seed: number, replicate: number): void {
    this.stream = [seed, replicate];
    const random = new Random(seed, replicate);
    this.keys = new Int32Array(2 * (SOBOL_DIMENSIONS + (this.motions.length + 1) * this.times.length));
    for (let i = 0; i < this.keys.length; i++) this.keys[i] = random.uint32();
  }

  draw(firstPath: number): void {
    this.firstPath = firstPath;
    let dimension = 0;
    for (const row of this.leading) {
      this.drawBits(dimension++);
      kernel.toNormals(row, 1);
    }
    for (const series of this.motions) {
      this.drawBits(dimension++);
      kernel.toNormals(series, Math.sqrt(this.times[this.times.length - 1]));
    }
    for (const { first, middle, share, deviation } of this.bridge) {
      for (const series of this.motions) {
        this.drawBits(dimension++);
        kernel.split(rowAt(series, first), rowAt(series, middle), share, 1 - share, deviation);
      }
    }
  }

  /** Fills a series with χ² draws of two degrees of freedom, which are independent of the motions. */
  drawChiSquares(series: Row): void {
    for (let step = 0; step < this.times.length - 1; step++) {
      this.drawBits(this.keys.length / 2 - 1 - step);
      kernel.toChiSquares(rowAt(series, step));
    }
  }

  /** A scalar generator of this block's and this asset's own. */
  random(asset: number): Random {
    return new Random(...this.stream, this.firstPath + asset);
  }

  private drawBits(dimension: number): void {
    const key = this.keys[2 * dimension];
    const otherKey = this.keys[2 * dimension + 1];
    if (dimension < SOBOL_DIMENSIONS) {
      const { columns, offsets } = this.sobol[dimension];
      kernel.drawSobol(offsets, sobolPoint(columns, this.firstPath), key, otherKey);
    } else kernel.drawRandom(this.firstPath, key, otherKey);
  }
}
