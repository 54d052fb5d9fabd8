// What each column of a table of figures holds, and how its cells become numbers.
import { isBlank } from "./cells.ts";
import { type DateOrder, dayOrMonthFirst } from "./dates.ts";
import { instantReader, isClock, isDate, periodStart } from "./instants.ts";
import { type DecimalMark, decimalMarkOf, isNumber } from "./numbers.ts";
import type { TableTop } from "./table.ts";

/** A time is read as milliseconds since 1970, and a clock, which is a time of day, as seconds since midnight. */
export type ColumnKind = "number" | "time" | "clock" | "text";

export interface TableFormat {
  delimiter: string;
  decimal: DecimalMark;
  dateOrder: DateOrder;
  header: string[];
  columns: { name: string; kind: ColumnKind }[];
}

const MAX_NAME_LENGTH = 64;
/** Under such a header, 20260130, 1769731200 or 2026-01 is a date. */
const TIME_HEADER = /date|datum|time|^(ts|day|(year[ _-]?)?month|yyyymm|quarter|period)$/i;

function kindOf(name: string, cells: readonly string[]): ColumnKind {
  const mostly = (test: (cell: string) => boolean): boolean => 2 * cells.filter(test).length > cells.length;
  const readInstant = instantReader("ymd");
  if (cells.length === 0 || 2 * cells.filter(isNumber).length >= cells.length)
    return TIME_HEADER.test(name) && mostly((cell) => !Number.isNaN(readInstant(cell))) ? "time" : "number";
  if (TIME_HEADER.test(name) && mostly((cell) => !Number.isNaN(periodStart(cell)))) return "time";
  return mostly(isClock) ? "clock" : mostly(isDate) ? "time" : "text";
}

/** Each header as a name of its own: an empty one is called column3, and a second bid is bid_2. */
function namesOf(header: readonly string[]): string[] {
  const taken = new Set<string>();
  return header.map((cell, at) => {
    const plain = cell.replace(/\s+/g, " ").trim().slice(0, MAX_NAME_LENGTH) || `column${at + 1}`;
    let name = plain;
    for (let count = 2; taken.has(name); count++) name = `${plain}_${count}`;
    taken.add(name);
    return name;
  });
}

/** The format that a sample of a table's rows shows. What the caller states wins. */
export function formatOf(
  table: TableTop,
  sample: readonly string[][],
  stated: { decimal?: DecimalMark; dateOrder?: DateOrder },
): TableFormat {
  // Rows with no digit are headings.
  const rows = sample.filter((cells) => cells.some((cell) => /\d/.test(cell)));
  const cells = table.header.map((_, at) => rows.map((row) => row[at]).filter((cell) => !isBlank(cell)));
  const width = table.header.findLastIndex((name, at) => name.trim() || cells[at].length > 0) + 1;
  const header = table.header.slice(0, width);
  const columns = namesOf(header).map((name, at) => ({ name, kind: kindOf(name, cells[at]) }));
  const cellsOf = (wanted: ColumnKind): string[] =>
    columns.flatMap(({ kind }, at) => (kind === wanted ? cells[at] : []));
  return {
    delimiter: table.delimiter,
    decimal: table.decimal ?? stated.decimal ?? decimalMarkOf(cellsOf("number"), table.delimiter),
    dateOrder: stated.dateOrder ?? dayOrMonthFirst(cellsOf("time")),
    header,
    columns,
  };
}
