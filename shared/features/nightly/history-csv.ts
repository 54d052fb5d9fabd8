import { type CsvCell, writeCsv } from "../../core/tables/write-csv.ts";
import type { Values } from "../../quant/models/parameters.ts";
import { MODELS } from "../../quant/models/registry.ts";
import type { HistoryPoint } from "./history-schemas.ts";

/** A list within a row is one cell, as JSON. */
const cellOf = (value: unknown): CsvCell => (Array.isArray(value) ? JSON.stringify(value) : (value as CsvCell));

/** A line for each calibration, or for each of its rows. */
export function historyCsv(underlying: string, model: string, points: HistoryPoint[]): string {
  const { parameters, rows } = MODELS[model];
  const rowFields = rows
    ? [...(rows.time === "until" ? ["until"] : ["expiry", "years"]), ...Object.keys({ ...rows.columns, ...rows.lists })]
    : [];
  const fields = ["underlying", "model", "asOf", "id", "path", "rmse", ...Object.keys(parameters), ...rowFields];
  const lines = points.flatMap((point) => {
    const shared = { underlying, model, ...point, ...point.parameters };
    return rows ? (point.parameters[rows.name] as Values[]).map((row) => ({ ...shared, ...row })) : [shared];
  });
  const cells = lines.map((line: Record<string, unknown>) => fields.map((field) => cellOf(line[field])));
  return writeCsv(fields, cells);
}
