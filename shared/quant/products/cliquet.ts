import type { Expiry } from "../market/surface.ts";
import { type Amount, datesAhead, type Payoff, sumOf } from "./payoff.ts";
import { logReturns } from "./returns.ts";
import type { TermReader } from "./terms.ts";

export interface CliquetTerms {
  resets: readonly Expiry[];
  notional: number;
  localFloor?: number;
  localCap?: number;
  globalFloor?: number;
  globalCap?: number;
}

function limiter(terms: CliquetTerms, scope: "local" | "global", read: TermReader): (amount: Amount) => Amount {
  const floor = read.decimal(terms[`${scope}Floor`]) ?? -Infinity;
  const cap = read.decimal(terms[`${scope}Cap`]) ?? Infinity;
  if (floor > cap) read.refuse(`${scope}Floor`, `keep it at or below ${scope}Cap`);
  return (amount) => amount.max(floor).min(cap);
}

/** The limited sum of the periods' limited returns. */
export function cliquet(terms: CliquetTerms, read: TermReader): Payoff {
  const [local, global] = [limiter(terms, "local", read), limiter(terms, "global", read)];
  const resets = read.schedule("resets", terms.resets);
  const { past, ahead } = logReturns(resets, read);
  return {
    ...datesAhead(resets),
    period: (resets[resets.length - 1] - resets[0]) / (resets.length - 1),
    notional: terms.notional,
    value(path) {
      const returns = [...past.map((fixed) => path.constant(fixed)), ...ahead(path)];
      const counted = returns.map((logReturn) => local(logReturn.exp().minus(1)));
      return global(sumOf(path, counted)).times(terms.notional);
    },
    controls: [],
  };
}
