import type { CashDividend, Curve } from "../../market/curves.ts";
import { aging, slopeOf } from "./carry-slope.ts";

/** The underlying up to one expiry. Its yield is whatever takes the spot, less the cash dividends, to the forward. */
export interface Underlying {
  spot: number;
  years: number;
  forward: number;
  discount: number;
  dividends: readonly CashDividend[];
  /** The carry before expiry. Where a curve says nothing, the rate or the yield is constant. */
  curves?: { forward?: Curve; discount?: Curve };
  /** The times at which the curves bend. Exercise may be best at just such a time. */
  bends?: readonly number[];
}

/**
 * What exercise at some time gives and takes, in the units of a Reading. The holder of a call gets
 * asset·y + escrow − discount·strike, where y is the part of spot that is not owed as dividends, over its forward.
 */
export interface Exchange {
  asset: number;
  escrow: number;
  discount: number;
}

/** Cash dividends are escrowed: those that go ex by expiry are set aside from spot, and only the rest diffuses. */
export function exchanges(underlying: Underlying): (time: number, isBeforeEx?: boolean) => Exchange {
  const { spot, years, forward, discount, curves = {} } = underlying;
  const discountAt = (time: number): number => curves.discount?.(time) ?? discount ** (time / years);
  const dividends = underlying.dividends
    .filter((dividend) => dividend.years <= years)
    .map((dividend) => ({ years: dividend.years, value: dividend.amount * discountAt(dividend.years) }));
  const owed = dividends.reduce((sum, { value }) => sum + value, 0);
  const unit = discount * forward;
  return (time, isBeforeEx = false) => {
    let [paid, due] = [0, 0];
    for (const dividend of dividends) {
      if (dividend.years <= time) paid += dividend.value;
      if (dividend.years > time || (isBeforeEx && dividend.years === time)) due += dividend.value;
    }
    const factor = discountAt(time);
    const onCurve = curves.forward?.(time);
    // The share of the underlying that its yield leaves.
    const kept = onCurve === undefined ? (unit / (spot - owed)) ** (time / years) : (onCurve * factor) / (spot - paid);
    return { asset: (kept * (spot - owed)) / unit, escrow: due / unit, discount: factor / discount };
  };
}

/** The exchanges once the slope of the curves has acted for `age` years, unless they have none. */
export function agedExchanges(underlying: Underlying, age: number): ReturnType<typeof exchanges> | undefined {
  const at = exchanges(underlying);
  const today = at(0);
  const [yields, rates] = (["asset", "discount"] as const).map((field) =>
    slopeOf((time) => at(time)[field] / today[field], underlying.years),
  );
  if (!yields && !rates) return undefined;
  return (time, isBeforeEx) => {
    const { asset, escrow, discount } = at(time, isBeforeEx);
    return { asset: asset * aging(yields, age, time), escrow, discount: discount * aging(rates, age, time) };
  };
}
