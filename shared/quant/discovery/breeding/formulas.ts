// The ways in which a formula changes. The odds here and in the moves are judgements, tried on some fifty standard
// formulas. They change how soon a formula is found, and never what counts as a fit.
import { type Grammar, type Move, someOf } from "./grammar.ts";
import { insert } from "./guided.ts";
import { randomInput } from "./inputs.ts";
import {
  alone,
  anyFactor,
  dropTerm,
  inFactor,
  inputsIn,
  inSum,
  inTerm,
  POWERS,
  rewindow,
  withInputs,
  withTerms,
  wrapped,
} from "./parts.ts";
import {
  applied,
  BRACKET,
  FAINT,
  FREE,
  factorsIn,
  input,
  mapNumbers,
  raised,
  scaledSum,
  sum,
  sumsIn,
  type Term,
  term,
} from "./sum.ts";
import { addWave } from "./waves.ts";

/** The most inputs that one move adds. */
const MOST_AT_ONCE = 6;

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

/** Frees the plain numbers to be fitted, and shakes the inner ones out of their local minimum. */
const shake: Move = ({ tree, random }) => {
  const spread = random.pick([0, 0.3, 1]);
  return mapNumbers(tree, (slot, value, depth) =>
    slot === "power" ? value : value * FREE * Math.exp(depth > 0 ? random.normal(0, spread) : 0),
  );
};

/** Gives a term every input, to a fitted power that starts at nothing. Fitting then finds the monomial. */
const freePowers = inTerm(({ coefficient, factors }, { inputs, random }) => {
  const kept = random.chance(0.5) ? factors : factors.filter(({ inner }) => !inner);
  return [
    term(
      coefficient * FREE,
      ...kept,
      ...someOf(inputs.positive, MOST_AT_ONCE, random).map((text) => input(text, 1e-3)),
    ),
  ];
});

/** Gives a sum a term in every input, or in every square, or both. */
const addInputs = inSum((part, { inputs, random }) => {
  const powers = random.pick([[1], [2], [1, 2]]);
  const added = someOf(inputs.plain, MOST_AT_ONCE, random).flatMap((text) =>
    powers.map((power) => term(1e-6, input(text, power))),
  );
  return sum(part.constant || FAINT, ...part.terms, ...added);
});

/** Laws are often symmetric: adds a copy of a term with two inputs exchanged. */
const mirror = inTerm((part, { inputs, random }) => {
  const alone = sum(0, part);
  const [a, b] = [random.pick(inputsIn(alone)), randomInput(inputs, random)];
  return [part, ...withInputs(alone, (text) => (text === a ? b : text === b ? a : text)).terms];
});

const changePower = inFactor((factor, { random }) => [
  raised(factor, random.pick([factor.power + 1, factor.power - 1, factor.power * FREE, random.pick(POWERS)])),
]);
const borrowTerm = inSum((part, { mate, random }) =>
  withTerms(part, [...part.terms, ...someOf(random.pick(sumsIn(mate())).terms, 1, random)]),
);

const NICHES = [["sin", "cos"], ["exp"], ["log"], ["tanh", "abs", "sign", "ncdf", "asin", "atan"]];

export const FORMULAS: Grammar = {
  moves: [
    [insert, 40],
    [dropTerm, 6],
    [inFactor(() => []), 6],
    [inFactor((_, at) => [anyFactor(at)]), 5],
    [inFactor((factor, at) => [factor, anyFactor(at)]), 5],
    [changePower, 4],
    [inFactor((factor, { random }) => [wrapped(factor.inner ?? alone(factor), random)]), 4],
    [inTerm((part, { random }) => [term(FREE, wrapped(sum(random.pick([0, FREE]), part), random))]), 2],
    [inSum((part, at) => withTerms(part, [...part.terms, term(0.01, anyFactor(at))])), 2],
    [inTerm(({ coefficient, factors }, { random }) => [term(coefficient, wrapped(alone(...factors), random))]), 3],
    [borrowTerm, 2],
    [inSum((part, { random }) => sum(0, term(FREE, wrapped(part, random)))), 2],
    [inSum((part) => sum(part.constant === 0 ? 1e-3 : 0, ...part.terms)), 3],
    [({ tree, random }) => random.pick(sumsIn(tree)), 1],
    [curve, 3],
    [factorOut, 3],
    [multiplyOut, 2],
    [shake, 3],
    [freePowers, 4],
    [addInputs, 2],
    [mirror, 3],
    [addWave, 4],
    [rewindow, 8],
  ],

  atoms({ plain }) {
    const pairs = plain.flatMap((a, i) =>
      plain.slice(0, i).flatMap((b) =>
        [
          [1, 1],
          [1, -1],
          [-1, 1],
          [2, -2],
          [-2, 2],
        ].map(([p, q]) => applied(BRACKET, alone(input(a, p), input(b, q)))),
      ),
    );
    const singles = plain.flatMap((text) => [
      ...[-1, 2, -2, 0.5].map((power) => input(text, power)),
      ...["sin", "cos", "log"].map((name) => applied(name, alone(input(text)))),
    ]);
    return [...singles, ...pairs];
  },

  largestSize: 40,

  /** The kinds of function that it has, and whether it has a quotient or a root of a sum. All that have three or more share one. */
  niche(sums) {
    const kinds = new Set<number>();
    for (const { base, inner, power } of factorsIn(sums)) {
      if (inner && base !== BRACKET) kinds.add(4 << NICHES.findIndex((names) => names.includes(base)));
      else if (inner && (power < 0 || !Number.isInteger(power))) kinds.add(Number.isInteger(power) ? 1 : 2);
    }
    return kinds.size > 2 ? -1 : [...kinds].reduce((bits, bit) => bits | bit, 0);
  },
};
