// Formulas and networks as a species for the islands. Every child has its numbers fitted before it competes. A
// generation is a fixed amount of work, so a budget is a number of generations.
import type { Random } from "../../../core/numerics/random.ts";
import type { Generation } from "../../../core/solvers/evolution.ts";
import type { Breeder, Epoch, Species } from "../../../core/solvers/island.ts";
import { Fitter } from "../fitting.ts";
import { type Goal, Scoring, type Span } from "../scoring.ts";
import { isFragile } from "./fragility.ts";
import { type Grammar, type Move, someOf } from "./grammar.ts";
import type { Inputs } from "./inputs.ts";
import { Atoms, Screen } from "./insertion.ts";
import {
  costToBeat,
  type Elite,
  eliteOf,
  frontOf,
  hasPlaceIn,
  parentOf,
  survivors,
  type Traits,
} from "./population.ts";
import { shapeOf, simplifiedCandidate } from "./simplify.ts";
import { type Candidate, candidateSize, input, mapNumbers, rescalable } from "./sum.ts";
import { EXACT, pinned, pruned, type Tuned, tuned } from "./tuning.ts";

export interface Breeding {
  goal: Goal;
  span: Span;
  grammar: Grammar;
  inputs: Inputs;
  /** The objective's starts. */
  founder: Candidate;
  /** The work of one island's generation. */
  nanoseconds: number;
}

const [LASTING_ATOMS, PASSING_ATOMS] = [100, 40];
const ITERATIONS = { first: 6, promising: 20, exact: 60 };
/** A child is fitted for longer if its cost is within this ratio of the best smaller member's. */
const PROMISING = 2;
const SHORTENING_ROOM = 6;
const MOST_PRUNED = 3;
const PRUNING_CHANCE = 0.7;
/** A child goes on to be changed again with this chance, whether or not it survives. So a search crosses valleys. */
const CHAIN_CHANCE = 0.6;
/** Fitting may have left every member where the objective is flat, such as at a full position. */
const FRESH_START_CHANCE = 0.05;
/** Below this cost float32 can no longer tell a true formula from a close one. */
const NEARLY_EXACT = 1e-9;
/** The largest size allowed starts at the first share of the grammar's, and is whole after the second share of the search. */
const GROWTH = { start: 0.5, end: 0.75 };
/** `shortening` is spent on an exact fit, to find a smaller way to write it. */
const NANOSECONDS = { move: 5000, member: 200, shortening: 1e7 };

function pickMove({ moves }: Grammar, random: Random): Move {
  let left = random.uniform() * moves.reduce((total, [, frequency]) => total + frequency, 0);
  for (const [move, frequency] of moves) {
    left -= frequency;
    if (left < 0) return move;
  }
  return moves[0][0];
}

class TreeBreeder implements Breeder<Candidate, Elite> {
  private readonly breeding: Breeding;
  private readonly random: Random;
  private readonly fitter: Fitter;
  private readonly atoms: Atoms;
  private readonly screen: Screen;
  /** How often each shape has been fitted. */
  private readonly attempts = new Map<number, number>();
  private precise?: Fitter;
  private population: Elite[] = [];
  private deadline = 0;
  /** For each size, the cost in float32 that a candidate must beat to be worth fitting in float64. */
  private readonly closest: number[] = [];
  /** The smallest exact fit. */
  private exact?: Candidate;
  private largestSize = 0;

  constructor(breeding: Breeding, { random, population }: Epoch<Candidate>) {
    this.breeding = breeding;
    this.random = random;
    this.fitter = new Fitter(new Scoring(breeding.goal, "float32", breeding.span));
    this.atoms = new Atoms(
      this.fitter,
      [
        ...breeding.inputs.plain.map((text) => input(text)),
        ...someOf(breeding.grammar.atoms(breeding.inputs), LASTING_ATOMS, random),
      ],
      PASSING_ATOMS,
    );
    this.screen = new Screen(this.fitter, this.atoms);
    if (typeof population !== "number") this.population = survivors(population);
  }

  async draw(): Promise<Elite[]> {
    this.admit(tuned(this.fitter, this.breeding.founder.map(rescalable), ITERATIONS.promising));
    return this.population;
  }

  async breed({ progress }: Generation<Candidate>): Promise<{ population: Elite[]; trials: Elite[] }> {
    const { random, breeding } = this;
    let current: Candidate | undefined;
    this.largestSize =
      breeding.grammar.largestSize * (GROWTH.start + (1 - GROWTH.start) * Math.min(progress / GROWTH.end, 1));
    for (this.deadline += breeding.nanoseconds; this.work() < this.deadline; ) {
      if (!current || !random.chance(CHAIN_CHANCE)) {
        current =
          this.exact ?? (random.chance(FRESH_START_CHANCE) ? breeding.founder : parentOf(this.population, random));
      }
      let child = this.childOf(current);
      while (child && child.fit.cost < Infinity) {
        current = child.candidate;
        this.admit(this.refined(child));
        child = this.simplerThan(child);
      }
    }
    return { population: this.population, trials: this.population };
  }

  async polish(): Promise<{ best: Elite; minima: Elite[] }> {
    const minima = frontOf(this.population);
    return { best: minima[0], minima };
  }

  evaluations(): number {
    return this.fitter.evaluations + this.screen.trials;
  }

  private work(): number {
    return this.fitter.scoring.frame.work + (this.precise?.scoring.frame.work ?? 0);
  }

  private childOf(parent: Candidate): Tuned | undefined {
    const { random, fitter, atoms, screen, population } = this;
    const { grammar, inputs } = this.breeding;
    const output = random.below(parent.length);
    const mate = () => random.pick(population).point[output];
    fitter.scoring.frame.work += NANOSECONDS.move;
    const tree = pickMove(
      grammar,
      random,
    )({ candidate: parent, output, tree: parent[output], inputs, atoms, screen, random, mate });
    if (!tree) return undefined;
    const candidate = simplifiedCandidate(parent.with(output, tree)).map(rescalable);
    return candidateSize(candidate) <= this.largestSize && this.isFresh(candidate) ? this.fitted(candidate) : undefined;
  }

  /** A good child is followed by a plainer one, even if that fits worse: with its powers rounded, or with a number less. */
  private simplerThan(child: Tuned): Tuned | undefined {
    const { candidate, fit, slots } = child;
    if (fit.cost > PROMISING * costToBeat(this.population, candidateSize(candidate))) return undefined;
    const rounded =
      slots.includes("power") &&
      candidate.map((tree) => mapNumbers(tree, (slot, x) => (slot === "power" ? Math.round(2 * x) / 2 : x)));
    const simpler = rounded
      ? simplifiedCandidate(rounded)
      : this.random.chance(PRUNING_CHANCE) && pinned(child, Infinity);
    return simpler && this.isFresh(simpler) ? this.fitted(simpler) : undefined;
  }

  /** A shape that has been fitted before gets another start ever less often. */
  private isFresh(candidate: Candidate): boolean {
    const shape = shapeOf(candidate);
    const tried = this.attempts.get(shape) ?? 0;
    if (!this.random.chance(1 / (1 + tried) ** 2)) return false;
    this.attempts.set(shape, tried + 1);
    return true;
  }

  private fitted(candidate: Candidate): Tuned {
    const { fitter } = this;
    let child = tuned(fitter, candidate, ITERATIONS.first, true);
    if (!child.fit.hasConverged && child.fit.cost < PROMISING * costToBeat(this.population, candidateSize(candidate))) {
      child = tuned(fitter, simplifiedCandidate(child.candidate), ITERATIONS.promising);
    }
    return pruned(fitter, child, MOST_PRUNED, ITERATIONS.first);
  }

  /** In float64, where an exact fit shows itself, and what it does not need falls away. */
  private refined(rough: Tuned): Tuned {
    const { exact, closest } = this;
    const size = candidateSize(rough.candidate);
    if (!(rough.fit.cost < NEARLY_EXACT)) return rough;
    if (
      exact ? size >= candidateSize(exact) : closest.some((cost, smaller) => smaller <= size && cost <= rough.fit.cost)
    )
      return rough;
    closest[size] = rough.fit.cost / 2;
    this.precise ??= new Fitter(new Scoring(this.breeding.goal, "float64", this.breeding.span));
    const fine = tuned(this.precise, rough.candidate, ITERATIONS.exact);
    if (!(fine.fit.cost < EXACT)) return fine.fit.cost < rough.fit.cost ? fine : rough;

    const plain = pruned(this.precise, fine, fine.slots.length, ITERATIONS.first, EXACT / 10);
    const best = plain.fit.cost < EXACT ? plain : fine;
    this.exact = best.candidate;
    if (!exact) this.deadline = this.work() + NANOSECONDS.shortening * candidateSize(this.exact);
    this.largestSize = candidateSize(this.exact) + SHORTENING_ROOM;
    return best;
  }

  private admit({ candidate, fit: { cost, noise } }: Tuned): void {
    const { population, fitter } = this;
    const traits: Traits = { size: candidateSize(candidate), niche: this.breeding.grammar.niche(candidate), noise };
    if (!hasPlaceIn(population, cost, traits, false)) return;
    const fragile = isFragile(fitter.scoring, candidate);
    if (fragile && !hasPlaceIn(population, cost, traits, true)) return;
    this.population = survivors([...population, eliteOf(candidate, cost, traits, fragile)]);
    fitter.scoring.frame.work += NANOSECONDS.member * population.length;
  }
}

export function treeSpecies(breeding: Breeding): Species<Candidate, Elite> {
  return { breeder: (epoch) => new TreeBreeder(breeding, epoch), distinct: frontOf, isSettled: () => false };
}
