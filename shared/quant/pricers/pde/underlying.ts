import type { CashDividend, Curve } from "../../market/curves.ts";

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

/** Today's rates are read over this many years. */
export const FIRST_INSTANT = 1e-6;
/** Zero rates that differ by less than this are one rate. */
const SAME_RATE = 1e-7;

/** By how much the zero rate and the zero yield to a time pass those to expiry. */
function carryGaps(underlying: Underlying): (time: number) => { rate: number; yield: number } {
  const at = exchanges(underlying);
  const today = at(0);
  const zero = (field: "discount" | "asset", time: number): number => Math.log(today[field] / at(time)[field]) / time;
  const gap = (field: "discount" | "asset", time: number): number =>
    zero(field, Math.max(time, FIRST_INSTANT)) - zero(field, underlying.years);
  return (time) => ({ rate: gap("discount", time), yield: gap("asset", time) });
}

export function hasSlopedCarry(underlying: Underlying): boolean {
  const gapsAt = carryGaps(underlying);
  const times = [0, ...(underlying.bends ?? []).filter((time) => time < underlying.years)];
  return times.some((time) => Object.values(gapsAt(time)).some((gap) => Math.abs(gap) > SAME_RATE));
}

/**
 * A European option's theta carries it at the zero rates to its expiry. What is exercised sooner is carried at those to
 * its own date. These are the exchanges once that difference has run for `age` years.
 */
export function agedExchanges(underlying: Underlying, age: number): ReturnType<typeof exchanges> {
  const [at, gapsAt] = [exchanges(underlying), carryGaps(underlying)];
  return (time, isBeforeEx) => {
    const [{ asset, escrow, discount }, gaps] = [at(time, isBeforeEx), gapsAt(time)];
    return { asset: asset * Math.exp(age * gaps.yield), escrow, discount: discount * Math.exp(age * gaps.rate) };
  };
}
