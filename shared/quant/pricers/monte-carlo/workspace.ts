import { loadKernel } from "../../../core/numerics/kernel.ts";

/** The paths in a block, as in block.as.ts. */
export const BLOCK = 128;
export const ROW_BYTES = 4 * BLOCK;
/** Address space for the largest grid and book. A page costs nothing until it is touched. */
const PAGES = 3072;

/** The address in the kernel's memory of one float for each path of a block, or of the first row of a series. */
export type Row = number;

// biome-ignore format: a table
type Operation =
  | "addExp" | "addScaled" | "black" | "cumulate" | "dot" | "drawRandom" | "drawSobol" | "fill" | "heston" | "intrinsic"
  | "reach" | "roughBergomi" | "split" | "survive" | "toNormals" | "volterra" | "walk";

const { exports, memory } = loadKernel<Record<Operation, (...operands: number[]) => number>>("monte-carlo");
const START = memory.grow(PAGES) * 65536;

/** The operations of monte-carlo.kernel.as.ts. */
export const kernel = { ...exports };
/** The kernel's memory: path `i` of a row is at `row / 4 + i`. */
export const floats = new Float32Array(memory.buffer);
const integers = new Int32Array(memory.buffer);

/** Hands out the kernel's memory. A new workspace reuses it all, so one simulation runs at a time. */
export class Workspace {
  private next: number;

  constructor(start = START) {
    this.next = start;
  }

  /** Rows of unknown content. */
  rows(count = 1): Row {
    return this.take(count * ROW_BYTES);
  }

  table(values: readonly number[] | Int32Array): number {
    const address = this.take(4 * values.length);
    (values instanceof Int32Array ? integers : floats).set(values, address / 4);
    return address;
  }

  /** What is left. Workspaces that are never in use at the same time can share it. */
  remainder(): Workspace {
    return new Workspace(this.next);
  }

  private take(bytes: number): number {
    const address = this.next;
    this.next += 64 * Math.ceil(bytes / 64);
    if (this.next > floats.byteLength) throw new Error("The simulation does not fit in the kernel's memory");
    return address;
  }
}
