// A calibration is stored whole under its id. Its summary is stored twice more, under its model and under its
// underlying and model, so that every list reads only what it returns.
import { ENGINES } from "../calibration/engines.ts";
import type { Calibration } from "../contract/calibration.ts";
import type { CalibrationListQuery } from "../contract/calibration-request.ts";
import type { Page } from "../contract/common.ts";
import { InputError } from "../errors.ts";
import { DocumentType, isId, keySegment } from "../storage/documents.ts";
import type { ObjectStore } from "../storage/object-store.ts";

const CALIBRATION = new DocumentType<Calibration>("calibration", 1);

function indexFolder(model: string, underlying?: string): string {
  return `calibration-index/${underlying === undefined ? "all" : keySegment(underlying)}/${model}/`;
}

/** Ids begin with their time, so this makes a folder of each half hour, and a list on disk reads only a few. */
function indexKey(folder: string, id: string): string {
  return `${folder}${id.slice(0, 9)}/${id}`;
}

export function summaryOf<Whole extends Calibration>(calibration: Whole): Whole {
  return { ...calibration, quotes: undefined, excluded: undefined };
}

/** Saving again under the same id replaces it. */
export async function saveCalibration(store: ObjectStore, id: string, calibration: Calibration): Promise<void> {
  const { model, underlying } = calibration;
  // The whole comes first, so that whatever is listed can be opened.
  await CALIBRATION.write(store, `calibrations/${id}`, calibration);
  const folders = new Set([indexFolder(model), indexFolder(model, underlying)]);
  await Promise.all(
    [...folders].map((folder) => CALIBRATION.write(store, indexKey(folder, id), summaryOf(calibration))),
  );
}

/** `pointer` names the field of the request that holds the id, if a field does. */
export async function getCalibration(store: ObjectStore, id: string, pointer?: string): Promise<Calibration> {
  const calibration = isId("cal", id) ? await CALIBRATION.read(store, `calibrations/${id}`) : undefined;
  if (calibration) return calibration;
  const message = `There is no calibration ${JSON.stringify(id.slice(0, 64))}. GET /v1/calibrations lists those that are stored`;
  throw new InputError("not-found", message, pointer);
}

export async function listCalibrations(store: ObjectStore, query: CalibrationListQuery): Promise<Page<Calibration>> {
  const { underlying, model, limit, cursor } = query;
  if (cursor !== undefined && !isId("cal", cursor)) {
    throw new InputError("invalid-request", "cursor must be the nextCursor of an earlier page", "/cursor");
  }
  const lists = await Promise.all(
    (model ? [model] : Object.keys(ENGINES)).map(async (name) => {
      const folder = indexFolder(name, underlying);
      const keys = await store.list(folder, { after: cursor && indexKey(folder, cursor), limit: limit + 1 });
      return keys.map((key) => ({ key, id: key.slice(key.lastIndexOf("/") + 1) }));
    }),
  );
  const entries = lists.flat().sort((a, b) => (a.id < b.id ? -1 : 1));
  const data = await Promise.all(entries.slice(0, limit).map(({ key }) => CALIBRATION.require(store, key)));
  return entries.length > limit ? { data, nextCursor: entries[limit - 1].id } : { data };
}
