import type { Curve, Paths } from "./paths.ts";
import type { Horizon, Process } from "./process.ts";
import { type Row, viewOf } from "./workspace.ts";

/** A quantity of each path whose expectation is known. */
export interface Control {
  row(paths: Paths): Row;
  /** Undefined if the model gives no exact value. The control is then left out. */
  mean(process: Process, curve: Curve): number | undefined;
}

export interface Payoff extends Horizon {
  /** The times at which it looks at spot. The expiry is one of them. */
  dates: readonly number[];
  /** What it pays, in money at expiry: a row, or a function of the path's place in the block. */
  value(paths: Paths): Row | ((path: number) => number);
  controls: Control[];
  /** Whether it uses `terminalClaim` and `terminalSpot`, and nothing else. */
  terminal?: boolean;
  /** The size of the amounts that it works with. Without it, that is the forward. */
  notional?: number;
  /** What a run may have missed: the rare paths on which an `option` pays, or one path's `cash` notional. */
  risk?: "option" | "cash";
  /** A level at which the price has a kink in today's spot, which delta and gamma must not step across. */
  kink?: number;
  /** A level at which what it pays jumps, and the first time after now at which spot is held against it. */
  edge?: { level: number; years: number };
  /** For a strip of options that start in turn, how long each runs. The time step must suit one of them. */
  period?: number;
}

const floats = viewOf(0 as Row, 2 ** 30);

/** One path's entry in a row. */
export function read(row: Row, path: number): number {
  return floats[(row >> 2) + path];
}
