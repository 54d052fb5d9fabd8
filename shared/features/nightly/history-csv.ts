import { type CsvCell, writeCsv } from "../../core/tables/write-csv.ts";
import type { Values } from "../../quant/models/parameters.ts";
import { MODELS } from "../../quant/models/registry.ts";
import { csvOfLines, marksLine } from "../marks/csv.ts";
import type { HistoryPoint, HistoryQuery } from "./history-schemas.ts";

/** A list within a row is one cell, as JSON. */
const cellOf = (value: unknown): CsvCell => (Array.isArray(value) ? JSON.stringify(value) : (value as CsvCell));

type Subject = Pick<HistoryQuery, "underlying" | "model" | "deltaType" | "atmType">;

function marksCsv(
  { underlying, model, deltaType = "forward", atmType = "forward" }: Subject,
  points: HistoryPoint[],
): string {
  const lines = points.flatMap(({ asOf, id, rmse, marks = [], markWarnings }) => {
    const warnings = markWarnings?.join(" ");
    const cells = marks.length > 0 ? marks.map(marksLine) : [{}];
    return cells.map((line) => ({ underlying, model, asOf, id, rmse, ...line, deltaType, atmType, warnings }));
  });
  return csvOfLines(lines, Object.keys(lines.find((line) => "tenor" in line) ?? lines[0]));
}

/** A line for each calibration, for each of its rows, or for each tenor of its marks. */
export function historyCsv(subject: Subject, points: HistoryPoint[]): string {
  if (points[0]?.marks) return marksCsv(subject, points);
  const { underlying, model } = subject;
  const { parameters, termStructure } = MODELS[model];
  const rowFields = termStructure
    ? [
        ...(termStructure.time === "until" ? ["until"] : ["expiry", "years"]),
        ...Object.keys({ ...termStructure.columns, ...termStructure.lists }),
      ]
    : [];
  const fields = ["underlying", "model", "asOf", "id", "path", "rmse", ...Object.keys(parameters), ...rowFields];
  const lines = points.flatMap((point) => {
    const shared = { underlying, model, ...point, ...point.parameters };
    return termStructure
      ? (point.parameters[termStructure.name] as Values[]).map((row) => ({ ...shared, ...row }))
      : [shared];
  });
  const cells = lines.map((line: Record<string, unknown>) => fields.map((field) => cellOf(line[field])));
  return writeCsv(fields, cells);
}
