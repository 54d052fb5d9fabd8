import { cached, indices, thinned } from "../../../core/numerics/lists.ts";
import { Noise } from "./noise.ts";
import type { Process, Stage, Track } from "./process.ts";
import { clearRows, kernel, type Row, rowAt, type Workspace } from "./workspace.ts";

/** One asset's part in a simulation. */
export interface Part extends Pick<Stage, "track" | "needsSpot" | "isWatched"> {
  asset: number;
  process: Process;
  stride: number;
  /** The node of the full grid at which the process starts, with its clock at 0. It is a multiple of the stride. */
  start: number;
}

/** Gives each process its stage, and prepares for each block the random numbers that they share. */
export class Stages {
  readonly noise: Noise;
  private readonly times: readonly number[];
  private readonly workspace: Workspace;
  private readonly loadings?: readonly (readonly number[])[];
  private readonly results = new Map<string, unknown>();
  private readonly fills: (() => void)[] = [];

  /** Row a of `loadings` makes the Brownian motion of asset a's spot from independent ones. */
  constructor(times: readonly number[], workspace: Workspace, loadings?: readonly (readonly number[])[]) {
    this.times = times;
    this.workspace = workspace;
    this.loadings = loadings;
    this.noise = new Noise(times, workspace);
  }

  /** Moves to the block that begins with this path. */
  draw(firstPath: number): void {
    this.noise.draw(firstPath);
    for (const fill of this.fills) fill();
  }

  /** Changes each of the block's independent motions in place. */
  changeMotions(change: (increments: Row) => void): void {
    for (const motion of this.noise.motions) change(motion);
    for (const fill of this.fills) fill();
  }

  /** The series from which paths' extremes between their nodes are drawn. */
  extremeDraws(): Row {
    return this.shared("extremes", () => {
      const result = this.workspace.rows(this.times.length);
      return { result, fill: () => this.noise.drawChiSquares(result) };
    });
  }

  stageOf({ asset, process, stride, start, ...rest }: Part): Stage {
    const times = thinned(this.times.slice(start), stride).map((time) => time - this.times[start]);
    const scope = `${asset} ${stride} ${start}`;
    const motion = (which: "vol" | "own"): Row =>
      this.coarsened(rowAt(this.motionOf(asset, which, process, start), start), stride, times.length - 1);
    return {
      ...rest,
      times,
      workspace: this.workspace,
      volMotion: () => motion("vol"),
      ownMotion: () => motion("own"),
      normal: (name) => this.once(`normal ${asset} ${name}`, () => this.noise.normal()),
      random: () => this.noise.random(asset),
      shared: (key, prepare) => this.shared(`${scope} ${key}`, prepare),
    };
  }

  /**
   * With several assets, it is their spots whose motions have the given correlations. Each vol's motion then takes its
   * ρ of its own spot's, and the rest from noise of its own, so that every correlation matrix can be met.
   */
  private motionOf(asset: number, which: "vol" | "own", { spotVolCorrelation }: Process, start: number): Row {
    if (!this.loadings) return this.independent(which, asset);
    const steps = this.times.length - 1;
    const sources = this.loadings[asset].flatMap((weight, other) =>
      weight === 0 ? [] : { series: this.independent("own", other), weights: indices(steps).map(() => weight) },
    );
    const spot = this.blend(sources);
    if (!spotVolCorrelation) return spot;
    const rhos = indices(steps).map((step) =>
      spotVolCorrelation(Math.max((this.times[step] + this.times[step + 1]) / 2 - this.times[start], 0)),
    );
    const rests = rhos.map((rho) => Math.sqrt(1 - rho * rho));
    return this.blend([
      { series: spot, weights: which === "vol" ? rhos : rests },
      { series: this.independent("vol", asset), weights: which === "vol" ? rests : rhos.map((rho) => -rho) },
    ]);
  }

  private independent(which: "vol" | "own", asset: number): Row {
    return this.once(`motion ${which} ${asset}`, () => this.noise.motion());
  }

  /** The sum of some series, each with a weight for each step. */
  private blend(sources: readonly { series: Row; weights: number[] }[]): Row {
    return this.shared(`blend ${JSON.stringify(sources)}`, () => {
      const steps = this.times.length - 1;
      const result = this.workspace.rows(steps);
      const tables = sources.map(({ weights }) => this.workspace.table(weights));
      const fill = (): void => {
        clearRows(result, steps);
        for (const [i, { series }] of sources.entries()) kernel.addWeighted(result, series, tables[i], steps);
      };
      return { result, fill };
    });
  }

  private coarsened(increments: Row, stride: number, steps: number): Row {
    if (stride === 1) return increments;
    return this.shared(`coarse ${increments} ${stride}`, () => {
      const result = this.workspace.rows(steps);
      return { result, fill: () => kernel.coarsen(result, increments, stride, steps) };
    });
  }

  private shared<Result>(key: string, prepare: () => { result: Result; fill(): void }): Result {
    return this.once(key, () => {
      const { result, fill } = prepare();
      this.fills.push(fill);
      return result;
    });
  }

  private once<Result>(key: string, make: () => Result): Result {
    return cached(this.results, key, make) as Result;
  }
}

/** Series of zeros for one asset. */
export function newTrack(workspace: Workspace, nodes: number, isConditioned: boolean): Track {
  const series = (): Row => clearRows(workspace.rows(nodes), nodes);
  return {
    logRatio: series(),
    variance: series(),
    jumps: series(),
    skew: series(),
    conditioning: isConditioned ? { logForward: series(), variance: series() } : undefined,
  };
}

/** The same track, seen from a later node. */
export function trackFrom({ logRatio, variance, jumps, skew, conditioning }: Track, node: number): Track {
  const later = (series: Row): Row => rowAt(series, node);
  return {
    logRatio: later(logRatio),
    variance: later(variance),
    jumps: later(jumps),
    skew: later(skew),
    conditioning: conditioning && {
      logForward: later(conditioning.logForward),
      variance: later(conditioning.variance),
    },
  };
}

/** Keeps paths on their forward until a node, and clears the first rows of the series that a process may leave alone. */
export function clearTrack(
  { logRatio, variance, jumps, skew, conditioning }: Track,
  node: number,
  optionalRows: number,
): void {
  if (node > 0)
    for (const series of [logRatio, variance, ...Object.values(conditioning ?? {})]) clearRows(series, node + 1);
  if (node + optionalRows > 0) for (const series of [jumps, skew]) clearRows(series, Math.max(node, optionalRows));
}
