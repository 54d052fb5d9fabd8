import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Piscina } from "piscina";
import type { LabelTask } from "./label-worker.ts";
import { startProgress } from "./progress.ts";
import { RECIPES } from "./recipes.ts";

const CHUNK_EXAMPLES = 2000;
const FINGERPRINT_EXAMPLES = 20;

/** Where a run keeps its work. The name follows the first examples, so a change to how they are made starts afresh. */
export async function workFolder(network: string, seed: number): Promise<string> {
  const fingerprint = createHash("sha256")
    .update(await RECIPES[network].makeExamples(FINGERPRINT_EXAMPLES, seed, 0))
    .digest("hex")
    .slice(0, 8);
  const folder = join(".cache", "training", `${network}-${fingerprint}`);
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Makes the examples that the folder lacks, and reads them all. */
export async function loadExamples(
  network: string,
  folder: string,
  run: { examples: number; seed: number; threads: number },
): Promise<Float32Array[]> {
  const tasks = Array.from({ length: Math.ceil(run.examples / CHUNK_EXAMPLES) }, (_, chunk): LabelTask => {
    return { network, count: CHUNK_EXAMPLES, seed: run.seed, chunk, path: join(folder, `examples-${chunk}.f32`) };
  });
  const missing = tasks.filter(({ path }) => !existsSync(path));
  const bar = startProgress(
    `${network}: labelling`,
    tasks.length * CHUNK_EXAMPLES,
    (tasks.length - missing.length) * CHUNK_EXAMPLES,
  );
  const pool = new Piscina<LabelTask, void>({
    filename: import.meta.resolve("#dist/label-worker.js"),
    maxThreads: run.threads,
  });
  await Promise.all(missing.map((task) => pool.run(task).then(() => bar.increment(CHUNK_EXAMPLES))));
  await pool.close();
  bar.stop();

  const { exampleLength } = RECIPES[network];
  return tasks.flatMap(({ path }) => {
    const floats = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
    return Array.from({ length: CHUNK_EXAMPLES }, (_, i) =>
      floats.subarray(i * exampleLength, (i + 1) * exampleLength),
    );
  });
}
