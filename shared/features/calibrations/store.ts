// A calibration is stored under its id in two lines: its summary as a document, then its quotes. A price so parses only
// the first, and a read passes the second on as it is. The summary is stored twice more, under its model and under its
// underlying and model, so that every list reads only what it returns.

import { InputError } from "../../errors.ts";
import type { Page } from "../../platform/requests/schemas.ts";
import { DocumentType, isId, keySegment } from "../../platform/storage/documents.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";
import { MODELS } from "../../quant/models/registry.ts";
import type { CalibrationListQuery } from "./request-schemas.ts";
import type { Calibration } from "./schemas.ts";

const CALIBRATION = new DocumentType<Calibration>("calibration", 1);
const NEWLINE = Buffer.from("\n");
const writtenQuotes = new WeakMap<Calibration, Buffer>();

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

/** Writing out the quotes takes as long as fitting them, so the store and the reply share one text. */
function quotesJson(calibration: Calibration): Buffer {
  const { quotes, excluded } = calibration;
  const json = writtenQuotes.get(calibration) ?? Buffer.from(JSON.stringify({ quotes, excluded }));
  writtenQuotes.set(calibration, json);
  return json;
}

function joined(summary: Calibration, quotes: Uint8Array): Buffer<ArrayBuffer> {
  return Buffer.concat([Buffer.from(`${JSON.stringify(summary).slice(0, -1)},`), quotes.subarray(1)]);
}

export function calibrationJson(calibration: Calibration): string | Buffer<ArrayBuffer> {
  const quotes = writtenQuotes.get(calibration);
  return quotes ? joined(summaryOf(calibration), quotes) : JSON.stringify(calibration);
}

/** Saving again under the same id replaces it. */
export async function saveCalibration(store: ObjectStore, id: string, calibration: Calibration): Promise<void> {
  const { model, underlying } = calibration;
  const summary = CALIBRATION.encode(summaryOf(calibration));
  // The whole comes first, so that whatever is listed can be opened.
  await store.put(`calibrations/${id}`, Buffer.concat([summary, NEWLINE, quotesJson(calibration)]));
  const folders = new Set([indexFolder(model), indexFolder(model, underlying)]);
  await Promise.all([...folders].map((folder) => store.put(indexKey(folder, id), summary)));
}

async function readLines(
  store: ObjectStore,
  id: string,
  pointer?: string,
): Promise<{ summary: Calibration; quotes: Uint8Array }> {
  const key = `calibrations/${id}`;
  const body = isId("cal", id) && (await store.get(key));
  if (!body) {
    const mend = isId("job", id)
      ? "That is a job: use the id in its result"
      : "Check the id against the list of calibrations";
    const message = `There is no calibration ${JSON.stringify(id.slice(0, 64))}. ${mend}`;
    throw new InputError("not-found", message, pointer);
  }
  const end = body.indexOf(NEWLINE[0]);
  return { summary: CALIBRATION.decode(body.subarray(0, end), key), quotes: body.subarray(end + 1) };
}

/** `pointer` names the field of the request that holds the id, if a field does. */
export async function getSummary(store: ObjectStore, id: string, pointer?: string): Promise<Calibration> {
  return (await readLines(store, id, pointer)).summary;
}

export async function getCalibration(store: ObjectStore, id: string): Promise<Calibration> {
  const { summary, quotes } = await readLines(store, id);
  return { ...summary, ...JSON.parse(new TextDecoder().decode(quotes)) };
}

export async function getCalibrationJson(store: ObjectStore, id: string): Promise<Buffer<ArrayBuffer>> {
  const { summary, quotes } = await readLines(store, id);
  return joined(summary, quotes);
}

export async function listCalibrations(store: ObjectStore, query: CalibrationListQuery): Promise<Page<Calibration>> {
  const { underlying, model, limit, cursor } = query;
  if (cursor !== undefined && !isId("cal", cursor)) {
    throw new InputError("invalid-request", "cursor must be the nextCursor of an earlier page", "/cursor");
  }
  const lists = await Promise.all(
    (model ? [model] : Object.keys(MODELS)).map(async (name) => {
      const folder = indexFolder(name, underlying);
      const keys = await store.list(folder, { after: cursor && indexKey(folder, cursor), limit: limit + 1 });
      return keys.map((key) => ({ key, id: key.slice(key.lastIndexOf("/") + 1) }));
    }),
  );
  const entries = lists.flat().sort((a, b) => (a.id < b.id ? -1 : 1));
  const data = await Promise.all(entries.slice(0, limit).map(({ key }) => CALIBRATION.require(store, key)));
  return entries.length > limit ? { data, nextCursor: entries[limit - 1].id } : { data };
}
