// The fair strike of a variance swap, by the strip of options that replicates a log contract: Demeterfi, Derman, Kamal
// and Zou, "More than you ever wanted to know about volatility swaps" (1999). It is exact if the path has no jumps.
import { indices } from "../../../core/numerics/lists.ts";
import { blackPrice } from "../../market/black.ts";
import type { VolPoint, VolReader } from "./vol-reader.ts";

/**
 * The strip runs from a twentieth of the forward to twenty times it, or to six deviations if that is further. It has to
 * end, because Hagan's wings are too steep for the integral to have a limit.
 */
const REACH = { logMoneyness: Math.log(20), deviations: 6 };
/** Of Simpson's rule on each side of the forward, evenly spaced in asinh(k / deviation). It is good to 1e-5 of the vol. */
const INTERVALS = 40;

/** A wing that holds this share of the variance moves the strike by a fortieth. */
const NOTABLE_WING = 0.05;

export interface VarianceSwap {
  vol: number;
  /** The log-strikes, below and above the forward, beyond which the strip still holds a notable share of it. */
  wings: number[];
}

/** For each expiry with its Black vol at the forward. Past the last vol that the model gives, that one is held. */
export async function varianceSwaps(
  reader: VolReader,
  expiries: readonly (Omit<VolPoint, "k"> & { vol: number })[],
): Promise<VarianceSwap[]> {
  const strips = expiries.map(({ years, forward, vol }) => {
    const deviation = vol * Math.sqrt(years);
    const step = Math.asinh(Math.max(REACH.logMoneyness / deviation, REACH.deviations)) / INTERVALS;
    return [-1, 1].flatMap((side) =>
      indices(INTERVALS + 1).map((node) => {
        const simpson = node % INTERVALS === 0 ? 1 / 3 : node % 2 === 1 ? 4 / 3 : 2 / 3;
        const width = simpson * step * deviation * Math.cosh(node * step);
        return { years, forward, k: side * deviation * Math.sinh(node * step), width };
      }),
    );
  });
  const vols = await reader.vols(strips.flat());
  return strips.map((strip, expiry) => {
    const { years } = expiries[expiry];
    let [vol, isPast] = [expiries[expiry].vol, false];
    const terms = strip.map(({ k, width }, node) => {
      const own = vols[expiry * strip.length + node];
      isPast = (isPast && k !== 0) || Number.isNaN(own);
      if (!isPast) vol = own;
      return width * Math.exp(-k) * blackPrice(k, vol * Math.sqrt(years));
    });
    const sum = terms.reduce((a, b) => a + b);
    const wings = [0, INTERVALS + 1].map((forward) => {
      let node = forward + INTERVALS;
      for (let tail = terms[node]; node > forward && tail < NOTABLE_WING * sum; ) tail += terms[--node];
      return strip[node].k;
    });
    return { vol: Math.sqrt((2 * sum) / years), wings };
  });
}
