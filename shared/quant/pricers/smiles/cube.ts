// A swaption cube, read between its swap tenors. Vols are linear in the tenor at an equal distance from each forward, so
// that a smile moves with its swap rate. Beyond the first and last tenors they are flat.
import type { Curve } from "../../market/curves.ts";
import { quotedDelta } from "../../market/deltas.ts";
import { swapOn } from "../../market/swap-rate.ts";
import type { SmilePoint } from "../../models/parameters.ts";
import { priceAtVol, vegaAtVol } from "./at-vol.ts";

/** The options on swaps of one length. */
export interface CubeLayer {
  length: number;
  forwardAt: Curve;
  annuityAt: Curve;
}

export interface Weighted<Layer> {
  layer: Layer;
  weight: number;
}

/** The one or two layers that a swap of this length is read from. `layers` rise in length. */
export function layersAround<Layer extends CubeLayer>(layers: readonly Layer[], length: number): Weighted<Layer>[] {
  const [below, above] = [
    layers.findLast((each) => each.length <= length),
    layers.find((each) => each.length >= length),
  ];
  if (!below || !above || below === above) return [{ layer: (below ?? above) as Layer, weight: 1 }];
  const weight = (length - below.length) / (above.length - below.length);
  return [
    { layer: below, weight: 1 - weight },
    { layer: above, weight },
  ];
}

/**
 * The swap's forward rate and annuity, NaN where they are not known. Only what the interest rates do not explain is
 * interpolated. Without rates, the annuity bends in the tenor as it would on a flat curve at the swap's own rate.
 */
export function swapBetween(
  around: readonly Weighted<CubeLayer>[],
  { years, length, frequency = 1, rates }: { years: number; length: number; frequency?: number; rates: Curve },
): { forward: number; annuity: number } {
  const blend = (read: (layer: CubeLayer) => number): number =>
    around.reduce((sum, { layer, weight }) => sum + weight * read(layer), 0);
  const forwardOf = (layer: CubeLayer): number => layer.forwardAt(years) ?? NaN;
  const byRates = (tenor: number): number => swapOn(rates, years, tenor, frequency)?.forward ?? 0;
  const forward = byRates(length) + blend((layer) => forwardOf(layer) - byRates(layer.length));
  function shape(tenor: number, rate: number): number {
    const flat: Curve = (time) => (1 + rate / frequency) ** (frequency * (years - time));
    return (swapOn(rates, years, tenor, frequency) ?? swapOn(flat, years, tenor, frequency))?.annuity ?? NaN;
  }
  const ratio = blend((layer) => (layer.annuityAt(years) ?? NaN) / shape(layer.length, forwardOf(layer)));
  return { forward, annuity: ratio * shape(length, forward) };
}

/** For an annuity of 1, by Black's or Bachelier's formula. `sign` is 1 for a payer, and the Greeks hold the vol. */
export function swaptionValue(
  point: SmilePoint,
  vol: number,
  sign: number,
): { price: number; delta: number; vega: number } {
  const { forward, k, years, isNormal } = point;
  const totalVol = (vol * Math.sqrt(years)) / (isNormal ? forward : 1);
  return {
    price: forward * (priceAtVol(point, vol) + Math.max(-sign * Math.expm1(k), 0)),
    delta: quotedDelta({ factor: 1, lessPremium: false, isNormal }, sign, k, totalVol),
    vega: forward * vegaAtVol(point, vol),
  };
}
