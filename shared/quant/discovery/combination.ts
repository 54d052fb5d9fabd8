// Joins the positions of several trading rules into the probability that the price rises into the next row, and judges it.
import { type BayesianNetwork, fitBayesianNetwork, probabilities } from "../../core/networks/bayesian-network.ts";
import { indices } from "../../core/numerics/lists.ts";
import { mean } from "../../core/numerics/statistics.ts";
import { InputError } from "../../errors.ts";

export interface Combined {
  network: BayesianNetwork;
  /** The rows in which the price moved. */
  moves: number;
  logLoss: number;
  /** Of always giving the share of rises. */
  baselineLogLoss: number;
  /** Of each rule in a network of its own. */
  logLossesAlone: number[];
  hitRate: number;
  isSignificant: boolean;
}

const FOLDS = 5;
/** With fewer, each cell of a table of two signals would have only a handful. */
const MIN_MOVES = 200;
/** The normal distribution's 95% quantile. */
const SIGNIFICANT_T = 1.645;

/** Each row's log loss under a network that was fitted on the other folds. With no signals, it gives their share of rises. */
function heldOutLosses(signals: readonly Float64Array[], rises: Uint8Array): Float64Array {
  const losses = new Float64Array(rises.length);
  for (const fold of indices(FOLDS)) {
    const [from, to] = [fold, fold + 1].map((edge) => Math.round((edge * rises.length) / FOLDS));
    const isOutside = (_: number, row: number): boolean => row < from || row >= to;
    const network = fitBayesianNetwork(
      signals.map((values) => values.filter(isOutside)),
      rises.filter(isOutside),
    );
    const chances = probabilities(
      network,
      signals.map((values) => values.subarray(from, to)),
      to - from,
    );
    for (let row = from; row < to; row++)
      losses[row] = -Math.log(rises[row] ? chances[row - from] : 1 - chances[row - from]);
  }
  return losses;
}

/** `prices` has one more row than each of `positions`. Rows in which the price stood still say nothing, and are left out. */
export function combine(positions: readonly Float64Array[], prices: Float64Array): Combined {
  const hasMoved = (_: number, row: number): boolean => row + 1 < prices.length && prices[row + 1] !== prices[row];
  const rises = new Uint8Array(prices.map((price, row) => Number(prices[row + 1] > price)).filter(hasMoved));
  if (rises.length < MIN_MOVES) {
    const message = `The price moves in ${rises.length} of the sealed rows, and a combination needs ${MIN_MOVES}: make the discoveries on a longer history`;
    throw new InputError("invalid-request", message);
  }
  const signals = positions.map((values) => values.filter(hasMoved));
  const [losses, baseline] = [heldOutLosses(signals, rises), heldOutLosses([], rises)];
  const gains = losses.map((loss, row) => baseline[row] - loss);
  const gain = mean(gains);
  const error = Math.sqrt(mean(gains.map((each) => (each - gain) ** 2)) / gains.length);
  return {
    network: fitBayesianNetwork(signals, rises),
    moves: rises.length,
    logLoss: mean(losses),
    baselineLogLoss: mean(baseline),
    logLossesAlone: signals.map((values) => mean(heldOutLosses([values], rises))),
    hitRate: mean(losses.map((loss) => Number(loss < Math.LN2))),
    isSignificant: gain > SIGNIFICANT_T * error,
  };
}
