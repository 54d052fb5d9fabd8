import type { Random } from "../../../core/numerics/random.ts";
import type { Inputs } from "./inputs.ts";
import type { Atoms, Screen } from "./insertion.ts";
import type { Candidate, Factor, Sum } from "./sum.ts";

/** What a move may draw on. */
export interface Situation {
  candidate: Candidate;
  /** The output whose tree is changed. */
  output: number;
  tree: Sum;
  inputs: Inputs;
  atoms: Atoms;
  screen: Screen;
  random: Random;
  /** A tree of another member. */
  mate(): Sum;
}

/** Gives a new tree for the output, or undefined if it does not apply. */
export type Move = (situation: Situation) => Sum | undefined;

/** What sets formulas and networks apart: the shapes that their trees may take. */
export interface Grammar {
  /** Each with its relative frequency. */
  moves: readonly (readonly [Move, number])[];
  /** The factors that every insertion may choose from, beside the plain inputs. */
  atoms(inputs: Inputs): Factor[];
  largestSize: number;
  /** Candidates compete only within a niche. */
  niche(candidate: Candidate): number;
}

/** A few of the items, or all if there are no more. */
export function someOf<Item>(items: readonly Item[], count: number, random: Random): readonly Item[] {
  return items.length <= count ? items : items.filter(() => random.chance(count / items.length));
}
