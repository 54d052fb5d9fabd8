// Random parts of a formula, and moves that change one part of a tree, chosen at random.
import type { Random } from "../../../core/numerics/random.ts";
import type { Move, Situation } from "./grammar.ts";
import { randomInput, rewindowed } from "./inputs.ts";
import {
  applied,
  BRACKET,
  type Factor,
  FREE,
  factorsIn,
  input,
  raised,
  type Sum,
  sum,
  sumsIn,
  type Term,
  term,
  withSum,
} from "./sum.ts";

/** Repeats set the odds. */
const FUNCTIONS = [
  "sin",
  "sin",
  "cos",
  "cos",
  "exp",
  "exp",
  "log",
  "log",
  "tanh",
  "abs",
  "sign",
  "ncdf",
  "asin",
  "atan",
];
export const POWERS = [-1, -1, 2, 2, -2, 0.5, -0.5, 3];

export const alone = (...factors: Factor[]): Sum => sum(0, term(1, ...factors));
export const anyInput = ({ inputs, random }: Situation, power = 1): Factor => input(randomInput(inputs, random), power);
export const withTerms = ({ constant }: Sum, terms: readonly Term[]): Sum => ({ constant, terms });

/** A small sum, such as x − y, x·y or 1 + x². */
function smallSum(at: Situation): Sum {
  const { random } = at;
  const product = (): Factor[] => {
    const first = anyInput(at, random.chance(0.2) ? 2 : 1);
    return random.chance(0.35) ? [first, anyInput(at, random.pick([1, -1]))] : [first];
  };
  const sign = (): number => random.pick([1, -1]);
  const kind = random.uniform();
  if (kind < 0.3) return sum(0, term(1, ...product()), term(sign(), ...product()));
  if (kind < 0.5) return sum(FREE, term(sign(), ...product()));
  return sum(0, term(kind < 0.75 ? sign() : sign() * random.logUniform(0.2, 8), ...product()));
}

export function wrapped(inner: Sum, random: Random): Factor {
  return random.chance(0.4)
    ? applied(BRACKET, inner, random.pick([1, ...POWERS]))
    : applied(random.pick(FUNCTIONS), inner);
}

export function anyFactor(at: Situation): Factor {
  const { random } = at;
  const kind = random.uniform();
  if (kind < 0.35) return anyInput(at, random.chance(0.5) ? 1 : random.pick(POWERS));
  const known = kind < 0.65 ? factorsIn([kind < 0.5 ? at.tree : at.mate()]) : [];
  if (known.length === 0) return wrapped(smallSum(at), random);
  const factor = random.pick(known);
  if (factor.inner && random.chance(0.3)) return wrapped(factor.inner, random);
  return random.chance(0.3) ? raised(factor, -factor.power) : factor;
}

export function inSum(change: (part: Sum, at: Situation) => Sum | undefined): Move {
  return (at) => {
    const part = at.random.pick(sumsIn(at.tree));
    const next = change(part, at);
    return next && withSum(at.tree, part, next);
  };
}

export function inTerm(change: (part: Term, at: Situation) => Term[] | undefined): Move {
  return inSum((part, at) => {
    const index = at.random.below(part.terms.length);
    const next = part.terms.length > 0 ? change(part.terms[index], at) : undefined;
    return next && withTerms(part, part.terms.toSpliced(index, 1, ...next));
  });
}

export function inFactor(change: (part: Factor, at: Situation) => Factor[] | undefined): Move {
  return inTerm(({ coefficient, factors }, at) => {
    const index = at.random.below(factors.length);
    const next = factors.length > 0 ? change(factors[index], at) : undefined;
    return next && [{ coefficient, factors: factors.toSpliced(index, 1, ...next) }];
  });
}

/** The sum with the inputs of `renamed` in the place of its own. */
export function withInputs({ constant, terms }: Sum, renamed: (text: string) => string): Sum {
  const change = ({ base, inner, power }: Factor): Factor =>
    inner ? applied(base, withInputs(inner, renamed), power) : input(renamed(base), power);
  return sum(constant, ...terms.map(({ coefficient, factors }) => term(coefficient, ...factors.map(change))));
}

export const inputsIn = (tree: Sum): string[] => factorsIn([tree]).flatMap(({ base, inner }) => (inner ? [] : [base]));

export const dropTerm = inTerm(() => []);

export const rewindow: Move = ({ tree, inputs, random }) => {
  const old = random.pick(inputsIn(tree));
  const next = old && rewindowed(old, inputs, random);
  return next === old ? undefined : withInputs(tree, (text) => (text === old ? next : text));
};
