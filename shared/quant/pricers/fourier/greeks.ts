import { gradient } from "../../../core/numerics/complex-expression.ts";
import { clamp } from "../../../core/numerics/statistics.ts";
import { InputError } from "../../../errors.ts";
import type { Grid } from "../../market/surface.ts";
import type { Values } from "../../models/parameters.ts";
import type { Valuation } from "../valuation.ts";
import type { Cumulant } from "./kernel.ts";
import { pricerCache } from "./pricer.ts";

const VOL_TOLERANCE = 1e-11;
/** A vol is reported only if it is known this well. */
const WORST_REPORTED_VOL_ERROR = 1e-7;
/** A price that is known less well than this share of the forward is refused. */
const WORST_PRICE_ERROR = 1e-10;

// The option on a forward F has the integrand F^z exp(K(z)) / (z(z − 1)), so F ∂/∂F multiplies it by z.
const pricerOf = pricerCache(({ model, cumulant, parameters, z, t }) => [
  z,
  z.times(z.minus(1)),
  ...gradient(cumulant, [parameters[model.spotVolatility], t]),
]);

/** Prices and Greeks, each from an integral of its own with controlled error. */
export function valueByFourier(model: Cumulant, values: Values, grid: Grid): Valuation[] {
  const pricer = pricerOf(model);
  const { sums, capacity, totalVols, perVega } = pricer.kernel;
  const isVariance = model.parameters[model.spotVolatility].levelPower === 2;
  const perVol = isVariance ? 2 * Math.sqrt(values[model.spotVolatility]) : 1;
  const valuations: Valuation[] = new Array(grid.logMoneyness.length);
  const settled: boolean[] = new Array(valuations.length);

  const vector = pricer.kernel.inputs.map((name) => values[name]);
  pricer.run(vector, {
    grid,
    tolerance: VOL_TOLERANCE,
    channels: 5,
    // The usual sizes of the four multipliers, times the factor by which a Greek may be less exact than the price.
    channelSizes: (years, frequency) => [
      10 * frequency,
      100 * frequency ** 2,
      100 * years * frequency ** 2,
      100 / years,
    ],
    accept(point, slot, { alpha, logLevel, error, rootYears }) {
      const k = grid.logMoneyness[point];
      const scale = Math.exp(logLevel + (1 - alpha) * k);
      const price = scale * sums[slot];
      const delta = scale * sums[capacity + slot];
      const gamma = scale * sums[2 * capacity + slot];
      const vega = scale * sums[3 * capacity + slot];
      const timeSlope = scale * sums[4 * capacity + slot];

      settled[point] = error * scale < WORST_PRICE_ERROR && Number.isFinite(price + delta + gamma + vega + timeSlope);
      if (perVega[slot] === Infinity) {
        // The price cannot be told from zero, and the other sums are noise as well.
        valuations[point] = { price: 0, delta: 0, gamma: 0, vega: 0, timeSlope: 0 };
        return;
      }
      // Left of the pole at z = 1 the integral is the put's delta.
      const otmDelta = alpha < 1 && k >= 0 ? delta + 1 : delta;
      valuations[point] = {
        price: Math.min(price, 1, Math.exp(k)),
        impliedVol:
          error * perVega[slot] < WORST_REPORTED_VOL_ERROR * rootYears ? totalVols[slot] / rootYears : undefined,
        delta: k >= 0 ? clamp(otmDelta, 0, 1) : clamp(otmDelta, -1, 0),
        gamma: Math.max(gamma, 0),
        vega: vega * perVol,
        timeSlope,
      };
    },
  });
  if (settled.every(Boolean)) return valuations;
  const message = `The ${model.name} integral does not settle at these parameters and strikes: check their size and units`;
  throw new InputError("model-breakdown", message, ["parameters"]);
}
