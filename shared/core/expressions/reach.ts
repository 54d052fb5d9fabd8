// How far back an expression reads. Nothing reads forward: a window that is too short is undefined.
import { ROLLING } from "./language.ts";
import { constantOf } from "./steps.ts";
import type { Expression } from "./tree.ts";

export interface Reach {
  /** The first row at which it has a value. */
  warmUp: number;
  /** How many rows before a row can change its value. */
  memory: number;
}

/** A rolling function's window, to the nearest row. Infinity if it is too short, or is not one number. */
export function windowOf({ op, args }: Expression): number {
  const window = Math.round(constantOf(args[1]) ?? Number.NaN);
  return window >= (ROLLING.get(op)?.shortest as number) ? window : Infinity;
}

export function reachOf(...trees: Expression[]): Reach {
  const reach = { warmUp: 0, memory: 0 };
  for (const tree of trees) {
    const inner = reachOf(...tree.args);
    const rolling = ROLLING.get(tree.op);
    reach.warmUp = Math.max(reach.warmUp, inner.warmUp + (rolling?.warmUp(windowOf(tree)) ?? 0));
    reach.memory = Math.max(reach.memory, inner.memory + (rolling?.memory(windowOf(tree)) ?? 0));
  }
  return reach;
}
