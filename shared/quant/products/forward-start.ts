import type { OptionType } from "../market/market.ts";
import type { Expiry } from "../market/surface.ts";
import { europeanPayoff } from "./european.ts";
import { datesAhead, option, type Payoff, SIGNS } from "./payoff.ts";
import type { TermReader } from "./terms.ts";

export interface ForwardStartTerms {
  type: OptionType;
  start: Expiry;
  expiry: Expiry;
  strikeRatio: number;
}

/** A call or a put that is struck at `strikeRatio` times spot at `start`. */
export function forwardStart(terms: ForwardStartTerms, read: TermReader): Payoff {
  read.takesRatios();
  const { strikeRatio } = terms;
  const sign = SIGNS[terms.type];
  const [start, expiry] = [read.time("start", terms.start), read.expiry("expiry", terms.expiry)];
  if (start >= expiry) read.refuse("start", "it must come before expiry");
  if (start < 0) return europeanPayoff(expiry, read.level("strikeRatio", strikeRatio * read.fixing(start)), sign);
  return {
    ...datesAhead([start, expiry]),
    period: expiry - start,
    risk: "option",
    value: (path) => option(path.spot(expiry), path.spot(start).times(strikeRatio), sign),
    controls: [expiry, start].map((time) => ({ kind: "average", dates: [time] })),
  };
}
