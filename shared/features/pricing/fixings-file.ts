// Fixings as a table, with one date of one underlying a row.
import { someOf } from "../../core/tables/cells.ts";
import type { TableFile } from "../../core/tables/file.ts";
import { InputError } from "../../errors.ts";
import { parse } from "../../platform/requests/parse.ts";
import { cellReader, isEmpty, plain, plainNames } from "./book-cells.ts";
import { checkWidth, columnsOf, inColumn, namesOf, readEach, type Shape, type Tree, tableOf } from "./book-rows.ts";
import { type BookFileOptions, FixingSchema } from "./book-schemas.ts";
import { UnderlyingNameSchema } from "./instrument-schemas.ts";

const FIXING: Shape = { ...FixingSchema.shape, underlying: UnderlyingNameSchema };
// biome-ignore format: a table
const FIXING_COLUMNS = namesOf([FIXING], {
  close: "spot", fixing: "spot", price: "spot", closelast: "spot", pxlast: "spot",
  daylow: "low", dailylow: "low", lowprice: "low", pxlow: "low",
  dayhigh: "high", dailyhigh: "high", highprice: "high", pxhigh: "high",
  ticker: "underlying", symbol: "underlying",
});

/** Skipping a day's range would lose a barrier's hit. Beside a column that gives the range, another is something else. */
function checkUnread(header: readonly string[], fields: readonly string[], { ignore }: BookFileOptions): void {
  const ignored = plainNames(ignore);
  const lacking = ["low", "high"].filter((side) => !fields.includes(side));
  const doubtful = header.filter(
    (name, column) =>
      !fields[column] && !ignored.includes(plain(name)) && lacking.some((side) => plain(name).includes(side)),
  );
  if (doubtful.length === 0) return;
  const message = `In the fixings, ${someOf(doubtful)} may be the day's range: rename each such column low or high, or list it in the parameter ignore`;
  throw new InputError("ambiguous-file", message, ["ignore"]);
}

/** The part of a request that a table of fixings stands for. Its other columns, such as a volume, are not read. */
export function fixingsRequest(file: TableFile, options: BookFileOptions, names: readonly string[]): Tree {
  const { table, fields } = tableOf(
    file,
    FIXING_COLUMNS,
    "Fixings have the columns date and spot, and may have low, high and underlying.",
  );
  checkUnread(table.header, fields, options);
  const columns = columnsOf(fields, () => true);
  const read = cellReader(
    table,
    columns.filter((column) => fields[column] !== "underlying"),
    options,
  );
  const rows = readEach(table, "/market/fixings", (cells) => {
    checkWidth(table, cells);
    const given = columns.filter((column) => !isEmpty(cells[column]));
    const entries = given.map((column) => [
      fields[column],
      inColumn(fields[column], () => read(cells[column], FIXING[fields[column]])),
    ]);
    const { underlying, ...fixing } = Object.fromEntries(entries);
    if (underlying === undefined && names.length > 1)
      throw new InputError("invalid-request", "underlying: say whose fixing it is");
    return { underlying: underlying ?? names[0], fixing: parse(FixingSchema, fixing) };
  });
  const sourceOf = (own: typeof rows): Tree => ({ market: { fixings: own.map(({ fixing }) => fixing) } });
  if (names.length > 0 && rows.length > 0 && !rows.some(({ underlying }) => names.includes(underlying))) {
    const given = someOf([...new Set(rows.map(({ underlying }) => underlying))]);
    throw new InputError(
      "invalid-request",
      `The fixings are of ${given}, and the underlyings are ${someOf([...names])}: name them alike`,
    );
  }
  if (names.length > 0)
    return {
      underlyings: Object.fromEntries(
        names.map((name) => [name, sourceOf(rows.filter((row) => row.underlying === name))]),
      ),
    };
  if (new Set(rows.map(({ underlying }) => underlying)).size === 1) return sourceOf(rows);
  throw new InputError(
    "ambiguous-file",
    "The fixings are of several underlyings, and the request has one source: give underlyings",
  );
}
