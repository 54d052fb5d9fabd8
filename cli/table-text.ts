import { Table } from "console-table-printer";
import { type DataTable, shownColumns } from "../shared/core/tables/data-table.ts";
import type { TextTable } from "../shared/views/format.ts";
import { printable } from "./failure.ts";

function drawn(head: string[], rows: string[][], isText: (column: number) => boolean | undefined): string {
  const columns = head.map((title, i) => ({
    name: String(i),
    title,
    alignment: i === 0 || isText(i) ? "left" : "right",
    // The library does not measure a title's second line.
    minLen: Math.max(...title.split("\n").map(({ length }) => length)),
  }));
  return new Table({
    columns,
    rows: rows.map((cells) => ({ ...cells.map(printable) })),
    shouldDisableColors: true,
  }).render();
}

export function tableText(table: TextTable | DataTable): string {
  if ("head" in table) return drawn(table.head, table.rows, (i) => table.textColumns?.includes(i));
  const columns = shownColumns(table);
  return drawn(
    columns.map(({ label, unit }) => printable(label) + (unit ? `\n${unit}` : "")),
    table.rows.map((row) => columns.map((column) => column.textIn(row))),
    (i) => columns[i].isText,
  );
}
