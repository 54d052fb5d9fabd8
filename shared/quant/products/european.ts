import type { OptionType } from "../market/market.ts";
import type { Expiry } from "../market/surface.ts";
import { datesAhead, type Payoff, SIGNS, type Sign } from "./payoff.ts";
import type { TermReader } from "./terms.ts";

export interface EuropeanTerms {
  type: OptionType;
  strike: number;
  expiry: Expiry;
}

export function europeanPayoff(expiry: number, strike: number, sign: Sign): Payoff {
  return {
    ...datesAhead([expiry]),
    terminal: true,
    risk: "option",
    value: (path) => path.terminalOption(expiry, strike, sign),
    controls: [{ kind: "terminal-spot", expiry }],
  };
}

export function european({ type, strike, expiry }: EuropeanTerms, read: TermReader): Payoff {
  return europeanPayoff(read.expiry("expiry", expiry), read.level("strike", strike), SIGNS[type]);
}
