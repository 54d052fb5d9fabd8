// Reads ranges of a dataset's columns, from only the chunks that hold them.
import { indices } from "../../core/numerics/lists.ts";
import { quoted, someOf } from "../../core/tables/cells.ts";
import { InputError } from "../../errors.ts";
import { inBatches } from "../../platform/storage/in-batches.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";
import type { ColumnSource } from "../../quant/discovery/objective.ts";
import { CHUNK_ROWS, readChunk } from "./chunks.ts";
import { chunkKey, getReadyDataset, type StoredDataset } from "./documents.ts";
import type { Dataset } from "./schemas.ts";

/** `names` are the columns of numbers. `read` also gives those of times, in milliseconds since 1970. */
export interface OpenDataset extends ColumnSource {
  description: Dataset;
}

interface Chunk {
  firstRow: number;
  rows: number;
  keyOf(column: number): string;
}

function chunksOf({ description: { id }, parts }: StoredDataset): Chunk[] {
  let end = 0;
  return parts.flatMap((part) =>
    indices(Math.ceil(part.rows / CHUNK_ROWS)).map((chunk) => {
      const rows = Math.min(CHUNK_ROWS, part.rows - chunk * CHUNK_ROWS);
      end += rows;
      return { firstRow: end - rows, rows, keyOf: (column: number) => chunkKey(id, part, chunk, column) };
    }),
  );
}

/** A ready dataset never changes, so what is read from it may be kept. */
export async function openDataset(store: ObjectStore, id: string): Promise<OpenDataset> {
  const stored = await getReadyDataset(store, id);
  const { description, recipe } = stored;
  const { rows, columns } = description;
  if (description.raw)
    throw new InputError("conflict", `The dataset ${id} is raw, and has no columns: send it again without raw`);
  const chunks = chunksOf(stored);
  const names = columns.filter(({ kind }) => kind === "number" || kind === "clock").map(({ name }) => name);

  async function valuesOf(chunk: Chunk, column: number): Promise<Float64Array> {
    const values = await readChunk(store, chunk.keyOf(column), chunk.rows);
    if (!values)
      throw new InputError("not-found", `The dataset ${id} has been deleted, or has lost ${chunk.keyOf(column)}`);
    return values;
  }

  async function lastValueBefore(row: number, column: number): Promise<number> {
    for (const chunk of chunks.filter(({ firstRow }) => firstRow < row).reverse()) {
      const value = (await valuesOf(chunk, column)).subarray(0, row - chunk.firstRow).findLast(Number.isFinite);
      if (value !== undefined) return value;
    }
    return Number.NaN;
  }

  async function read(name: string, from: number, to: number): Promise<Float64Array> {
    const column = columns.findIndex((each) => each.name === name && each.kind !== "text");
    if (column < 0)
      throw new InputError(
        "invalid-request",
        `The dataset has no column of numbers ${quoted(name)}; it has ${someOf(names)}`,
      );
    if (!(from >= 0 && from <= to && to <= rows)) throw new RangeError(`Rows ${from} to ${to} are not among ${rows}`);
    const values = new Float64Array(to - from);
    const needed = chunks.filter(({ firstRow, rows }) => firstRow < to && firstRow + rows > from);
    await inBatches(needed, async (chunk) => {
      const start = Math.max(from, chunk.firstRow);
      values.set((await valuesOf(chunk, column)).subarray(start - chunk.firstRow, to - chunk.firstRow), start - from);
    });
    if (recipe.gaps === "previous" && columns[column].gaps > 0) {
      if (Number.isNaN(values[0])) values[0] = await lastValueBefore(from, column);
      for (let row = 1; row < values.length; row++) if (Number.isNaN(values[row])) values[row] = values[row - 1];
    }
    return values;
  }

  return { description, rows, names, read };
}

/** For whatever reads a row's neighbours. */
export function requireOneSeries({ warnings }: Pick<Dataset, "warnings">): void {
  const mixed = warnings.find(({ code }) => code === "several-series");
  if (mixed) throw new InputError("invalid-request", mixed.message, ["datasetId"]);
}
