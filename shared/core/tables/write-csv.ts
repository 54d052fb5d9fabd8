import Papa from "papaparse";

export type CsvCell = string | number | boolean | undefined;

/** A spreadsheet runs text that begins so, even after spaces, and in East Asian locales in full width too. */
const FORMULA_START = /^\s*[=+\-@＝＋－＠]/;
/** Control characters drive a terminal or end a row early, and the marks of direction reorder what a reader sees. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

function safeCell(cell: CsvCell): CsvCell {
  if (typeof cell === "number") return Number.isFinite(cell) ? cell : undefined;
  if (typeof cell !== "string") return cell;
  return cell.replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * CSV (RFC 4180) that is safe to open or print. Text that a spreadsheet would run gets an apostrophe first, and a control
 * character is spelt out, as \u001b. Pass numbers as numbers, which keep their sign; NaN and undefined are empty cells.
 */
export function writeCsv(header: readonly string[], rows: readonly (readonly CsvCell[])[]): string {
  const cells = [header, ...rows].map((row) => row.map(safeCell));
  // A spreadsheet set to another separator would otherwise find a formula in the middle of a cell.
  const quotes = (cell: CsvCell): boolean => typeof cell === "string" && cell.includes(";");
  return `${Papa.unparse(cells, { escapeFormulae: FORMULA_START, quotes })}\r\n`;
}
