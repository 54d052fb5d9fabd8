// Chooses what to insert into a candidate by what it would gain. To first order, adding β·g at some place changes the
// output by β·g·w, where w is the derivative by a number at that place. So many g are ranked by a few products each,
// with the candidate's other numbers free to adjust, as in the orthogonal least squares of Chen, Billings and Luo (1989).
import { ColumnPool } from "../../../core/expressions/machine.ts";
import { parameter } from "../../../core/expressions/tree.ts";
import type { Random } from "../../../core/numerics/random.ts";
import type { Fitter } from "../fitting.ts";
import { productHash } from "./simplify.ts";
import {
  type Binder,
  type Candidate,
  expressionOf,
  FAINT,
  type Factor,
  isFitted,
  ruleOf,
  type Sum,
  sum,
  type Term,
  term,
} from "./sum.ts";

/** A factor whose values are at hand. */
export interface Atom {
  factor: Factor;
  column: number;
  mean: number;
  /** The root of its mean square. */
  size: number;
}

export interface Insertion {
  factors: Factor[];
  /** The best β, for a step in the number at the place. */
  coefficient: number;
  /** The root of the product's mean square. */
  size: number;
}

/** In float32, a column is taken to lie in the span of others if less than this share of its square is outside it. */
const INDEPENDENCE = 2e-5;
/** A further factor must raise the gain by this ratio. */
const WORTHWHILE = 1.05;
const ATOM_NANOSECONDS = 2000;

/** The values of factors. The first `permanent` stay, and the rest make way in turn. */
export class Atoms {
  readonly all: Atom[] = [];
  private permanent = 0;
  private added = 0;
  private readonly most: number;
  private readonly fitter: Fitter;
  private readonly columns: ColumnPool;
  private readonly hashes: number[] = [];
  private spare: number;
  readonly ones: number;

  constructor(fitter: Fitter, permanent: readonly Factor[], others: number) {
    const { frame } = fitter.scoring;
    this.fitter = fitter;
    this.columns = new ColumnPool(frame);
    this.ones = frame.newColumn();
    this.spare = frame.newColumn();
    frame.view(this.ones).fill(1);
    this.most = Infinity;
    for (const factor of permanent) this.add(factor);
    this.permanent = this.all.length;
    this.most = this.permanent + others;
  }

  /** Undefined if the factor is not finite on every row. An atom is valid until as many others have been added as there is room for. */
  add(factor: Factor): Atom | undefined {
    const hash = productHash([factor]);
    if (this.hashes.includes(hash)) return this.all[this.hashes.indexOf(hash)];
    const { frame, from, to } = this.fitter.scoring;
    const [rows, offset, column] = [to - from, from * frame.bytesPerNumber, this.spare];
    const { program, outputs } = frame.compile([expressionOf(sum(0, term(1, factor)))]);
    program.run(from, to);
    frame.kernel.multiply(column + offset, outputs[0] + offset, this.ones + offset, rows);
    const size = Math.sqrt(frame.kernel.dot(column + offset, column + offset, rows) / rows);
    this.fitter.countProducts(3);
    frame.work += ATOM_NANOSECONDS;
    if (!(size > 0 && size < Infinity)) return undefined;
    const index =
      this.all.length < this.most ? this.all.length : this.permanent + (this.added++ % (this.most - this.permanent));
    this.spare = this.all[index]?.column ?? this.columns.at(index);
    this.hashes[index] = hash;
    this.all[index] = {
      factor,
      column,
      mean: frame.kernel.dot(column + offset, this.ones + offset, rows) / rows,
      size,
    };
    return this.all[index];
  }
}

/** The sum with the product added. Inside a function it starts small, since the step relied on other numbers moving too. */
export function extended({ constant, terms }: Sum, { coefficient, factors }: Insertion, isOutermost: boolean): Sum {
  return sum(constant || FAINT, ...terms, term(isOutermost ? coefficient : 1e-3 * coefficient, ...factors));
}

export interface Walk {
  /** The product to start from. */
  start: readonly Atom[];
  /** What may multiply it. */
  choices: readonly Atom[];
  steps: number;
}

export class Screen {
  /** How many insertions have been ranked. */
  trials = 0;
  private readonly fitter: Fitter;
  private readonly atoms: Atoms;
  private readonly work: ColumnPool;

  constructor(fitter: Fitter, atoms: Atoms) {
    this.fitter = fitter;
    this.atoms = atoms;
    this.work = new ColumnPool(fitter.scoring.frame);
  }

  /** The product to add to the constant of a sum, or to the coefficient of a term, in one of the candidate's outputs. */
  best(candidate: Candidate, output: number, place: Sum | Term, walk: Walk, random: Random): Insertion | undefined {
    const { fitter } = this;
    const { frame, from, to } = fitter.scoring;
    const { kernel } = frame;
    const [rows, offset] = [to - from, from * frame.bytesPerNumber];
    const [weight, trial, product] = [0, 1, 2].map((index) => this.work.at(index) + offset);

    const point: number[] = [];
    let site = -1;
    const bind: Binder = (slot, value, owner, depth) => {
      if (owner === place) site = point.length;
      const isFree = owner === place || isFitted(slot, value) || (depth === 0 && slot === "coefficient");
      return isFree ? parameter(point.push(value) - 1) : undefined;
    };
    const trees = candidate.map((tree, index) => expressionOf(tree, index === output ? bind : undefined));
    if (fitter.lineariser(trees)(point).cost === Infinity) return undefined;
    const { residuals: column, jacobian } = fitter.columnsOf(output);
    const atSite = jacobian.find(({ parameter }) => parameter === site);
    if (!atSite) return undefined;
    const [residuals, ones] = [column + offset, this.atoms.ones + offset];
    kernel.multiply(weight, atSite.column + offset, ones, rows);
    kernel.multiply(product, ones, ones, rows);
    const basis = this.orthonormal(
      jacobian.map(({ column }) => column + offset),
      residuals,
    );

    const factors: Factor[] = [];
    const take = ({ factor, column }: Atom): void => {
      kernel.multiply(weight, weight, column + offset, rows);
      kernel.multiply(product, product, column + offset, rows);
      factors.push(factor);
    };
    const rank = (column: number): { gain: number; coefficient: number } => {
      kernel.multiply(trial, weight, column, rows);
      const [square, along] = [kernel.dot(trial, trial, rows), kernel.dot(trial, residuals, rows)];
      let outside = square;
      for (const unit of basis) outside -= kernel.dot(trial, unit, rows) ** 2;
      fitter.countProducts(basis.length + 4);
      this.trials++;
      return outside > INDEPENDENCE * square
        ? { gain: along ** 2 / outside, coefficient: -along / outside }
        : { gain: 0, coefficient: 0 };
    };

    walk.start.forEach(take);
    let best = rank(ones);
    for (let step = 0; step < walk.steps; step++) {
      let [leader, chosen, score] = [best, undefined as Atom | undefined, best.gain * WORTHWHILE];
      for (const atom of walk.choices) {
        const ranked = rank(atom.column + offset);
        // A little noise lets a close second have its turn.
        const drawn = ranked.gain * random.uniform(0.85, 1);
        if (drawn > score) [leader, chosen, score] = [ranked, atom, drawn];
      }
      if (!chosen) break;
      take(chosen);
      best = leader;
    }
    const size = Math.sqrt(kernel.dot(product, product, rows) / rows);
    return best.gain > 0 && best.gain < Infinity ? { factors, coefficient: best.coefficient, size } : undefined;
  }

  /** The first few weighted residuals of one of the candidate's outputs. */
  residuals(candidate: Candidate, output: number, most: number): Float64Array | undefined {
    const { cost } = this.fitter.lineariser(ruleOf(candidate))([]);
    return cost < Infinity ? this.firstRows(this.fitter.columnsOf(output).residuals, most) : undefined;
  }

  firstRows(column: number, most: number): Float64Array {
    const { frame, from, to } = this.fitter.scoring;
    return new Float64Array(frame.view(column).subarray(from, Math.min(from + most, to)));
  }

  /** Trials that were ranked elsewhere, and the work of each. */
  count(trials: number, nanoseconds: number): void {
    this.trials += trials;
    this.fitter.scoring.frame.work += trials * nanoseconds;
  }

  /** Gram-Schmidt in place, which also takes their span out of the residuals. */
  private orthonormal(columns: readonly number[], residuals: number): number[] {
    const { frame, from, to } = this.fitter.scoring;
    const [{ kernel }, rows] = [frame, to - from];
    const basis: number[] = [];
    const project = (column: number): void => {
      for (const unit of basis) kernel.blend(column, 1, unit, -kernel.dot(column, unit, rows), rows);
      this.fitter.countProducts(3 * basis.length + 3);
    };
    for (const column of columns) {
      const whole = kernel.dot(column, column, rows);
      project(column);
      const left = kernel.dot(column, column, rows);
      if (!(left > INDEPENDENCE ** 2 * whole)) continue;
      kernel.blend(column, 1 / Math.sqrt(left), column, 0, rows);
      basis.push(column);
    }
    project(residuals);
    return basis;
  }
}
