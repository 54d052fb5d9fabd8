// What is evolved: the caller's parameters, a formula or a network. Each plans its search once, and opens it in every task.
import type { IslandSettings, Search, SearchState } from "../../core/solvers/archipelago.ts";
import type { Scored } from "../../core/solvers/evolution.ts";
import { quoted, someOf } from "../../core/tables/cells.ts";
import { InputError } from "../../errors.ts";
import type { Conclusion } from "./conclusion.ts";
import { History } from "./history.ts";
import type { ColumnSource, Objective } from "./objective.ts";
import type { Goal } from "./scoring.ts";
import { type Split, splitOf } from "./split.ts";

export interface Brief {
  source: ColumnSource;
  objective: Objective;
  budgetSeconds: number;
  seed: number;
}

/** What a job pins at its submission, as JSON. */
export interface Plan {
  facts: unknown;
  split: Split;
  /** The dataset's columns that candidates may read. */
  columns: string[];
  settings: IslandSettings;
}

export interface OpenEvolver<Genome, Best extends Scored<Genome>, Found> {
  search: Search<Genome, Best>;
  conclude(state: SearchState<Genome, Best>): Promise<Conclusion<Found>>;
}

/**
 * The share of a budget that the search's count of work may fill. The count is in nanoseconds of the machine of
 * docs/performance.md. The rest is for compiling, for the folds, and for slower machines.
 */
export const SEARCH_SHARE = 0.7;
/** An island's epoch is one task. */
export const LONGEST_EPOCH_SECONDS = 15;

export function requireColumn(
  { names }: ColumnSource,
  name: string,
  place: readonly [string, ...(string | number)[]],
): void {
  if (names.includes(name)) return;
  throw new InputError(
    "invalid-request",
    `The dataset has no column of numbers ${quoted(name)}; it has ${someOf(names)}`,
    place,
  );
}

/** What a row is judged against is no input, unless it is a series, whose past is known. */
export function answersOf({ lookAhead, columns }: Objective): readonly string[] {
  return lookAhead === 0 ? columns : [];
}

/** What the objective learns of the searched rows, and the names of the inputs that it derives. */
export async function studied({ source, objective }: Brief): Promise<{ goal: Goal; derived: string[] }> {
  for (const name of objective.columns) requireColumn(source, name, ["objective"]);
  const history = new History(source, objective, objective.columns);
  const { stretch } = await history.sample(splitOf(source.rows, objective, 0).searched, 0);
  const facts = objective.study(stretch);
  return { goal: { objective, facts }, derived: Object.keys(objective.open(stretch, facts).inputs) };
}

/** The dataset's columns among some names. A name must not stand for two things. */
export function datasetColumns(
  source: ColumnSource,
  derived: readonly string[],
  names: readonly string[],
  place: readonly [string],
): string[] {
  const twice = names.find((name) => derived.includes(name) && source.names.includes(name));
  if (twice === undefined) return [...new Set(names)].filter((name) => !derived.includes(name));
  throw new InputError(
    "invalid-request",
    `The objective has an input of its own named ${twice}: rename the dataset's column`,
    place,
  );
}
