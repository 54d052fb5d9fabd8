import { dateOf, hasTime, instantOf } from "../../core/tables/iso-dates.ts";
import { faultAt, type Where } from "../../errors.ts";
import type { Underlying } from "../pricers/pde/underlying.ts";
import { underlyingsOf } from "./american/early-exercise.ts";
import { readChain } from "./chain.ts";
import { resolveCarry } from "./chain-carry.ts";
import { type CarryNode, type Curve, carryCurves, checkCarry, givenCarry, missingCarry } from "./curves.ts";
import { type Clock, clockAt } from "./dates.ts";
import { withListedForwards } from "./listed-forwards.ts";
import { MIN_YEARS } from "./magnitudes.ts";
import type { PricingMarket } from "./market.ts";
import { shifted, unshifted } from "./shift.ts";
import type { Expiry } from "./surface.ts";

export interface CarryCurve {
  spot: number | undefined;
  /** When the cash dividends go ex, in years. */
  exTimes: number[];
  /** The times of its listed forwards, at which it bends. */
  bends: number[];
  /** The time to an expiry, which must lie ahead. `where` names the field in an error. */
  years(expiry: Expiry, where: Where): number;
  /** The same for any time: 0 for now, and negative once it has passed. */
  clock: Clock;
  /** Whether a time is 0, or `asOf` or its date. */
  isNow(time: Expiry): boolean;
  /** Undefined where the market says nothing. */
  forwardAt: Curve;
  /** `forwardPerSpot` is ∂forward/∂spot, where there is a spot. `rate` is given where `discount` does not imply it. */
  at(years: number): { forward: number; discount: number; forwardPerSpot?: number; rate?: number };
  /** What early exercise needs, up to a time at which `at` answers. It includes the shift. */
  underlyingTo(years: number): Underlying;
}

/** What each bare date stands for: itself if it is listed so, or else the last listed expiry of that day. */
function expiriesByDate(listed: readonly Expiry[]): Map<Expiry, string> {
  const dates = listed.filter((expiry) => typeof expiry === "string");
  const timed = dates.filter(hasTime).sort((a, b) => instantOf(a) - instantOf(b));
  return new Map([...timed, ...dates.filter((date) => !hasTime(date))].map((expiry) => [dateOf(expiry), expiry]));
}

/**
 * The forward and discount factor at any time, from what the market states and what its quotes imply. `fitted` are
 * expiries that are listed, though the market may not name them.
 */
export function carryCurve(stated: PricingMarket, fitted: readonly Expiry[] = []): CarryCurve {
  let market = shifted(stated);
  let { spot } = stated;
  const clock = clockAt(market.asOf);
  const chain = market.quotes?.length ? readChain(market.quotes, clock, market.volType === "normal") : undefined;
  market = withListedForwards(market, [...fitted.map((expiry) => ({ expiry })), ...(chain?.series ?? [])], clock);
  let given = givenCarry(market, clock);
  const nodes = new Map<number, CarryNode>(given.nodes);
  const listed = [...fitted, ...(market.forwards ?? []).map(({ expiry }) => expiry)];
  if (chain) {
    const { implied } = resolveCarry(market, given, chain);
    spot ??= implied.spot;
    market = { ...market, ...implied };
    given = givenCarry(market, clock);
    for (const series of chain.series) if (series.forward !== undefined) nodes.set(series.years, series);
    listed.push(...chain.series.map(({ expiry }) => expiry));
  }
  const byDate = expiriesByDate(listed);
  const curves = carryCurves(market.spot, given, [...nodes.values()]);
  return {
    spot,
    exTimes: given.dividends.map(({ years }) => years),
    bends: [...nodes.keys()],
    clock(time, where) {
      // A date whose listed expiry has passed, earlier today, is still today.
      const years = clock(time, where);
      return years < 0 ? years : Math.max(clock(byDate.get(time) ?? time, where), 0);
    },
    years(expiry, where) {
      const years = clock(byDate.get(expiry) ?? expiry, where);
      if (years >= MIN_YEARS) return years;
      throw faultAt(where, `${expiry} has passed: give a time after asOf`);
    },
    isNow: (time) => time === 0 || time === market.asOf || (market.asOf !== undefined && time === dateOf(market.asOf)),
    forwardAt(years) {
      const forward = curves.forward(years);
      return forward && unshifted(forward, market.shift);
    },
    underlyingTo: (years) =>
      underlyingsOf(market, given, [...nodes.values()])({
        years,
        forward: curves.forward(years),
        discount: curves.discount(years),
      }),
    at(years) {
      const [forward, discount] = [curves.forward(years), curves.discount(years)];
      if (forward !== undefined && discount !== undefined) {
        checkCarry(years, forward, discount);
        // Cash dividends do not move with the spot, so only the rest of it grows into the forward.
        const cash = given.dividendValue(years, curves.discount) || 0;
        return {
          forward: unshifted(forward, market.shift),
          discount,
          forwardPerSpot: market.spot && forward / (market.spot - cash),
        };
      }
      throw missingCarry(forward === undefined ? "forward" : "discount", years);
    },
  };
}
