/** Numbers that were found on ever finer grids. */
export interface Refined {
  /** Extrapolated from the last two grids, as errors fall with the square of the spacing. */
  values: number[];
  isSettled: boolean;
}

export function extrapolate(coarse: readonly number[], fine: readonly number[]): number[] {
  return fine.map((value, i) => value + (value - coarse[i]) / 3);
}

/** Solves on two levels, and doubles the level until two in a row agree or `lastLevel` is reached. */
export function refine(
  solve: (level: number) => number[],
  agree: (coarse: number[], fine: number[], level: number) => boolean,
  firstLevel: number,
  lastLevel: number,
): Refined {
  let coarse = solve(firstLevel);
  for (let level = 2 * firstLevel; ; level *= 2) {
    const fine = solve(level);
    const isSettled = agree(coarse, fine, level);
    if (isSettled || level >= lastLevel) return { values: extrapolate(coarse, fine), isSettled };
    coarse = fine;
  }
}
