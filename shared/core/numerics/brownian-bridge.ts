/**
 * One stage of a bridge. Step `first` holds the increment over a stretch of steps. With a new normal z, it becomes
 * share·increment + deviation·z, and the rest goes to step `middle`, where the second part of the stretch begins.
 */
export interface Split {
  first: number;
  middle: number;
  share: number;
  deviation: number;
}

/**
 * Halves the whole span again and again, so that the first normals carry most of a path's variance: Moskowitz and
 * Caflisch, "Smoothness and dimension reduction in quasi-Monte Carlo methods" (1996). It works on increments, not
 * levels, so that a short step keeps its digits.
 */
export function brownianBridge(times: readonly number[]): Split[] {
  const stretches = [{ first: 0, end: times.length - 1 }];
  const splits: Split[] = [];
  for (const { first, end } of stretches) {
    if (end - first < 2) continue;
    const middle = (first + end) >> 1;
    const share = (times[middle] - times[first]) / (times[end] - times[first]);
    splits.push({ first, middle, share, deviation: Math.sqrt(share * (times[end] - times[middle])) });
    stretches.push({ first, end: middle }, { first: middle, end });
  }
  return splits;
}
