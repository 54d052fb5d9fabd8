// What the tables of trades and of fixings share: columns that are named as fields, and faults that name their line.
import type * as z from "zod";
import { checkBudget } from "../../core/numerics/budget.ts";
import { quoted } from "../../core/tables/cells.ts";
import type { TableFile } from "../../core/tables/file.ts";
import { headerByNames } from "../../core/tables/headers.ts";
import { readTable, type Table } from "../../core/tables/table.ts";
import { type FieldError, InputError } from "../../errors.ts";
import { isEmpty, plain } from "./book-cells.ts";

export type Tree = Record<string, unknown>;
export type Shape = Record<string, z.ZodType>;

const MAX_NAMED_ROWS = 10;

/** From a column's plain name to its field. */
export function namesOf(shapes: readonly Shape[], synonyms: Record<string, string>): Map<string, string> {
  const fields = shapes.flatMap((shape) => Object.keys(shape));
  return new Map([...Object.entries(synonyms), ...fields.map((field): [string, string] => [plain(field), field])]);
}

export function tableOf(file: TableFile, names: Map<string, string>, advice: string, sheet?: string) {
  const meaningOf = (cell: string): string => names.get(plain(cell)) ?? "";
  const table = readTable(file, { find: (heads) => headerByNames(heads, meaningOf), advice }, { sheet });
  const fields = table.header.map(meaningOf);
  const twice = fields.find((field, column) => field && fields.indexOf(field) < column);
  if (twice) throw new InputError("ambiguous-file", `Two columns give ${twice}: keep one`);
  return { table, fields };
}

/** Reads every row, and refuses the file with the first few that are bad. */
export function readEach<Item>({ rows }: Table, list: string, read: (cells: string[], line: number) => Item): Item[] {
  const [items, faults]: [Item[], FieldError[]] = [[], []];
  for (const [index, { line, cells }] of rows.entries()) {
    checkBudget();
    try {
      items.push(read(cells, line));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const detail = `Line ${line}: ${error.message.replace(/^\//, "")}`;
      if (faults.push({ pointer: `${list}/${index}${error.errors[0]?.pointer ?? ""}`, detail }) === MAX_NAMED_ROWS)
        break;
    }
  }
  if (faults.length === 0) return items;
  const others = faults.slice(1).map(({ detail }) => detail.split(":")[0].toLowerCase());
  throw new InputError(
    "invalid-request",
    faults[0].detail + (others.length > 0 ? ` (see also ${others.join(", ")})` : ""),
    faults,
  );
}

export function inColumn<Value>(field: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.code, `${field}: ${error.message}`, [field]) : error;
  }
}

/** A cell under no heading is more often a row that has slipped sideways than a note. */
export function checkWidth({ header }: Table, cells: readonly string[]): void {
  const stray = cells.find((cell, column) => !header[column]?.trim() && !isEmpty(cell));
  if (stray !== undefined) throw new InputError("invalid-request", `${quoted(stray)} is under no heading`);
}

export const columnsOf = (fields: readonly string[], isRead: (field: string) => boolean): number[] =>
  [...fields.keys()].filter((column) => fields[column] && isRead(fields[column]));
