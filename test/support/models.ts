import fc from "fast-check";
import { fromCoordinate, toCoordinate } from "../../shared/quant/models/parameters.ts";

/** Evenly spread, which fast-check's own doubles are not. */
export const between = (low, high) =>
  fc.noBias(fc.integer({ min: 0, max: 1e6 })).map((n) => low + ((high - low) * n) / 1e6);
export const logBetween = (low, high) => between(Math.log(low), Math.log(high)).map(Math.exp);

/** Anywhere in a model's default bounds. */
export const anyParameters = (model) =>
  fc.record(
    Object.fromEntries(
      Object.entries(model.parameters).map(([name, parameter]) => {
        const [low, high] = [parameter.bounds.min, parameter.bounds.max].map((bound) => toCoordinate(parameter, bound));
        return [name, between(low, high).map((coordinate) => fromCoordinate(parameter, coordinate))];
      }),
    ),
  );

export const oneExpiry = (years, logStrikes) => ({
  slices: [{ years, start: 0, end: logStrikes.length }],
  logMoneyness: Float64Array.from(logStrikes),
});

/** A grid with the same standardised strikes at each expiry. */
export function gridOf(expiries, vol, deviations) {
  const count = deviations.length;
  return {
    slices: expiries.map((years, i) => ({ years, start: i * count, end: (i + 1) * count })),
    logMoneyness: Float64Array.from(expiries.flatMap((years) => deviations.map((z) => z * vol * Math.sqrt(years)))),
  };
}
