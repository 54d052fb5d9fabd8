// The ways in which a formula changes.
import type { Random } from "../../../core/numerics/random.ts";
import { clamp } from "../../../core/numerics/statistics.ts";
import { type Grammar, type Move, type Situation, someOf } from "./grammar.ts";
import { randomInput, rewindowed } from "./inputs.ts";
import type { Atom, Insertion } from "./insertion.ts";
import {
  applied,
  BRACKET,
  type Factor,
  FREE,
  factorsIn,
  input,
  mapNumbers,
  raised,
  type Sum,
  scaledSum,
  sum,
  sumsIn,
  type Term,
  term,
  withSum,
} from "./sum.ts";

/** Repeats set the odds. */
const FUNCTIONS = ["sin", "sin", "cos", "cos", "exp", "exp", "log", "log", "tanh", "abs", "ncdf", "asin", "atan"];
const POWERS = [-1, -1, 2, 2, -2, 0.5, -0.5, 3];
const MOST_CHOICES = 64;

const alone = (...factors: Factor[]): Sum => sum(0, term(1, ...factors));
const anyInput = ({ inputs, random }: Situation, power = 1): Factor => input(randomInput(inputs, random), power);
const withTerms = ({ constant }: Sum, terms: readonly Term[]): Sum => ({ constant, terms });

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

function wrapped(inner: Sum, random: Random): Factor {
  return random.chance(0.4)
    ? applied(BRACKET, inner, random.pick([1, ...POWERS]))
    : applied(random.pick(FUNCTIONS), inner);
}

function anyFactor(at: Situation): Factor {
  const { random } = at;
  const kind = random.uniform();
  if (kind < 0.35) return anyInput(at, random.chance(0.5) ? 1 : random.pick(POWERS));
  const known = kind < 0.65 ? factorsIn([kind < 0.5 ? at.tree : at.mate()]) : [];
  if (known.length === 0) return wrapped(smallSum(at), random);
  const factor = random.pick(known);
  if (factor.inner && random.chance(0.3)) return wrapped(factor.inner, random);
  return random.chance(0.3) ? raised(factor, -factor.power) : factor;
}

function inSum(change: (part: Sum, at: Situation) => Sum | undefined): Move {
  return (at) => {
    const part = at.random.pick(sumsIn(at.tree));
    const next = change(part, at);
    return next && withSum(at.tree, part, next);
  };
}

function inTerm(change: (part: Term, at: Situation) => Term[] | undefined): Move {
  return inSum((part, at) => {
    const index = at.random.below(part.terms.length);
    const next = part.terms.length > 0 ? change(part.terms[index], at) : undefined;
    return next && withTerms(part, part.terms.toSpliced(index, 1, ...next));
  });
}

function inFactor(change: (part: Factor, at: Situation) => Factor[] | undefined): Move {
  return inTerm(({ coefficient, factors }, at) => {
    const index = at.random.below(factors.length);
    const next = factors.length > 0 ? change(factors[index], at) : undefined;
    return next && [{ coefficient, factors: factors.toSpliced(index, 1, ...next) }];
  });
}

/** The ways to multiply a term by 1 + β·g, to first order. */
function bent(part: Term, { factors, coefficient, size }: Insertion, random: Random): Term[] {
  const kind = random.uniform();
  if (kind < 0.3) return [part, term(coefficient, ...part.factors, ...factors)];
  if (kind < 0.4) return [term(part.coefficient, ...part.factors, ...factors)];
  // A first-order step is trusted only while it is small.
  const slope = clamp(coefficient / part.coefficient, -0.5 / size, 0.5 / size);
  const power = random.pick([0, 0, 0, -1, -1, -1, 1, 1, -0.5, 0.5, -2, 2]);
  const factor =
    power === 0
      ? applied("exp", sum(0, term(slope, ...factors)))
      : applied(BRACKET, sum(1, term(slope / power, ...factors)), power);
  return [term(part.coefficient, ...part.factors, factor)];
}

/** Rewritings that leave the value as it is, but open a new place for an insertion. */
const bracketFactor = inFactor((factor) => [applied(BRACKET, alone(raised(factor, 1)), factor.power)]);
const bracketTerms = inSum((part, { random }) => {
  const isInside = part.terms.map(() => random.chance(0.7));
  const constant = random.chance(0.6) ? part.constant : 0;
  const inner = sum(constant, ...part.terms.filter((_, i) => isInside[i]));
  return sum(part.constant - constant, ...part.terms.filter((_, i) => !isInside[i]), term(1, applied(BRACKET, inner)));
});

const insert: Move = (at) => {
  const { random, atoms, output } = at;
  const opening = random.uniform();
  // The copy gives each part an identity of its own.
  const tree = mapNumbers(
    (opening < 0.15 ? bracketFactor(at) : opening < 0.3 ? bracketTerms(at) : undefined) ?? at.tree,
    (_, x) => x,
  );
  for (let count = 0; count < 3; count++) atoms.add(anyFactor(at));
  const owner = random.pick(sumsIn(tree));
  const index = random.below(owner.terms.length + 1);
  const place = random.chance(0.25) || index === owner.terms.length ? owner : owner.terms[index];

  const kind = random.uniform();
  const sibling = kind < 0.15 && owner.terms.length > 0 ? random.pick(owner.terms).factors : [];
  const start = (kind > 0.7 ? [anyInput(at)] : sibling)
    .map((factor) => atoms.add(factor))
    .filter((atom) => atom !== undefined);
  const walk = { start: start as Atom[], choices: someOf(atoms.all, MOST_CHOICES, random), steps: 1 + random.below(4) };
  const found = at.screen.best(at.candidate.with(output, tree), output, place, walk, random);
  if (!found) return undefined;
  const { constant, terms } = owner;
  if (place !== owner)
    return withSum(tree, owner, sum(constant, ...terms.toSpliced(index, 1, ...bent(terms[index], found, random))));
  if (constant !== 0 && random.chance(0.3))
    return withSum(tree, owner, sum(0, ...terms, ...bent(term(constant), found, random)));
  // The step assumed that the constant could move too, and that other numbers would make up for most of the new term.
  return withSum(
    tree,
    owner,
    sum(
      constant || 1e-9,
      ...terms,
      term(owner === tree ? found.coefficient : 1e-3 * found.coefficient, ...found.factors),
    ),
  );
};

/** A power or exponential of a sum that agrees with it to first order about its mean. */
const curve = inSum((part, { atoms, random }) => {
  const centre = atoms.add(applied(BRACKET, part))?.mean;
  if (!centre || part.terms.length === 0) return undefined;
  const power = random.pick([0, -1, -1, 0.5, 2, -0.5]);
  const factor =
    power === 0
      ? applied("exp", scaledSum(part, 1 / centre, -1))
      : applied(BRACKET, scaledSum(part, 0.5 / (centre * power), 1 - 0.5 / power), power);
  return sum(0, term(centre, factor));
});

/** Takes a factor of one term out of several, whether or not the others have it. */
const factorOut = inSum((part, { random }) => {
  if (part.terms.length === 0) return undefined;
  const first = random.pick(part.terms);
  const common = first.factors.filter(() => random.chance(0.6));
  const shares = (other: Term): boolean =>
    other.factors.some(({ base }) => common.some((factor) => factor.base === base));
  const inside = part.terms.filter(shares);
  if (inside.length < 2) return undefined;
  const inverse = common.map((factor) => raised(factor, -factor.power));
  const inner = sum(0, ...inside.map(({ coefficient, factors }) => term(coefficient, ...factors, ...inverse)));
  return withTerms(part, [
    ...part.terms.filter((other) => !shares(other)),
    term(1, ...common, applied(BRACKET, inner)),
  ]);
});

const multiplyOut = inTerm(({ coefficient, factors }) => {
  const bracket = factors.find(({ base, inner, power }) => inner && base === BRACKET && power >= 1);
  if (!bracket?.inner) return undefined;
  const rest = factors.map((factor) => (factor === bracket ? raised(factor, factor.power - 1) : factor));
  return [term(bracket.inner.constant), ...bracket.inner.terms].map((part) =>
    term(coefficient * part.coefficient, ...rest, ...part.factors),
  );
});

export const rewindow: Move = (at) => {
  const rolling = factorsIn([at.tree]).filter(({ base, inner }) => !inner && base.includes(","));
  if (rolling.length === 0) return undefined;
  const { base } = at.random.pick(rolling);
  const next = rewindowed(base, at.inputs, at.random);
  const changed = ({ constant, terms }: Sum): Sum =>
    sum(
      constant,
      ...terms.map(({ coefficient, factors }) =>
        term(
          coefficient,
          ...factors.map((factor) =>
            factor.inner
              ? applied(factor.base, changed(factor.inner), factor.power)
              : factor.base === base
                ? input(next, factor.power)
                : factor,
          ),
        ),
      ),
    );
  return changed(at.tree);
};

export const dropTerm = inTerm(() => []);
/** Frees the plain numbers to be fitted, and shakes the inner ones out of their local minimum. */
export const shake: Move = ({ tree, random }) => {
  const spread = random.pick([0, 0.3, 1]);
  return mapNumbers(tree, (slot, value, depth) =>
    slot === "power" ? value : value * FREE * Math.exp(depth > 0 ? random.normal(0, spread) : 0),
  );
};

const NICHES = [["sin", "cos"], ["exp"], ["log"], ["tanh", "abs", "ncdf", "asin", "atan"]];

export const FORMULAS: Grammar = {
  moves: [
    [insert, 40],
    [dropTerm, 6],
    [inFactor(() => []), 6],
    [inFactor((_, at) => [anyFactor(at)]), 5],
    [inFactor((factor, at) => [factor, anyFactor(at)]), 5],
    [
      inFactor((factor, { random }) => [
        raised(factor, random.pick([factor.power + 1, factor.power - 1, factor.power * FREE, random.pick(POWERS)])),
      ]),
      5,
    ],
    [inFactor((factor, { random }) => [wrapped(factor.inner ?? alone(factor), random)]), 4],
    [inTerm((part, { random }) => [term(FREE, wrapped(sum(random.pick([0, FREE]), part), random))]), 2],
    [inSum((part, at) => withTerms(part, [...part.terms, term(0.01, anyFactor(at))])), 3],
    [
      inSum((part, at) =>
        withTerms(part, [...part.terms, ...someOf(at.random.pick(sumsIn(at.mate())).terms, 1, at.random)]),
      ),
      3,
    ],
    [inSum((part, { random }) => sum(0, term(FREE, wrapped(part, random)))), 2],
    [inSum((part) => sum(part.constant === 0 ? 1e-3 : 0, ...part.terms)), 3],
    [(at) => at.random.pick(sumsIn(at.tree)), 1],
    [curve, 3],
    [factorOut, 3],
    [multiplyOut, 2],
    [shake, 3],
    [rewindow, 8],
  ],

  atoms: ({ plain }) =>
    plain.flatMap((text) => [
      ...[1, -1, 2, -2, 0.5].map((power) => input(text, power)),
      ...["sin", "cos", "log"].map((name) => applied(name, alone(input(text)))),
    ]),

  largestSize: 40,

  /** The kinds of function that it has, and whether it has a quotient or a root of a sum. */
  niche(sums) {
    let bits = 0;
    for (const { base, inner, power } of factorsIn(sums)) {
      if (!inner) continue;
      if (base !== BRACKET) bits |= 4 << NICHES.findIndex((names) => names.includes(base));
      else bits |= !Number.isInteger(power) ? 2 : power < 0 ? 1 : 0;
    }
    return bits;
  },
};
