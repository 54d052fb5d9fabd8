// Finds the table in a file: its delimiter, its header and the title rows above it.
import Papa from "papaparse";
import { InputError } from "../../../errors.ts";
import { findDate, readTenor } from "./date-cells.ts";
import { headingOf } from "./meanings.ts";
import { isNumber } from "./numbers.ts";
import { type FileOptions, memoized, type Row } from "./reading.ts";

export interface Table {
  delimiter: string;
  titles: string[][];
  header: string[];
  rows: Row[];
  isMatrix: boolean;
}

const DELIMITERS = [",", ";", "\t", "|"];
const HEADER_WITHIN_ROWS = 40;
const HEADER_WITHIN_CHARACTERS = 65_536;
const MAX_LINES = 500_000;
const MAX_COLUMNS = 2000;
const LONGEST_HEADER = 300;

export function isExpiryLabel(cell: string): boolean {
  return (readTenor(cell) ?? findDate(cell, "dmy") ?? findDate(cell, "mdy")) !== undefined;
}

/** How many columns a row names, if it can be the header of a list of options. */
function headerScore(cells: readonly string[], meaningOf: (cell: string) => string, named: readonly string[]): number {
  const meanings = new Set(cells.map((cell) => (named.includes(cell.trim().toLowerCase()) ? cell : meaningOf(cell))));
  meanings.delete("");
  // A title such as "Bid,201.6,Ask,201.84" has numbers between its names.
  return meanings.size - cells.filter((cell) => /\d/.test(cell) && isNumber(cell)).length;
}

/** Whether a row heads a matrix: strikes or expiries across, and numbers under them. */
function headsMatrix(cells: readonly string[], below: readonly string[] = []): boolean {
  const axis = cells.filter((cell, i) => i > 0 && (isNumber(cell) || isExpiryLabel(cell) || /^atmf?$/i.test(cell)));
  const filled = cells.filter((cell, i) => i > 0 && cell.trim() !== "");
  const numbersBelow = below.filter((cell, i) => i > 0 && isNumber(cell));
  const names = filled.filter((cell) => headingOf(cell));
  return (
    axis.length >= 2 &&
    axis.length + names.length === filled.length &&
    numbersBelow.length >= Math.max(2, axis.length / 3) &&
    below.length <= cells.length + 1 &&
    !names.some((cell) => /bid|ask/i.test(cell))
  );
}

function checkText(text: string): void {
  if (/^\s*[[{]\s*["{]/.test(text.slice(0, 100))) {
    throw new InputError("unreadable-file", "This is JSON, not CSV: send it as application/json");
  }
  if (text.slice(0, 1000).includes("\0")) {
    throw new InputError("unreadable-file", "This is a workbook or UTF-16 text: save it as CSV in UTF-8");
  }
  let lines = 0;
  for (let at = 0; at >= 0 && lines <= MAX_LINES; at = text.indexOf("\n", at + 1)) lines++;
  if (lines === 1 && text.length > LONGEST_HEADER) {
    throw new InputError(
      "unreadable-file",
      "The file is one long line. With curl, send it by --data-binary: -d drops the line breaks",
    );
  }
  if (lines > MAX_LINES) throw new InputError("too-large", `A file may have at most ${MAX_LINES} lines`);
}

export function readTable(raw: string, options: FileOptions): Table {
  const text = raw.includes("\r") ? raw.replace(/\r+\n?/g, "\n") : raw;
  checkText(text);
  const head = text.slice(0, HEADER_WITHIN_CHARACTERS);
  const named = Object.values(options.columns ?? {}).map((name) => name.toLowerCase());
  const meaningOf = memoized((cell) => (/[a-z]/i.test(cell) && headingOf(cell)?.meaning) || "");
  const parse = (input: string, delimiter: string, preview = 0): Papa.ParseResult<string[]> =>
    Papa.parse<string[]>(input, { delimiter, newline: "\n", preview });

  const candidates = DELIMITERS.filter((delimiter) => head.includes(delimiter)).map((delimiter) => ({
    delimiter,
    rows: parse(head, delimiter, HEADER_WITHIN_ROWS).data.map((cells) => cells.slice(0, MAX_COLUMNS)),
  }));
  let best = { score: 1, delimiter: "", rows: [] as string[][], at: -1, isMatrix: false };
  for (const { delimiter, rows } of candidates) {
    rows.forEach((cells, at) => {
      if (cells.length <= best.score || best.score > 3) return;
      const score = headerScore(cells, meaningOf, named);
      if (score > best.score) best = { score, delimiter, rows, at, isMatrix: false };
    });
  }
  // Commas come last here, since a matrix with decimal commas also splits into numbers at them.
  for (const { delimiter, rows } of best.score < 3 ? candidates.toReversed() : []) {
    const below = (at: number): string[] | undefined => rows.slice(at + 1).find((cells) => cells.join("").trim());
    // A row of vols also looks like a header, so it may not follow a row that is as full of figures.
    const figures = (at: number): number => rows[at]?.filter((cell) => /\d/.test(cell)).length ?? 0;
    const at = rows.findIndex(
      (cells, i) => figures(i - 1) < Math.max(figures(i) / 2, 2) && headsMatrix(cells, below(i)),
    );
    if (at < 0 || (best.at >= 0 && best.at < at && best.rows[best.at].length >= rows[at].length)) continue;
    best = { score: 0, delimiter, rows, at, isMatrix: true };
    break;
  }
  if (best.at < 0) {
    const message = `No header was found in the first ${HEADER_WITHIN_ROWS} lines. The file needs columns such as expiry, strike, type, bid and ask, or a matrix of vols; name other headers with columns.strike, columns.expiry and so on`;
    throw new InputError("unreadable-file", message);
  }

  // Titles often hold the file's only quotation marks, and without any the parser takes its fast path.
  const { delimiter, at, isMatrix } = best;
  const toHeader = Papa.parse<string[]>(head, { delimiter, newline: "\n", preview: at + 1, fastMode: false });
  if (toHeader.data[at].length > MAX_COLUMNS)
    throw new InputError("too-large", `A file may have at most ${MAX_COLUMNS} columns`);
  const start = toHeader.meta.cursor;
  const firstLine = head.slice(0, start).split("\n").length;
  const { data, errors } = parse(text.slice(start), delimiter);
  const unclosed = errors.find(({ code }) => code === "MissingQuotes");
  if (unclosed) {
    throw new InputError(
      "unreadable-file",
      `Line ${firstLine + (unclosed.row ?? 0)} opens a quotation mark that never closes`,
    );
  }
  const rows = data
    .map((cells, i) => ({ line: firstLine + i, cells }))
    .filter(({ cells }) => cells.some((cell) => cell.trim()));
  if (rows.length === 0) throw new InputError("unreadable-file", "The file has a header but no quotes");
  return { delimiter, titles: best.rows.slice(0, at), header: best.rows[at], rows, isMatrix };
}
