// Formulas and networks as a species for the islands. Every child has its numbers fitted before it competes. A
// generation is a fixed amount of work, so a budget is a number of generations.
import type { Random } from "../../../core/numerics/random.ts";
import type { Breeder, Epoch, Species } from "../../../core/solvers/island.ts";
import { Fitter } from "../fitting.ts";
import { type Goal, Scoring, type Span } from "../scoring.ts";
import { isFragile } from "./fragility.ts";
import type { Grammar, Move } from "./grammar.ts";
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
import { type Candidate, candidateSize, rescalable } from "./sum.ts";
import { EXACT, pruned, type Tuned, tuned } from "./tuning.ts";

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

const PASSING_ATOMS = 40;
const ITERATIONS = { first: 6, promising: 20, exact: 60 };
/** A child is fitted for longer if its cost is within this ratio of the best smaller member's. */
const PROMISING = 2;
const MOST_PRUNED = 3;
/** A child goes on to be changed again with this chance, whether or not it survives. So a search crosses valleys. */
const CHAIN_CHANCE = 0.6;
/** Fitting may have left every member where the objective is flat, such as at a full position. */
const FRESH_START_CHANCE = 0.05;
/** Below this cost float32 can no longer tell a true formula from a close one. */
const NEARLY_EXACT = 1e-9;
const NANOSECONDS = { move: 5000, member: 200 };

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
  private closest = NEARLY_EXACT;

  constructor(breeding: Breeding, { random, population }: Epoch<Candidate>) {
    this.breeding = breeding;
    this.random = random;
    this.fitter = new Fitter(new Scoring(breeding.goal, "float32", breeding.span));
    this.atoms = new Atoms(this.fitter, breeding.grammar.atoms(breeding.inputs), PASSING_ATOMS);
    this.screen = new Screen(this.fitter, this.atoms);
    if (typeof population !== "number") this.population = survivors(population);
  }

  async draw(): Promise<Elite[]> {
    this.admit(tuned(this.fitter, this.breeding.founder.map(rescalable), ITERATIONS.promising));
    return this.population;
  }

  async breed(): Promise<{ population: Elite[]; trials: Elite[] }> {
    const { random, breeding } = this;
    let current: Candidate | undefined;
    for (this.deadline += breeding.nanoseconds; this.work() < this.deadline && this.closest >= EXACT; ) {
      if (!current || !random.chance(CHAIN_CHANCE)) {
        current = random.chance(FRESH_START_CHANCE) ? breeding.founder : parentOf(this.population, random);
      }
      const child = this.childOf(current);
      if (!child) continue;
      current = child.candidate;
      this.admit(child.fit.cost < this.closest ? this.refined(child) : child);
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
    const [size, shape] = [candidateSize(candidate), shapeOf(candidate)];
    const tried = this.attempts.get(shape) ?? 0;
    if (size > grammar.largestSize || !random.chance(1 / (1 + tried) ** 2)) return undefined;
    this.attempts.set(shape, tried + 1);

    let child = tuned(fitter, candidate, ITERATIONS.first, true);
    if (child.fit.cost === Infinity) return undefined;
    if (!child.fit.hasConverged && child.fit.cost < PROMISING * costToBeat(population, size)) {
      child = tuned(fitter, simplifiedCandidate(child.candidate), ITERATIONS.promising);
    }
    return child.fit.cost < Infinity ? pruned(fitter, child, MOST_PRUNED, ITERATIONS.first) : undefined;
  }

  /** In float64, where an exact fit shows itself, and what it does not need falls away. */
  private refined(rough: Tuned): Tuned {
    this.precise ??= new Fitter(new Scoring(this.breeding.goal, "float64", this.breeding.span));
    let best = tuned(this.precise, rough.candidate, ITERATIONS.exact);
    if (best.fit.cost < EXACT) best = pruned(this.precise, best, best.slots.length, ITERATIONS.first, EXACT / 100);
    this.closest = best.fit.cost < EXACT ? 0 : rough.fit.cost / 2;
    return best.fit.cost < rough.fit.cost ? best : rough;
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
