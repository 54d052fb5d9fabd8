import { rounded } from "../../core/numerics/statistics.ts";
import { InputError, listed } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import type { CarryCurve } from "../../quant/market/carry.ts";
import { conventionsOf } from "../../quant/market/deltas.ts";
import { tenorAsYears } from "../../quant/market/fit-range.ts";
import { MAX_LOG_MONEYNESS } from "../../quant/market/magnitudes.ts";
import type { Span } from "../../quant/market/surface.ts";
import { optionCarry } from "../../quant/market/swaps.ts";
import { VolReader } from "../../quant/pricers/smiles/vol-reader.ts";
import type { Valuation } from "../../quant/pricers/valuation.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { priceBarriers } from "./barriers.ts";
import { type Carried, carriedTo } from "./carried.ts";
import { ExercisePricer } from "./exercise.ts";
import type { Price, PriceRequest, Prices } from "./option-schemas.ts";
import { findStrikes } from "./quoted-strikes.ts";
import { refuseSwaptions, resolveSource, sourceWarnings } from "./source.ts";

/** Of the forward a year, beside the interest rate. No dividend yield or cost of borrowing is often so large. */
const ODD_YIELD = 0.15;

interface Placed {
  position: number;
  years: number;
  strike: number;
  isCall: boolean;
}

/** Turns the valuations of one expiry, on a forward of 1, into prices and Greeks in currency. */
function inCurrency(carried: Carried, shift: number): (option: Placed, valuation: Valuation) => Price {
  const { years, forward, discount, forwardPerSpot = 1, rate, growth } = carried;
  const shifted = forward + shift;
  return ({ strike, isCall }, valuation) => {
    // Put-call parity: 1 for a call in the money, −1 for a put in the money.
    const parity = isCall ? Number(strike < forward) : -Number(strike >= forward);
    const price = discount * (shifted * valuation.price + parity * (forward - strike));
    const delta = discount * (valuation.delta + parity) * forwardPerSpot;
    return {
      price,
      impliedVol: valuation.impliedVol,
      delta,
      gamma: (discount * valuation.gamma * forwardPerSpot ** 2) / shifted,
      vega: discount * shifted * valuation.vega,
      theta: rate * price - growth * delta - discount * shifted * valuation.timeSlope,
      years,
    };
  };
}

function oddCarry({ spot }: CarryCurve, slices: readonly Carried[], shift: number): Warning[] {
  if (spot === undefined) return [];
  const places = slices.flatMap(({ years, rate, growth }) => {
    const payout = rate - growth / (spot + shift);
    return Math.abs(payout) > ODD_YIELD ? `${(100 * payout).toFixed(0)}% to ${rounded(years, 3)} years` : [];
  });
  const message = `Spot and the forward imply a yield of ${listed(places)}, and theta includes it. Spot may be stale, or a dividend due: give dividends`;
  return places.length > 0 ? [{ code: "unusual-carry", message }] : [];
}

export async function priceOptions(request: PriceRequest, services: Services): Promise<Prices> {
  const source = await resolveSource(request, services);
  const { model, parameters, market } = source;
  if (
    request.instruments ||
    request.options.some(({ exercise = market.exercise }) => exercise !== undefined && exercise !== "european")
  )
    refuseSwaptions(market);
  const carry = optionCarry(market, source.expiries);
  const { shift = 0, volType } = market;
  const context = { shift, isNormal: volType === "normal", forwardAt: carry.forwardAt };
  const options = request.options.map(({ expiry, strike = NaN, type }, position): Placed => {
    const years = carry.years(tenorAsYears(expiry), `/options/${position}/expiry`);
    return { position, years, strike, isCall: type === "call" };
  });
  await findStrikes(request, conventionsOf(request, market), options, carry, new VolReader(source, context, services));
  options.sort((a, b) => a.years - b.years || a.strike - b.strike);

  const slices: (Span & Carried)[] = [];
  const logMoneyness = new Float64Array(options.length);
  options.forEach(({ position, years, strike }, point) => {
    if (years !== slices.at(-1)?.years) {
      slices.push({ start: point, end: point, ...carriedTo(carry, years, shift) });
    }
    slices[slices.length - 1].end++;
    const { forward } = slices[slices.length - 1];
    logMoneyness[point] = Math.log((strike + shift) / (forward + shift));
    if (!(Math.abs(logMoneyness[point]) < MAX_LOG_MONEYNESS)) {
      const message = `The strike ${strike} must be positive (after any shift), and in the unit of its forward, ${forward}`;
      throw new InputError("invalid-request", message, `/options/${position}/strike`);
    }
  });

  const { valuations, warnings } =
    slices.length > 0
      ? await model.european(parameters, { slices, logMoneyness, ...context }, services)
      : { valuations: [], warnings: [] };
  const exercise = new ExercisePricer(request, source, carry, context);
  const prices: Price[] = new Array(options.length);
  for (const slice of slices) {
    const toPrice = inCurrency(slice, shift);
    for (let point = slice.start; point < slice.end; point++)
      prices[options[point].position] = exercise.price(options[point], valuations[point], toPrice);
  }
  for (const { position, strike } of options)
    if (request.options[position].strike === undefined) prices[position].strike = strike;
  const points = source.doubts && options.map(({ years }, point) => ({ years, logMoneyness: logMoneyness[point] }));
  const barriers = priceBarriers(request, source, context);
  const horizon = Math.max(options.at(-1)?.years ?? 0, barriers?.horizon ?? 0);
  return {
    prices,
    instruments: barriers?.prices,
    warnings: [
      ...warnings,
      ...exercise.warnings(),
      ...(barriers?.warnings ?? []),
      ...((barriers || exercise.usedDiffusion ? model.dynamicsWarnings?.(parameters, context, horizon) : undefined) ??
        []),
      ...oddCarry(carry, slices, shift),
      ...sourceWarnings(source, horizon, points),
    ],
  };
}
