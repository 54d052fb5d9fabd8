// The move that does most of the work: it picks a place in a formula, and inserts there what would gain most.
import type { Random } from "../../../core/numerics/random.ts";
import { clamp } from "../../../core/numerics/statistics.ts";
import { type Move, type Situation, someOf } from "./grammar.ts";
import { type Atom, extended, type Insertion, type Walk } from "./insertion.ts";
import { alone, anyFactor, anyInput, inFactor, inSum } from "./parts.ts";
import { applied, BRACKET, mapNumbers, raised, type Sum, sum, sumsIn, type Term, term, withSum } from "./sum.ts";

const MOST_CHOICES = 64;
/** The powers of 1 + β·g that are tried. 0 stands for the exponential, and one that is not plain is fitted. */
const BENDS = [0, 0, 0, -1, -1, -1, 1, 1, -0.5, 0.5, -0.7, -0.7];

/** The ways to multiply a term by 1 + β·g, to first order. */
function bent(part: Term, { factors, coefficient, size }: Insertion, random: Random): Term[] {
  const kind = random.uniform();
  if (kind < 0.3) return [part, term(coefficient, ...part.factors, ...factors)];
  if (kind < 0.4) return [term(part.coefficient, ...part.factors, ...factors)];
  // A first-order step is trusted only while it is small.
  const slope = clamp(coefficient / part.coefficient, -0.5 / size, 0.5 / size);
  const power = random.pick(BENDS);
  const factor =
    power === 0
      ? applied("exp", sum(0, term(slope, ...factors)))
      : applied(BRACKET, sum(1, term(slope / power, ...factors)), power);
  return [term(part.coefficient, ...part.factors, factor)];
}

/** Changes that leave the value as it is, but open a new place for an insertion. */
const bracketFactor = inFactor((factor) => [applied(BRACKET, alone(raised(factor, 1)), factor.power)]);
const bracketTerms = inSum((part, { random }) => {
  const isInside = part.terms.map(() => random.chance(0.7));
  const constant = random.chance(0.6) ? part.constant : 0;
  const inner = sum(constant, ...part.terms.filter((_, i) => isInside[i]));
  return sum(part.constant - constant, ...part.terms.filter((_, i) => !isInside[i]), term(1, applied(BRACKET, inner)));
});

const bracketAll: Move = ({ tree }) => alone(applied(BRACKET, tree));

const isMonomial = ({ factor: { base, inner } }: Atom): boolean =>
  !inner ||
  (base === BRACKET &&
    inner.constant === 0 &&
    inner.terms.length === 1 &&
    inner.terms[0].factors.every((part) => !part.inner));

function walkAt(at: Situation, owner: Sum): Walk {
  const { random, atoms } = at;
  for (let count = 0; count < 3; count++) atoms.add(anyFactor(at));
  // Most laws are built of monomials, but a curved stand-in often gains more at the first step, and would hide them.
  const choices = random.chance(0.55) ? atoms.all.filter(isMonomial) : atoms.all;
  const kind = random.uniform();
  const sibling = kind < 0.15 && owner.terms.length > 0 ? random.pick(owner.terms).factors : [];
  const start = (kind > 0.75 ? [anyInput(at)] : sibling).flatMap((factor) => atoms.add(factor) ?? []);
  return { start, choices: someOf(choices, MOST_CHOICES, random), steps: 1 + random.below(4) };
}

export const insert: Move = (at) => {
  const { random, output } = at;
  const opening = random.chance(0.35) ? random.pick([bracketFactor, bracketTerms, bracketAll]) : undefined;
  // The copy gives each part an identity of its own.
  const tree = mapNumbers(opening?.(at) ?? at.tree, (_, x) => x);
  const isWhole = opening === bracketAll;
  const owner = isWhole ? tree : random.pick(sumsIn(tree));
  const { constant, terms } = owner;
  const index = isWhole ? 0 : random.chance(0.25) ? terms.length : random.below(terms.length + 1);
  const found = at.screen.best(
    at.candidate.with(output, tree),
    output,
    terms[index] ?? owner,
    walkAt(at, owner),
    random,
  );
  if (!found) return undefined;
  if (terms[index])
    return withSum(tree, owner, sum(constant, ...terms.toSpliced(index, 1, ...bent(terms[index], found, random))));
  if (constant !== 0 && random.chance(0.3))
    return withSum(tree, owner, sum(0, ...terms, ...bent(term(constant), found, random)));
  return withSum(tree, owner, extended(owner, found, owner === tree));
};
