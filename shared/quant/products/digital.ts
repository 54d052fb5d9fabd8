import type { EuropeanTerms } from "./european.ts";
import { datesAhead, type Payoff, SIGNS } from "./payoff.ts";
import type { TermReader } from "./terms.ts";

export interface DigitalTerms extends EuropeanTerms {
  payout: number;
}

export function digital(terms: DigitalTerms, read: TermReader): Payoff {
  const expiry = read.expiry("expiry", terms.expiry);
  const strike = read.level("strike", terms.strike);
  return {
    ...datesAhead([expiry]),
    terminal: true,
    notional: terms.payout,
    risk: "cash",
    value: (path) => path.terminalDigital(expiry, strike, SIGNS[terms.type]).times(terms.payout),
    controls: [{ kind: "terminal-spot", expiry }],
  };
}
