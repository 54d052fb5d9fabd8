import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { Argument, Command } from "commander";
import { randomWeights, toOnnx, type Weights } from "../../shared/core/networks/network.ts";
import { openSession } from "../../shared/core/networks/runtime.ts";
import type { NetworkRecord } from "../../shared/core/networks/surrogate.ts";
import { initialState, randomBatch, rateAt, Trainer, weightsOf } from "../../shared/core/networks/trainer.ts";
import { Random } from "../../shared/core/numerics/random.ts";
import { FEATURES_VERSION } from "../../shared/quant/surrogate/features.ts";
import { versionOf } from "../../shared/quant/surrogate/surrogates.ts";
import { STREAMS } from "../../shared/quant/training/streams.ts";
import { loadExamples, workFolder } from "./dataset.ts";
import { startProgress } from "./progress.ts";
import { RECIPES } from "./recipes.ts";

interface Options {
  seed: number;
  threads: number;
  out: string;
  examples?: number;
  steps?: number;
}

const CHECKPOINT_STEPS = 500;
/** The loss on the progress bar is averaged over about this many steps. */
const SHOWN_STEPS = 100;

async function learn(
  network: string,
  examples: Float32Array[],
  steps: number,
  seed: number,
  checkpoint: string,
): Promise<Weights> {
  const { architecture, loss, batchSize, peakRate } = RECIPES[network];
  const { step: done, state } = existsSync(checkpoint)
    ? deserialize(readFileSync(checkpoint))
    : { step: 0, state: initialState(randomWeights(architecture, new Random(seed, STREAMS.batches))) };
  const trainer = await Trainer.open(state, loss);
  const bar = startProgress(`${network}: training`, steps, done);
  for (let step: number = done + 1, recent = 0; step <= steps; step++) {
    const batch = randomBatch(examples, batchSize, new Random(seed, STREAMS.batches, step));
    const latest = await trainer.step(batch, rateAt((step - 0.5) / steps, peakRate));
    recent += (latest - recent) / Math.min(step - done, SHOWN_STEPS);
    bar.update(step, { note: `loss ${recent.toPrecision(3)}` });
    if (step % CHECKPOINT_STEPS === 0) {
      writeFileSync(`${checkpoint}.part`, serialize({ step, state: trainer.state }));
      renameSync(`${checkpoint}.part`, checkpoint);
    }
  }
  bar.stop();
  rmSync(checkpoint, { force: true });
  return weightsOf(trainer.state);
}

async function train(network: string, options: Options): Promise<void> {
  const recipe = RECIPES[network];
  const { seed, threads, out, examples = recipe.examples, steps = recipe.steps } = options;
  const folder = await workFolder(network, seed);
  const dataset = await loadExamples(network, folder, { examples, seed, threads });
  const onnx = toOnnx(await learn(network, dataset, steps, seed, join(folder, `checkpoint-${examples}-${steps}`)));
  const { architecture, batchSize, peakRate } = recipe;
  const record: NetworkRecord = {
    format: 1,
    version: versionOf(network, onnx),
    featuresVersion: FEATURES_VERSION,
    training: {
      command: `npm run train -- ${network} --seed ${seed} --examples ${examples} --steps ${steps}`,
      data: "Synthetic, model-labelled",
      examples: dataset.length,
      steps,
      batchSize,
      peakRate,
      ...architecture,
    },
    scores: await recipe.score(await openSession(onnx)),
  };
  writeFileSync(join(out, `${network}.onnx`), onnx);
  writeFileSync(join(out, `${network}.json`), `${JSON.stringify(record, undefined, 2)}\n`);
  console.log(record.version, record.scores);
}

await new Command("npm run train --")
  .description("Make synthetic markets, label them, train a network and export it. An interrupted run resumes.")
  .addArgument(new Argument("[networks...]", "by default, all").choices(Object.keys(RECIPES)))
  .option("--seed <number>", "fixes the markets, the first weights and the batches", Number, 1)
  .option("--examples <number>", "how many examples to make, if not the recipe's number", Number)
  .option("--steps <number>", "how many steps to train, if not the recipe's number", Number)
  .option("--threads <number>", "for labelling", Number, availableParallelism())
  .option("--out <folder>", "where the weights and their record go", "shared/quant/surrogate/weights")
  .action(async (networks: string[], options: Options) => {
    for (const network of networks.length > 0 ? networks : Object.keys(RECIPES)) await train(network, options);
  })
  .parseAsync();
