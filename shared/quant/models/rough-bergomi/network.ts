// Rough Bergomi's forward network: from one expiry of one model to its standard smile.

import { infer, type Session } from "../../../core/networks/runtime.ts";
import type { RoughExpiry, RoughSmiles } from "./smiles.ts";
import { KNOT_COUNT } from "./standard-smile.ts";

export const FORWARD_NETWORK = "rough-bergomi-forward";

/** The curve enters as its mean vol over these shares of the time to expiry, relative to its root mean variance. */
const STRETCHES = [0, 0.06, 0.15, 0.3, 0.5, 0.75, 1];
export const ROUGH_INPUTS = STRETCHES.length + 4;

/** What the network is trained on. Strikes count from the forward in standard deviations, by the option's own vol. */
export const ROUGH_RANGE = {
  hurst: 0.02,
  logVarianceDeviation: 5.5,
  rho: 0.5,
  deviation: 1.6,
  stretchVol: { min: 0.2, max: 3.5 },
  unevenness: 0.15,
  ownDeviations: 3.7,
};

interface Summary {
  /** eta·T^hurst: the standard deviation of the log variance at the expiry. */
  logVarianceDeviation: number;
  /** The root of the total variance. */
  deviation: number;
  stretchVols: number[];
  /** The share of the variance that the mean vols of the stretches miss. */
  unevenness: number;
}

function summarise({ hurst, eta, forwardVariance, years }: RoughExpiry): Summary {
  const sums = STRETCHES.slice(1).map(() => 0);
  let variance = 0;
  for (let piece = 0, start = 0; start < 1; piece++) {
    const { until, value } = forwardVariance[piece];
    const end = piece === forwardVariance.length - 1 ? 1 : Math.min(until / years, 1);
    const vol = Math.sqrt(value);
    variance += value * (end - start);
    for (let i = 0; i < sums.length; i++)
      sums[i] += vol * Math.max(Math.min(end, STRETCHES[i + 1]) - Math.max(start, STRETCHES[i]), 0);
    start = end;
  }
  const stretchVols = sums.map((sum, i) => sum / (STRETCHES[i + 1] - STRETCHES[i]) / Math.sqrt(variance));
  const unevenness = stretchVols.reduce((rest, vol, i) => rest - vol * vol * (STRETCHES[i + 1] - STRETCHES[i]), 1);
  return {
    logVarianceDeviation: eta * years ** hurst,
    deviation: Math.sqrt(variance * years),
    stretchVols,
    unevenness,
  };
}

/** What puts an expiry outside the network's training, if anything does. */
export function outsideTraining(expiry: RoughExpiry): string | undefined {
  const { logVarianceDeviation, deviation, stretchVols, unevenness } = summarise(expiry);
  const { min: lowest, max: highest } = ROUGH_RANGE.stretchVol;
  if (expiry.hurst < ROUGH_RANGE.hurst) return `hurst is below ${ROUGH_RANGE.hurst}`;
  if (expiry.rho > ROUGH_RANGE.rho) return `rho is above ${ROUGH_RANGE.rho}`;
  if (logVarianceDeviation > ROUGH_RANGE.logVarianceDeviation)
    return `eta·years^hurst is above ${ROUGH_RANGE.logVarianceDeviation}`;
  if (!(deviation > 0 && deviation <= ROUGH_RANGE.deviation))
    return `the root of the total variance is 0 or above ${ROUGH_RANGE.deviation}`;
  const isEven = unevenness <= ROUGH_RANGE.unevenness && stretchVols.every((vol) => vol >= lowest && vol <= highest);
  return isEven ? undefined : "the forward variance is too uneven";
}

/** Each input is shifted and scaled to about mean 0 and deviation 1 over the training set. The shipped weights depend on these numbers. */
export function roughInputs(expiry: RoughExpiry): number[] {
  const { logVarianceDeviation, deviation, stretchVols, unevenness } = summarise(expiry);
  const shape = stretchVols.map((vol) => 2.5 * (vol - 1));
  return [
    Math.log((expiry.hurst + 0.03) / 0.15),
    logVarianceDeviation - 2,
    2.5 * expiry.rho + 1,
    3 * deviation - 0.7,
    15 * unevenness,
    ...shape,
  ];
}

export function networkSmiles(session: Session): RoughSmiles {
  return async (expiries) => {
    const inputs = new Float32Array(expiries.length * ROUGH_INPUTS);
    for (let i = 0; i < expiries.length; i++) inputs.set(roughInputs(expiries[i]), i * ROUGH_INPUTS);
    const outputs = await infer(session, inputs, expiries.length);
    return expiries.map((_, i) => outputs.subarray(i * KNOT_COUNT, (i + 1) * KNOT_COUNT));
  };
}
