// A table of forwards seldom has the hour at which options expire, and a file of quotes is often given one.
import { groupBy } from "../../core/numerics/lists.ts";
import { dateOf, hasTime } from "../../core/tables/iso-dates.ts";
import type { Clock } from "./dates.ts";
import type { PricingMarket } from "./market.ts";
import type { Expiry } from "./surface.ts";

const isDate = (expiry: Expiry): expiry is string => typeof expiry === "string";

/** The market with each forward moved to the `listed` expiries of its date that have none, if only one of the two has a time. */
export function withListedForwards<Given extends PricingMarket>(
  market: Given,
  listed: readonly { expiry: Expiry }[],
  clock: Clock,
): Given {
  if (!market.forwards) return market;
  const times = new Set(market.forwards.map(({ expiry }, i) => clock(expiry, ["market", "forwards", i, "expiry"])));
  const dates = listed.map(({ expiry }) => expiry).filter(isDate);
  const lacking = new Set(dates.filter((date) => !times.has(clock(date, ["expiry"]))));
  if (lacking.size === 0) return market;
  const byDay = groupBy([...lacking], dateOf);
  const forwards = market.forwards.flatMap((stated) => {
    const { expiry: own } = stated;
    if (!isDate(own)) return stated;
    const others = byDay.get(dateOf(own))?.filter((expiry) => hasTime(expiry) !== hasTime(own)) ?? [];
    const stays = others.length === 0 || dates.includes(own);
    return [...(stays ? [own] : []), ...others].map((expiry) => ({ ...stated, expiry }));
  });
  return { ...market, forwards };
}
