// One island's epoch, for any genome: found a population, breed it for some generations, and polish.
import type { Random } from "../numerics/random.ts";
import { fittest, type Generation, type Member, type Scored } from "./evolution.ts";

/** One island's work between two migrations. */
export interface Epoch<Genome> {
  random: Random;
  /** The members, or how many to draw. */
  population: Member<Genome>[] | number;
  warmStart: boolean;
  /** It runs the generations after `from`, up to `to`, of `generations` in all. */
  from: number;
  to: number;
  generations: number;
  /** How many distinct candidates to polish. */
  polishes: number;
  /** Minima found earlier, on any island. */
  known: readonly Scored<Genome>[];
}

/** The steps of one epoch, with whatever they remember between them. */
export interface Breeder<Genome, Found> {
  /** The first population. */
  draw(size: number): Promise<Member<Genome>[]>;
  /** The next population, and the trials that were scored for it. */
  breed(generation: Generation<Genome>): Promise<{ population: Member<Genome>[]; trials: Member<Genome>[] }>;
  /** What the epoch has found, given the members that it began with and the best that it saw. */
  polish(founders: readonly Member<Genome>[], best: Scored<Genome>): Promise<{ best: Found; minima: Found[] }>;
  evaluations(): number;
}

/** A genome on one problem. `Found` is a result, which may hold more than its genome. */
export interface Species<Genome, Found extends Scored<Genome>> {
  breeder(epoch: Epoch<Genome>): Breeder<Genome, Found>;
  /** The results worth keeping, each once, best first. */
  distinct(minima: readonly Found[]): Found[];
  /** Whether more generations of these populations would gain nothing. */
  isSettled(populations: readonly (readonly Member<Genome>[])[]): boolean;
}

export interface EpochResult<Genome, Found> {
  population: Member<Genome>[];
  best: Found;
  minima: Found[];
  /** The lowest cost seen after each generation from `from` to `to`, before any polish. */
  history: number[];
  evaluations: number;
}

export async function runEpoch<Genome, Found extends Scored<Genome>>(
  species: Species<Genome, Found>,
  epoch: Epoch<Genome>,
): Promise<EpochResult<Genome, Found>> {
  const breeder = species.breeder(epoch);
  const founders = typeof epoch.population === "number" ? await breeder.draw(epoch.population) : epoch.population;
  let population = founders;
  let best = fittest(founders);
  const history = [best.cost];
  for (let passed = epoch.from; passed < epoch.to; passed++) {
    if (!species.isSettled([population])) {
      const next = await breeder.breed({ population, random: epoch.random, progress: passed / epoch.generations });
      population = next.population;
      best = fittest([best, ...next.trials]);
    }
    history.push(best.cost);
  }
  return { population, ...(await breeder.polish(founders, best)), history, evaluations: breeder.evaluations() };
}
