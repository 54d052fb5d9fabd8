// Risk is a list of named scenarios, and linear combinations of the values in them.
import { cached } from "../../core/numerics/lists.ts";
import type { Asset, Book, Dynamics, Trade } from "../pricers/monte-carlo/book.ts";
import type { Scenario } from "../pricers/monte-carlo/simulate.ts";

/** Scenarios of one name are one. Making one may take a refit, so that waits until it is simulated. */
export interface NamedScenario {
  name: string;
  make(): Scenario | Promise<Scenario>;
  /** It values, in place of each trade, the one so many positions further on in the study's book. */
  offset?: number;
}

export const CHANGE_PARTS = ["value", "spot", "vol", "carry", "time", "rest"] as const;
export type ChangePart = (typeof CHANGE_PARTS)[number];

/** What is measured. Sensitivities with equal measures are parts of one, on different trades. */
export type Measure =
  | { name: "delta" | "gamma" | "vega" | "quoteVega"; asset: number }
  | { name: "rho" | "theta" }
  | { name: "vegaByExpiry"; asset: number; expiry: number }
  | { name: "ladder"; spotShift: number; volShift: number }
  | { name: "change"; part: ChangePart };

export interface Term {
  scenario: NamedScenario;
  weight: number;
  /** Its weight in the estimate of the sensitivity's bias, if it has one. */
  bias?: number;
  /** In place of that, for a value whose curvature jumps among the scenarios, as at an exercise boundary. */
  kinkBias?: number;
}

export interface Sensitivity {
  measure: Measure;
  terms: readonly Term[];
  /** Positions in the book of the trades that it moves. */
  trades: readonly number[];
  /** Whether it is given for each trade, and not only for the book. */
  isByTrade?: boolean;
  /** The totals of one pool each count at least the pool's RMS bias, since their own estimates may be small by chance. */
  pool?: string;
}

/** Sensitivities that are simulated together, and so share the scenarios and paths that they have in common. */
export interface Study {
  book: Book;
  sensitivities: readonly Sensitivity[];
  /** How many different sets of an asset's paths its scenarios need, for the estimate of its work. */
  pathSets: number;
  /** A difference over a day is small beside its noise, so such a study takes more paths than the rest. */
  isNoisy?: boolean;
}

export function baseOf({ assets }: Book): NamedScenario {
  return { name: "base", make: () => ({ assets }) };
}

/** The book's assets, with a change to one of them. */
export function withAsset(assets: readonly Asset[], asset: number, change: Partial<Dynamics>): Scenario {
  return { assets: assets.map((each, i) => (i === asset ? { ...each, ...change } : each)) };
}

/** The positions of the trades that have not ended, or of those among them that depend on one asset. */
export function liveTrades({ trades }: Book, asset?: number): number[] {
  const isLive = ({ payoff, underlying, isProbe }: Trade): boolean =>
    !isProbe && payoff.expiry > 0 && (asset === undefined || underlying.assets.includes(asset));
  return [...trades.keys()].filter((index) => isLive(trades[index]));
}

/** Each scenario of a study once, with all the trades that need it. */
export function scenariosOf({ sensitivities }: Study): { scenario: NamedScenario; trades: number[] }[] {
  const needs = new Map<string, { scenario: NamedScenario; lists: Set<readonly number[]> }>();
  for (const { terms, trades } of sensitivities)
    for (const { scenario } of terms)
      cached(needs, scenario.name, () => ({ scenario, lists: new Set() })).lists.add(trades);
  return [...needs.values()].map(({ scenario, lists }) => ({
    scenario,
    trades: [...new Set([...lists].flat())].map((index) => index + (scenario.offset ?? 0)).sort((a, b) => a - b),
  }));
}

/** Each scenario's weight, by its name. Adding them first makes a scenario less itself exactly 0. */
export function netWeights(terms: readonly Term[], field: Exclude<keyof Term, "scenario">): Map<string, number> {
  const weights = new Map<string, number>();
  for (const { scenario, [field]: weight = 0 } of terms)
    weights.set(scenario.name, (weights.get(scenario.name) ?? 0) + weight);
  return weights;
}
