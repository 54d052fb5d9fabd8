import { american } from "./american.ts";
import { asian, averageStrike } from "./asian.ts";
import { autocallable } from "./autocallable.ts";
import { barrier } from "./barrier.ts";
import { cliquet } from "./cliquet.ts";
import { digital } from "./digital.ts";
import { european } from "./european.ts";
import { expired } from "./expired.ts";
import { forwardStart } from "./forward-start.ts";
import { lookback } from "./lookback.ts";
import type { Payoff } from "./payoff.ts";
import { phoenix } from "./phoenix.ts";
import type { TermReader } from "./terms.ts";
import { noTouch, oneTouch } from "./touch.ts";
import { varianceSwap } from "./variance-swap.ts";

/** Every product, by its kind. */
const PRODUCTS = {
  european,
  american,
  digital,
  asian,
  "average-strike": averageStrike,
  barrier,
  "double-barrier": barrier,
  "one-touch": oneTouch,
  "no-touch": noTouch,
  "double-one-touch": oneTouch,
  "double-no-touch": noTouch,
  lookback,
  "forward-start": forwardStart,
  cliquet,
  autocallable,
  phoenix,
  "variance-swap": varianceSwap,
};

type Kind = keyof typeof PRODUCTS;
export type Terms = { [Each in Kind]: { kind: Each } & Parameters<(typeof PRODUCTS)[Each]>[0] }[Kind];

/** Checks a product's terms, applies its past, and gives what is left of it. */
export function readPayoff(terms: Terms, read: TermReader): Payoff {
  const payoff = (PRODUCTS[terms.kind] as (terms: Terms, read: TermReader) => Payoff)(terms, read);
  const left = payoff.expiry < 0 ? expired(payoff, read.fixing(payoff.expiry)) : payoff;
  read.close();
  return left;
}
