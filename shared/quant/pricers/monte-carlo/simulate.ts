import { groupBy, thinned } from "../../../core/numerics/lists.ts";
import { type Dynamics, stepLengths } from "./dynamics.ts";
import { Noise } from "./noise.ts";
import { type Curve, Paths, type Simulated } from "./paths.ts";
import type { Payoff } from "./payoff.ts";
import { BLOCK, floats, kernel, type Row, Workspace } from "./workspace.ts";

/** Independent scrambles. The scatter of their means is the standard error. */
export const REPLICATES = 32;

/** One expectation to estimate. Those with the same variant share paths, and all share their random numbers. */
export interface Measurement {
  variant: unknown;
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
  return (sums, count) => {
    if (typeof value !== "number") for (let path = 0; path < count; path++) floats[(spare >> 2) + path] = value(path);
    sums[0] += count;
    for (let i = 1, entry = 1; i < rows.length; i++) {
      for (let j = 0; j <= i; j++) sums[entry++] += kernel.dot(rows[i], rows[j], count);
    }
  };
}

/** Simulates the batches and returns a tally for each. Memory depends on the times and the payoffs, not on the paths. */
export function simulate(
  dynamics: Dynamics,
  times: readonly number[],
  measurements: readonly Measurement[],
  seed: number,
  batches: readonly Batch[],
): Tally[] {
  const workspace = new Workspace();
  const series = (): Row => workspace.rows(times.length);
  const noise = new Noise(times, workspace);
  const steps = { known: series(), own: series(), total: series(), jumps: series() };
  floats.fill(0, steps.jumps / 4, steps.jumps / 4 + times.length * BLOCK);
  const driver = dynamics.driver({ times, steps, noise, workspace });

  const isConditioned = ({ payoff }: Measurement): boolean => dynamics.conditional && payoff.terminal === true;
  const conditioning = measurements.some(isConditioned) ? { known: series(), own: series() } : undefined;
  const spotNoise = measurements.every(isConditioned) ? undefined : noise.motion();
  const [logRatio, ones, spare] = [series(), workspace.rows(), workspace.rows()];
  kernel.fill(ones, 1);

  const variants = groupBy([...measurements.keys()], (index) => measurements[index].variant);
  const passes = dynamics.levels.flatMap(({ stride }, level) => {
    const nodes = thinned(times, stride);
    const perTime = workspace.table(stepLengths(nodes).map((years) => 1 / years));
    return [...variants].map(([variant, members]) => {
      const hasHeavyTail = (years: number): boolean => dynamics.hasHeavyTail(variant, years);
      const simulated: Simulated = {
        times: nodes,
        steps,
        logRatio,
        conditioning,
        leverage: dynamics.leverage,
        hasHeavyTail,
        noise,
      };
      const step = driver.stepper(variant, level);
      const advance = (): void => {
        step();
        if (spotNoise) kernel.walk(logRatio, perTime, nodes.length - 1, stride, steps.known, steps.own, spotNoise);
        if (!conditioning) return;
        kernel.cumulate(conditioning.known, steps.known, nodes.length - 1);
        kernel.cumulate(conditioning.own, steps.own, nodes.length - 1);
      };
      return { level, simulated, members, advance };
    });
  });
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
      dynamics.levels.map(() => new Array(((controls.length + 2) * (controls.length + 3)) / 2).fill(0)),
    );
    noise.scramble(seed, replicate);
    for (let first = start; first < end; first += BLOCK) {
      noise.draw(first);
      driver.advance();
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
