import { median } from "../../core/numerics/statistics.ts";
import type { Model } from "../../quant/models/model.ts";
import { seriesOf } from "./followed.ts";
import type { HistoryPoint } from "./history-schemas.ts";

/** How many earlier nights say what is usual. */
export const USUAL_NIGHTS = 30;
const FEWEST_MOVES = 5;
/** For normal moves this is about five standard deviations. */
const TIMES_THE_MEDIAN = 7.5;
/** Moves are in solver coordinates, where 0.1 is about 10%. With too few nights to judge by, a doubling is unusual. */
const SMALLEST = 0.1;
const WITHOUT_HISTORY = Math.LN2;

/** What moved unusually since the night before. `earlier` is newest first. */
export function unusualMoves(
  model: Model,
  tonight: HistoryPoint,
  earlier: readonly HistoryPoint[],
): { name: string; since: string; from: number; to: number }[] {
  if (earlier.length === 0) return [];
  return seriesOf(model).flatMap(({ name, scale, valueAt }) => {
    const coordinates = [tonight, ...earlier].map((point) => Math.asinh(valueAt(point) / scale));
    const [latest, ...moves] = earlier.map((_, i) => Math.abs(coordinates[i] - coordinates[i + 1]));
    const usual = moves.filter(Number.isFinite);
    const limit = usual.length < FEWEST_MOVES ? WITHOUT_HISTORY : Math.max(TIMES_THE_MEDIAN * median(usual), SMALLEST);
    return latest > limit ? [{ name, since: earlier[0].asOf, from: valueAt(earlier[0]), to: valueAt(tonight) }] : [];
  });
}
