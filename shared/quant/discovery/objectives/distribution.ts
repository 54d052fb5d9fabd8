// The distribution of the log return to the next row. Past returns are divided by their GARCH vol and brought to today's,
// as in Barone-Adesi, Giannopoulos and Vosper's filtered historical simulation (1999). Their windows are blended, and a
// candidate scales and moves the blend. The cost is the CRPS in units of that vol, so that calm years count as much as volatile ones.
import { indices, sampleOf } from "../../../core/numerics/lists.ts";
import { clamp, mean } from "../../../core/numerics/statistics.ts";
import { bfgs } from "../../../core/solvers/bfgs.ts";
import { InputError } from "../../../errors.ts";
import type { Derivatives, Objective, Outputs, Scorer, Stretch } from "../objective.ts";
import { crps, SCORED_LEVELS, ScoreLines } from "../series/crps.ts";
import { fitGarch, type Garch, garchVols } from "../series/garch.ts";
import { checkMoves, logReturns } from "../series/returns.ts";
import { type Blend, condensedPast, forEachBlend, pastQuantile } from "../series/window-blend.ts";

export interface DistributionTerms {
  price: string;
  windows?: readonly number[];
}

interface Facts {
  garch: Garch;
  blend: Blend;
  /** The blend's own score on the rows that it was fitted on. */
  baseline: number;
}

/** A month, a quarter and a year of trading days. */
export const DEFAULT_WINDOWS = [20, 60, 250];
export const DEFAULT_LEVELS = [0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99];
/** Rows in which the GARCH recursion forgets its start. */
const WARM_UP = 50;
/** Fewer forecasts than this cannot tell one vol model from another. */
const MIN_FORECASTS = 100;
/** Four GARCH parameters and a few weights are known well enough from so many rows. */
const [STUDIED_ROWS, WEIGHT_ROWS] = [20_000, 4000];
/** A forecast is at most 20 times as wide or narrow as the blend, and 10 vols away, whatever a formula gives on new data. */
const [MAX_LOG_SCALE, MAX_SHIFT] = [3, 10];
/** The expected second derivatives of a unit normal forecast's score: 2∫z²φ² in the log of its scale, and 2∫φ² in its centre. */
const [SCALE_CURVATURE, SHIFT_CURVATURE] = [0.5 / Math.sqrt(Math.PI), 1 / Math.sqrt(Math.PI)];
/**
 * A return's mean is far harder to forecast than its spread, and small patterns in it seldom last. So the search pays for
 * a shift: one well above this many vols is fitted smaller by that much, and one well below it by two thirds.
 */
const DOUBTED_SHIFT = 0.1;

/** `shocks` are the returns into each row, over the vol that was forecast for them. */
function filtered(returns: Float64Array, garch: Garch): { vols: Float64Array; shocks: Float64Array } {
  const vols = garchVols(garch, returns);
  return { vols, shocks: returns.map((move, row) => (row === 0 ? 0 : move / vols[row - 1])) };
}

/** Each window takes a share of what the earlier ones left, and the whole past has the rest. */
function weightsOf(shares: readonly number[]): number[] {
  let left = 1;
  return [...shares, 1].map((share) => {
    const weight = left * share;
    left -= weight;
    return weight;
  });
}

/** The blend with the least score, which is convex in its weights. */
function fitBlend(shocks: Float64Array, windows: readonly number[], from: number): Pick<Facts, "blend" | "baseline"> {
  const past = condensedPast(shocks.subarray(1));
  const range = { from, to: shocks.length - 1 };
  const rows = sampleOf(indices(range.to - from), WEIGHT_ROWS).map((row) => from + row);
  const sampled = new Set(rows);
  const alone = indices(windows.length + 1).map((only) => {
    const [weights, kept] = [indices(windows.length + 1).map((i) => Number(i === only)), [] as number[]];
    forEachBlend({ windows, weights, past }, shocks, SCORED_LEVELS, range, (row, quantiles) => {
      if (sampled.has(row)) kept.push(...quantiles);
    });
    return Float64Array.from(kept);
  });
  const blended = new Float64Array(alone[0].length);
  const score = (shares: readonly number[]): number => {
    blended.fill(0);
    for (const [i, weight] of weightsOf(shares).entries())
      for (let at = 0; at < blended.length; at++) blended[at] += weight * alone[i][at];
    return mean(rows.map((row, i) => crps(blended.subarray(i * SCORED_LEVELS.length), shocks[row + 1])));
  };
  const zeros = windows.map(() => 0);
  const { point, cost } = bfgs(score, { lower: zeros, upper: windows.map(() => 1) }, zeros);
  return { blend: { windows, weights: weightsOf(point), past }, baseline: cost };
}

function openScorer(stretch: Stretch, price: string, lookBack: number, { garch, blend, baseline }: Facts): Scorer {
  const { vols, shocks } = filtered(logReturns(stretch, price), garch);
  let known: ScoreLines | undefined;

  function scoreLines(): ScoreLines {
    const lines = new ScoreLines(stretch.rows);
    forEachBlend(blend, shocks, SCORED_LEVELS, { from: lookBack, to: stretch.rows }, (row, quantiles) =>
      lines.set(row, quantiles),
    );
    return lines;
  }

  /** The sum of the rows' scores, each in units of its vol, and what its shifts are charged. */
  function score(
    { values: [logScales, shifts], from, to }: Outputs,
    derivatives?: Derivatives,
    visit?: (row: number, score: number, below: number) => void,
  ): [score: number, charge: number] {
    known ??= scoreLines();
    const lines = known;
    const share = 1 / ((to - from) * baseline);
    const [rate, knee] = [SHIFT_CURVATURE * DOUBTED_SHIFT, DOUBTED_SHIFT / 2];
    let [sum, charge] = [0, 0];
    for (let row = from; row < to; row++) {
      const logScale = clamp(logScales[row], -MAX_LOG_SCALE, MAX_LOG_SCALE);
      const shift = clamp(shifts[row], -MAX_SHIFT, MAX_SHIFT);
      const scale = Math.exp(logScale);
      const miss = shocks[row + 1] - shift;
      const below = lines.countBelow(row, miss / scale);
      const slope = ScoreLines.slope(below);
      const spread = scale * lines.intercept(row, below);
      sum += slope * miss + spread;
      const size = Math.sqrt(shift * shift + knee * knee);
      charge += rate * (size - knee);
      visit?.(row, slope * miss + spread, below);
      if (!derivatives) continue;
      const { slopes, curvatures } = derivatives;
      slopes[0][row] = logScale === logScales[row] ? share * spread : 0;
      slopes[1][row] = shift === shifts[row] ? share * ((rate * shift) / size - slope) : 0;
      curvatures[0][row] = share * SCALE_CURVATURE * scale;
      curvatures[1][row] = share * (SHIFT_CURVATURE / scale + rate / size);
    }
    return [sum, charge];
  }

  return {
    inputs: { shock: shocks, garchVol: vols.map((vol) => vol / Math.sqrt(garch.variance)) },
    totals: (outputs, derivatives) => [outputs.to - outputs.from, ...score(outputs, derivatives)],
    tally(outputs, [rows, scaled, own, ofGarch, lows, highs] = [0, 0, 0, 0, 0, 0]) {
      const garchQuantiles = SCORED_LEVELS.map((level) => pastQuantile(blend.past, level));
      scaled += score(outputs, undefined, (row, value, below) => {
        own += vols[row] * value;
        ofGarch += vols[row] * crps(garchQuantiles, shocks[row + 1]);
        lows += Number(below === 0);
        highs += Number(below === SCORED_LEVELS.length);
      })[0];
      return [rows + outputs.to - outputs.from, scaled, own, ofGarch, lows, highs];
    },
    predict({ values: [logScales, shifts], from, to }, { levels = DEFAULT_LEVELS }) {
      const forecasts: number[][] = [];
      forEachBlend(blend, shocks, levels, { from, to }, (row, quantiles) => {
        const scale = Math.exp(clamp(logScales[row], -MAX_LOG_SCALE, MAX_LOG_SCALE));
        const shift = clamp(shifts[row], -MAX_SHIFT, MAX_SHIFT);
        forecasts.push(levels.map((_, j) => vols[row] * (shift + scale * quantiles[j])));
      });
      return forecasts;
    },
  };
}

export function distribution({ price, windows = DEFAULT_WINDOWS }: DistributionTerms): Objective<Facts> {
  const lookBack = Math.max(...windows) + WARM_UP;
  return {
    columns: [price],
    outputs: [
      { name: "logScale", start: "0" },
      { name: "shift", start: "0" },
    ],
    baseline: "the blend of past windows at the GARCH vol",
    isSeries: true,
    lookBack,
    lookAhead: 1,
    period: 1,
    nanosecondsPerRow: 38,

    study(stretch) {
      const returns = logReturns(stretch, price);
      if (stretch.rows <= lookBack + MIN_FORECASTS) {
        const message = `The search has ${stretch.rows} rows, and a forecast with these windows needs over ${lookBack + MIN_FORECASTS}: give a longer history, or shorter windows`;
        throw new InputError("invalid-request", message, ["objective", "windows"]);
      }
      const latest = returns.subarray(-STUDIED_ROWS);
      checkMoves(latest.subarray(1), price);
      const garch = fitGarch(latest);
      return { garch, ...fitBlend(filtered(latest, garch).shocks, windows, lookBack) };
    },
    open: (stretch, facts) => openScorer(stretch, price, lookBack, facts),

    cost: ([rows, scaled, charge], { baseline }) => (scaled + charge) / (rows * baseline),
    score: { name: "scaledCrps", of: ([rows, scaled]) => scaled / rows },
    measures: ([rows, scaled, own, ofGarch, lows, highs], { blend }) => ({
      crps: own / rows,
      garchCrps: ofGarch / rows,
      scaledCrps: scaled / rows,
      lowerBreaches: lows / rows,
      upperBreaches: highs / rows,
      ...Object.fromEntries(blend.weights.map((weight, i) => [`weight${blend.windows[i] ?? "All"}`, weight])),
    }),
  };
}
