import type { Amount } from "./payoff.ts";

/** What a trade is written on: one asset, or the least, greatest or sum of several, each times its weight. */
export interface Underlying {
  kind: "single" | "worst-of" | "best-of" | "basket";
  /** Positions in the book's list of assets. */
  assets: readonly number[];
  weights: readonly number[];
}

export function single(asset: number): Underlying {
  return { kind: "single", assets: [asset], weights: [1] };
}

/** The underlying's level, from that of each of its assets in turn. */
export function levelOf({ kind, weights }: Underlying, levels: readonly number[]): number {
  const parts = levels.map((level, i) => level * weights[i]);
  if (kind === "basket") return parts.reduce((sum, part) => sum + part);
  return kind === "best-of" ? Math.max(...parts) : Math.min(...parts);
}

/** The same on every path. */
export function amountOf({ kind, weights }: Underlying, levels: readonly Amount[]): Amount {
  const join = kind === "basket" ? "plus" : kind === "best-of" ? "max" : "min";
  return levels.map((level, i) => level.times(weights[i])).reduce((whole, part) => whole[join](part));
}
