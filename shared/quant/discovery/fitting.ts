// Fits the parameters of expressions to any objective, as the least squares that has its slopes and curvatures.
import type { Compiled } from "../../core/expressions/frame.ts";
import { ColumnPool, Scratch } from "../../core/expressions/machine.ts";
import { cholesky, choleskySolve, zeros } from "../../core/numerics/linear-algebra.ts";
import { type Linearisation, levenbergMarquardt } from "../../core/solvers/levenberg-marquardt.ts";
import type { Bounds } from "../../core/solvers/unit-cube.ts";
import type { Rule, Scoring } from "./scoring.ts";

export interface LocalModel extends Linearisation {
  /** What a parameter that explains nothing would gain by chance. */
  noise: number;
}

export interface Fit extends LocalModel {
  point: number[];
  hasConverged: boolean;
}

export interface FitOptions {
  iterations: number;
  bounds?: Bounds;
  /** Parameters in which the outputs are linear. They are solved for first, which rescales a poor start at once. */
  linear?: readonly number[];
}

/** A descent ends when a step would gain less than this share of the noise. */
const NEGLIGIBLE_GAIN = 0.2;
/** Added to a unit diagonal, so that redundant parameters leave a matrix that float32 can still factor. */
export const RIDGE = 1e-6;
/** Measured, like the instructions' times. */
const NANOSECONDS = { product: 0.09, productStart: 12, linearisation: 1900, cell: 22, choleskyTerm: 0.3 };

export class Fitter {
  readonly scoring: Scoring;
  /** How many sets of numbers have been scored. */
  evaluations = 0;
  private readonly slopes: ColumnPool;
  private readonly weights: ColumnPool;
  private readonly scratch: Scratch;
  private compiled!: Compiled;

  constructor(scoring: Scoring) {
    this.scoring = scoring;
    this.slopes = new ColumnPool(scoring.frame);
    this.weights = new ColumnPool(scoring.frame);
    this.scratch = new Scratch(scoring.frame);
  }

  /** The local model as a function of the parameters. It is valid until the frame compiles again. */
  lineariser(trees: Rule): (point: readonly number[]) => LocalModel {
    const { scoring } = this;
    const { frame, from, to } = scoring;
    const { kernel } = frame;
    this.compiled = frame.compile(trees, true);
    const { program, outputs, derivatives } = this.compiled;
    const [slopes, weights] = [this.slopes, this.weights].map((pool) => trees.map((_, output) => pool.at(output)));
    const most = 1 + Math.max(...derivatives.map(({ length }) => length));
    const products = this.scratch.reserve(8 * most * most + 4 * most);
    const list = products + 8 * most * most;
    const views = (columns: number[]) => columns.map((column) => frame.view(column));
    const judged = { values: views(outputs), from, to };
    const wanted = { slopes: views(slopes), curvatures: views(weights) };
    const [rows, offset] = [to - from, from * frame.bytesPerNumber];

    return (point) => {
      const size = point.length;
      const model = { cost: 0, gradient: zeros(size), normal: zeros(size * size), noise: 0 };
      this.evaluations++;
      program.run(scoring.first, to, point);
      model.cost = scoring.costOf(judged, wanted);
      frame.work += NANOSECONDS.linearisation + size * size * (NANOSECONDS.cell + NANOSECONDS.choleskyTerm * size);
      for (let output = 0; output < trees.length && model.cost < Infinity; output++) {
        const columns = derivatives[output];
        const count = columns.length + 1;
        kernel.whiten(slopes[output] + offset, weights[output] + offset, rows);
        for (let i = 0; i < columns.length; i++) {
          const column = columns[i].column + offset;
          kernel.multiply(column, column, weights[output] + offset, rows);
          frame.words[list / 4 + i] = column;
        }
        frame.words[list / 4 + count - 1] = slopes[output] + offset;
        kernel.gram(products, list, count, rows);
        this.countProducts((count * (count + 3)) / 2 + count + 6);

        const [{ doubles }, first] = [frame, products / 8];
        for (let i = 0; i < columns.length; i++) {
          const row = columns[i].parameter;
          model.gradient[row] += doubles[first + (count - 1) * count + i] / 2;
          for (let j = 0; j <= i; j++) {
            const column = columns[j].parameter;
            model.normal[row * size + column] += doubles[first + i * count + j] / 2;
            model.normal[column * size + row] = model.normal[row * size + column];
          }
          if (!Number.isFinite(model.normal[row * size + row])) model.cost = Infinity;
        }
        model.noise += doubles[first + count * count - 1] / (2 * rows * trees.length);
      }
      if (!Number.isFinite(model.noise)) model.cost = Infinity;
      model.noise = scoring.goal.objective.noise?.(model.cost, rows) ?? model.noise;
      return model;
    };
  }

  /** What the latest linearisation left of one output: its weighted residuals, and its Jacobian's columns. */
  columnsOf(output: number): { residuals: number; jacobian: Compiled["derivatives"][number] } {
    return { residuals: this.slopes.at(output), jacobian: this.compiled.derivatives[output] };
  }

  /** Adds the work of so many passes over two columns. */
  countProducts(count: number): void {
    const { frame, from, to } = this.scoring;
    frame.work += count * (NANOSECONDS.productStart + (NANOSECONDS.product * (to - from) * frame.bytesPerNumber) / 4);
  }

  /** Levenberg-Marquardt, in Marquardt's scaling: a unit step in any one parameter changes the cost by about 1. */
  fit(rule: Rule, start: readonly number[], { iterations, bounds, linear }: FitOptions): Fit {
    const linearise = this.lineariser(rule);
    const at = (point: readonly number[]): Fit => {
      const { cost, gradient, normal, noise } = linearise(point);
      return { cost, gradient, normal, noise, point: point as number[], hasConverged: point.length === 0 };
    };
    let best = at(start);
    if (best.cost === Infinity || start.length === 0) return best;
    const solved = linear && solvedFor(linear, best);
    const rescaled = solved && at(solved);
    if (rescaled && rescaled.cost < best.cost) best = rescaled;

    const { point: origin, cost, noise } = best;
    // The damping grows with the cost, so a start that is far worse than the baseline needs longer units to move at all.
    const scales = scalesOf(best).map((scale) => scale * Math.sqrt(Math.max(cost, 1)));
    const scaledBounds = (side: "lower" | "upper", none: number): number[] =>
      origin.map((x, i) => (bounds ? (bounds[side][i] - x) / scales[i] : none));
    let first: Fit | undefined = best;
    const problem = {
      lower: scaledBounds("lower", -Infinity),
      upper: scaledBounds("upper", Infinity),
      linearise(steps: readonly number[]): Linearisation {
        const model = first ?? at(origin.map((x, i) => x + steps[i] * scales[i]));
        first = undefined;
        if (model.cost < best.cost) best = model;
        return scaled(model, scales);
      },
    };
    const tolerance = cost > 0 ? (NEGLIGIBLE_GAIN * noise) / cost : 0;
    const { stop } = levenbergMarquardt(problem, zeros(origin.length), {
      tolerance,
      noise: 0,
      maxIterations: iterations,
    });
    best.hasConverged = stop !== "iteration-limit";
    return best;
  }
}

/** For each parameter, the step that alone would change the cost by 1. */
export function scalesOf({ gradient, normal }: Linearisation): number[] {
  return gradient.map((_, i) => 1 / Math.sqrt(normal[i * gradient.length + i] || 1));
}

export function scaled({ cost, gradient, normal }: Linearisation, scales: readonly number[]): Linearisation {
  const size = scales.length;
  const result = { cost, gradient: zeros(size), normal: zeros(size * size) };
  for (let i = 0; i < size; i++) {
    result.gradient[i] = gradient[i] * scales[i];
    for (let j = 0; j < size; j++) result.normal[i * size + j] = normal[i * size + j] * scales[i] * scales[j];
  }
  return result;
}

/** Keijzer's linear scaling ("Improving symbolic regression with interval arithmetic and linear scaling", 2003), for many terms. */
function solvedFor(linear: readonly number[], { point, gradient, normal }: Fit): number[] | undefined {
  const matrix: number[] = [];
  for (const i of linear) for (const j of linear) matrix.push(normal[i * point.length + j] * (i === j ? 1 + RIDGE : 1));
  if (!cholesky(matrix, linear.length)) return undefined;
  const steps = linear.map((i) => -gradient[i]);
  choleskySolve(matrix, steps);
  const solved = [...point];
  linear.forEach((i, slot) => {
    solved[i] += steps[slot];
  });
  return solved;
}
