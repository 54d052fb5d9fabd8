// A calibration is stored under its id in two lines: its summary as a document, then its quotes, which a price need not
// parse. The summary is also indexed by model, and by underlying and model, so that a list reads only what it returns.

import { checkBudgetToParse } from "../../core/numerics/budget.ts";
import { InputError } from "../../errors.ts";
import type { Page } from "../../platform/requests/schemas.ts";
import { parseStored, readEach } from "../../platform/storage/damage.ts";
import { DocumentType, isId, keySegment } from "../../platform/storage/documents.ts";
import { readIndexEntry, writeIndexed } from "../../platform/storage/indexes.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";
import { MODELS } from "../../quant/models/registry.ts";
import type { CalibrationListQuery } from "./request-schemas.ts";
import type { Calibration } from "./schemas.ts";

const CALIBRATION = new DocumentType<Calibration>("calibration", 1);
const NEWLINE = Buffer.from("\n");
const writtenQuotes = new WeakMap<Calibration, Buffer>();

const wholeKey = (id: string): string => `calibrations/${id}`;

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
  const keys = {
    whole: wholeKey(id),
    main: indexKey(indexFolder(model), id),
    narrow: indexKey(indexFolder(model, underlying), id),
  };
  await writeIndexed(store, keys, Buffer.concat([summary, NEWLINE, quotesJson(calibration)]), summary);
}

async function readLines<Value>(
  store: ObjectStore,
  id: string,
  { pointer, needsQuotes }: { pointer?: string; needsQuotes?: boolean },
  combine: (summary: Calibration, quotes: Uint8Array) => Value,
): Promise<Value> {
  const body = isId("cal", id) && (await store.get(wholeKey(id)));
  if (!body) {
    const advice = isId("job", id)
      ? "That is a job: use the id in its result"
      : "Check the id against the list of calibrations";
    const message = `There is no calibration ${JSON.stringify(id.slice(0, 64))}. ${advice}`;
    throw new InputError("not-found", message, pointer);
  }
  const end = body.indexOf(NEWLINE[0]);
  if (needsQuotes) checkBudgetToParse(body.length);
  return parseStored(store, wholeKey(id), body, (_, key) =>
    combine(CALIBRATION.decode(end < 0 ? body : body.subarray(0, end), key), body.subarray(end + 1 || body.length)),
  );
}

const parseQuotes = (quotes: Uint8Array): object => JSON.parse(new TextDecoder().decode(quotes));

/** `pointer` names the field of the request that holds the id, if a field does. */
export function getSummary(store: ObjectStore, id: string, pointer?: string): Promise<Calibration> {
  return readLines(store, id, { pointer }, (summary) => summary);
}

export function getCalibration(store: ObjectStore, id: string): Promise<Calibration> {
  return readLines(store, id, { needsQuotes: true }, (summary, quotes) => ({ ...summary, ...parseQuotes(quotes) }));
}

/** The quotes are passed on as they were written, once parsing has shown that they are whole. */
export function getCalibrationJson(store: ObjectStore, id: string): Promise<Buffer<ArrayBuffer>> {
  return readLines(
    store,
    id,
    { needsQuotes: true },
    (summary, quotes) => parseQuotes(quotes) && joined(summary, quotes),
  );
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
      return keys.map((key) => ({ folder: indexFolder(name), id: key.slice(key.lastIndexOf("/") + 1) }));
    }),
  );
  const entries = lists.flat().sort((a, b) => (a.id < b.id ? -1 : 1));
  const page = await readEach(entries.slice(0, limit), ({ folder, id }, warnings) =>
    readIndexEntry(store, CALIBRATION, indexKey(folder, id), () => getSummary(store, id), warnings),
  );
  return entries.length > limit ? { ...page, nextCursor: entries[limit - 1].id } : page;
}
