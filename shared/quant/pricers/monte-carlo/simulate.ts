import { groupBy, thinned } from "../../../core/numerics/lists.ts";
import { type Curve, Paths, type Simulated } from "./paths.ts";
import type { Payoff } from "./payoff.ts";
import type { Process } from "./process.ts";
import { newTrack, Stages } from "./stages.ts";
import { BLOCK, kernel, type Row, viewOf, Workspace } from "./workspace.ts";

/** Independent scrambles. The scatter of their means is the standard error. */
export const REPLICATES = 32;

/** One expectation to estimate. Those with the same process share paths, and all share their random numbers. */
export interface Measurement {
  process: Process;
  curve: Curve;
  payoff: Payoff;
}

/**
 * Sums over one replicate's paths of the products of (1, payoff, …controls), as a lower triangle: the count, Σ payoff,
 * Σ payoff², Σ control, and so on.
 */
export type Sums = number[];
/** Indexed by measurement, and then by the model's level. */
export type Tally = Sums[][];

/** Some paths of one replicate. `start` is a multiple of BLOCK. */
export interface Batch {
  replicate: number;
  start: number;
  end: number;
}

/** Shares out the paths of a run from `start` to `end`. `start` is a multiple of REPLICATES·BLOCK. */
export function batchesOf(start: number, end: number): Batch[] {
  return Array.from({ length: REPLICATES }, (_, replicate) => ({
    replicate,
    start: start / REPLICATES,
    end: Math.floor((end + replicate) / REPLICATES),
  }));
}

/** Makes the function that adds a block's first `count` paths to a payoff's sums. */
function adderOf(payoff: Payoff, paths: Paths, ones: Row, spare: Row): (sums: Sums, count: number) => void {
  const value = payoff.value(paths);
  const rows = [ones, typeof value === "number" ? value : spare, ...payoff.controls.map(({ row }) => row(paths))];
  const view = viewOf(spare);
  return (sums, count) => {
    if (typeof value !== "number") for (let path = 0; path < count; path++) view[path] = value(path);
    sums[0] += count;
    for (let i = 1, entry = 1; i < rows.length; i++) {
      for (let j = 0; j <= i; j++) sums[entry++] += kernel.dot(rows[i], rows[j], count);
    }
  };
}

/** Simulates the batches and returns a tally for each. Memory depends on the times and the payoffs, not on the paths. */
export function simulate(
  times: readonly number[],
  measurements: readonly Measurement[],
  seed: number,
  batches: readonly Batch[],
): Tally[] {
  const workspace = new Workspace();
  const stages = new Stages(times, workspace);
  const { noise } = stages;
  const [{ process }] = measurements;
  const isConditioned = ({ payoff }: Measurement): boolean => process.conditional && payoff.terminal === true;
  const track = newTrack(workspace, times.length, measurements.some(isConditioned));
  const needsSpot = !measurements.every(isConditioned);
  const isWatched = measurements.some(({ payoff }) => payoff.continuous);
  const [ones, spare] = [workspace.rows(), workspace.rows()];
  kernel.fill(ones, 1);

  const groups = groupBy([...measurements.keys()], (index) => measurements[index].process);
  const passes = process.levels.flatMap(({ stride }, level) =>
    [...groups].map(([own, members]) => {
      const stage = stages.stageOf({ asset: 0, process: own, stride, start: 0, track, needsSpot, isWatched });
      const simulated: Simulated = { ...track, times: thinned(times, stride), hasHeavyTail: own.hasHeavyTail, noise };
      return { level, simulated, members, advance: own.stepper(stage) };
    }),
  );
  const program = passes.map(({ level, simulated, members, advance }) => {
    const views = [...groupBy(members, (index) => measurements[index].curve)].map(([curve, indices]) => {
      const paths = new Paths(simulated, curve, workspace.remainder());
      return {
        paths,
        adders: indices.map((index) => ({ index, add: adderOf(measurements[index].payoff, paths, ones, spare) })),
      };
    });
    return { level, advance, views };
  });

  return batches.map(({ replicate, start, end }) => {
    const tally = measurements.map(({ payoff: { controls } }) =>
      process.levels.map(() => new Array(((controls.length + 2) * (controls.length + 3)) / 2).fill(0)),
    );
    noise.scramble(seed, replicate);
    for (let first = start; first < end; first += BLOCK) {
      noise.draw(first);
      stages.refresh();
      for (const { level, advance, views } of program) {
        advance();
        for (const { paths, adders } of views) {
          paths.refresh();
          for (const { index, add } of adders) add(tally[index][level], Math.min(BLOCK, end - first));
        }
      }
    }
    return tally;
  });
}

export function addTallies(a: Tally, b: Tally): Tally {
  return a.map((levels, index) => levels.map((sums, level) => sums.map((sum, entry) => sum + b[index][level][entry])));
}
