// Hedges one sold option after another along a history, after costs. A candidate gives the centre and half-width of a band,
// and the holding trades only to its nearer edge, as in Imaki and others, "No-transaction band network" (2021). The aim
// is the seller's indifference price under exponential utility (Hodges and Neuberger, 1989): log E[exp(aversion × loss)] / aversion.
// Amounts are shares of the spot at which each option is struck, and there is no interest.
import { normalDensity } from "../../../core/numerics/normal.ts";
import { clamp, mean } from "../../../core/numerics/statistics.ts";
import { InputError } from "../../../errors.ts";
import { blackPrice } from "../../market/black.ts";
import type { Derivatives, Objective, Outputs, Scorer, Stretch } from "../objective.ts";
import { Hedger, type HedgingTerms, type Moments, RECENT_ROWS } from "../series/hedger.ts";
import { checkMoves, logReturns } from "../series/returns.ts";

interface Facts extends Moments {
  /** The indifference price of the starting hedge on the rows searched, with its windfall. */
  baseline: number;
}

/** A mean of exponentials over fewer options says nothing. */
const MIN_OPTIONS = 20;
/** Below it, a sum of millions of exponentials is still a finite double. */
const MAX_EXPONENT = 600;

/** A price this much higher makes the cost e times as large: about the price of the option at the money. */
const priceUnit = ({ rows }: HedgingTerms, { vol }: Moments): number => normalDensity(0) * vol * Math.sqrt(rows);

/** log(eᵃ + eᵇ), without overflow. */
const logOfSum = (a: number, b: number): number => Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));

function openScorer(terms: HedgingTerms, hedger: Hedger, facts: Facts): Scorer {
  const { rows, riskAversion } = terms;
  const { inputs } = hedger;
  const disutility = (loss: number): number =>
    Math.exp(clamp(riskAversion * (loss - facts.baseline), -MAX_EXPONENT, MAX_EXPONENT));

  function differentiate(
    outputs: Outputs,
    disutilities: readonly number[],
    totals: number[],
    { slopes, curvatures }: Derivatives,
  ): void {
    const perPrice = costOf(terms, totals, facts) / priceUnit(terms, facts);
    const [options, sum] = totals;
    for (const [option, each] of disutilities.entries())
      hedger.differentiate(outputs, outputs.from + option * rows, (perPrice * each) / sum, perPrice / options, slopes);
    // Holding a unit too many for one row adds aversion × vol² / 2 to the price.
    for (const column of curvatures)
      column.fill((perPrice * riskAversion * facts.vol ** 2) / options, outputs.from, outputs.to);
  }

  return {
    inputs,
    totals(outputs, derivatives) {
      const { values, from, to } = outputs;
      const [totals, disutilities] = [[(to - from) / rows, 0, 0], [] as number[]];
      for (let first = from; first < to; first += rows) {
        const each = disutility(hedger.loss(values[0], values[1], first));
        disutilities.push(each);
        totals[1] += each;
        totals[2] += hedger.windfall;
      }
      if (derivatives) differentiate(outputs, disutilities, totals, derivatives);
      return totals;
    },
    tally({ values: [centres, widths], from, to }, soFar = [-Infinity, -Infinity, -Infinity, 0, 0, 0, 0, 0, 0]) {
      const [noBand, textbookBand] = [new Float64Array(to), hedger.whalleyWilmottBand()];
      for (let first = from; first < to; first += rows) {
        const ofDelta = hedger.loss(inputs.delta, noBand, first);
        const [ofBand, bandWindfall] = [hedger.loss(inputs.delta, textbookBand, first), hedger.windfall];
        const loss = hedger.loss(centres, widths, first);
        // Disutilities are summed as logarithms, since a result's price must not be capped as the search's is.
        const logs = [loss, ofDelta, ofBand].map((each, i) => logOfSum(soFar[i], riskAversion * each));
        const added = [1, hedger.windfall, bandWindfall, loss, loss * loss, hedger.traded];
        soFar = [...logs, ...added.map((each, i) => soFar[logs.length + i] + each)];
      }
      return soFar;
    },
    predict({ values: [centres, widths], from, to }) {
      for (let first = from; first < to; first += rows) hedger.loss(centres, widths, first, Math.min(first + rows, to));
      return Array.from(hedger.holdings.subarray(from, to));
    },
  };
}

/**
 * The mean windfall is handed back, as a control variate. It is most of the noise between two hedges, and a search that
 * kept it would bet on whatever the history's returns happened to do.
 */
function priceOf(
  { riskAversion }: HedgingTerms,
  [options, disutility, windfall]: readonly number[],
  { baseline }: Facts,
): number {
  return baseline + Math.log(disutility / options) / riskAversion + windfall / options;
}

function costOf(terms: HedgingTerms, totals: readonly number[], facts: Facts): number {
  const excess = (priceOf(terms, totals, facts) - facts.baseline) / priceUnit(terms, facts);
  return Math.exp(Math.min(excess, MAX_EXPONENT));
}

function study(terms: HedgingTerms, stretch: Stretch): Facts {
  const { price, rows, riskAversion } = terms;
  const options = Math.floor((stretch.rows - 1) / rows);
  if (options < MIN_OPTIONS) {
    const message = `The ${stretch.rows} rows searched hold ${options} options of ${rows} rows, and at least ${MIN_OPTIONS} are needed: give a longer history, or a shorter option`;
    throw new InputError("invalid-request", message, ["objective", "rows"]);
  }
  const returns = logReturns(stretch, price);
  const moves = returns.subarray(1).map(Math.expm1);
  checkMoves(moves, price);
  const drift = mean(moves);
  const moments = { drift, vol: Math.sqrt(mean(moves.map((move) => (move - drift) ** 2))) / (1 + drift) };
  const hedger = new Hedger(terms, returns, moments);
  const losses = Float64Array.from({ length: options }, (_, i) =>
    hedger.loss(hedger.inputs.delta, hedger.inputs.band, i * rows),
  );
  const worst = losses.reduce((a, b) => Math.max(a, b));
  return {
    ...moments,
    baseline: worst + Math.log(mean(losses.map((loss) => Math.exp(riskAversion * (loss - worst))))) / riskAversion,
  };
}

export function hedging(terms: HedgingTerms): Objective<Facts> {
  const { price, type, strikeRatio, rows } = terms;
  return {
    columns: [price],
    outputs: [
      { name: "centre", start: "delta" },
      { name: "halfWidth", start: "band" },
    ],
    baseline: "Black and Scholes's delta in the starting band",
    // A rolling operator would mix one option's inputs with the next one's.
    isSeries: false,
    lookBack: RECENT_ROWS,
    lookAhead: 1,
    period: rows,
    nanosecondsPerRow: 40,
    nanosecondsToScore: 16,

    study: (stretch) => study(terms, stretch),
    open(stretch, facts, purpose) {
      // A hedge that is judged on a history with a drift learns to bet on it. One in use must follow the real spot.
      const moments = purpose === "prediction" ? { ...facts, drift: 0 } : facts;
      return openScorer(terms, new Hedger(terms, logReturns(stretch, price), moments), facts);
    },

    cost: (totals, facts) => costOf(terms, totals, facts),
    score: { name: "price", of: (totals, facts) => priceOf(terms, totals, facts) },
    measures([own, ofDelta, ofBand, options, windfall, bandWindfall, losses, squares, traded], facts) {
      const priced = (logDisutility: number, handedBack: number): number =>
        (logDisutility - Math.log(options)) / terms.riskAversion + handedBack / options;
      const deviation = Math.sqrt(Math.max(squares / options - (losses / options) ** 2, 0));
      const exercise = Math.max(type === "call" ? 1 - strikeRatio : strikeRatio - 1, 0);
      return {
        price: priced(own, windfall),
        deltaHedgePrice: priced(ofDelta, 0),
        whalleyWilmottPrice: priced(ofBand, bandWindfall),
        blackScholesPrice: exercise + blackPrice(Math.log(strikeRatio), facts.vol * Math.sqrt(rows)),
        meanCost: (losses + windfall) / options,
        standardError: deviation / Math.sqrt(options),
        deviation,
        turnover: traded / options,
        options,
      };
    },
  };
}
