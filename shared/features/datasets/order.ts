// Whether a dataset's rows follow each other in time.
import { ambiguous, quoted } from "../../core/tables/cells.ts";
import { isoOf } from "../../core/tables/instants.ts";
import type { InputError } from "../../errors.ts";
import type { Recipe, Stamp } from "./documents.ts";

/** A line, for a message. The part is named only in a dataset of several. */
export const lineOf = (line: number, part?: number): string => `line ${line}${part ? ` of part ${part}` : ""}`;

export function timeText({ columns, timeAt = 0 }: Recipe, value: number): string {
  return columns[timeAt].kind === "time" ? isoOf(value) : String(value);
}

/** The time from one row of the file to the next, which is negative if they are out of order. */
export const stepOf = ({ newestFirst }: Recipe, above: number, below: number): number =>
  newestFirst ? above - below : below - above;

/** `isFirstStep` says that no earlier rows were in the right order, so that the whole file may be the wrong way round. */
export function outOfOrder(
  recipe: Recipe,
  above: number,
  below: Stamp,
  part?: number,
  isFirstStep = false,
): InputError {
  const column = quoted(recipe.columns[recipe.timeAt as number].name);
  const fault = `Times are out of order: on ${lineOf(below.line, part)}, ${column} goes from ${timeText(recipe, above)} to ${timeText(recipe, below.value)}`;
  const reverse =
    isFirstStep && !recipe.newestFirst ? "Set newestFirst=true if the file runs backwards; or sort" : "Sort";
  return ambiguous(`${fault}. ${reverse} the rows, or set time=none if their order is not one of time`, "time");
}
