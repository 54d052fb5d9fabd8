// From the rows of one part to its columns, with an account of what was wrong in them.
import { isBlank, quoted, type Row } from "../../core/tables/cells.ts";
import { cellReader } from "../../core/tables/columns.ts";
import { isFigure } from "../../core/tables/headers.ts";
import { InputError } from "../../errors.ts";
import type { Occurrences, PartSummary, Recipe } from "./documents.ts";
import { lineOf, outOfOrder, stepOf } from "./order.ts";

export type RowSource = (visit: (rows: Row[]) => void, characters: number) => void;

export interface ReadPart {
  /** Undefined for a column of text. */
  columns: (Float64Array | undefined)[];
  summary: Omit<PartSummary, "digest" | "endsWithLineBreak">;
}

/** A batch's cells die young, and so cost the garbage collector least. */
const BATCH_CHARACTERS = 65_536;
/** A cell takes two characters, so the largest body holds this many unless its rows are cut short. */
const MAX_CELLS = 2 ** 24;
const FIRST_CAPACITY = 1024;

const never = (): Occurrences => ({ count: 0, line: 0 });

function record(occurrences: Occurrences, line: number): void {
  if (occurrences.count++ === 0) occurrences.line = line;
}

function rangeOf(values: Float64Array | undefined): PartSummary["ranges"][number] {
  let [min, max] = [Infinity, -Infinity];
  for (let row = 0; values && row < values.length; row++) {
    if (values[row] < min) min = values[row];
    if (values[row] > max) max = values[row];
  }
  return min <= max ? [min, max] : null;
}

/** Follows the times of a part's rows, and refuses one that is out of order. */
function timeFollower(
  recipe: Recipe,
  part?: number,
): { times?: PartSummary["times"]; follow(value: number, line: number): void } {
  let longest = 0;
  return {
    follow(value, line) {
      this.times ??= {
        first: { value, line },
        last: { value, line },
        pause: [
          { value, line },
          { value, line },
        ],
      };
      const { last } = this.times;
      const step = stepOf(recipe, last.value, value);
      if (step < 0) throw outOfOrder(recipe, last.value, { value, line }, part, longest === 0);
      if (step > longest) {
        longest = step;
        this.times.pause = [{ ...last }, { value, line }];
      }
      last.value = value;
      last.line = line;
    },
  };
}

/** `part` is given for a dataset of several. */
export function readPart(source: RowSource, recipe: Recipe, part?: number): ReadPart {
  const { header, timeAt, clockAt } = recipe;
  const stored = recipe.columns.flatMap(({ kind }, at) =>
    kind === "text" ? [] : { at, read: cellReader(kind, recipe) },
  );
  const [gaps, texts, headings, dropped] = [header.map(never), never(), never(), never()];
  const follower = timeFollower(recipe, part);
  const values = header.map(() => new Float64Array(0));
  let [rows, capacity, startsWithHeader] = [0, 0, false];

  const refuse = (line: number, fault: string): InputError =>
    new InputError("unreadable-file", `On ${lineOf(line, part)}, ${fault}`);

  function grow(): void {
    if (capacity * stored.length >= MAX_CELLS)
      throw new InputError("too-large", `A part may have at most ${MAX_CELLS} cells: send the table in more parts`);
    capacity = Math.min(Math.max(FIRST_CAPACITY, 2 * capacity), Math.ceil(MAX_CELLS / stored.length));
    for (const { at } of stored) {
      const longer = new Float64Array(capacity);
      longer.set(values[at]);
      values[at] = longer;
    }
  }

  function unreadableCell({ line, cells }: Row, at: number): InputError {
    const { name, kind } = recipe.columns[at];
    const setting = kind === "number" ? "decimal to point or comma" : "dateOrder";
    const remedy = `Correct it, set text=gap to take such cells as gaps, or set ${setting} if it is misread`;
    return refuse(
      line,
      `${quoted(cells[at])} in the column ${quoted(name)} is not a ${kind === "number" ? kind : "time"}. ${remedy}`,
    );
  }

  /** Accounts for a row in which some cell gave no number, and says whether it stays. */
  function keeps(row: Row): boolean {
    const { line, cells } = row;
    const isHeader = header.every((name, at) => name.trim() === (cells[at] ?? "").trim());
    const missing = stored.filter(({ at }) => Number.isNaN(values[at][rows]));
    const unread = missing.filter(({ at }) => !isBlank(cells[at]));
    // In a table of one column, a row of text cannot be told from a bad value.
    if (
      isHeader ||
      (header.length > 1 &&
        !cells.some(isFigure) &&
        cells.some((cell) => !isBlank(cell)) &&
        (rows === 0 || cells.filter((cell) => cell.trim()).length === 1))
    ) {
      if (isHeader) startsWithHeader ||= rows === 0;
      else record(headings, line);
      return false;
    }
    if (unread.length > 0 && recipe.text !== "gap") throw unreadableCell(row, unread[0].at);
    for (const _ of unread) record(texts, line);
    if (recipe.gaps === "drop") record(dropped, line);
    else for (const { at } of missing) record(gaps[at], line);
    return recipe.gaps !== "drop";
  }

  function readRow(row: Row): void {
    const { line, cells } = row;
    if (cells.length > header.length && !cells.slice(header.length).every(isBlank))
      throw refuse(
        line,
        "there are more cells than in the header. Put quotation marks round values that hold the delimiter",
      );
    if (rows === capacity) grow();
    let isWhole = true;
    for (const { at, read } of stored) {
      const value = read(cells[at]) ?? Number.NaN;
      values[at][rows] = value;
      if (Number.isNaN(value)) isWhole = false;
    }
    if (!isWhole && !keeps(row)) return;
    if (timeAt !== undefined) {
      if (clockAt !== undefined) values[timeAt][rows] += 1000 * values[clockAt][rows];
      if (!Number.isNaN(values[timeAt][rows])) follower.follow(values[timeAt][rows], line);
    }
    rows++;
  }

  source((batch) => {
    for (const row of batch) readRow(row);
  }, BATCH_CHARACTERS);

  const columns = recipe.columns.map(({ kind }, at) => (kind === "text" ? undefined : values[at].subarray(0, rows)));
  if (recipe.newestFirst) for (const column of columns) column?.reverse();
  const { times } = follower;
  return {
    columns,
    summary: { rows, startsWithHeader, ranges: columns.map(rangeOf), gaps, texts, headings, dropped, times },
  };
}
