// The search for a formula or a network.
import { constantOf } from "../../core/expressions/steps.ts";
import { sampleOf } from "../../core/numerics/lists.ts";
import { clamp } from "../../core/numerics/statistics.ts";
import { type IslandSettings, searchInTurn } from "../../core/solvers/archipelago.ts";
import { InputError } from "../../errors.ts";
import { FORMULAS } from "./breeding/formulas.ts";
import { type Inputs, inputsOf } from "./breeding/inputs.ts";
import { NETWORKS } from "./breeding/networks.ts";
import type { Elite } from "./breeding/population.ts";
import { shapeOf } from "./breeding/simplify.ts";
import { type Breeding, treeSpecies } from "./breeding/species.ts";
import { type Candidate, candidateSize, input, inputTree, rescalable, ruleOf, sum, term } from "./breeding/sum.ts";
import { EXACT, tidied, tuned } from "./breeding/tuning.ts";
import { conclude } from "./conclusion.ts";
import {
  answersOf,
  type Brief,
  datasetColumns,
  LONGEST_EPOCH_SECONDS,
  type OpenEvolver,
  type Plan,
  requireColumn,
  SEARCH_SHARE,
  studied,
} from "./evolver.ts";
import type { Finalist } from "./finalists.ts";
import { History, SAMPLE_ROWS } from "./history.ts";
import type { Objective } from "./objective.ts";
import { Scoring } from "./scoring.ts";
import { splitOf } from "./split.ts";

const GRAMMARS = { formula: FORMULAS, network: NETWORKS };

export interface BredRequest {
  kind: keyof typeof GRAMMARS;
  inputs?: readonly string[];
}

export interface BredPlan extends Plan {
  inputs: Inputs;
  /** How many of the searched rows the candidates are scored on. */
  sampled: number;
  /** The work of one island's epoch. */
  nanoseconds: number;
}

export const MAX_INPUTS = 50;
/** A window is at most this long, and fits this many times into the table. */
const [LONGEST_WINDOW, WINDOWS_PER_TABLE] = [500, 20];
/** An exponential mean, the longest to forget, has lost all that float32 can hold after so many windows. */
const WINDOWS_REMEMBERED = 9;
const EPOCHS = { usual: 8, shortestSeconds: 0.1 };
const ISLANDS = { fewest: 2, most: 64, seconds: 20 };
const MOST_FINALISTS = 16;
const REFIT_ITERATIONS = 8;
/** Below this cost a fit needs more digits than float32 has. */
const CLOSE_FIT = 1e-5;

/** The objective's starts. */
export function founderOf({ outputs }: Objective): Candidate {
  return outputs.map(({ start }) => {
    const value = constantOf(inputTree(start));
    // Zero itself would not be fitted.
    return value === undefined ? sum(0, term(1, input(start))) : sum(value || Number.MIN_VALUE);
  });
}

export function finalistOf(found: Candidate): Finalist<Candidate> {
  return {
    found,
    rule: ruleOf(found),
    size: candidateSize(found),
    refitted(fitter, isLast) {
      const fitted = tuned(fitter, found, REFIT_ITERATIONS);
      return finalistOf(fitted.fit.cost === Infinity ? found : isLast ? tidied(fitter, fitted) : fitted.candidate);
    },
  };
}

function settingsOf({ budgetSeconds, seed }: Brief): { settings: IslandSettings; nanoseconds: number } {
  const islands = clamp(2 * Math.round(budgetSeconds / ISLANDS.seconds), ISLANDS.fewest, ISLANDS.most);
  const seconds = (SEARCH_SHARE * budgetSeconds) / islands;
  const generations = Math.ceil(clamp(EPOCHS.usual, seconds / LONGEST_EPOCH_SECONDS, seconds / EPOCHS.shortestSeconds));
  const settings = { islands, population: 1, generations, epochLength: 1, polishes: 0, seed, warmStart: false };
  return { settings, nanoseconds: (1e9 * seconds) / generations };
}

/** Rows for a search on exact data, and those added for each unit of the ratio of noise to signal. */
const SAMPLE = { fewest: 128, perNoise: 4000 };
const PILOT = { rows: 256, nanoseconds: 4e7 };

/** Where rows stand alone, a few hundred show an exact formula, and noise needs more. A short pilot search tells which. */
async function sampleSize(
  history: History,
  plan: Plan,
  breeding: Omit<Breeding, "span" | "nanoseconds">,
): Promise<number> {
  const { searched } = plan.split;
  const { isSeries, lookAhead } = history.objective;
  if (isSeries || lookAhead > 0 || searched.to - searched.from <= PILOT.rows) return SAMPLE_ROWS;
  const span = await history.sample(searched, 0, PILOT.rows);
  const species = [treeSpecies({ ...breeding, grammar: FORMULAS, span, nanoseconds: PILOT.nanoseconds })];
  const { problems } = await searchInTurn({ species, settings: { ...plan.settings, islands: 1, generations: 1 } });
  const scoring = new Scoring(breeding.goal, "float32", await history.sample(searched, 0, 8 * PILOT.rows));
  const unexplained = Math.min(1, ...problems[0].minima.map(({ point }) => scoring.cost(ruleOf(point))));
  return Math.ceil(Math.min(SAMPLE.fewest + (SAMPLE.perNoise * unexplained ** 2) / (1 - unexplained), SAMPLE_ROWS));
}

/** Float32 holds the squares of sizes up to the first, and of their inverses. It sees no change under the second share of a size. */
const [LARGEST_SIZE, SMALLEST_CHANGE] = [1e15, 1e-6];

/** Refuses a column that a search in float32 would be blind to, rather than report that there was nothing to find. */
function checkScale(name: string, values: Float64Array, isInFloat32: boolean): void {
  const [low, high] = [Math.min, Math.max].map((extreme) => values.reduce((a, b) => extreme(a, b)));
  const size = Math.max(-low, high);
  if (size > LARGEST_SIZE || (size > 0 && size < 1 / LARGEST_SIZE)) {
    throw new InputError(
      "invalid-request",
      `${name} is of the size ${size.toPrecision(2)}, and a search takes sizes from 1e-15 to 1e15: rescale it`,
      ["datasetId"],
    );
  }
  if (isInFloat32 && high > low && high - low < SMALLEST_CHANGE * size) {
    throw new InputError("invalid-request", `${name} changes by under a millionth of its size: subtract its level`, [
      "datasetId",
    ]);
  }
}

export async function planBreeding(brief: Brief, request: BredRequest): Promise<BredPlan> {
  const { source, objective } = brief;
  const { goal, derived } = await studied(brief);
  const isAnswer = (name: string): boolean => answersOf(objective).includes(name);
  const wanted = request.inputs ?? (derived.length > 0 ? [] : source.names.filter((name) => !isAnswer(name)));
  for (const [index, name] of wanted.entries()) {
    if (!derived.includes(name)) requireColumn(source, name, ["inputs", index]);
    if (isAnswer(name))
      throw new InputError("invalid-request", `${name} is the target, so it cannot be an input`, ["inputs", index]);
  }
  const columns = datasetColumns(source, derived, wanted, ["inputs"]);
  if (columns.length + derived.length === 0 || columns.length > MAX_INPUTS) {
    throw new InputError(
      "invalid-request",
      `A search takes from 1 to ${MAX_INPUTS} inputs, and there are ${columns.length}: list them in inputs`,
      ["inputs"],
    );
  }

  const isRolling = objective.isSeries && columns.length > 0;
  const longestWindow = isRolling ? clamp(Math.floor(source.rows / WINDOWS_PER_TABLE), 3, LONGEST_WINDOW) : 0;
  const split = splitOf(source.rows, objective, longestWindow);
  const history = new History(source, objective, [...objective.columns, ...columns]);
  const { stretch } = await history.sample(split.searched, 0);
  for (const name of history.names) checkScale(name, stretch.columns[name], isAnswer(name) || columns.includes(name));
  const inputs = inputsOf(
    Object.fromEntries(columns.map((name) => [name, stretch.columns[name]])),
    derived,
    longestWindow,
  );
  const plan = { facts: goal.facts, split, columns, inputs, ...settingsOf(brief) };
  return {
    ...plan,
    sampled: await sampleSize(history, plan, { goal, grammar: FORMULAS, inputs, founder: founderOf(objective) }),
  };
}

export async function openBreeding(
  { source, objective }: Brief,
  { kind }: BredRequest,
  plan: BredPlan,
): Promise<OpenEvolver<Candidate, Elite, Candidate>> {
  const { facts, split, inputs, settings, nanoseconds } = plan;
  const goal = { objective, facts };
  const history = new History(source, objective, [...objective.columns, ...plan.columns]);
  const span = await history.sample(split.searched, WINDOWS_REMEMBERED * inputs.longestWindow, plan.sampled);
  const founder = founderOf(objective);
  return {
    search: {
      species: [treeSpecies({ goal, span, grammar: GRAMMARS[kind], inputs, founder, nanoseconds })],
      settings,
      enough: EXACT,
    },
    conclude({ problems: [{ minima, best }], evaluations }) {
      const baseline = finalistOf(founder);
      // Rescaling the starts is no search, so it need not earn its place as a bred term must.
      const rivals = [founder.map(rescalable), ...sampleOf(minima, MOST_FINALISTS).map(({ point }) => point)];
      const shapes = new Map(rivals.map((rival) => [shapeOf(rival), rival]));
      shapes.delete(shapeOf(founder));
      const study = { history, goal, split, precision: best.cost < CLOSE_FIT ? "float64" : "float32" } as const;
      return conclude(study, [baseline, ...[...shapes.values()].map(finalistOf)], baseline, evaluations);
    },
  };
}
