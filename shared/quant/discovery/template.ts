// A caller's expression, with variables in the place of numbers.
import { ROLLING } from "../../core/expressions/language.ts";
import { type Reach, reachOf, windowOf } from "../../core/expressions/reach.ts";
import { type Expression, namesIn, nodesOf, number, parameter, withValues } from "../../core/expressions/tree.ts";
import { indices } from "../../core/numerics/lists.ts";
import { clamp } from "../../core/numerics/statistics.ts";
import type { Scored } from "../../core/solvers/evolution.ts";
import type { Bounds } from "../../core/solvers/unit-cube.ts";
import { InputError } from "../../errors.ts";
import type { Fitter } from "./fitting.ts";
import type { Rule } from "./scoring.ts";

export type Variables = Record<string, { min: number; max: number; integer?: boolean }>;

/** Each rolling function keeps a column or two of a span, so these bound its memory. */
const MAX_ROLLING = 32;
const MAX_LOOK_BACK = 500_000;
/** The longest window is looked for at every corner of the box of the variables that set windows. */
const MAX_WINDOW_VARIABLES = 10;

function refuse(message: string): never {
  throw new InputError("invalid-request", message, ["expression"]);
}

/** The names that an expression reads other than through a lag. */
export function readAtOwnRow(node: Expression): string[] {
  if (node.op === "lag" && windowOf(node) > 0) return [];
  return node.op === "name" ? [node.name] : node.args.flatMap(readAtOwnRow);
}

export class Template {
  readonly names: string[];
  /** A whole number has half a unit on each side, so that the first and last are as likely as the rest. */
  readonly bounds: Bounds;
  /** The variables that derivatives can fit: those that are free, not whole, and outside every rolling function. */
  readonly smooth: number[];
  private readonly trees: Rule;
  private readonly ranges: Variables[string][];
  private readonly rolling: Expression[];

  constructor(trees: Rule, variables: Variables) {
    this.trees = trees;
    this.names = Object.keys(variables);
    this.ranges = Object.values(variables);
    this.rolling = nodesOf(trees[0]).filter(({ op }) => ROLLING.has(op));
    const margins = this.ranges.map(({ min, max, integer }) => (integer && min < max ? 0.5 : 0));
    this.bounds = {
      lower: this.ranges.map(({ min }, i) => min - margins[i]),
      upper: this.ranges.map(({ max }, i) => max + margins[i]),
    };
    const rolled = new Set(this.rolling.flatMap(namesIn));
    this.smooth = indices(this.names.length).filter(
      (i) => !this.ranges[i].integer && this.ranges[i].min < this.ranges[i].max && !rolled.has(this.names[i]),
    );
  }

  /** The names that are not variables. */
  inputs(): string[] {
    return namesIn(this.trees[0]).filter((name) => !this.names.includes(name));
  }

  /** Refuses an expression that is ambiguous, that reads its own answer, or whose windows are not numbers. */
  check(columns: readonly string[], derived: readonly string[], answers: readonly string[]): void {
    const [tree] = this.trees;
    for (const name of this.names) {
      if (columns.includes(name) || derived.includes(name))
        refuse(`${name} is both a variable and a column: rename the variable`);
      if (!namesIn(tree).includes(name))
        refuse(`The expression does not use the variable ${name.slice(0, 40)}: remove it`);
    }
    if (this.rolling.length > MAX_ROLLING)
      refuse(`An expression may have ${MAX_ROLLING} rolling functions, and this has ${this.rolling.length}`);
    for (const { op, args } of this.rolling) {
      const column = namesIn(args[1]).find((name) => !this.names.includes(name));
      if (column !== undefined) refuse(`The window of ${op} must be a number or a variable, not the column ${column}`);
      const own = namesIn(args[0]).find((name) => derived.includes(name));
      if (own !== undefined) refuse(`${op} can take the dataset's columns, but not the objective's own input ${own}`);
    }
    for (const rule of this.corners()) {
      const answer = readAtOwnRow(rule[0]).find((name) => answers.includes(name));
      if (answer !== undefined)
        refuse(`The expression reads the target ${answer} at its own row: use lag(${answer}, 1) for its past`);
      const short = nodesOf(rule[0]).find((node) => ROLLING.has(node.op) && windowOf(node) === Infinity);
      if (short)
        refuse(
          `The window of ${short.op} must be at least ${ROLLING.get(short.op)?.shortest} for all values of the variables: no expression can read a later row`,
        );
    }
  }

  longestReach(): Reach {
    const reach = reachOf(...this.corners().flat());
    if (reach.memory > MAX_LOOK_BACK)
      refuse(
        `The expression looks back ${reach.memory} rows, counting 18 windows for an ema, and may look back ${MAX_LOOK_BACK}`,
      );
    return reach;
  }

  /** How many different points there are. */
  points(): number {
    return this.ranges.reduce(
      (count, { min, max, integer }) => count * (integer || min === max ? max - min + 1 : Infinity),
      1,
    );
  }

  snapped(point: readonly number[]): number[] {
    return this.ranges.map(({ min, max, integer }, i) =>
      clamp(integer ? Math.round(point[i]) + 0 : point[i], min, max),
    );
  }

  named(point: readonly number[]): Record<string, number> {
    return Object.fromEntries(this.snapped(point).map((value, i) => [this.names[i], value]));
  }

  /** The variables in `free` become parameters, in its order. */
  ruleAt(point: readonly number[], free: readonly number[] = []): Rule {
    const values = new Map(
      this.snapped(point).map((value, i) => [
        this.names[i],
        free.includes(i) ? parameter(free.indexOf(i)) : number(value),
      ]),
    );
    return this.trees.map((tree) => withValues(tree, values));
  }

  fitted(fitter: Fitter, start: readonly number[], iterations: number): Scored {
    const { smooth } = this;
    const only = (values: readonly number[]): number[] => smooth.map((i) => values[i]);
    const bounds = { lower: only(this.bounds.lower), upper: only(this.bounds.upper) };
    const { point, cost } = fitter.fit(this.ruleAt(start, smooth), only(start), { iterations, bounds });
    return { point: this.snapped(start.map((value, i) => point[smooth.indexOf(i)] ?? value)), cost };
  }

  private corners(): Rule[] {
    const windows = new Set(this.rolling.flatMap(({ args }) => namesIn(args[1])));
    const moving = this.names.filter((name) => windows.has(name));
    if (moving.length > MAX_WINDOW_VARIABLES) refuse(`At most ${MAX_WINDOW_VARIABLES} variables may set windows`);
    return indices(2 ** moving.length).map((corner) =>
      this.ruleAt(
        this.ranges.map(({ min, max }, i) =>
          windows.has(this.names[i]) && (corner >> moving.indexOf(this.names[i])) & 1 ? max : min,
        ),
      ),
    );
  }
}
