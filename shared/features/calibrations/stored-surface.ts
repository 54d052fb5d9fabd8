import type { Surface } from "../../quant/market/surface.ts";
import type { Calibration, FittedQuote } from "./schemas.ts";

/** The quotes that a stored calibration fitted, with their weights. */
export function surfaceOf({ forwards, fit, quotes = [], shift = 0, volType }: Calibration): Surface {
  let end = 0;
  const slices = fit.byExpiry.map(({ quotesUsed }, slice) => {
    end += quotesUsed;
    return { ...forwards[slice], start: end - quotesUsed, end };
  });
  const column = (read: (quote: FittedQuote) => number | undefined): Float64Array =>
    new Float64Array(quotes.map((quote) => read(quote) ?? Number.NaN));
  const logMoneyness = slices.flatMap(({ forward, start, end }) =>
    quotes.slice(start, end).map(({ strike }) => Math.log((strike + shift) / (forward + shift))),
  );
  return {
    slices,
    shift,
    isNormal: volType === "normal",
    logMoneyness: new Float64Array(logMoneyness),
    index: new Int32Array(quotes.map(({ index }) => index)),
    strike: column(({ strike }) => strike),
    vol: column(({ marketVol }) => marketVol),
    bidVol: column(({ bidVol }) => bidVol),
    askVol: column(({ askVol }) => askVol),
    weight: column(({ weight }) => weight),
  };
}
