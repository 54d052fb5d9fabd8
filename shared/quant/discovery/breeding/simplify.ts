// One form for sums that are equal. A rule may change a value where a base is negative, as √(x²) = x does, so whatever
// is simplified is scored afterwards.

import { constantOf } from "../../../core/expressions/steps.ts";
import { call, number } from "../../../core/expressions/tree.ts";
import { mix as scramble } from "../../../core/numerics/random.ts";
import {
  applied,
  BRACKET,
  type Candidate,
  type Factor,
  isFitted,
  raised,
  type Slot,
  type Sum,
  scaledSum,
  type Term,
} from "./sum.ts";

const mix = (hash: number, word: number): number => scramble((scramble(hash) + word) | 0);
const BITS = new Float32Array(1);
const WORD = new Int32Array(BITS.buffer);

function mixNumber(hash: number, slot: Slot, value: number, isShape: boolean): number {
  BITS[0] = isShape && isFitted(slot, value) ? Math.PI : value + 0;
  return mix(hash, WORD[0]);
}

function baseHash({ base, inner }: Factor, isShape: boolean): number {
  let hash = inner ? hashOf(inner, isShape) : 1;
  for (let i = 0; i < base.length; i++) hash = mix(hash, base.charCodeAt(i));
  return hash;
}

/** Sums of hashes, here and below, so that order does not matter. */
export function productHash(factors: readonly Factor[], isShape = false): number {
  let hash = 0;
  for (const factor of factors)
    hash = (hash + mix(mixNumber(baseHash(factor, isShape), "power", factor.power, isShape), 1)) | 0;
  return hash;
}

/** With `isShape`, the same for sums that differ only in their fitted numbers. */
function hashOf({ constant, terms }: Sum, isShape: boolean): number {
  let hash = mixNumber(2, "constant", constant, isShape);
  for (const { coefficient, factors } of terms) {
    hash = (hash + mix(mixNumber(productHash(factors, isShape), "coefficient", coefficient, isShape), 3)) | 0;
  }
  return hash;
}

export function shapeOf(sums: Candidate): number {
  return sums.reduce((hash, tree) => mix(hash, hashOf(tree, true)), 0);
}

const ODD = new Set(["sin", "tanh", "sign", "asin", "atan"]);
const EVEN = new Set(["cos", "abs"]);
const QUARTER_TURN = Math.PI / 2;
/** A phase this close to a quarter turn is taken to be one. */
const PHASE_TOLERANCE = 1e-4;

/** A product as it is gathered. All its exponentials become one. */
class Product {
  coefficient: number;
  private readonly factors: Factor[] = [];
  private readonly hashes: number[] = [];
  private exponent: Sum | undefined;

  constructor(coefficient: number) {
    this.coefficient = coefficient;
  }

  /** The factor's inner sum is already simple. */
  times(factor: Factor): void {
    const { base, inner, power } = factor;
    if (!inner) this.keep(factor);
    else if (inner.terms.length === 0) {
      const value = base === BRACKET ? inner.constant : (constantOf(call(base, number(inner.constant))) as number);
      this.coefficient *= value ** power;
    } else if (base === BRACKET) this.timesBracket(inner, power);
    else if (base === "exp") this.timesExponential(scaledSum(inner, power));
    else if (base === "sin" || base === "cos") this.timesWave(base, inner, power);
    else this.timesFunction(base, inner, power);
  }

  finish(): Term {
    const exponent = this.exponent && simplified(this.exponent);
    if (exponent && exponent.terms.length > 0) this.keep(applied("exp", exponent));
    const factors = this.factors.filter(({ power }) => power !== 0);
    // Inputs are written first, by name.
    if (factors.length > 1)
      factors.sort((a, b) => Number(!!a.inner) - Number(!!b.inner) || (a.base < b.base ? -1 : Number(a.base > b.base)));
    return { coefficient: this.coefficient, factors };
  }

  private keep(factor: Factor): void {
    const hash = baseHash(factor, false);
    const like = this.hashes.indexOf(hash);
    if (like >= 0) this.factors[like] = raised(factor, this.factors[like].power + factor.power);
    else this.factors[this.hashes.push(hash) - 1] = factor;
  }

  private timesBracket(inner: Sum, power: number): void {
    const [{ coefficient, factors }] = inner.terms;
    if (inner.constant === 0 && inner.terms.length === 1 && (coefficient > 0 || Number.isInteger(power))) {
      this.coefficient *= coefficient ** power;
      for (const factor of factors) this.times(raised(factor, factor.power * power));
      return;
    }
    // One number of a bracket is redundant beside the coefficient outside it.
    const hasUnit = Math.abs(inner.constant) === 1 || inner.terms.some((part) => Math.abs(part.coefficient) === 1);
    if (hasUnit) this.keep(applied(BRACKET, inner, power));
    else {
      const scale = Number.isInteger(power) ? coefficient : Math.abs(coefficient);
      const { constant, terms } = scaledSum(inner, 1 / scale);
      this.coefficient *= scale ** power;
      this.keep(
        applied(BRACKET, { constant, terms: terms.with(0, { coefficient: coefficient / scale, factors }) }, power),
      );
    }
  }

  private timesExponential({ constant, terms }: Sum): void {
    this.coefficient *= Math.exp(constant);
    for (const part of terms) {
      const [{ base, inner, power }] = part.factors;
      if (part.factors.length === 1 && inner && base === "log" && power === 1)
        this.timesBracket(inner, part.coefficient);
      else this.exponent = { constant: 0, terms: [...(this.exponent?.terms ?? []), part] };
    }
  }

  private timesWave(base: string, inner: Sum, power: number): void {
    const turns = Math.round(inner.constant / QUARTER_TURN);
    const phase = inner.constant - turns * QUARTER_TURN;
    const quarter = (((turns + (base === "cos" ? 1 : 0)) % 4) + 4) % 4;
    if (!Number.isInteger(power)) this.keep(applied(base, inner, power));
    else {
      if (quarter >= 2) this.coefficient *= (-1) ** power;
      const constant = Math.abs(phase) < PHASE_TOLERANCE ? 0 : phase;
      this.timesFunction(quarter % 2 ? "cos" : "sin", { constant, terms: inner.terms }, power);
    }
  }

  private timesFunction(base: string, inner: Sum, power: number): void {
    const isFlipped = inner.terms[0].coefficient < 0 && (EVEN.has(base) || (ODD.has(base) && Number.isInteger(power)));
    if (isFlipped && ODD.has(base)) this.coefficient *= (-1) ** power;
    this.keep(applied(base, isFlipped ? scaledSum(inner, -1) : inner, power));
  }
}

export function simplified(tree: Sum): Sum {
  let { constant } = tree;
  const terms: Term[] = [];
  const hashes: number[] = [];
  const add = (part: Term): void => {
    const { coefficient, factors } = part;
    const only = factors.length === 1 && factors[0].base === BRACKET && factors[0].power === 1 && factors[0].inner;
    if (factors.length === 0) constant += coefficient;
    else if (only) {
      constant += coefficient * only.constant;
      scaledSum(only, coefficient).terms.forEach(add);
    } else {
      const hash = productHash(factors);
      const like = hashes.indexOf(hash);
      if (like >= 0) terms[like] = { coefficient: terms[like].coefficient + coefficient, factors };
      else terms[hashes.push(hash) - 1] = part;
    }
  };
  for (const { coefficient, factors } of tree.terms) {
    const product = new Product(coefficient);
    for (const factor of factors) {
      product.times(factor.inner ? applied(factor.base, simplified(factor.inner), factor.power) : factor);
    }
    add(product.finish());
  }
  return { constant, terms: terms.filter(({ coefficient }) => coefficient !== 0) };
}

export function simplifiedCandidate(sums: Candidate): Candidate {
  return sums.map(simplified);
}
