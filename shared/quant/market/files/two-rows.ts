// Headers that take two rows, as they do where a spreadsheet merges cells.
import type { Table } from "../../../core/tables/table.ts";
import { isExpiryLabel } from "./expiry-label.ts";
import { isAtTheMoney } from "./matrix.ts";
import { headingOf, sideOf } from "./meanings.ts";

const filled = (cells: readonly string[]): string[] => cells.filter((cell) => cell.trim());
const isWords = (cells: readonly string[]): boolean =>
  filled(cells).length > 1 && !cells.some((cell) => /^[\s$(+-]*\d/.test(cell) || isExpiryLabel(cell));

function mergedNames(upper: readonly string[], lower: readonly string[]): string[] {
  const isRepeated = (label: string): boolean => upper.filter((cell) => cell.trim() === label).length > 1;
  let spanning = "";
  return Array.from({ length: Math.max(upper.length, lower.length) }, (_, at) => {
    const [above, below] = [upper[at]?.trim() ?? "", lower[at]?.trim() ?? ""];
    if (!below || (above && /^[([]/.test(below) && !headingOf(`${above} ${below}`))) {
      spanning = "";
      return above;
    }
    // "Calls" may stand anywhere over its columns, so it says which they are only if each has it.
    if (above || sideOf(spanning)) spanning = sideOf(above) && !isRepeated(above) ? "" : above;
    const whole = `${spanning} ${below}`;
    // Under "Bid", a "Size" is no bid, and under "Underlying" a "Change" is nothing of the option's.
    return spanning && (headingOf(whole) || (headingOf(spanning) && !headingOf(below))) ? whole : below;
  });
}

/** A list whose header is joined with a row of words under it, or over it. */
export function withWholeHeader<Found extends Table>(table: Found): Found {
  const { header, titles, rows } = table;
  const below = rows[0]?.cells ?? [];
  const isSecondRow = rows.length > 1 && isWords(below) && !below.some((cell) => /\d/.test(cell));
  if (isSecondRow && below.some(headingOf))
    return { ...table, titles: [...titles, header], header: mergedNames(header, below), rows: rows.slice(1) };
  const above = titles.at(-1) ?? [];
  const isFirstRow =
    isWords(above) &&
    (filled(above).length > 2 || filled(above).some((cell) => sideOf(cell.trim()))) &&
    above.length <= header.length + 1 &&
    !above.some((cell) => /\d/.test(cell));
  return isFirstRow ? { ...table, header: mergedNames(above, header) } : table;
}

/** A matrix with two rows across, such as strikes over moneyness, of which the second names the columns down. */
export function withWholeAxis<Found extends Table>(table: Found): Found {
  const { header, titles, rows } = table;
  const below = rows[0]?.cells ?? [];
  const corner = filled(below)[0] ?? "";
  if (rows.length < 2 || isExpiryLabel(corner) || !headingOf(corner)) return table;
  const isName = header.map(
    (_, at) =>
      !!headingOf(below[at] ?? "") || (/^\P{N}*\p{L}\P{N}*$/u.test(below[at] ?? "") && !isAtTheMoney(below[at])),
  );
  return {
    ...table,
    titles: [...titles, header.filter((_, at) => isName[at])],
    header: header.map((cell, at) => (isName[at] ? below[at] : cell)),
    rows: rows.slice(1),
  };
}
