// The genome of a formula, and of a network: a tree of sums of products of powers. In this form every term has a
// coefficient to fit, like terms are easy to see, and a network is the case in which every function is tanh.
import { ANY_NAME, parseExpression } from "../../../core/expressions/parse.ts";
import { call, type Expression, number, parameter } from "../../../core/expressions/tree.ts";
import type { Rule } from "../scoring.ts";

export interface Sum {
  constant: number;
  terms: readonly Term[];
}

export interface Term {
  coefficient: number;
  factors: readonly Factor[];
}

export interface Factor {
  /** With `inner`, the name of a function of it, or BRACKET. Without, an input, as the text of an expression. */
  base: string;
  inner: Sum | null;
  power: number;
}

/** A sum for each output. */
export type Candidate = readonly Sum[];

export const BRACKET = "";

export const input = (text: string, power = 1): Factor => ({ base: text, inner: null, power });
export const applied = (base: string, inner: Sum, power = 1): Factor => ({ base, inner, power });
export const raised = ({ base, inner }: Factor, power: number): Factor => ({ base, inner, power });
export const term = (coefficient: number, ...factors: Factor[]): Term => ({ coefficient, factors });
export const sum = (constant: number, ...terms: Term[]): Sum => ({ constant, terms });

export function scaledSum({ constant, terms }: Sum, scale: number, shift = 0): Sum {
  return {
    constant: constant * scale + shift,
    terms: terms.map(({ coefficient, factors }) => ({ coefficient: coefficient * scale, factors })),
  };
}

/** A number of a sum. It is part of the shape, and is not fitted, if it is one that would go unwritten or is a plain power. */
export type Slot = "constant" | "coefficient" | "power";

export function isFitted(slot: Slot, value: number): boolean {
  return slot === "constant"
    ? value !== 0
    : slot === "coefficient"
      ? Math.abs(value) !== 1
      : !Number.isInteger(2 * value);
}

/** The sum with each number changed, in the order in which `expressionOf` meets them. */
export function mapNumbers(tree: Sum, change: (slot: Slot, value: number, depth: number) => number, depth = 0): Sum {
  return {
    constant: change("constant", tree.constant, depth),
    terms: tree.terms.map(({ coefficient, factors }) => ({
      coefficient: change("coefficient", coefficient, depth),
      factors: factors.map(({ base, inner, power }) => ({
        base,
        inner: inner && mapNumbers(inner, change, depth + 1),
        power: change("power", power, depth + 1),
      })),
    })),
  };
}

/** The candidate with these values for its fitted numbers. */
export function withNumbers(sums: Candidate, values: readonly number[]): Candidate {
  let next = 0;
  return sums.map((tree) => mapNumbers(tree, (slot, value) => (isFitted(slot, value) ? values[next++] : value)));
}

/** As near to 1 as makes no difference, but fitted. */
export const FREE = 1 + 2 ** -20;

/** Likewise near to 0: a number that starts with no effect. It is far above the smallest float. */
export const FAINT = 1e-9;

/** The sum with its constant and all its coefficients free to be fitted. */
export function rescalable(tree: Sum): Sum {
  return scaledSum(tree, FREE, tree.constant === 0 ? 1e-30 : 0);
}

/** The sum itself, and then all those inside it. */
export function sumsIn(tree: Sum, found: Sum[] = []): Sum[] {
  found.push(tree);
  for (const { factors } of tree.terms) for (const { inner } of factors) if (inner) sumsIn(inner, found);
  return found;
}

export function factorsIn(sums: readonly Sum[]): Factor[] {
  const found: Factor[] = [];
  for (const tree of sums)
    for (const { terms } of sumsIn(tree)) for (const { factors } of terms) found.push(...factors);
  return found;
}

/** The tree with `next` in the place of one of its sums. */
export function withSum(tree: Sum, old: Sum, next: Sum): Sum {
  if (tree === old) return next;
  return {
    constant: tree.constant,
    terms: tree.terms.map(({ coefficient, factors }) => ({
      coefficient,
      factors: factors.map((factor) =>
        factor.inner ? applied(factor.base, withSum(factor.inner, old, next), factor.power) : factor,
      ),
    })),
  };
}

const MOST_INPUTS_KEPT = 20_000;
const inputTrees = new Map<string, Expression>();

export function inputTree(text: string): Expression {
  let tree = inputTrees.get(text);
  if (!tree) {
    if (inputTrees.size >= MOST_INPUTS_KEPT) inputTrees.clear();
    tree = parseExpression(text, ANY_NAME);
    inputTrees.set(text, tree);
  }
  return tree;
}

/** Its fitted numbers, functions, powers and inputs. An input that is more than a column counts twice. */
function sizeOf({ constant, terms }: Sum): number {
  let size = constant === 0 ? 0 : 1;
  for (const { coefficient, factors } of terms) {
    if (Math.abs(coefficient) !== 1) size++;
    for (const { base, inner, power } of factors) {
      size += inner ? sizeOf(inner) + (base === BRACKET ? 0 : 1) : inputTree(base).op === "name" ? 1 : 2;
      if (Math.abs(power) !== 1) size += isFitted("power", power) ? 2 : 1;
    }
  }
  return size;
}

export function candidateSize(sums: Candidate): number {
  return sums.reduce((size, tree) => size + sizeOf(tree), 0);
}

/** Gives the parameter that stands for a number of `owner`, or undefined to write the number itself. */
export type Binder = (slot: Slot, value: number, owner: Sum | Term | Factor, depth: number) => Expression | undefined;

/** Only the first term of a sum carries its own sign. A later one is given without it, to be added or subtracted. */
function termExpression(
  part: Term,
  bind: Binder,
  depth: number,
  isFirst: boolean,
): { tree: Expression; isSubtracted: boolean } {
  const bound = bind("coefficient", part.coefficient, part, depth);
  const isSubtracted = !bound && !isFirst && part.coefficient < 0;
  const written = isSubtracted ? -part.coefficient : part.coefficient;
  let above = bound ?? (Math.abs(written) === 1 ? undefined : number(written));
  let below: Expression | undefined;
  const times = (factor: Expression): void => {
    above = above ? call("*", above, factor) : written === -1 ? call("negate", factor) : factor;
  };
  for (const factor of part.factors) {
    const { base, inner, power } = factor;
    const argument = inner ? expressionOf(inner, bind, depth + 1) : inputTree(base);
    const value = inner && base !== BRACKET ? call(base, argument) : argument;
    const exponent = bind("power", power, factor, depth + 1);
    const size = Math.abs(power);
    if (exponent) times(call("^", value, exponent));
    else {
      const whole = size === 1 ? value : size === 0.5 ? call("sqrt", value) : call("^", value, number(size));
      if (power > 0) times(whole);
      else below = below ? call("*", below, whole) : whole;
    }
  }
  above ??= number(written);
  return { tree: below ? call("/", above, below) : above, isSubtracted };
}

export function expressionOf(tree: Sum, bind: Binder = () => undefined, depth = 0): Expression {
  const { constant, terms } = tree;
  const bound = bind("constant", constant, tree, depth);
  const leads = bound !== undefined || terms.length === 0 || (constant > 0 && terms[0].coefficient < 0);
  let total = leads ? (bound ?? number(constant)) : undefined;
  for (const part of terms) {
    const { tree: next, isSubtracted } = termExpression(part, bind, depth, !total);
    total = total ? call(isSubtracted ? "-" : "+", total, next) : next;
  }
  if (leads || constant === 0) return total as Expression;
  return call(constant < 0 ? "-" : "+", total as Expression, number(Math.abs(constant)));
}

export function ruleOf(sums: Candidate): Rule {
  return sums.map((tree) => expressionOf(tree));
}

export interface Parameterised {
  rule: Rule;
  start: number[];
  slots: Slot[];
  /** Those in which the outputs are linear. */
  linear: number[];
}

/** The candidate with a parameter for each fitted number. */
export function parameterised(sums: Candidate): Parameterised {
  const [start, slots, linear]: [number[], Slot[], number[]] = [[], [], []];
  const bind: Binder = (slot, value, _, depth) => {
    if (!isFitted(slot, value)) return undefined;
    if (depth === 0) linear.push(start.length);
    slots.push(slot);
    return parameter(start.push(value) - 1);
  };
  return { rule: sums.map((tree) => expressionOf(tree, bind)), start, slots, linear };
}
