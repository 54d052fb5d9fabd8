import { isBlank, isTotal, quoted, type Row, unreadable } from "../../../core/tables/cells.ts";
import { isNumber } from "../../../core/tables/numbers.ts";
import type { Table } from "../../../core/tables/table.ts";
import { InputError } from "../../../errors.ts";
import { type FileSource, MAX_QUOTES } from "../market.ts";
import { isExpiryLabel } from "./expiry-label.ts";
import { headingOf, type Meaning, mayHeadNames, TIMES } from "./meanings.ts";
import { saysRelative } from "./wording.ts";

export const isAtTheMoney = (cell: string): boolean => /^atmf?$/i.test(cell.trim());

/** A matrix of vols, with expiries down or across, as a table of one quote a row. */
export function unfoldMatrix(table: Table): { table: Table; columns: FileSource["columns"] } {
  const shares = table.header.filter((cell) => cell.includes("%"));
  const lacksPar = shares.length > 0 && !shares.some((cell) => Number.parseFloat(cell) === 100);
  const header = table.header.map((cell) => (lacksPar && isAtTheMoney(cell) ? "100%" : cell));
  const isAxis = header.map((cell, i) => i > 0 && (isNumber(cell) || isExpiryLabel(cell)));
  const first = isAxis.indexOf(true);
  const labels = header.flatMap((cell, i) => (!isAxis[i] && (headingOf(cell) || mayHeadNames(cell)) ? [i] : []));
  // It might be a mistyped strike, the forward, or the vol at the money to which the rest are added.
  const stray = header.find(
    (cell, i) => i > 0 && cell.trim() && !isAxis[i] && !labels.includes(i) && !isAtTheMoney(cell),
  );
  if (stray)
    throw unreadable(
      `The matrix's column ${quoted(stray)} is not a strike, an expiry or a known name such as Forward: correct it, or remove the column`,
    );
  const meaningAt = (i: number): Meaning | undefined => headingOf(header[i])?.meaning;
  const datesDown = table.rows.some(({ cells }) => cells.slice(0, first).some(isExpiryLabel));
  const expiriesAcross =
    isExpiryLabel(header[first]) || (!datesDown && headingOf(header[0].split("\\")[0])?.meaning === "strike");

  // A corner cell may name the axis that runs across; the column under it is the other one.
  const down: readonly (Meaning | undefined)[] = expiriesAcross ? ["strike", "moneyness"] : TIMES;
  const isNamed = labels.some((i) => down.includes(meaningAt(i)));
  const corner = table.rows[0].cells.findIndex((cell) => !isBlank(cell));
  const kept = isNamed ? labels : [corner, ...labels.filter((i) => i !== corner)];
  const names = kept.map((i) => (!isNamed && i === corner ? (down[0] as string) : header[i]));

  const rows: Row[] = [];
  for (const { line, cells } of table.rows.filter((row) => !isTotal(row))) {
    const shared = kept.map((i) => cells[i] ?? "");
    const overflow = cells.slice(header.length);
    cells.forEach((cell, i) => {
      if (isAxis[i] && !isBlank(cell)) rows.push({ line, cells: [header[i], cell, ...shared, ...overflow] });
    });
    if (rows.length > MAX_QUOTES) throw new InputError("too-large", `A matrix may have at most ${MAX_QUOTES} vols`);
  }
  const columns = header.map((cell, i) => ({
    position: i + 1,
    header: cell.trim().slice(0, 200),
    meaning: isAxis[i] ? "impliedVol" : (headingOf(names[kept.indexOf(i)] ?? "")?.meaning ?? "ignored"),
  }));
  // The corner, and "ATMF" in place of 100%, may say what strikes are relative to. Alone, they could pass for a ticker.
  const wording = table.header.filter((cell) => saysRelative(cell) && (lacksPar || !isAtTheMoney(cell)));
  const titles = [...table.titles, ...wording.map((cell) => [`by ${cell}`])];
  return {
    table: { ...table, titles, header: [expiriesAcross ? "expiry" : "strike", "impliedVol", ...names], rows },
    columns,
  };
}
