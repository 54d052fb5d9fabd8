// Paths are simulated a block at a time. A row is one float for each path of the block, and a series is a row for
// each time step. The host lays them out and passes their addresses. Long formulas are cut into several passes over
// a row, so that the processor can overlap the paths.

export const ROW: usize = 128 * 4;
export const SCRATCH_A = memory.data(128 * 4, 64);
export const SCRATCH_B = memory.data(128 * 4, 64);
export const SCRATCH_C = memory.data(128 * 4, 64);
export const SCRATCH_D = memory.data(128 * 4, 64);
export const SCRATCH_E = memory.data(128 * 4, 64);

/* @inline */ export function get(address: usize): v128 {
  return v128.load(address);
}
/* @inline */ export function put(address: usize, value: v128): void {
  v128.store(address, value);
}
