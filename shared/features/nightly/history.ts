import { checkBudget } from "../../core/numerics/budget.ts";
import type { Page } from "../../platform/requests/schemas.ts";
import { DocumentType, keySegment, listPage } from "../../platform/storage/documents.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";
import { MODELS } from "../../quant/models/registry.ts";
import type { Calibration } from "../calibrations/schemas.ts";
import { listCalibrations } from "../calibrations/store.ts";
import { smileShape } from "./followed.ts";
import type { HistoryPoint, HistoryQuery } from "./history-schemas.ts";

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

export function pointOf(calibration: Calibration): HistoryPoint {
  const { id, model, asOf, path, parameters, fit } = calibration;
  return {
    id: id as string,
    asOf,
    path,
    parameters,
    smile: smileShape(MODELS[model], calibration),
    rmse: fit.rmse,
  };
}

/** A page ends once it holds so many rows of parameters: about 4 MB, which Lambda can carry. */
export const MAX_HISTORY_ROWS = 20_000;
/** Calibrations read at once. It bounds what is read beyond the end of a page. */
const BATCH = 100;

async function readBatch(store: ObjectStore, query: HistoryQuery): Promise<Page<HistoryPoint>> {
  if (query.source === "all") {
    const page = await listCalibrations(store, query);
    return { ...page, data: page.data.map(pointOf) };
  }
  const folder = nightsFolder(query.underlying, query.model);
  return listPage(store, folder, query, async (id) => (await NIGHT.read(store, folder + id))?.point);
}

const rowsOf = ({ parameters }: HistoryPoint): number => Object.values(parameters).find(Array.isArray)?.length ?? 1;

/** Newest first. It reads nothing of any other underlying or model. Both sources take an id as their cursor. */
export async function readHistory(
  store: ObjectStore,
  query: HistoryQuery,
  maxRows = MAX_HISTORY_ROWS,
): Promise<Page<HistoryPoint>> {
  const page: Page<HistoryPoint> = { data: [], nextCursor: query.cursor };
  for (let [left, rows] = [query.limit, 0]; left > 0; left -= BATCH) {
    checkBudget();
    const batch = await readBatch(store, { ...query, limit: Math.min(left, BATCH), cursor: page.nextCursor });
    if (batch.warnings) page.warnings = [...(page.warnings ?? []), ...batch.warnings];
    for (const point of batch.data) {
      rows += rowsOf(point);
      if (rows > maxRows && page.data.length > 0) return { ...page, nextCursor: page.data.at(-1)?.id };
      page.data.push(point);
    }
    page.nextCursor = batch.nextCursor;
    if (!page.nextCursor) break;
  }
  return page;
}
