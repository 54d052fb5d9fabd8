import { loadKernel } from "../../../core/numerics/kernel.ts";
import { InputError } from "../../../errors.ts";

/** The paths in a block, as in block.as.ts. */
export const BLOCK = 128;
const ROW_BYTES = 4 * BLOCK;
/** Address space for the largest grid and book. A page costs nothing until it is touched. */
const PAGES = 3072;

declare const isRow: unique symbol;
/** One float for each path of a block, in the kernel's memory, or the first row of a series of them. */
export type Row = number & { readonly [isRow]: true };

type Operations<Name extends string> = Record<Name, (...operands: number[]) => number>;

const { exports, memory } = loadKernel<Record<string, unknown>>("monte-carlo");
const START = memory.buffer.byteLength;
let floats = new Float32Array(0);

/** Functions that monte-carlo.kernel.as.ts exports, for the file that knows their names. */
export function operations<Name extends string>(): Operations<Name> {
  return { ...exports } as Operations<Name>;
}

// biome-ignore format: a table
export const kernel = operations<
  | "addScaled" | "addWeighted" | "coarsen" | "cumulate" | "drawRandom" | "drawSobol" | "runTape" | "split"
  | "toChiSquares" | "toNormals" | "walk"
>();

/** The members of an enum that the kernel exports, by their names. */
export function kernelEnum(name: string): Map<string, number> {
  const members = Object.entries(exports).filter(([key]) => key.startsWith(`${name}.`));
  return new Map(members.map(([key, member]) => [key.slice(name.length + 1), (member as WebAssembly.Global).value]));
}

export function rowAt(series: Row, index: number): Row {
  return (series + index * ROW_BYTES) as Row;
}

/** A view of some rows: path `i` of row `r` is at `r * BLOCK + i`. */
export function viewOf(series: Row, rows = 1): Float32Array {
  return floats.subarray(series / 4, series / 4 + rows * BLOCK);
}

export function clearRows(series: Row, rows: number): Row {
  floats.fill(0, series / 4, series / 4 + rows * BLOCK);
  return series;
}

/** Hands out the kernel's memory. A new workspace reuses it all, so one simulation runs at a time. */
export class Workspace {
  private next = START;

  constructor() {
    if (floats.length > 0) return;
    // V8 answers so much memory with a full collection, which a process that never simulates is spared.
    memory.grow(PAGES);
    floats = new Float32Array(memory.buffer);
  }

  /** Rows of unknown content. */
  rows(count = 1): Row {
    return this.take(count * ROW_BYTES) as Row;
  }

  /** The address of a copy of the values, as 32-bit floats unless they are given as integers. */
  table(values: ArrayLike<number>): number {
    const address = this.take(4 * values.length);
    (values instanceof Int32Array ? new Int32Array(floats.buffer) : floats).set(values, address / 4);
    return address;
  }

  /** A table of records, laid out as the kernel's enum of that name says. Its last member, `size`, is no field. */
  records(layout: string, records: readonly Readonly<Record<string, number>>[]): number {
    const fields = [...kernelEnum(layout)].sort((a, b) => a[1] - b[1]).map(([field]) => field);
    const given = Object.keys(records[0]);
    if (fields.pop() !== "size" || `${fields.toSorted()}` !== `${given.toSorted()}`)
      throw new Error(`The kernel's ${layout} has the fields ${fields}, and not ${given}`);
    return this.table(records.flatMap((record) => fields.map((field) => record[field])));
  }

  /** Zeros in double precision. */
  doubles(count: number): { address: number; values: Float64Array } {
    const address = this.take(8 * count);
    return { address, values: new Float64Array(memory.buffer, address, count).fill(0) };
  }

  private take(bytes: number): number {
    const address = this.next;
    this.next += 64 * Math.ceil(bytes / 64);
    if (this.next <= floats.byteLength) return address;
    throw new InputError(
      "too-large",
      "The paths do not fit in memory: use fewer steps or underlyings, or split the book",
    );
  }
}
