// Ways to know a header among the titles above it and the rows below it.
import { isNumber } from "./numbers.ts";
import type { Head, HeaderPlace } from "./table.ts";

/** No title names so many columns, so the search stops at a row that does. */
const SURELY_A_HEADER = 4;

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
