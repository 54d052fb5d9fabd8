import type { Session } from "../../../core/networks/runtime.ts";
import type { Loss } from "../../../core/networks/trainer.ts";
import { Random } from "../../../core/numerics/random.ts";
import { clamp, quantile } from "../../../core/numerics/statistics.ts";
import type { Recipe } from "../../training/recipe.ts";
import { STREAMS } from "../../training/streams.ts";
import { networkSmiles, outsideTraining, ROUGH_INPUTS, roughInputs } from "./network.ts";
import { type ForwardVariance, totalVariance } from "./parameters.ts";
import { type RoughExpiry, simulateSmiles } from "./smiles.ts";
import { KNOT_COUNT, KNOTS } from "./standard-smile.ts";

/** Each label is noisy, but unbiased and cheap: the network averages the noise of many. */
const LABEL_SIMULATION = { paths: 4096, steps: 128 };
const SCORE_SIMULATION = { paths: 2 ** 17, steps: 256 };
const EXPIRIES_PER_HURST = 20;
const EXAMPLE_LENGTH = ROUGH_INPUTS + KNOT_COUNT;
/** The strikes of one delta, in the option's own standard deviations. */
const ONE_DELTA = 2.33;
const SCORED = { hursts: 30, expiriesEach: 6 };
const LOSS = {
  /** Keeps an untrained network's vols finite. */
  largestLogVol: 3,
  /** An option's weight has halved this many of its own deviations out, and never falls below the least. */
  halfWeightDeviations: 2.2,
  leastWeight: 0.003,
  /** A larger relative miss is mostly the label's noise, and pulls no harder. */
  huberWidth: 0.08,
  /** The unit in which the loss is shown. */
  percentSquared: 1e4,
};

// The numbers in the next three functions are the distribution of the training set. They are chosen to cover the fits of
// real markets with room to spare, and `outsideTraining` cuts them to the range that is served.

/** Steps that shorten towards today, as expiries do, with a trend, noise and now and then an event. */
function randomCurve(random: Random, years: number, vol: number): ForwardVariance {
  const isFlat = random.chance(0.12);
  const [trend, scatter] = [random.normal(0, 0.3), random.uniform(0, 0.8) ** 2];
  const curve: { until: number; value: number }[] = [];
  for (
    let until = years * random.logUniform(1, 1.2), level = 0;
    curve.length === 0 || (until > 0.02 * years && !isFlat && random.chance(0.9));
  ) {
    curve.unshift({ until, value: Math.exp(level + random.normal(0, random.chance(0.12) ? 1.5 : scatter)) });
    const ratio = random.logUniform(1.15, 3);
    until /= ratio;
    level += trend * Math.log(ratio) + random.normal(0, 0.5 * scatter);
  }
  const factor = (vol * vol * years) / totalVariance(curve, years);
  return curve.map(({ until, value }) => ({ until, value: value * factor }));
}

function randomExpiry(random: Random, hurst: number): RoughExpiry {
  const years = random.chance(0.5) ? random.logUniform(1 / 365, 10) : random.logUniform(0.05, 4);
  const expiry = {
    hurst,
    eta: random.chance(0.75) ? random.uniform(1, 5.2) : random.uniform(0, 2),
    rho: Math.max(random.chance(0.65) ? random.uniform(-1.02, -0.3) : random.uniform(-1, 0.5), -1),
    forwardVariance: randomCurve(random, years, random.logUniform(0.08, 1.4)),
    years,
  };
  return outsideTraining(expiry) ? randomExpiry(random, hurst) : expiry;
}

function randomExpiries(random: Random, count: number): RoughExpiry[] {
  const hurst = clamp(random.logUniform(0.04, 0.6) - 0.025, 0.02, 0.5);
  return Array.from({ length: count }, () => randomExpiry(random, hurst));
}

function forwardExamples(count: number, ...keys: number[]): Float32Array {
  const random = new Random(...keys);
  const examples = new Float32Array(count * EXAMPLE_LENGTH);
  for (let made = 0; made < count; ) {
    const expiries = randomExpiries(random, Math.min(EXPIRIES_PER_HURST, count - made));
    simulateSmiles(expiries, { ...LABEL_SIMULATION, seed: random.uint32() }).forEach((values, i) => {
      if (values.every(Number.isFinite))
        examples.set([...roughInputs(expiries[i]), ...values], EXAMPLE_LENGTH * made++);
    });
  }
  return examples;
}

/**
 * Squared error in the vol itself, of which the labels are unbiased estimates. Far options count for less, by the
 * network's own vol, so that the weight does not depend on the label's noise.
 */
const forwardLoss: Loss = (example, outputs, gradient) => {
  let loss = 0;
  for (let knot = 0; knot < KNOT_COUNT; knot++) {
    const vol = Math.exp(clamp(outputs[knot], -LOSS.largestLogVol, LOSS.largestLogVol));
    const reach = (KNOTS[knot] / vol / LOSS.halfWeightDeviations) ** 2;
    const weight = 1 / (1 + reach * reach * reach) + LOSS.leastWeight;
    const miss = 1 - Math.exp(example[ROUGH_INPUTS + knot]) / vol;
    gradient[knot] = weight * clamp(miss, -LOSS.huberWidth, LOSS.huberWidth);
    loss += gradient[knot] * miss;
  }
  return (LOSS.percentSquared * loss) / KNOT_COUNT;
};

/** The network's error against long simulations, between the 1-delta put and call, as a share of the mean vol. */
async function scoreForward(session: Session): Promise<Record<string, number>> {
  const random = new Random(STREAMS.heldOut);
  const errors: number[] = [];
  for (let group = 0; group < SCORED.hursts; group++) {
    const expiries = randomExpiries(random, SCORED.expiriesEach);
    const learned = await networkSmiles(session)(expiries);
    simulateSmiles(expiries, { ...SCORE_SIMULATION, seed: group }).forEach((values, i) => {
      const misses = values.flatMap((value, knot) =>
        Math.abs(KNOTS[knot]) < ONE_DELTA * Math.exp(value)
          ? [(Math.exp(learned[i][knot]) - Math.exp(value)) ** 2]
          : [],
      );
      errors.push(Math.sqrt(misses.reduce((sum, miss) => sum + miss) / misses.length));
    });
  }
  return {
    smiles: errors.length,
    relativeError: Number(Math.sqrt(errors.reduce((sum, error) => sum + error * error, 0) / errors.length).toFixed(5)),
    medianRelativeError: Number(quantile(errors, 0.5).toFixed(5)),
    relativeErrorAt99thPercentile: Number(quantile(errors, 0.99).toFixed(5)),
  };
}

export const roughForwardRecipe: Recipe = {
  architecture: { inputs: ROUGH_INPUTS, width: 64, blocks: 4, outputs: KNOT_COUNT },
  examples: 120_000,
  steps: 12_000,
  batchSize: 512,
  peakRate: 3e-3,
  exampleLength: EXAMPLE_LENGTH,
  makeExamples: forwardExamples,
  loss: forwardLoss,
  score: scoreForward,
};
