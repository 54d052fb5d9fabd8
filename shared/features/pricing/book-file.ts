// A book as a table with one trade a row. The columns are named as the JSON's fields are.
import { someOf, unreadable } from "../../core/tables/cells.ts";
import type { TableFile } from "../../core/tables/file.ts";
import { overlaid } from "../../core/tables/json-tree.ts";
import { InputError } from "../../errors.ts";
import { parse } from "../../platform/requests/parse.ts";
import { parseJson } from "../../platform/requests/request-text.ts";
import { nestParameters, takeFields } from "../markets/file-request.ts";
import { cellReader, isEmpty, oneOf, plain, plainNames, unwrapped } from "./book-cells.ts";
import { checkWidth, columnsOf, inColumn, namesOf, readEach, type Shape, type Tree, tableOf } from "./book-rows.ts";
import { type BookFileOptions, BookFileOptionsSchema, MAX_INSTRUMENTS } from "./book-schemas.ts";
import { fixingsRequest } from "./fixings-file.ts";
import { InstrumentSchema, OnSchema } from "./instrument-schemas.ts";

const FIXINGS_SHEET = "fixings";
/** Columns that books often have, and that cannot be a slip for a term. */
const NEVER_TERMS =
  "note notes remark remarks comment comments description desk trader counterparty book portfolio".split(" ");

const SHAPES = new Map<string, Shape>(
  InstrumentSchema.options.map(({ shape: { on, line, ...terms } }) => [
    terms.kind.value,
    { ...terms, ...OnSchema.shape },
  ]),
);

// biome-ignore format: a table
const TRADE_COLUMNS = namesOf([...SHAPES.values()], {
  tradeid: "id", product: "kind", callput: "type", qty: "quantity", position: "quantity", maturity: "expiry", expiration: "expiry",
});

function readTrades(file: TableFile, options: BookFileOptions): unknown[] {
  const advice = "A book has a column kind, and one for each term, such as type, strike and expiry.";
  const { table, fields } = tableOf(file, TRADE_COLUMNS, advice, options.sheet);
  const ignored = [...NEVER_TERMS, ...plainNames(options.ignore)];
  const unknown = table.header.filter(
    (name, column) => name.trim() && !fields[column] && !ignored.includes(plain(name)),
  );
  if (unknown.length > 0) {
    const message = `No instrument has a term ${someOf(unknown)}: rename each such column, or list it in the parameter ignore`;
    throw new InputError("invalid-request", message, ["ignore"]);
  }
  if (!fields.includes("kind")) throw unreadable(`The file has no column kind. ${advice}`);
  if (table.rows.length > MAX_INSTRUMENTS)
    throw new InputError(
      "too-large",
      `A book may have ${MAX_INSTRUMENTS} trades, and this one has ${table.rows.length}: split it`,
    );
  const columns = columnsOf(fields, (field) => !ignored.includes(plain(table.header[fields.indexOf(field)])));
  const read = cellReader(
    table,
    columns.filter((column) => !["id", "underlying"].includes(fields[column])),
    options,
  );

  return readEach(table, "/instruments", (cells, line) => {
    checkWidth(table, cells);
    const kind = inColumn("kind", () => oneOf(cells[fields.indexOf("kind")] ?? "", [...SHAPES.keys()]));
    const shape = SHAPES.get(kind) as Shape;
    const terms: Tree = {};
    for (const column of columns) {
      const [field, cell = ""] = [fields[column], cells[column]];
      // A position that is left blank is not taken to be 1.
      if (isEmpty(cell) && field !== "quantity") continue;
      if (!shape[field]) {
        const remedy = field === "notional" ? "give its signed amount as quantity" : "leave it empty";
        throw new InputError("invalid-request", `${field}: the kind ${kind} has no such term, so ${remedy}`, [field]);
      }
      terms[field] = inColumn(field, () => read(cell, shape[field]));
    }
    const lacking = Object.keys(shape).find(
      (field) => terms[field] === undefined && unwrapped(shape[field]) === shape[field],
    );
    if (lacking) throw new InputError("invalid-request", `${lacking}: the kind ${kind} needs it`, [lacking]);
    const on = takeFields(terms, OnSchema);
    return parse(InstrumentSchema, { ...terms, kind, line, on: Object.keys(on).length > 0 ? on : undefined });
  });
}

/**
 * The request, yet to be checked, that a file stands for: a table of trades, or the request itself as JSON. Parameters
 * win over the file. Fixings come in a table of their own, or in the parameter or workbook's sheet of that name.
 */
export function bookRequest(file: TableFile, parameters: Iterable<[string, string]>, fixings?: TableFile): Tree {
  const fields = nestParameters(parameters);
  const options = parse(BookFileOptionsSchema, takeFields(fields, BookFileOptionsSchema));
  const sheetsOf = (isFixings: boolean): TableFile =>
    typeof file === "string" ? file : file.filter(({ name }) => (plain(name) === FIXINGS_SHEET) === isFixings);
  const isJson = typeof file === "string" && /^\s*[{[]/.test(file);
  const trades = options.sheet === undefined ? sheetsOf(false) : file;
  const request = overlaid(isJson ? (parseJson(file) as Tree) : { instruments: readTrades(trades, options) }, fields);
  const past = fixings ?? options.fixings ?? (typeof file === "string" ? [] : sheetsOf(true));
  if (Array.isArray(past) && past.length === 0) return request;
  return overlaid(request, fixingsRequest(past, options, Object.keys(request.underlyings ?? {})));
}

/** Runs `work`, and names a fault in an instrument by its line, if it came from a file. */
export function namingLines<Result>(instruments: readonly { line?: number }[], work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [pointer = "", index] = /^\/instruments\/(\d+)[/:]? ?/.exec(error.message) ?? [];
    const line = instruments[Number(index)]?.line;
    if (line === undefined) throw error;
    const detail = `Line ${line}: ${error.message.slice(pointer.length)}`;
    throw new InputError(
      error.code,
      detail,
      error.errors.map((fault) => ({ ...fault, detail })),
    );
  }
}
