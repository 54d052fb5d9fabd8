import type { Instrument } from "../contract/instruments.ts";
import { InputError } from "../errors.ts";
import type { CarryCurve } from "../market/carry.ts";
import type { Expiry } from "../market/surface.ts";
import type { Payoff } from "../pricing/monte-carlo/payoff.ts";
import {
  asian,
  autocallable,
  barrier,
  cliquet,
  digital,
  european,
  lookback,
  varianceSwap,
} from "../pricing/monte-carlo/payoffs.ts";

/** Times are rounded to about a thirtieth of a second, so that two ways of writing one date give one node. */
const TICKS_PER_YEAR = 2 ** 30;

function refuse(pointer: string, mend: string): never {
  throw new InputError("invalid-request", `${pointer}: ${mend}`, pointer);
}

/** Turns an instrument's dates into years, checks its terms against each other, and gives its payoff. */
export function payoffOf(instrument: Instrument, carry: CarryCurve, pointer: string): Payoff {
  const yearsTo = (time: Expiry, field: string): number =>
    Math.max(Math.round(carry.years(time, `${pointer}/${field}`) * TICKS_PER_YEAR), 1) / TICKS_PER_YEAR;
  const schedule = (times: Expiry[], field: string): number[] => {
    const years = times.map((time, i) =>
      i === 0 && times.length > 1 && time === 0 ? 0 : yearsTo(time, `${field}/${i}`),
    );
    const early = years.findIndex((time, i) => time <= years[i - 1]);
    return early < 0 ? years : refuse(`${pointer}/${field}/${early}`, "put the times in strictly rising order");
  };
  const dated = <Terms extends { expiry: Expiry; monitoring?: Expiry[] }>(terms: Terms) => {
    const expiry = yearsTo(terms.expiry, "expiry");
    const monitoring = terms.monitoring && schedule(terms.monitoring, "monitoring");
    if (monitoring?.some((time) => time > expiry)) refuse(`${pointer}/monitoring`, "leave out the times after expiry");
    return { ...(terms as Omit<Terms, "expiry" | "monitoring">), expiry, monitoring };
  };

  switch (instrument.kind) {
    case "european":
      return european(dated(instrument));
    case "digital":
      return digital(dated(instrument));
    case "barrier":
      return barrier(dated(instrument));
    case "lookback":
      return lookback(dated(instrument));
    case "asian":
      return asian({ ...instrument, fixings: schedule(instrument.fixings, "fixings") });
    case "variance-swap":
      return varianceSwap({ ...instrument, fixings: schedule(instrument.fixings, "fixings") });
    case "autocallable":
      return autocallable({ ...instrument, observations: schedule(instrument.observations, "observations") });
    case "cliquet":
      for (const scope of ["local", "global"] as const) {
        const isCrossed = (instrument[`${scope}Floor`] ?? -Infinity) > (instrument[`${scope}Cap`] ?? Infinity);
        if (isCrossed) refuse(`${pointer}/${scope}Floor`, `keep it at or below ${scope}Cap`);
      }
      return cliquet({ ...instrument, resets: schedule(instrument.resets, "resets") });
  }
}
