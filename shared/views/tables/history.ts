import { type DataTable, type Field, tableOf } from "../../core/tables/data-table.ts";
import type { HistoryPoint, HistoryQuery } from "../../features/nightly/history-schemas.ts";
import { warningCodesOf } from "../../features/nightly/line.ts";
import { MODELS } from "../../quant/models/registry.ts";
import { sliceCell } from "./calibration.ts";
import { stated } from "./fields.ts";
import { CONVENTION_COLUMNS, tenorFields } from "./marks.ts";

type Subject = Pick<HistoryQuery, "underlying" | "model">;
type Line = Record<string, unknown>;

const HEADING = { name: "history", title: "History" };
/** One history may hold both Black and normal vols, so none is scaled. */
const VOL = { unit: "decimal", digits: 4 };
const RMSE = { name: "rmse", label: "RMSE", ...VOL };

function subjectFields({ underlying, model }: Subject): Field<unknown>[] {
  return [
    stated("underlying", "Underlying", underlying),
    stated("model", "Model", model),
    { name: "asOf", label: "As of", isText: true },
    { name: "id", label: "Calibration", isText: true },
  ];
}

const swapTenorField = (points: readonly HistoryPoint[]): Field<unknown>[] =>
  points.some(({ tenor }) => tenor) ? [{ name: "swapTenor", label: "Length of the swap", isText: true }] : [];

const whatIfField = (points: readonly HistoryPoint[]): Field<{ whatIf?: unknown }>[] =>
  points.some(({ whatIf }) => whatIf)
    ? [{ name: "whatIf", label: "What-if", isText: true, of: ({ whatIf }) => (whatIf ? "true" : undefined) }]
    : [];

const volKindFields = (points: readonly HistoryPoint[]): Field<unknown>[] =>
  points.some(({ volType, shift }) => volType === "normal" || shift)
    ? [
        { name: "volType", label: "Kind of vol", isText: true },
        { name: "shift", label: "Shift" },
      ]
    : [];

/** These come last, since programs may read the columns before them by position. */
function closingFields(points: readonly HistoryPoint[]): Field<Partial<HistoryPoint>>[] {
  return [
    { name: "warnings", label: "Warnings", isText: true, of: (line) => warningCodesOf(line).join(" ") },
    ...volKindFields(points),
    ...whatIfField(points),
  ];
}

function marksHistory(subject: Subject, points: readonly HistoryPoint[]): DataTable {
  const lines = points.flatMap(({ marks = [], tenor: swapTenor, ...point }) =>
    (marks.length > 0 ? marks : [{}]).map((tenor) => ({ ...point, swapTenor, ...point.markConventions, ...tenor })),
  );
  const first = points.find(({ marks }) => marks?.length)?.marks?.[0] ?? {};
  return tableOf<(typeof lines)[number]>(HEADING, lines, [
    ...subjectFields(subject),
    RMSE,
    ...tenorFields(first, { level: VOL, difference: VOL }, { digits: 7 }),
    ...CONVENTION_COLUMNS,
    ...swapTenorField(points),
    ...closingFields(points),
  ]);
}

function linesOf({ parameters, tenor: swapTenor, ...point }: HistoryPoint): Line[] {
  const rows: Line[] = Object.values(parameters).find(Array.isArray) ?? [{}];
  return rows.map((row) => ({ ...point, swapTenor, ...parameters, ...row }));
}

/** A line for each calibration, for each of its rows, or for each tenor of its marks. */
export function historyTable(subject: Subject, points: readonly HistoryPoint[]): DataTable {
  if (points[0]?.marks) return marksHistory(subject, points);
  const { parameters, termStructure } = MODELS[subject.model];
  const times = !termStructure ? [] : termStructure.time === "until" ? ["until"] : ["expiry", "years"];
  const names = [
    ...Object.keys(parameters),
    ...times,
    ...Object.keys({ ...termStructure?.columns, ...termStructure?.lists }),
  ];
  return tableOf(HEADING, points.flatMap(linesOf), [
    ...subjectFields(subject),
    ...swapTenorField(points),
    { name: "path", label: "Path", isText: true },
    RMSE,
    ...names.map((name) => ({ name, label: name, digits: 5, of: (line: Line) => sliceCell(line[name]) })),
    ...closingFields(points),
  ]);
}
