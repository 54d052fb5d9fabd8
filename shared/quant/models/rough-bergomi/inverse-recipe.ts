import type { Session } from "../../../core/networks/runtime.ts";
import { invertSymmetric } from "../../../core/numerics/linear-algebra.ts";
import { Random } from "../../../core/numerics/random.ts";
import { quantile } from "../../../core/numerics/statistics.ts";
import { FEATURE_COUNT } from "../../surrogate/features.ts";
import { proposeStarts } from "../../surrogate/inverse-network.ts";
import { shippedSurrogates } from "../../surrogate/surrogates.ts";
import { exampleLayout, SMALLEST_RMSE, toExample } from "../../training/examples.ts";
import { inverseLoss } from "../../training/inverse-loss.ts";
import type { Recipe } from "../../training/recipe.ts";
import { STREAMS } from "../../training/streams.ts";
import { syntheticMarket } from "../../training/synthetic-market.ts";
import { RoughCalibration, type RoughMinimum } from "./calibration.ts";
import { USUAL_SHAPE } from "./calibrator.ts";
import { FORWARD_NETWORK, networkSmiles } from "./network.ts";
import { SHAPE_POSITIONS, SHAPE_SIZE } from "./objective.ts";
import { roughBergomi } from "./parameters.ts";
import type { RoughSmiles } from "./smiles.ts";

const layout = exampleLayout(roughBergomi);
/** As a share of the cost. It keeps a forward variance that no quote fixes from making the curvature singular. */
const RIDGE = 1e-4;
const HELD_OUT_MARKETS = 1000;

/** The labels come from the optimiser over the shipped forward network, which must therefore be trained first. */
async function forwardSmiles(): Promise<RoughSmiles> {
  return networkSmiles((await shippedSurrogates.live(FORWARD_NETWORK)).session);
}

async function solved(
  source: RoughSmiles,
  random: Random,
): Promise<{ calibration: RoughCalibration; optimum: RoughMinimum }> {
  const quotes = syntheticMarket(random);
  if (quotes.vol.length < SHAPE_SIZE + quotes.slices.length) return solved(source, random);
  const calibration = new RoughCalibration(quotes);
  return { calibration, optimum: await calibration.descend(source, calibration.start(USUAL_SHAPE), true) };
}

/** The curvature in hurst, eta and rho when the forward variance follows them: a Schur complement. */
function shapeCurvature({ normal, point, cost }: RoughMinimum): number[] | undefined {
  const size = point.length;
  const inverse = invertSymmetric(
    normal.map((entry, i) => (i % (size + 1) === 0 ? entry + RIDGE * cost : entry)),
    size,
  );
  return (
    inverse &&
    invertSymmetric(
      SHAPE_POSITIONS.flatMap((row) => inverse.slice(row * size, row * size + SHAPE_SIZE)),
      SHAPE_SIZE,
    )
  );
}

async function inverseExamples(count: number, ...keys: number[]): Promise<Float32Array> {
  const [source, random] = [await forwardSmiles(), new Random(...keys)];
  const examples = new Float32Array(count * layout.length);
  for (let made = 0; made < count; ) {
    const { calibration, optimum } = await solved(source, random);
    const normal = shapeCurvature(optimum);
    if (!normal) continue;
    const { smiles, level } = calibration;
    const example = toExample(
      roughBergomi,
      { smiles, level, objective: optimum.objective },
      { ...optimum, point: optimum.point.slice(0, SHAPE_SIZE), normal },
    );
    if (example.every(Number.isFinite)) examples.set(example, layout.length * made++);
  }
  return examples;
}

async function scoreInverse(session: Session): Promise<Record<string, number>> {
  const [source, random] = [await forwardSmiles(), new Random(STREAMS.heldOut)];
  const ratios: number[] = [];
  while (ratios.length < HELD_OUT_MARKETS) {
    const { calibration, optimum } = await solved(source, random);
    const [shape] = await proposeStarts(roughBergomi, session, calibration.smiles, calibration.level);
    const { cost } = await calibration.descend(source, calibration.start(shape), false);
    const floor = (SMALLEST_RMSE * calibration.level) ** 2;
    ratios.push(Math.sqrt((cost + floor) / (Math.min(cost, optimum.cost) + floor)));
  }
  const at = (share: number): number => Number(quantile(ratios, share).toFixed(4));
  return {
    markets: ratios.length,
    medianRatio: at(0.5),
    ratioAt90thPercentile: at(0.9),
    ratioAt99thPercentile: at(0.99),
  };
}

export const roughInverseRecipe: Recipe = {
  architecture: { inputs: FEATURE_COUNT, width: 64, blocks: 3, outputs: SHAPE_SIZE },
  examples: 30_000,
  steps: 3000,
  batchSize: 512,
  peakRate: 3e-3,
  exampleLength: layout.length,
  makeExamples: inverseExamples,
  loss: inverseLoss(layout),
  score: scoreInverse,
};
