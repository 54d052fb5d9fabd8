import type { Architecture } from "../../core/networks/network.ts";
import type { Session } from "../../core/networks/runtime.ts";
import type { Loss } from "../../core/networks/trainer.ts";

/** How one shipped network is made. */
export interface Recipe {
  architecture: Architecture;
  examples: number;
  steps: number;
  batchSize: number;
  peakRate: number;
  exampleLength: number;
  /** `count` examples, one after another. The keys name the random stream. */
  makeExamples(count: number, ...keys: number[]): Float32Array | Promise<Float32Array>;
  loss: Loss;
  score(session: Session): Promise<Record<string, number>>;
}
