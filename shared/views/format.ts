// How a calibration's figures are written, on the page and in the terminal alike.

import { rounded } from "../core/numerics/statistics.ts";
import type { Calibration } from "../features/calibrations/schemas.ts";
import type { FileSource } from "../quant/market/market.ts";
import type { Expiry } from "../quant/market/surface.ts";

export interface TextTable {
  head: string[];
  rows: string[][];
  /** The columns after the first that hold words, not figures. */
  textColumns?: number[];
}

const ABSENT = "–";

export function figure(value: unknown, digits = 5): string {
  return typeof value === "number" ? String(rounded(value, digits)) : String(value ?? ABSENT);
}

export const count = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ",");
export const percent = (share: number | undefined, decimals = 0): string =>
  share === undefined ? ABSENT : `${(100 * share).toFixed(decimals)}%`;

export interface VolUnit {
  name: string;
  suffix: string;
  text(vol: number): string;
  /** As a chart shows it. */
  plotted(vol: number): number;
}

export const inPercent = (share: number): number => rounded(100 * share, 4);

/** Normal vols are in the underlying's own unit, whatever that is, so they are shown as they are. */
export function volUnit({ volType }: Pick<Calibration, "volType">): VolUnit {
  return volType === "normal"
    ? { name: "normal vol", suffix: "", text: (vol) => figure(vol, 4), plotted: (vol) => rounded(vol, 4) }
    : { name: "vol points", suffix: "%", text: (vol) => (100 * vol).toFixed(3), plotted: inPercent };
}

export function expiryLabel(expiry: Expiry): string {
  return typeof expiry === "number" ? `${figure(expiry, 3)} y` : expiry.replace("T", " ");
}

/** The single parameters with their standard errors, then a table for each list, such as a model's slices. */
export function parameterTables({ parameters, standardErrors, fixed }: Calibration): TextTable[] {
  const entries: [string, unknown][] = Object.entries(parameters);
  const errors: Record<string, unknown> = standardErrors;
  const singles = entries
    .filter(([, value]) => typeof value === "number")
    .map(([name, value]) => [name, figure(value), fixed?.[name] === undefined ? figure(errors[name], 2) : "fixed"]);
  const lists = entries.flatMap(([name, rows]): TextTable[] => {
    if (!Array.isArray(rows)) return [];
    const head = Object.keys(rows[0] ?? {});
    const cell = (row: number, field: string): string => {
      const error = (errors[name] as Record<string, unknown>[] | undefined)?.[row]?.[field];
      const isTime = ["expiry", "years", "until"].includes(field);
      const value = rows[row][field];
      if (Array.isArray(value))
        return `${value.length} from ${figure(Math.min(...value), 3)} to ${figure(Math.max(...value), 3)}`;
      return figure(value, 4) + (isTime || !error ? "" : ` ± ${figure(error, 2)}`);
    };
    return [{ head, rows: rows.map((_, row) => head.map((field) => cell(row, field))) }];
  });
  return singles.length > 0 ? [{ head: ["Parameter", "Value", "Standard error"], rows: singles }, ...lists] : lists;
}

export function expiryTable(calibration: Calibration): TextTable {
  const [{ fit, forwards }, unit] = [calibration, volUnit(calibration)];
  return {
    head: ["Expiry", "Days", "Forward", "Rate", "Quotes", "RMSE", "Worst", "In spread"],
    rows: fit.byExpiry.map(({ expiry, years, quotesUsed, rmse, maxError, withinSpread }, i) => [
      expiryLabel(expiry),
      (365 * years).toFixed(1),
      forwards[i].forward.toPrecision(6),
      percent(forwards[i].discount && -Math.log(forwards[i].discount) / years, 2),
      count(quotesUsed),
      unit.text(rmse),
      unit.text(maxError),
      percent(withinSpread),
    ]),
  };
}

/** How a file was read, if the market came from one. */
export function readingLines(source: FileSource | undefined): string[] {
  if (!source) return [];
  const skipped = source.skipped.map(({ rows, reason }) => `${rows} ${reason}`);
  const used = source.columns.filter(({ meaning }) => meaning !== "ignored");
  const columns = source.layout === "matrix" ? [] : used.map(({ header, meaning }) => `${header} as ${meaning}`);
  const listing = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`${title}: ${items.join(", ")}.`] : [];
  return [...listing("Rows skipped", skipped), ...listing("Columns", columns), ...source.notes];
}
