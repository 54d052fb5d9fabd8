// The one architecture: a linear layer, residual blocks with gated units (Shazeer, "GLU variants improve
// Transformer", 2020), and a linear head.
import { fromBinary } from "@bufbuild/protobuf";
import { ModelProtoSchema } from "onnx-buf";
import type { Random } from "../numerics/random.ts";
import { add, apply, constant, input, multiply, type Node, serialise } from "./graph.ts";

export interface Architecture {
  inputs: number;
  width: number;
  blocks: number;
  outputs: number;
}

export interface Weight {
  shape: readonly number[];
  data: Float32Array;
}

/** By name, such as `gate0.matrix` or `head.bias`. */
export type Weights = Record<string, Weight>;

export function forward(inputs: Node, weights: Record<string, Node>): Node {
  const layer = (name: string, rows: Node): Node =>
    apply("Gemm", [rows, weights[`${name}.matrix`], weights[`${name}.bias`]]);
  let state = layer("stem", inputs);
  for (let block = 0; `gate${block}.matrix` in weights; block++) {
    const gate = layer(`gate${block}`, state);
    const gated = multiply(multiply(gate, apply("Sigmoid", [gate])), layer(`value${block}`, state));
    state = add(state, layer(`mix${block}`, gated));
  }
  return layer("head", state);
}

/** Layers that write to the state or the outputs start small, so that a new network is nearly linear and near zero. */
const QUIET_GAIN = 0.1;

export function randomWeights({ inputs, width, blocks, outputs }: Architecture, random: Random): Weights {
  const weights: Weights = {};
  const addLayer = (name: string, rows: number, columns: number, gain: number): void => {
    const data = Float32Array.from({ length: rows * columns }, () => random.normal(0, gain / Math.sqrt(rows)));
    weights[`${name}.matrix`] = { shape: [rows, columns], data };
    weights[`${name}.bias`] = { shape: [columns], data: new Float32Array(columns) };
  };
  addLayer("stem", inputs, width, 1);
  for (let block = 0; block < blocks; block++) {
    addLayer(`gate${block}`, width, width, 1);
    addLayer(`value${block}`, width, width, 1);
    addLayer(`mix${block}`, width, width, QUIET_GAIN);
  }
  addLayer("head", width, outputs, QUIET_GAIN);
  return weights;
}

export function mapWeights<T>(weights: Weights, convert: (weight: Weight, name: string) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(weights).map(([name, weight]) => [name, convert(weight, name)]));
}

export function inputsOf(weights: Weights): Node {
  return input("inputs", ["rows", weights["stem.matrix"].shape[0]]);
}

/** An ONNX model from `inputs` to `outputs`, a row for each case. */
export function toOnnx(weights: Weights): Uint8Array {
  const constants = mapWeights(weights, ({ data, shape }, name) => constant(data, shape, name));
  return serialise({ outputs: forward(inputsOf(weights), constants) });
}

export function fromOnnx(model: Uint8Array): Weights {
  const initializers = fromBinary(ModelProtoSchema, model).graph?.initializer ?? [];
  return Object.fromEntries(
    initializers.map(({ name, dims, rawData }) => {
      return [name, { shape: dims.map(Number), data: new Float32Array(new Uint8Array(rawData).buffer) }];
    }),
  );
}
