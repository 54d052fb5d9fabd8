// Every model describes the forward plus the market's shift, so the market is moved by it on the way in.

import { faultAt, InputError, type Place } from "../../errors.ts";
import { MAX_RATE, MIN_AMOUNT } from "./magnitudes.ts";
import type { PricingMarket } from "./market.ts";

/** Of the 15 or 16 that a double has, those that adding and subtracting the shift leave intact. */
const RELIABLE_DIGITS = 14;

function refuse(place: Place, value: number, shift: number): never {
  if (value + shift > 0) throw faultAt(place, `${value} is below ${MIN_AMOUNT}, after any shift: use a smaller unit`);
  const remedy = shift === 0 ? "For rates at or below zero, give shift" : `Give a shift above ${-value}`;
  throw faultAt(place, `${value} plus the shift must be positive. ${remedy}`);
}

/** Once the shift has been added, a market's numbers no longer show what it is of. */
type MaybeShifted = PricingMarket & { isOfRate?: boolean };

/** Whether the underlying is an interest rate, as that of caplets is, and so does not grow as a price does. */
export function isOfRate(market: MaybeShifted): boolean {
  if (market.isOfRate !== undefined) return market.isOfRate;
  const { shift, volType, spot, forwards, quotes, dividendYield, dividends } = market;
  if ((!shift && volType !== "normal") || (dividendYield ?? dividends) !== undefined) return false;
  return Math.abs(spot ?? forwards?.[0]?.forward ?? quotes?.[0]?.strike ?? 0) < MAX_RATE;
}

/** The market with the shift added to its spot, forwards and strikes, which are then all positive. */
export function shifted<Given extends PricingMarket>(market: Given): Given {
  const { shift = 0, spot, quotes, forwards } = market;
  if (spot !== undefined && spot + shift < MIN_AMOUNT) refuse(["market", "spot"], spot, shift);
  const strike = quotes?.findIndex((quote) => quote.strike + shift < MIN_AMOUNT) ?? -1;
  if (quotes && strike >= 0) refuse(["market", "quotes", strike, "strike"], quotes[strike].strike, shift);
  const forward = forwards?.findIndex((each) => each.forward + shift < MIN_AMOUNT) ?? -1;
  if (forwards && forward >= 0) refuse(["market", "forwards", forward, "forward"], forwards[forward].forward, shift);
  if (shift === 0) return market;

  if (
    market.exercise === "american" ||
    market.premiumIn === "underlying" ||
    (market.dividendYield ?? market.dividends) !== undefined
  ) {
    const message =
      "A shift goes with European options in currency, and with forwards (given or from parity) in place of dividends";
    throw new InputError("invalid-market", message, ["market", "shift"]);
  }
  return {
    ...market,
    isOfRate: isOfRate(market),
    spot: spot && spot + shift,
    forwards: forwards?.map((each) => ({ ...each, forward: each.forward + shift })),
    quotes: quotes?.map((quote) => ({ ...quote, strike: quote.strike + shift })),
  };
}

/** A shifted forward as the caller knows it, without the rounding of the way there and back. */
export function unshifted(forward: number, shift = 0): number {
  return shift === 0
    ? forward
    : Number((forward - shift).toFixed(Math.max(RELIABLE_DIGITS - Math.ceil(Math.log10(forward + shift)), 0)));
}
