// Knows the header of a list of options, or of a matrix of vols.
import { memoized } from "../../../core/tables/cells.ts";
import { headerAboveFigures, headerByNames, isFigure } from "../../../core/tables/headers.ts";
import { isNumber } from "../../../core/tables/numbers.ts";
import type { Head, HeaderPlace, HeaderRule } from "../../../core/tables/table.ts";
import { isExpiryLabel } from "./expiry-label.ts";
import { isAtTheMoney } from "./matrix.ts";
import { headingOf, mayHeadNames } from "./meanings.ts";
import { pillarHeader } from "./pillars/plan.ts";
import type { Reading } from "./reading.ts";
import { symbolReader } from "./symbols.ts";

export type MarketHeader = HeaderPlace & { isMatrix: boolean };

/** A matrix may name two columns, such as its expiries and their forwards. A row that names more heads a list. */
const NAMES_OF_A_LIST = 3;
/** That a sheet holds the quotes: its names are unknown, or known, or those of options, or of options and their quotes. */
const [UNLIKELY, LIKELY, OF_OPTIONS, SURE] = [0, 1, 2, 3];
const MAX_TABLES_ABOVE = 3;
const MAX_STRAYS = 2;
/** A heading may stand between a header and the first symbol. */
const ROWS_TO_A_SYMBOL = 2;

/** Whether a row heads a matrix: strikes or expiries across, and numbers under them. `strays` of its cells may be anything. */
function headsMatrix(cells: readonly string[], below: readonly string[] = [], strays = 0): boolean {
  const filled = cells.filter((cell, i) => i > 0 && cell.trim() !== "");
  const axis = filled.filter((cell) => isNumber(cell) || isExpiryLabel(cell) || isAtTheMoney(cell));
  const numbersBelow = below.filter((cell, i) => i > 0 && isNumber(cell));
  const names = filled.filter((cell) => headingOf(cell) || mayHeadNames(cell));
  return (
    axis.length >= 2 &&
    axis.length + names.length + strays >= filled.length &&
    // Numbers beside dates are a row of a list.
    (axis.every(isExpiryLabel) || axis.every((cell) => isNumber(cell) || !isExpiryLabel(cell))) &&
    numbersBelow.length >= Math.max(2, axis.length / 3) &&
    below.length <= cells.length + 1 &&
    !names.some((cell) => /bid|ask/i.test(cell))
  );
}

/** The first row that heads a matrix, or -1. */
function matrixHeaderIn({ rows }: Head, strays = 0): number {
  const below = (at: number): string[] | undefined => rows.slice(at + 1).find((cells) => cells.join("").trim());
  // A row of vols also looks like a header, so it may not follow a row that is as full of figures.
  const figures = (at: number): number => rows[at]?.filter((cell) => /\d/.test(cell)).length ?? 0;
  // Nor is it the first row of a list whose header is in words that are not known.
  const startsList = (cells: string[], at: number): boolean =>
    isFigure(cells[0] ?? "") &&
    figures(at - 1) === 0 &&
    cells.every((cell, i) => !cell.trim() || rows[at - 1]?.[i]?.trim());
  return rows.findIndex(
    (cells, i) =>
      figures(i - 1) < Math.max(figures(i) / 2, 2) && !startsList(cells, i) && headsMatrix(cells, below(i), strays),
  );
}

/** Whether a header is that of options: it or the row beside it names the strikes, or symbols lie under it. */
function headsOptions({ head: { rows }, at }: HeaderPlace, meaningOf: (cell: string) => string): boolean {
  const namesStrikes = (cells: readonly string[] = []): boolean =>
    cells.some((cell) => /^(strike|moneyness)$/.test(meaningOf(cell)));
  const readSymbol = symbolReader();
  return (
    namesStrikes(rows[at]) ||
    (namesStrikes(rows[at - 1]) && !rows[at - 1].some(isFigure)) ||
    rows.slice(at + 1, at + 1 + ROWS_TO_A_SYMBOL).some((cells) => cells.some(readSymbol))
  );
}

function headsQuotes({ head: { rows }, at }: HeaderPlace, meaningOf: (cell: string) => string): boolean {
  const namesQuotes = rows
    .slice(at, at + 2)
    .some(
      (cells) => !cells.some(isNumber) && cells.some((cell) => /bid|ask|price|last|vol/i.test(meaningOf(cell) || cell)),
    );
  return namesQuotes && rows.slice(at + 1).some((cells) => cells.some(isNumber));
}

/** The header of a list. A small table of the underlying may stand above it, with as many known names. */
function listHeader(
  heads: readonly Head[],
  meaningOf: (cell: string) => string,
): (HeaderPlace & { named: number }) | undefined {
  const first = headerByNames(heads, meaningOf);
  for (let found = first, tried = 0; found && tried <= MAX_TABLES_ABOVE; tried++) {
    const { head, at } = found;
    if (headsOptions(found, meaningOf))
      return { ...found, certainty: headsQuotes(found, meaningOf) ? SURE : OF_OPTIONS };
    const below = headerByNames([{ ...head, rows: head.rows.map((cells, i) => (i > at ? cells : [])) }], meaningOf);
    found = below && { ...below, head };
  }
  return first && { ...first, certainty: LIKELY };
}

/** A header whose names are not known, or none at all. The caller has named its columns, or will be asked to. */
function foreignHeader(heads: readonly Head[], isNamed: boolean): HeaderPlace | undefined {
  const place = headerAboveFigures(heads);
  const names = place?.head.rows[place.at].filter((cell) => cell.trim()) ?? [];
  if (place && !names.some(isFigure) && (isNamed || names.length >= NAMES_OF_A_LIST)) return place;
  const widthOf = ({ rows }: Head): number => rows[0]?.length ?? 0;
  const [widest] = heads.toSorted((a, b) => widthOf(b) - widthOf(a));
  return isNamed ? (place ?? { head: widest, at: -1 }) : undefined;
}

export function marketHeader(reading: Reading): HeaderRule<MarketHeader> {
  const { columns = {} } = reading.options;
  const stated = new Map(Object.entries(columns).map(([name, header]) => [header.toLowerCase(), name]));
  const meaningOf = memoized((cell) =>
    /\p{L}/u.test(cell) ? (stated.get(cell.trim().toLowerCase()) ?? headingOf(cell)?.meaning ?? "") : "",
  );
  const namesStrikes = Object.entries(columns).some(
    ([name, header]) => /strike|symbol|moneyness/i.test(name) && header !== "none",
  );
  return {
    advice:
      "The file needs columns such as expiry, strike, type, bid and ask, or a matrix of vols; name other columns by header or number, such as columns.strike=3 and columns.price=4",
    find(heads) {
      const list = listHeader(heads, meaningOf);
      if (namesStrikes && (list?.certainty ?? UNLIKELY) < OF_OPTIONS) {
        const place = foreignHeader(heads, true);
        if (place) return { ...place, isMatrix: false, certainty: list ? LIKELY : UNLIKELY };
      }
      const hasStrikes = list?.head.rows[list.at].some((cell) => meaningOf(cell) === "strike");
      const pillars = hasStrikes ? undefined : pillarHeader(heads, reading);
      if (pillars) return { ...pillars, isMatrix: false, certainty: SURE };
      // Commas come last here, since a matrix with decimal commas also splits into numbers at them.
      for (const head of list && list.named >= NAMES_OF_A_LIST ? [] : heads.toReversed()) {
        const at = matrixHeaderIn(head);
        const isUnderList = list && list.at < at && list.head.rows[list.at].length >= head.rows[at].length;
        if (at >= 0 && !isUnderList) return { head, at, isMatrix: true, certainty: SURE };
      }
      const place = list ?? foreignHeader(heads, false);
      if (place) return { certainty: UNLIKELY, ...place, isMatrix: false };
      // What is nearly a matrix is taken for one, whose reader then names the column that is in the way.
      const nearly = heads
        .map((head) => ({ head, at: matrixHeaderIn(head, MAX_STRAYS) }))
        .findLast(({ at }) => at >= 0);
      return nearly && { ...nearly, isMatrix: true, certainty: UNLIKELY };
    },
  };
}
