import { indices } from "../../../core/numerics/lists.ts";
import { Random } from "../../../core/numerics/random.ts";
import { DocumentType } from "../../../platform/storage/documents.ts";
import { packFloats, unpackFloats } from "../../../platform/storage/packed.ts";
import {
  broadExamples,
  nearExamples,
  realExamples,
  SOURCES,
  type Source,
  type Workload,
} from "../../../quant/training/tuning.ts";
import { learnerOf, readMarkets, scratchKey, type TrainingStep } from "./context.ts";

export type Chunk = Partial<Record<Source, string[]>>;

export const CHUNK = new DocumentType<Chunk>("training-rows", 1);
const EXAMPLES_PER_SHARD = 1000;

const shardsFor = (examples: number): number => Math.ceil(examples / EXAMPLES_PER_SHARD);

export const exampleShards = (work: Workload): number => shardsFor(work.nearRows) + shardsFor(work.broadRows);

/** The first shards draw around a share of the real markets each, and the rest from the broad set. */
export async function makeExamples(step: TrainingStep, shard: number): Promise<void> {
  const { spec, state, services } = step;
  const { training, regressions } = state.survey;
  const random = new Random(spec.seed, 0, shard);
  const near = shardsFor(spec.nearRows);
  let chunk: Chunk;
  if (shard < near) {
    const groups = Math.min(near, training.keys.length);
    const keys = training.keys.filter((_, i) => i % groups === shard % groups);
    const markets = await readMarkets(spec.model, keys, services);
    chunk = {
      real: realExamples(markets, regressions).map(packFloats),
      near: nearExamples(markets, state.survey, Math.ceil(spec.nearRows / near), random).map(packFloats),
    };
  } else {
    const count = Math.ceil(spec.broadRows / shardsFor(spec.broadRows));
    chunk = { broad: broadExamples(await learnerOf(spec.model), regressions, count, random).map(packFloats) };
  }
  await CHUNK.write(services.store, scratchKey(step, `rows/${shard}`), chunk);
}

export async function readTrainingSet(step: TrainingStep): Promise<Record<Source, Float32Array[]>> {
  const examples: Record<Source, Float32Array[]> = { real: [], near: [], broad: [] };
  for (const shard of indices(exampleShards(step.spec))) {
    const chunk = await CHUNK.require(step.services.store, scratchKey(step, `rows/${shard}`));
    for (const source of SOURCES) examples[source].push(...(chunk[source] ?? []).map(unpackFloats));
  }
  return examples;
}
