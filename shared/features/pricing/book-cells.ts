// The cells of a table as the fields of a schema, whose types say how each is read.
import * as z from "zod";
import { memoized, quoted } from "../../core/tables/cells.ts";
import { type DateOrder, dayOrMonthFirst, hasSeveralDates, readDate } from "../../core/tables/dates.ts";
import { type DecimalMark, decimalMarkOf, NUMBER_READERS } from "../../core/tables/numbers.ts";
import type { Table } from "../../core/tables/table.ts";
import { InputError } from "../../errors.ts";
import { readTenor } from "../../quant/market/tenors.ts";

export interface Spelling {
  dateOrder?: DateOrder;
  decimal?: DecimalMark;
}

/** A space or a comma may lie inside a date or a number, so it parts items only where an ISO date follows. */
const LIST_SEPARATOR = /[;|\n]|[\s,](?=\d{4}-\d\d-\d\d)/;
const BOOLEANS: Record<string, boolean> = {
  true: true,
  yes: true,
  y: true,
  1: true,
  false: false,
  no: false,
  n: false,
  0: false,
};
const ABBREVIATIONS: Record<string, string> = { c: "call", p: "put" };
/** Enough cells to show a file's decimal mark. */
const SAMPLE = 5000;

/** A name without its case, spaces and punctuation. */
export const plain = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** The names in a list with commas between them. */
export const plainNames = (list = ""): string[] => list.split(",").map(plain);

/** Unlike a vendor's chain, a book takes no #N/A for an empty cell: the term would silently take its default. */
export const isEmpty = (cell = ""): boolean => /^[-–—]?$/.test(cell.trim());

const itemsOf = (cell: string): string[] =>
  cell
    .split(LIST_SEPARATOR)
    .map((item) => item.trim().replace(/,$/, ""))
    .filter(Boolean);

function refuse(cell: string, expected: string): never {
  throw new InputError("invalid-request", `${quoted(cell)} is not ${expected}`);
}

export const unwrapped = (schema: z.ZodType): z.ZodType =>
  schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? unwrapped(schema.unwrap() as z.ZodType) : schema;

export function oneOf(cell: string, options: readonly string[]): string {
  const wanted = Object.hasOwn(ABBREVIATIONS, plain(cell)) ? ABBREVIATIONS[plain(cell)] : plain(cell);
  return options.find((option) => plain(option) === wanted) ?? refuse(cell, `one of ${options.join(", ")}`);
}

/** Makes the reader of a table's cells. `columns` are those whose dates and numbers show how the file spells them. */
export function cellReader(
  table: Table,
  columns: readonly number[],
  stated: Spelling,
): (cell: string, schema: z.ZodType) => unknown {
  const distinct = new Set(
    table.rows.flatMap(({ cells }) => columns.flatMap((column) => itemsOf(cells[column] ?? ""))),
  );
  const items = [...distinct].map((item) => item.slice(item.lastIndexOf("=") + 1));
  const order = stated.dateOrder ?? dayOrMonthFirst(items);
  const dateOf = memoized((cell) => readDate(cell, order));
  const numbers = items.filter((item) => !dateOf(item) && /\d/.test(item)).slice(0, SAMPLE);
  const mark = table.decimal ?? stated.decimal ?? decimalMarkOf(numbers, table.delimiter);

  const number = (cell: string, expected = "a number"): number => {
    const value = NUMBER_READERS[mark](cell);
    return value === undefined || Number.isNaN(value) ? refuse(cell, expected) : value;
  };
  const time = memoized((cell): string | number => {
    if (hasSeveralDates(cell.trim())) refuse(cell, "one date: put a semicolon between the items of a list");
    return dateOf(cell) ?? readTenor(cell) ?? number(cell, "a date, a tenor or a number of years");
  });

  return function read(cell, field): unknown {
    const schema = unwrapped(field);
    if (schema instanceof z.ZodNumber) return number(cell);
    if (schema instanceof z.ZodUnion) return time(cell);
    if (schema instanceof z.ZodEnum) return oneOf(cell, schema.options as string[]);
    if (schema instanceof z.ZodBoolean) return BOOLEANS[oneOf(cell, Object.keys(BOOLEANS))];
    if (schema instanceof z.ZodArray) {
      const isRunTogether = (item: string): boolean => !dateOf(item) && /\d(\s|,\s)\d/.test(item);
      return itemsOf(cell).map((item) =>
        isRunTogether(item)
          ? refuse(item, "one item: put a semicolon between them")
          : read(item, schema.element as z.ZodType),
      );
    }
    if (!(schema instanceof z.ZodRecord)) return cell.trim();
    const entries = itemsOf(cell).map((item) => {
      const at = item.lastIndexOf("=");
      return at < 1 ? refuse(item, "NAME=NUMBER") : [item.slice(0, at).trim(), number(item.slice(at + 1))];
    });
    const record = Object.fromEntries(entries);
    return Object.keys(record).length === entries.length
      ? record
      : refuse(cell, "a list that names each underlying once");
  };
}
