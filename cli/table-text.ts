import Table from "cli-table3";
import type { TextTable } from "../shared/views/format.ts";
import { printable } from "./failure.ts";

export function tableText({ head, rows, textColumns = [] }: TextTable): string {
  const colAligns = head.map((_, i) => (i === 0 || textColumns.includes(i) ? "left" : "right"));
  const table = new Table({ head, colAligns, style: { head: [], border: [], compact: true } });
  table.push(...rows.map((cells) => cells.map(printable)));
  return table.toString();
}
