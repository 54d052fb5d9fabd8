// Reads the rows of a table as numbers. Text with no quotation marks is read where it lies, with no string made for a
// cell, which is several times as fast as splitting it.
import type { Row } from "./cells.ts";
import type { ColumnKind, TableFormat } from "./columns.ts";
import { instantReader, readClock } from "./instants.ts";
import { MARK_CODES, NUMBER_READERS, plainDecimal } from "./numbers.ts";
import { readRows, type TableBody } from "./table.ts";

/** A batch's cells die young, and so cost the garbage collector least. */
const BATCH_CHARACTERS = 65_536;

/** Gives NaN for a cell that is blank or unreadable. The cell is the text from `from` up to `to`. */
type CellReader = (text: string, from: number, to: number) => number;

function cellReader(kind: ColumnKind, { decimal, dateOrder }: TableFormat): CellReader {
  if (kind === "text") return () => 0;
  if (kind === "time") return instantReader(dateOrder);
  const read = kind === "clock" ? readClock : NUMBER_READERS[decimal];
  return (text, from, to) => read(text.slice(from, to)) ?? Number.NaN;
}

/**
 * Puts each row's numbers in `figures`, and calls `visit`. A cell that gives no number is NaN, and one in a column of
 * text is 0. `visit` gets the row's cells only if some gave no number, or if it has more than the header.
 */
export function readFigures(
  body: TableBody,
  format: TableFormat,
  figures: Float64Array,
  visit: (line: number, cells?: string[]) => void,
): void {
  const readers = format.columns.map(({ kind }) => cellReader(kind, format));
  function readRow({ line, cells }: Row): void {
    let isWhole = cells.length === readers.length;
    for (let at = 0; at < readers.length; at++) {
      const cell = cells[at] ?? "";
      figures[at] = readers[at](cell, 0, cell.length);
      if (Number.isNaN(figures[at])) isWhole = false;
    }
    visit(line, isWhole ? undefined : cells);
  }
  if (Array.isArray(body) || body.text.includes('"')) {
    readRows(body, (rows) => rows.forEach(readRow), BATCH_CHARACTERS);
    return;
  }

  const { text, delimiter } = body;
  const mark = MARK_CODES[format.decimal];
  let nextDelimiter = -1;
  const isNumber = format.columns.map(({ kind }) => kind === "number");
  for (let start = 0, line = body.firstLine; start < text.length; line++) {
    const end = text.indexOf("\n", start) + 1 || text.length + 1;
    let from = start;
    let column = 0;
    let isWhole = true;
    while (from < end) {
      // The search for a delimiter may run past the line's end, so its result is kept until it has been passed.
      if (nextDelimiter < from) nextDelimiter = (text.indexOf(delimiter, from) + 1 || text.length + 1) - 1;
      const to = Math.min(nextDelimiter, end - 1);
      if (column < readers.length) {
        const plain = isNumber[column] ? plainDecimal(text, from, to, mark) : Number.NaN;
        figures[column] = Number.isNaN(plain) ? readers[column](text, from, to) : plain;
        if (Number.isNaN(figures[column])) isWhole = false;
      } else if (to > from) isWhole = false;
      column++;
      from = to + 1;
    }

    if (isWhole && column >= readers.length) visit(line);
    else if (from > start + 1) {
      const cells = text.slice(start, from - 1).split(delimiter);
      if (cells.some((cell) => cell.trim())) readRow({ line, cells });
    }
    start = from;
  }
}
