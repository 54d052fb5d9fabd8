import { Frame } from "../../core/expressions/frame.ts";
import type { Precision } from "../../core/expressions/machine.ts";
import type { Expression } from "../../core/expressions/tree.ts";
import type { Derivatives, Objective, Outputs, Scorer, Stretch } from "./objective.ts";

/** An objective, with what it learned of the rows that are searched. */
export interface Goal {
  objective: Objective;
  facts: unknown;
  purpose?: "prediction";
}

/** A stretch, and the indices of it that are to be scored. The rest is what they look back and ahead to. */
export interface Span {
  stretch: Stretch;
  from: number;
  to: number;
}

/** What an objective judges: an expression for each of its outputs. */
export type Rule = readonly Expression[];

/** Scores rules on one span at a time. */
export class Scoring {
  readonly goal: Goal;
  readonly frame: Frame;
  scorer!: Scorer;
  from = 0;
  to = 0;

  /** `capacity` is the most rows of any stretch that it will load. */
  constructor(goal: Goal, precision: Precision, span: Span, capacity = span.stretch.rows) {
    this.goal = goal;
    this.frame = new Frame(precision, capacity);
    this.load(span);
  }

  load({ stretch, from, to }: Span): void {
    this.scorer = this.goal.objective.open(stretch, this.goal.facts, this.goal.purpose);
    this.frame.load({ ...stretch.columns, ...this.scorer.inputs });
    this.from = from;
    this.to = to;
  }

  /** The first index at which outputs are needed. */
  get first(): number {
    return this.goal.objective.isSeries ? Math.max(this.from - 1, 0) : this.from;
  }

  /** Valid until the frame is used again. */
  outputs(rule: Rule, { program, outputs } = this.frame.compile(rule)): Outputs {
    const { frame, from, to } = this;
    program.run(this.first, to);
    return { values: outputs.map((column) => frame.view(column)), from, to };
  }

  totalsOf(outputs: Outputs, derivatives?: Derivatives): number[] {
    const { nanosecondsPerRow, nanosecondsToScore = nanosecondsPerRow } = this.goal.objective;
    this.frame.work += (derivatives ? nanosecondsPerRow : nanosecondsToScore) * (outputs.to - outputs.from);
    return this.scorer.totals(outputs, derivatives);
  }

  /** Infinity where the outputs are undefined. */
  costOf(outputs: Outputs, derivatives?: Derivatives): number {
    const { objective, facts } = this.goal;
    const cost = objective.cost(this.totalsOf(outputs, derivatives), facts);
    return Number.isNaN(cost) ? Infinity : cost;
  }

  cost(rule: Rule): number {
    return this.costOf(this.outputs(rule));
  }
}
