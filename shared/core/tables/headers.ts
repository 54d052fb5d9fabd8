// Ways to know a header among the titles above it and the rows below it.
import { isBlank } from "./cells.ts";
import { isDateOrClock } from "./instants.ts";
import { isNumber } from "./numbers.ts";
import type { Head, HeaderPlace } from "./table.ts";

/** No title names so many columns, so the search stops at a row that does. */
const SURELY_A_HEADER = 4;
/** Rows of units or tickers that may stand between a header and its figures. */
const MAX_SUBHEADINGS = 2;

/**
 * The row that names the most columns, if it names at least two. `meaningOf` gives "" for a cell that names none.
 * `named` is that count, less the numbers in the row: a title such as "Low,201.6,High,201.84" has them between its names.
 */
export function headerByNames(
  heads: readonly Head[],
  meaningOf: (cell: string) => string,
): (HeaderPlace & { named: number }) | undefined {
  let best: (HeaderPlace & { named: number }) | undefined;
  for (const head of heads) {
    for (const [at, cells] of head.rows.entries()) {
      const toBeat = best?.named ?? 1;
      if (cells.length <= toBeat || toBeat >= SURELY_A_HEADER) continue;
      const meanings = new Set(cells.map(meaningOf));
      meanings.delete("");
      const named = meanings.size - cells.filter((cell) => /\d/.test(cell) && isNumber(cell)).length;
      if (named > toBeat) best = { head, at, named };
    }
  }
  return best;
}

/** A number, a date or a time of day. A name such as "SPX500" is none, though it could be an amount in a currency. */
export function isFigure(cell: string): boolean {
  return /\d/.test(cell) && ((isNumber(cell) && !/^\s*[A-Z]{3}\d+\s*$/.test(cell)) || isDateOrClock(cell));
}

/** The header of a table of figures whose names may be any: the first row with the most names that has figures under it. */
export function headerAboveFigures(heads: readonly Head[]): HeaderPlace | undefined {
  let best: (HeaderPlace & { score: number }) | undefined;
  for (const head of heads) {
    const filled = [...head.rows.entries()].filter(([, cells]) => cells.some((cell) => cell.trim()));
    const figures = filled.map(([, cells]) => cells.map(isFigure));
    for (const [i, [at, cells]] of filled.entries()) {
      const first = figures.findIndex((row, j) => j > i && j <= i + 1 + MAX_SUBHEADINGS && row.includes(true));
      const isName = cells.map((cell, column) => !isBlank(cell) && !figures[i][column]);
      if (first < 0 || !isName.some((named, column) => named && figures[first][column])) continue;
      const names = isName.filter(Boolean).length;
      // A title, unlike a header, has few names over many figures, or values between its names.
      const fits = figures[first].lastIndexOf(true) <= cells.findLastIndex((cell) => cell.trim());
      const score = names + (fits ? 0.5 : 0) + (names === 1 && first === i + 1 ? 0.25 : 0);
      if (score > (best?.score ?? 0)) best = { head, at, score };
      // What follows two rows of figures is the table's own.
      if (fits && names > 1 && !figures[i].includes(true) && figures[first + 1]?.includes(true)) break;
    }
  }
  return best;
}
