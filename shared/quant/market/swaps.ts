// The swap under a swaption: its annuity, which takes the place of the discount factor in a price, and its forward rate.
import { clamp, rounded } from "../../core/numerics/statistics.ts";
import { timeText } from "../../core/tables/data-table.ts";
import { InputError } from "../../errors.ts";
import { type CarryCurve, carryCurve } from "./carry.ts";
import { type Curve, curveThrough, givenCarry } from "./curves.ts";
import { clockAt } from "./dates.ts";
import type { PricingMarket } from "./market.ts";
import type { Expiry } from "./surface.ts";
import { swapLength, swapOn } from "./swap-rate.ts";

export const BASIS_POINT = 1e-4;
/** With no rates, stated annuities reach to this multiple of their last expiry. */
const ANNUITY_REACH = 2;
/** No curve puts an annuity this many times from that on a flat curve at the swap's own rate, but another unit does. */
const FAR_ANNUITY = 10;

/** A rate at an offset from another, without the rounding of the sum. */
export const rateAt = (rate: number, bp = 0): number => Number((rate + bp * BASIS_POINT).toFixed(14));

export const offsetName = (bp: number): string => (bp === 0 ? "ATM" : `${bp > 0 ? "+" : ""}${bp}bp`);

/** From `rate` or `rateCurve` alone: discount factors to the expiries do not reach the swaps' ends. */
export const ratesOf = (market: PricingMarket): Curve => givenCarry(market, clockAt(market.asOf)).discount;

/** Through the stated annuities, in the shape that the rates give, and at a constant ratio to it beyond them. */
export function annuityCurve(market: PricingMarket): Curve {
  const [clock, rates] = [clockAt(market.asOf), ratesOf(market)];
  const nodes = (market.forwards ?? []).map(({ expiry, annuity }, i) => {
    return { years: clock(expiry, ["market", "forwards", i, "expiry"]), discount: annuity };
  });
  const shape: Curve = (years) => swapOn(rates, years, swapLength(market), market.fixedFrequency)?.annuity;
  const through = curveThrough(nodes, "discount", shape);
  const times = nodes.flatMap(({ years, discount }) => (discount === undefined ? [] : years));
  if (times.length === 0) return shape;
  const [first, last] = [Math.min(...times), Math.max(...times)];
  return (years) => {
    const nearest = clamp(years, first, last);
    if (nearest === years) return through(years);
    const onRates = shape(years);
    if (onRates === undefined) return years <= ANNUITY_REACH * last ? through(years) : undefined;
    return (onRates * (through(nearest) as number)) / (shape(nearest) as number);
  };
}

/** Refuses annuities that are not for a rate and a notional of 1. */
export function checkAnnuities(market: PricingMarket): void {
  const clock = clockAt(market.asOf);
  market.forwards?.forEach(({ expiry, forward, annuity }, i) => {
    const years = clock(expiry, ["market", "forwards", i, "expiry"]);
    const flat = swapOn((time) => (1 + forward) ** -time, years, swapLength(market), market.fixedFrequency)?.annuity;
    if (!annuity || !flat || Math.abs(Math.log(annuity / flat)) < Math.log(FAR_ANNUITY)) return;
    const message = `At ${timeText(expiry)} the annuity is ${annuity}, and a swap of ${market.tenor} has about ${rounded(flat, 2)}: give it for a rate and a notional of 1`;
    throw new InputError("invalid-market", message, ["market", "forwards"]);
  });
}

/** The carry that prices European options. For swaptions its `discount` is the annuity, and `rate` the zero rate. */
export function optionCarry(market: PricingMarket, fitted?: readonly Expiry[]): CarryCurve {
  const carry = carryCurve(market, fitted);
  if (market.tenor === undefined) return carry;
  checkAnnuities(market);
  const [annuityAt, rates] = [annuityCurve(market), ratesOf(market)];
  return {
    ...carry,
    spot: undefined,
    at(years) {
      const [forward, annuity] = [carry.forwardAt(years), annuityAt(years)];
      if (forward !== undefined && annuity !== undefined)
        return { forward, discount: annuity, rate: -Math.log(rates(years) ?? 1) / years };
      const [what, remedy] =
        forward === undefined
          ? ["forward swap rate", "forwards"]
          : ["annuity", "rate, rateCurve, or an annuity in forwards"];
      const message = `The ${what} at ${rounded(years, 4)} years is not known: give ${remedy}`;
      throw new InputError("missing-carry", message, ["market", "forwards"]);
    },
  };
}
