// Named columns in the engine's memory, and expressions over them. What a rolling function gives is kept as a column
// too, so the many candidates that share a moving average work it out once.
import { ROLLING } from "./language.ts";
import { ColumnPool, Machine, Scratch } from "./machine.ts";
import { WINDOW_DEVIATION, WINDOW_HIGHEST, WINDOW_LOWEST, WINDOW_MEAN } from "./opcodes.ts";
import { printExpression } from "./print.ts";
import { Program } from "./program.ts";
import { reachOf, windowOf } from "./reach.ts";
import { Steps } from "./steps.ts";
import type { Expression } from "./tree.ts";

/** A program, and where it leaves its results. It is valid until the frame compiles or loads again. */
export interface Compiled {
  program: Program;
  /** A column for each tree. */
  outputs: number[];
  /** For each tree, the column of its derivative by each parameter that it depends on. */
  derivatives: { parameter: number; column: number }[][];
}

const WINDOW_KINDS: Record<string, number> = {
  sma: WINDOW_MEAN,
  std: WINDOW_DEVIATION,
  lowest: WINDOW_LOWEST,
  highest: WINDOW_HIGHEST,
};
/** The kept columns are forgotten when they pass either of these. */
const KEPT = { bytes: 128e6, columns: 1024 };
const ROW_NANOSECONDS = { window: 3, meanOfSums: 0.25 };

/** A column is kept under the text of its tree. */
const texts = new WeakMap<Expression, string>();

export class Frame extends Machine {
  rows = 0;
  private readonly inputs = new Map<string, number>();
  private readonly results = new ColumnPool(this);
  private readonly code = new Scratch(this);
  private readonly scans = new Scratch(this);
  private readonly keptColumns = new ColumnPool(this);
  /** Each with the load for which it was last worked out. */
  private readonly kept = new Map<string, { column: number; load: number }>();
  private loads = 0;
  private clearings = 0;
  private readonly sumBuffers: number[] = [];
  /** The running sums of a column, or NaN if it has a value that is not finite. */
  private readonly sums = new Map<number, number>();

  /** Columns of one length, which take the place of those of the same names. */
  load(columns: Record<string, ArrayLike<number>>): this {
    for (const [name, values] of Object.entries(columns)) {
      this.rows = values.length;
      const column = this.input(name);
      this.view(column).set(values);
    }
    this.loads++;
    this.sums.clear();
    return this;
  }

  /** The column of a name. */
  input(name: string): number {
    if (!this.inputs.has(name)) this.inputs.set(name, this.newColumn());
    return this.inputs.get(name) as number;
  }

  /** The program may run on rows from the trees' warm-up on. */
  compile(trees: readonly Expression[], withDerivatives = false, code = this.code): Compiled {
    if (this.kept.size > Math.min(KEPT.columns, KEPT.bytes / (this.capacity * this.bytesPerNumber))) this.forget();
    const steps = new Steps(this.bytesPerNumber === 8);
    const values = trees.map((tree) => steps.add(tree, (node) => this.locate(node)));
    const columns = values.map((_, index) => this.results.at(index));
    const derivatives = trees.map((_, index) => {
      const found: Compiled["derivatives"][number] = [];
      if (!withDerivatives) return found;
      steps.gradient(values[index]).forEach((value, parameter) => {
        if (value === undefined) return;
        const column = this.results.at(values.length);
        found.push({ parameter, column });
        values.push(value);
        columns.push(column);
      });
      return found;
    });
    return {
      program: new Program(this, code, steps, values, columns),
      outputs: columns.slice(0, trees.length),
      derivatives,
    };
  }

  /** For trees that are run after every load. It brings their rolling columns up to date, and compiles only if it must. */
  compiler(trees: readonly Expression[]): () => Compiled {
    const outermost = (tree: Expression): Expression[] =>
      ROLLING.has(tree.op) ? [tree] : tree.args.flatMap(outermost);
    const [code, rolling] = [new Scratch(this), trees.flatMap(outermost)];
    let compiled: Compiled | undefined;
    let clearings = 0;
    return () => {
      if (compiled && clearings === this.clearings) for (const tree of rolling) this.locate(tree);
      else compiled = this.compile(trees, false, code);
      clearings = this.clearings;
      return compiled;
    };
  }

  /** A tree's value at every row, which is NaN before its warm-up. The next use of the frame overwrites it. */
  evaluate(tree: Expression): Float32Array | Float64Array {
    const first = Math.min(reachOf(tree).warmUp, this.rows);
    if (first < this.rows) this.compile([tree]).program.run(first, this.rows);
    const column = this.results.at(0);
    return this.view(column).subarray(0, this.rows).fill(Number.NaN, 0, first);
  }

  private forget(): void {
    this.clearings++;
    this.kept.clear();
    this.sums.clear();
  }

  /** The column that holds a tree with no parameters. */
  private locate(tree: Expression): number {
    if (tree.op === "name") return this.input(tree.name);
    // A lag is the same memory, read further back.
    if (tree.op === "lag") return this.locate(tree.args[0]) - windowOf(tree) * this.bytesPerNumber;
    let text = texts.get(tree);
    if (text === undefined) {
      text = printExpression(tree);
      texts.set(tree, text);
    }
    let kept = this.kept.get(text);
    if (!kept) {
      kept = { column: this.keptColumns.at(this.kept.size), load: -1 };
      this.kept.set(text, kept);
    }
    if (kept.load !== this.loads) {
      kept.load = this.loads;
      if (ROLLING.has(tree.op)) this.roll(tree, kept.column);
      else this.store(tree, kept.column);
    }
    return kept.column;
  }

  private store(tree: Expression, column: number): void {
    const steps = new Steps(this.bytesPerNumber === 8);
    const value = steps.add(tree, (node) => this.locate(node));
    new Program(this, this.code, steps, [value], [column]).run(reachOf(tree).warmUp, this.rows);
  }

  private roll(tree: Expression, column: number): void {
    const { op, args } = tree;
    const first = reachOf(args[0]).warmUp;
    const [window, rows, offset] = [windowOf(tree), this.rows - first, first * this.bytesPerNumber];
    const source = this.locate(args[0]) + offset;
    const sums = op === "sma" && this.bytesPerNumber === 4 ? this.sumsOf(source, rows) : Number.NaN;
    if (sums > 0) this.kernel.meanOfSums(column + offset, sums, rows, window);
    else if (op === "ema") this.kernel.exponentialMean(column + offset, source, rows, window);
    else this.kernel.windows(WINDOW_KINDS[op], column + offset, source, rows, window, this.scans.reserve(16 * window));
    this.work += rows * (sums > 0 ? ROW_NANOSECONDS.meanOfSums : ROW_NANOSECONDS.window);
  }

  private sumsOf(source: number, rows: number): number {
    const key = source * this.capacity + rows;
    if (!this.sums.has(key)) {
      this.sumBuffers[this.sums.size] ??= this.allocate(8 * (this.capacity + 1));
      const sums = this.sumBuffers[this.sums.size];
      this.sums.set(key, Number.isFinite(this.kernel.runningSums(sums, source, rows)) ? sums : Number.NaN);
      this.work += rows;
    }
    return this.sums.get(key) as number;
  }
}
