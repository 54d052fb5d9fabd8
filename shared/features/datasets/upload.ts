// A dataset comes whole, or as a first part, further parts in any order, and a completion. Each step may be repeated.
import { hash } from "node:crypto";
import { indices } from "../../core/numerics/lists.ts";
import { unreadable } from "../../core/tables/cells.ts";
import type { TableFile } from "../../core/tables/file.ts";
import { findTable, withLineFeeds } from "../../core/tables/table.ts";
import { InputError, listed } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import { newId } from "../../platform/storage/documents.ts";
import { inBatches } from "../../platform/storage/in-batches.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { CHUNK_ROWS, encodeChunk } from "./chunks.ts";
import { describeParts } from "./describe.ts";
import {
  chunkKey,
  DATASET,
  DATASETS,
  getStoredDataset,
  PART,
  type PartSummary,
  partsFolder,
  type Recipe,
  type StoredDataset,
} from "./documents.ts";
import { RAW_RECIPE, rawPart, writeRawPart } from "./raw.ts";
import { type ReadPart, readPart } from "./read-part.ts";
import { DATASET_HEADER, recipeOf } from "./recipe.ts";
import type { Dataset, UploadOptions } from "./schemas.ts";
import { whileKept } from "./store.ts";

const DIGEST_LENGTH = 16;

const conflict = (message: string): InputError => new InputError("conflict", message);
const digestOf = (text: string): string => hash("sha256", text).slice(0, DIGEST_LENGTH);
const endsWithLineBreak = (file: TableFile): boolean => typeof file !== "string" || /[\r\n]/.test(file.slice(-1));

/** The summary comes last, so a part that has one is whole. Returns the summary that was stored first. */
async function storePart(
  store: ObjectStore,
  id: string,
  part: number,
  { columns, raw }: ReadPart,
  summary: PartSummary,
): Promise<PartSummary> {
  const chunks = indices(Math.ceil(summary.rows / CHUNK_ROWS)).flatMap((chunk) =>
    columns.flatMap((values, column) => (values ? { chunk, column, values } : [])),
  );
  await inBatches(chunks, ({ chunk, column, values }) => {
    const body = encodeChunk(values.subarray(chunk * CHUNK_ROWS, (chunk + 1) * CHUNK_ROWS));
    return store.put(chunkKey(id, { part, digest: summary.digest }, chunk, column), body);
  });
  if (raw !== undefined) await writeRawPart(store, id, { part, digest: summary.digest }, raw);
  return PART.create(store, partsFolder(id) + part, summary);
}

function completed({ description, recipe }: StoredDataset, summaries: readonly PartSummary[]): StoredDataset {
  const { id, name, createdAt, raw } = description;
  const whole = describeParts(recipe, summaries);
  if (whole.rows === 0) {
    const causes = whole.warnings.map(({ message }) => `. ${message}`).join("");
    throw unreadable(`The file has no row to store${causes}`);
  }
  const parts = summaries.map(({ digest, rows }, i) => ({ part: i + 1, digest, rows }));
  return {
    description: { id, name, createdAt, raw, status: "ready", ...whole },
    recipe,
    parts: recipe.newestFirst ? parts.reverse() : parts,
  };
}

function readFirstPart(file: TableFile, options: UploadOptions): { recipe: Recipe; first: ReadPart } {
  const table = findTable(file, DATASET_HEADER, { sheet: options.sheet, maxLines: Infinity });
  const recipe = recipeOf(table, options);
  return { recipe, first: readPart(table.body, recipe, options.more ? 1 : undefined) };
}

/** `inherited` are the warnings of whatever a whole table was made from, which stay with it. */
export async function createDataset(
  { store, now }: Pick<Services, "store" | "now">,
  file: TableFile,
  options: UploadOptions = {},
  inherited: readonly Warning[] = [],
): Promise<Dataset> {
  const { name, more, raw } = options;
  if (more && typeof file !== "string")
    throw new InputError("invalid-request", "Only text can be sent in parts", ["more"]);
  const { recipe, first } = raw ? { recipe: RAW_RECIPE, first: rawPart(file) } : readFirstPart(file, options);
  // No other version of a first part can come, so it needs no digest.
  const summary = { ...first.summary, digest: "first", endsWithLineBreak: endsWithLineBreak(file) };

  const time = now();
  const id = newId("data", time);
  const createdAt = new Date(time).toISOString();
  const description: Dataset = { id, name, createdAt, raw, status: "open", ...describeParts(recipe, [summary]) };
  const open: StoredDataset = { description, recipe, parts: [] };
  const ready = more ? undefined : completed(open, [summary]);
  ready?.description.warnings.push(...inherited);
  // Listed before its chunks are written, so that what a crash leaves can be found and deleted.
  await DATASET.write(store, DATASETS + id, open);
  await whileKept(store, id, storePart(store, id, 1, first, summary));
  if (ready) await whileKept(store, id, DATASET.write(store, DATASETS + id, ready));
  return (ready ?? open).description;
}

/** A part is whole lines of the file. It may repeat the header. */
export async function addPart(
  store: ObjectStore,
  id: string,
  part: number,
  file: TableFile,
): Promise<{ part: number; rows: number }> {
  if (typeof file !== "string") throw unreadable("Only text can be sent in parts, not a workbook");
  const { description, recipe } = await getStoredDataset(store, id);
  const digest = digestOf(file);
  let held = await PART.read(store, partsFolder(id) + part);
  if (!held) {
    if (description.status !== "open") throw conflict(`The dataset is ${description.status}, and takes no more parts`);
    const read = description.raw
      ? rawPart(file)
      : readPart({ text: withLineFeeds(file), delimiter: recipe.delimiter, firstLine: 1 }, recipe, part);
    const summary = { ...read.summary, digest, endsWithLineBreak: endsWithLineBreak(file) };
    held = await whileKept(store, id, storePart(store, id, part, read, summary));
  }
  if (held.digest !== digest)
    throw conflict(`Part ${part} has already come with other content. Start a new dataset to change it`);
  return { part, rows: held.rows };
}

export async function completeDataset(store: ObjectStore, id: string, parts: number): Promise<Dataset> {
  const stored = await getStoredDataset(store, id);
  const { status, parts: had } = stored.description;
  if (status === "ready" && had === parts) return stored.description;
  if (status !== "open") throw conflict(`The dataset is already ${status}, with ${had} parts`);

  const folder = partsFolder(id);
  const sent = new Set((await store.list(folder)).map((key) => Number(key.slice(folder.length))));
  const numbers = indices(parts).map((i) => i + 1);
  const missing = numbers.filter((part) => !sent.has(part));
  if (missing.length > 0)
    throw conflict(`These parts have not come: ${listed(missing.map(String))}. Send them, and complete again`);
  if (sent.size > parts) throw conflict(`${sent.size} parts have come, not ${parts}, and the rest would be lost`);
  const ready = completed(stored, await inBatches(numbers, (part) => PART.require(store, folder + part)));
  await whileKept(store, id, DATASET.write(store, DATASETS + id, ready));
  return ready.description;
}
