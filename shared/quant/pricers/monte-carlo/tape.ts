import type { Graph, Node } from "./graph.ts";
import { BLOCK, kernel, kernelEnum, type Row, viewOf, type Workspace } from "./workspace.ts";

const OPERATIONS = kernelEnum("Operation");
/** Added to the address of a number, to tell it from a row. */
const NUMBER_TAG = 1;
/** The words of an instruction before its operands. */
const HEAD = 3;

/** The part of a graph that some totals need, as instructions for tape.as.ts. */
export interface Tape {
  /** How many doubles it adds to, and which of them is each of the totals that it was asked for. */
  size: number;
  positions: Int32Array;
  /** Adds the first `count` paths of the block to the doubles at `totals`. */
  run(variables: Float32Array, totals: number, count: number): void;
}

/** For each node, the last that reads it on the way to these totals, or −1 if they do not need it. */
function lastReaders({ nodes }: Graph, totals: readonly Node[]): Int32Array {
  const last = new Int32Array(nodes.length).fill(-1);
  for (const { id } of totals) last[id] = id;
  for (let id = nodes.length - 1; id >= 0; id--) {
    if (last[id] < 0) continue;
    for (const operand of nodes[id].operands) if (last[operand.id] < 0) last[operand.id] = id;
  }
  return last;
}

/** Makes the tapes of one finished graph. They share their rows, so only one runs at a time. */
export function tapeMaker(
  graph: Graph,
  variableCount: number,
  workspace: Workspace,
): (totals: readonly Node[]) => Tape {
  const { nodes } = graph;
  const literals = nodes.filter(({ kind }) => kind === "literal");
  const literalTable = workspace.table(literals.map(({ value }) => value));
  const variableRows = Math.ceil(variableCount / BLOCK);
  const variableTable = workspace.rows(variableRows);
  const variableView = viewOf(variableTable, variableRows);
  const places = new Int32Array(nodes.length);
  for (const [i, { id }] of literals.entries()) places[id] = literalTable + 4 * i + NUMBER_TAG;
  for (const { id, kind, value } of nodes) {
    if (kind === "variable") places[id] = variableTable + 4 * value + NUMBER_TAG;
    if (kind === "input") places[id] = value;
  }
  const rows: Row[] = [];

  return (totals) => {
    const last = lastReaders(graph, totals);
    // The row that was freed last is taken first, and so is still in the processor's cache.
    const free: number[] = rows.toReversed();
    const words: number[] = [];
    let size = 0;
    for (const { id, kind, operands } of nodes) {
      if (last[id] < 0 || operands.length === 0) continue;
      if (kind === "sum" || kind === "dot") places[id] = 8 * size++;
      else places[id] = free.pop() ?? rows[rows.push(workspace.rows()) - 1];
      words.push(OPERATIONS.get(kind) as number, HEAD + operands.length, places[id]);
      for (const operand of operands) {
        words.push(places[operand.id]);
        if (last[operand.id] !== id || operand.operands.length === 0) continue;
        free.push(places[operand.id]);
        last[operand.id] = 0;
      }
    }
    const positions = Int32Array.from(totals, ({ id }) => places[id] / 8);
    return { size, positions, run: runnerOf(workspace.table(new Int32Array(words)), words.length, variableView) };
  };
}

/** Made apart from the graph, so that the graph's memory is free while the tape runs. */
function runnerOf(tape: number, words: number, variableView: Float32Array): Tape["run"] {
  return (variables, totals, count) => {
    variableView.set(variables);
    kernel.runTape(tape, words, totals, count);
  };
}
