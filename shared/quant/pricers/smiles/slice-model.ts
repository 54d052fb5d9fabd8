import type { Parameterisation, SmilePoint, TermStructure } from "../../models/parameters.ts";

/** A model that is a formula for the smile, with parameters of its own, a `Slice`, at each expiry. */
export interface SliceModel<Slice> extends Parameterisation {
  termStructure: TermStructure;
  /** Solvers see a slice as a vector, in the order of the columns. */
  sliceOf(vector: readonly number[]): Slice;
  vectorOf(slice: Slice): number[];
  /** Not positive where the formula breaks down. */
  vol(slice: Slice, point: SmilePoint): number;
  /** Whether a fit may end at this slice, if not every slice with positive vols will do. The point is at the money. */
  isSound?(slice: Slice, point: SmilePoint): boolean;
  /** Whether this slice's Black vol at a moneyness changes with the forward. */
  dependsOnLevel?(slice: Slice): boolean;
  /** Where vols depend on the level of the forward: the slice that keeps its vol at the money on `ratio` times its own. */
  rebased?(slice: Slice, ratio: number, isNormal: boolean): Slice;
  /** Where one parameter sets the level of the smile: its name, and the slice of this shape that has a vol at a point. */
  level?: { name: string; through(slice: Slice, point: SmilePoint, vol: number): Slice };
  /** The slice that carries the first one back, or the last one on, to another time. */
  extend(slice: Slice, ownYears: number, years: number): Slice;
}

export interface Dated<Slice> {
  years: number;
  slice: Slice;
}

export function nearestSlice<Slice>(slices: readonly Dated<Slice>[], years: number): Dated<Slice> {
  return slices.reduce((a, b) => (Math.abs(b.years - years) < Math.abs(a.years - years) ? b : a));
}
