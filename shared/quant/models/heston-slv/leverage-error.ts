import { mean, rounded } from "../../../core/numerics/statistics.ts";
import type { Warning } from "../../../warnings/catalogue.ts";
import { impliedTotalVol } from "../../market/black.ts";
import { varianceAtMoney } from "../../pricers/local-volatility.ts";
import { valueByDupire } from "../local-vol/prices.ts";
import { localVolatilityOf } from "../local-vol/spline.ts";
import { mixedVariance } from "./dynamics.ts";
import { leverageFor } from "./leverage.ts";
import type { SlvParameters } from "./parameters.ts";

/** In deviations from the money, at each expiry. */
const CHECKED_STRIKES = [-1.5, 0, 1];
const NOTABLE_ERROR = 0.005;

/** Works out the leverage, and the root mean square by which its own grid misses the surface's vols, relative to them. */
export function leverageError(parameters: SlvParameters): number {
  const random = mixedVariance(parameters);
  if (!random) return 0;
  const surface = localVolatilityOf(parameters);
  const [leverage, variance] = [leverageFor(surface, random), varianceAtMoney(surface)];
  const options = surface.times.flatMap((years) =>
    CHECKED_STRIKES.map((deviations) => leverage.price(years, deviations * Math.sqrt(variance(years)))),
  );
  const count = CHECKED_STRIKES.length;
  const slices = surface.times.map((years, i) => ({ years, forward: 1, start: i * count, end: (i + 1) * count }));
  const exact = valueByDupire(parameters.localVols, { slices, logMoneyness: Float64Array.from(options, ({ k }) => k) });
  const squares = options.flatMap(({ k, price }, i) => {
    const totalVol = impliedTotalVol(k, exact[i].price);
    return totalVol > 0 ? ((impliedTotalVol(k, price) || 0) / totalVol - 1) ** 2 : [];
  });
  return squares.length > 0 ? Math.sqrt(mean(squares)) : 0;
}

export function leverageWarnings(error: number): Warning[] {
  const message = `The leverage function gives back the surface's vols only within ${rounded(100 * error, 2)}% of themselves, and simulated and American prices share that error. A lower mixing, or bounds on sigma and rho, will reduce it`;
  return error > NOTABLE_ERROR ? [{ code: "imprecise-leverage", message }] : [];
}
