import { cached, groupBy, thinned } from "../../../core/numerics/lists.ts";
import { type Book, type Dynamics, schemeOf, type Trade } from "./book.ts";
import { controlAmounts } from "./controls.ts";
import { DaysBetween } from "./days-between.ts";
import type { Node } from "./graph.ts";
import type { Levels, Process, Track } from "./process.ts";
import { Paths } from "./simulated-path.ts";
import { clearTrack, newTrack, Stages, trackFrom } from "./stages.ts";
import type { Batch, Tally } from "./tally.ts";
import { type Tape, tapeMaker } from "./tape.ts";
import { BLOCK, Workspace } from "./workspace.ts";

/** A state of the world in which to value a book. All scenarios of a simulation share their random numbers. */
export interface Scenario {
  assets: readonly Dynamics[];
  /** A node of the grid until which spot follows its forward. The processes start there, with their clocks at 0. */
  start?: number;
  /** A node until which the Brownian motions are reflected. In one simulation, these two are all the same time. */
  mirroredUntil?: number;
}

export interface Valuation {
  scenario: Scenario;
  /** Positions in the book. */
  trades: readonly number[];
}

export interface Sampling {
  seed: number;
  batches: readonly Batch[];
  /** Without them, a trade has one column and no products. */
  withControls: boolean;
}

/** One valuation on one level. */
interface Pass {
  level: number;
  scenario: Scenario;
  tape: Tape;
  variables: Float32Array;
  totals: { address: number; values: Float64Array };
  /** How many of the tape's positions are each trade's sums, and how many after those are its products. */
  counts: { sums: number; products: number }[];
}

export function levelsOf(scenarios: readonly Scenario[]): Levels {
  return schemeOf(scenarios.flatMap(({ assets }) => assets.map(({ process }) => process))).levels;
}

/** What the valuations ask of one asset's paths. */
function demandsOn(asset: number, trades: readonly Trade[], valuations: readonly Valuation[]) {
  const own = trades.filter(({ underlying, payoff }) => payoff.expiry > 0 && underlying.assets.includes(asset));
  const processes = new Set(valuations.map(({ scenario }) => scenario.assets[asset].process));
  const canCondition = [...processes].every((process) => process.conditional);
  const isConditioned = ({ payoff, underlying }: Trade): boolean =>
    canCondition && payoff.terminal === true && underlying.kind === "single";
  return {
    isUsed: own.length > 0,
    isShared: processes.size > 1,
    isConditioned: own.some(isConditioned),
    needsSpot: !own.every(isConditioned),
    isWatched: own.some(({ payoff }) => payoff.continuous),
  };
}

function passesOf(
  paths: Paths,
  level: number,
  valuations: readonly Valuation[],
  withControls: boolean,
  workspace: Workspace,
): Pass[] {
  const { graph, book } = paths;
  const totalsOf = new Map<number, { sums: Node[]; products: Node[] }>();
  for (const index of valuations.flatMap(({ trades }) => trades)) {
    cached(totalsOf, index, () => {
      const trade = book.trades[index];
      const columns = [
        trade.payoff.value(paths.of(trade.underlying)),
        ...(withControls ? controlAmounts(paths, trade) : []),
      ];
      const pairs = withControls
        ? columns.flatMap((a, i) => columns.slice(0, i + 1).map((b) => graph.total(a, b)))
        : [];
      return { sums: columns.map((column) => graph.total(column)), products: pairs };
    });
  }
  const makeTape = tapeMaker(graph, paths.variables.length, workspace);
  const tapes = new Map<string, Tape>();
  return valuations.map(({ scenario, trades }) => {
    const own = trades.map((index) => totalsOf.get(index) as { sums: Node[]; products: Node[] });
    const tape = cached(tapes, `${trades}`, () =>
      makeTape(own.flatMap(({ sums, products }) => [...sums, ...products])),
    );
    const curves = scenario.assets.map(({ curve }) => curve);
    const variables = Float32Array.from(paths.variables, (read) => read(curves));
    const counts = own.map(({ sums, products }) => ({ sums: sums.length, products: products.length }));
    return { level, scenario, tape, variables, totals: workspace.doubles(tape.size), counts };
  });
}

/** The sums and products in the order of a tally, from each level's passes. */
function readTotals(passes: readonly Pass[][]): { sums: number[]; products: number[] } {
  const [sums, products]: number[][] = [[], []];
  passes[0].forEach(({ counts }, valuation) => {
    let first = 0;
    for (const count of counts) {
      for (const { tape, totals } of passes.map((level) => level[valuation])) {
        for (let i = 0; i < count.sums + count.products; i++)
          (i < count.sums ? sums : products).push(totals.values[tape.positions[first + i]]);
      }
      first += count.sums + count.products;
    }
  });
  return { sums, products };
}

/** What is done to the motions before a scenario's paths are simulated. */
const changeFor = ({ start, mirroredUntil }: Scenario) => (start ? "fold" : mirroredUntil ? "mirror" : undefined);
/** A mirror keeps all that a fold reads, but not the other way round. */
const CHANGES = [undefined, "mirror", "fold"];

/** The passes in the order of those changes, and so that those that share their paths come together. */
function inOrder(passes: readonly Pass[]): Pass[] {
  const numbers = new Map<Process, number>();
  const pathsOf = ({ level, scenario: { assets, start, mirroredUntil } }: Pass): string =>
    `${level} ${start} ${mirroredUntil} ${assets.map(({ process }) => cached(numbers, process, () => numbers.size))}`;
  const rankOf = ({ scenario }: Pass): number => CHANGES.indexOf(changeFor(scenario));
  return [...groupBy(passes, pathsOf).values()].flat().sort((a, b) => rankOf(a) - rankOf(b));
}

/**
 * Simulates the batches. The tally runs through the valuations, and for each through its trades. Memory depends on the
 * times and the payoffs, not on the paths.
 */
export function simulate(
  book: Book,
  times: readonly number[],
  valuations: readonly Valuation[],
  sampling: Sampling,
): Tally {
  const workspace = new Workspace();
  const stages = new Stages(times, workspace, book.loadings);
  const levels = levelsOf(valuations.map(({ scenario }) => scenario));
  const valued = [...new Set(valuations.flatMap(({ trades }) => trades))].map((index) => book.trades[index]);
  const demands = book.assets.map((_, asset) => demandsOn(asset, valued, valuations));
  const tracks = demands.map(({ isUsed, isConditioned }) =>
    newTrack(workspace, isUsed ? times.length : 1, isConditioned),
  );
  const passes = levels.map(({ stride }, level) => {
    const paths = new Paths(book, { times: thinned(times, stride), tracks, draws: () => stages.extremeDraws() });
    return passesOf(paths, level, valuations, sampling.withControls, workspace);
  });

  const stepperOf = (asset: number, process: Process, stride: number, start: number, track: Track): (() => void) => {
    const { needsSpot, isWatched, isShared } = demands[asset];
    const stage = stages.stageOf({
      asset,
      process,
      stride,
      start,
      needsSpot,
      isWatched,
      track: trackFrom(track, start / stride),
    });
    const step = process.stepper(stage);
    return () => {
      clearTrack(track, start / stride, isWatched && isShared ? times.length : 0);
      step();
    };
  };
  // An asset's paths are simulated again only when a pass needs others than those that lie in its track.
  const held: { process: Process; timing: string }[] = [];
  const program = inOrder(passes.flat()).flatMap(({ level, scenario, tape, variables, totals }, i, all) => {
    const { assets, start = 0, mirroredUntil } = scenario;
    const tasks: ((count: number) => void)[] = [];
    const change = changeFor(scenario);
    if (change && (i === 0 || change !== changeFor(all[i - 1].scenario))) {
      const days = new DaysBetween(times, mirroredUntil ?? start, valued, workspace);
      tasks.push(() => stages.changeMotions((motion) => days[change](motion)));
    }
    const timing = `${level} ${start} ${mirroredUntil}`;
    assets.forEach(({ process }, asset) => {
      if (!demands[asset].isUsed || (held[asset]?.process === process && held[asset].timing === timing)) return;
      held[asset] = { process, timing };
      tasks.push(stepperOf(asset, process, levels[level].stride, times.indexOf(start), tracks[asset]));
    });
    return [...tasks, (count: number) => tape.run(variables, totals.address, count)];
  });

  let pooled = readTotals(passes).products;
  const batches = sampling.batches.map(({ replicate, start, end }) => {
    for (const { totals } of passes.flat()) totals.values.fill(0);
    stages.noise.scramble(sampling.seed, replicate);
    for (let first = start; first < end; first += BLOCK) {
      stages.draw(first);
      for (const task of program) task(Math.min(BLOCK, end - first));
    }
    const { sums, products } = readTotals(passes);
    pooled = pooled.map((total, i) => total + products[i]);
    return { replicate, paths: end - start, sums };
  });
  return { batches, products: pooled };
}
