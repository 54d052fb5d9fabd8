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

/** Newest first. It reads nothing of any other underlying or model. */
export async function readHistory(store: ObjectStore, query: HistoryQuery): Promise<Page<HistoryPoint>> {
  if (query.source === "all") {
    const page = await listCalibrations(store, query);
    return { ...page, data: page.data.map(pointOf) };
  }
  const folder = nightsFolder(query.underlying, query.model);
  return listPage(store, folder, query, async (id) => (await NIGHT.read(store, folder + id))?.point);
}
