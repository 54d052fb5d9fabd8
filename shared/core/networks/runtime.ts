import { createRequire } from "node:module";
import type { InferenceSession, Tensor } from "onnxruntime-node";
import { nativeCall } from "./native-calls.ts";

// The native library reads this from the process's environment, which only the main thread can change. It is set as
// this module loads, so that it is in place before any worker thread starts.
process.env.ORT_DISABLE_TELEMETRY = "1";

export interface Session {
  run(feeds: InferenceSession.FeedsType): Promise<InferenceSession.ReturnType>;
  release(): Promise<void>;
}
export type { Tensor };

let runtime: typeof import("onnxruntime-node") | undefined;

function onnxRuntime(): typeof import("onnxruntime-node") {
  runtime ??= createRequire(import.meta.url)("onnxruntime-node") as typeof import("onnxruntime-node");
  return runtime;
}

export async function openSession(model: Uint8Array): Promise<Session> {
  // One thread: these graphs are too small to share, and results then do not depend on the number of cores.
  const options = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 3 } as const;
  const session = await nativeCall(() => onnxRuntime().InferenceSession.create(model, options));
  return { run: (feeds) => nativeCall(() => session.run(feeds)), release: () => nativeCall(() => session.release()) };
}

export function tensor(data: Float32Array, shape: readonly number[]): Tensor {
  return new (onnxRuntime().Tensor)("float32", data, shape);
}

/** Runs a network on rows of inputs. */
export async function infer(session: Session, inputs: Float32Array, rows = 1): Promise<Float32Array> {
  const { outputs } = await session.run({ inputs: tensor(inputs, [rows, inputs.length / rows]) });
  return outputs.data as Float32Array;
}
