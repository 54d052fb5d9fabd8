import { loadKernel } from "../../../core/numerics/kernel.ts";

// biome-ignore format: a table
type Buffer =
  | "ACROSS" | "CHANGE" | "DIFFUSION" | "DRIFT" | "FLOORS" | "LEVELS" | "MIXED_ACROSS" | "MIXED_ALONG" | "SCALES"
  | "VALUES" | "VARIANCES";

interface Exports extends Record<Buffer | "MAX_CELLS" | "MAX_LINES" | "MAX_NODES", WebAssembly.Global> {
  placeNodes(nodes: number, centre: number, spacing: number, firstWidth: number, secondWidth: number): void;
  flatten(nodes: number, first: number, second: number): void;
  diffuse(nodes: number): void;
  stepLines(nodes: number, years: number): void;
  stepPlane(nodes: number, lines: number, years: number): void;
  stepDensity(nodes: number, lines: number, years: number): void;
  exercise(nodes: number, lines: number, isExpiry: boolean): void;
}

const { exports, doubles } = loadKernel<Exports>("pde");

/** The operations of pde.kernel.as.ts. It holds one grid, so one solution runs at a time. */
export const kernel = { ...exports };
export const MAX_NODES: number = exports.MAX_NODES.value;
export const MAX_LINES: number = exports.MAX_LINES.value;
export const MAX_CELLS: number = exports.MAX_CELLS.value;

/** The kernel's arrays, which lines.as.ts and adi.as.ts describe. */
export const buffers = {
  levels: doubles(exports.LEVELS, 2 * MAX_NODES),
  variances: doubles(exports.VARIANCES, 2 * MAX_NODES),
  diffusion: doubles(exports.DIFFUSION, 6 * MAX_NODES),
  drift: doubles(exports.DRIFT, 6 * MAX_NODES),
  floors: doubles(exports.FLOORS, 16),
  values: doubles(exports.VALUES, 2 * MAX_CELLS),
  change: doubles(exports.CHANGE, 2 * MAX_CELLS),
  scales: doubles(exports.SCALES, MAX_LINES),
  across: doubles(exports.ACROSS, 3 * MAX_LINES),
  mixedAcross: doubles(exports.MIXED_ACROSS, 3 * MAX_LINES),
  mixedAlong: doubles(exports.MIXED_ALONG, 3 * MAX_NODES),
};
