import type { Calibration } from "../contract/calibration.ts";
import type { Page } from "../contract/common.ts";
import type { HistoryPoint, HistoryQuery } from "../contract/history.ts";
import type { Model, Parameter, Values } from "../models/model.ts";
import { DocumentType, keySegment, listPage } from "../storage/documents.ts";
import type { ObjectStore } from "../storage/object-store.ts";
import { listCalibrations } from "./calibration-store.ts";

/** One night's result for an underlying and model, stored under the calibration's id. */
export interface Night {
  point: HistoryPoint;
  /** Of the market and settings that gave it. */
  fingerprint: string;
  warnings: string[];
  replaced?: boolean;
}

export const NIGHT = new DocumentType<Night>("night", 1);

export const nightsFolder = (underlying: string, model: string): string => `nights/${keySegment(underlying)}/${model}/`;

export function pointOf({ id, asOf, path, parameters, fit }: Calibration): HistoryPoint {
  return { id: id as string, asOf, path, parameters, rmse: fit.rmse };
}

/** Newest first. It reads nothing of any other underlying or model. */
export async function readHistory(store: ObjectStore, query: HistoryQuery): Promise<Page<HistoryPoint>> {
  if (query.source === "all") {
    const { data, nextCursor } = await listCalibrations(store, query);
    return { data: data.map(pointOf), nextCursor };
  }
  const folder = nightsFolder(query.underlying, query.model);
  return listPage(store, folder, query, async (id) => (await NIGHT.read(store, folder + id))?.point);
}

/** Rows come and go as options expire, so they are followed at a constant time. */
const FOLLOWED_YEARS = 0.25;

export interface Series {
  name: string;
  scale: number;
  valueAt(point: HistoryPoint): number;
}

function columnAt(rows: readonly Values[], column: string): number {
  const timeOf = (row: Values): number => row.years ?? row.until;
  const next = rows.findIndex((row) => timeOf(row) >= FOLLOWED_YEARS);
  if (next <= 0) return (rows.at(next) as Values)[column];
  const [before, after] = [rows[next - 1], rows[next]];
  const share = (FOLLOWED_YEARS - timeOf(before)) / (timeOf(after) - timeOf(before));
  return before[column] + share * (after[column] - before[column]);
}

/** The numbers of a model that can be followed from day to day: its parameters, its rows at three months, and the RMSE. */
export function seriesOf({ parameters, rows }: Model): Series[] {
  const singles = Object.entries(parameters).map(([name, { scale }]): Series => {
    return { name, scale, valueAt: (point) => point.parameters[name] as number };
  });
  const columns = Object.entries<Parameter>(rows?.columns ?? {}).map(([column, { scale }]): Series => {
    const list = rows?.name as string;
    return {
      name: `${list}.${column}`,
      scale,
      valueAt: (point) => columnAt(point.parameters[list] as Values[], column),
    };
  });
  return [...singles, ...columns, { name: "rmse", scale: 0.005, valueAt: (point) => point.rmse }];
}
