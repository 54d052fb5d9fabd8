import type { Price, PriceRequest, Prices } from "../contract/prices.ts";
import { InputError } from "../errors.ts";
import { type CarryCurve, carryCurve } from "../market/carry.ts";
import type { Span } from "../market/surface.ts";
import type { Valuation } from "../pricing/valuation.ts";
import { resolveSource } from "./pricing-source.ts";
import type { Services } from "./services.ts";

/** Theta uses the rate and carry of this first stretch of time. */
const INSTANT = 1e-5;
/** A strike this many powers of e from its forward is a mistake of units. */
const MAX_LOG_MONEYNESS = 40;

interface Placed {
  position: number;
  years: number;
  strike: number;
  isCall: boolean;
}

/** Turns valuations on a forward of 1 into prices and Greeks in currency. */
function inCurrency(carry: CarryCurve, shift: number): (option: Placed, valuation: Valuation) => Price {
  const { spot } = carry;
  const soon = carry.at(INSTANT);
  const shortRate = -Math.log(soon.discount) / INSTANT;
  const spotDrift = spot === undefined ? 0 : (soon.forward - spot) / INSTANT;
  return ({ years, strike, isCall }, valuation) => {
    const { forward, discount, forwardPerSpot = 1 } = carry.at(years);
    const shifted = forward + shift;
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
      theta: shortRate * price - spotDrift * delta - discount * shifted * valuation.timeSlope,
    };
  };
}

export async function priceOptions(request: PriceRequest, services: Services): Promise<Prices> {
  const { engine, parameters, market } = await resolveSource(request, services);
  const carry = carryCurve(market);
  const { shift = 0, volType } = market;
  const options = request.options
    .map(({ expiry, strike, type }, position): Placed => {
      return { position, years: carry.years(expiry, `/options/${position}/expiry`), strike, isCall: type === "call" };
    })
    .sort((a, b) => a.years - b.years || a.strike - b.strike);

  const slices: (Span & { forward: number })[] = [];
  const logMoneyness = new Float64Array(options.length);
  options.forEach(({ position, years, strike }, point) => {
    if (years !== slices.at(-1)?.years) {
      slices.push({ years, start: point, end: point, forward: carry.at(years).forward });
    }
    slices[slices.length - 1].end++;
    const { forward } = slices[slices.length - 1];
    logMoneyness[point] = Math.log((strike + shift) / (forward + shift));
    if (!(Math.abs(logMoneyness[point]) < MAX_LOG_MONEYNESS)) {
      const message = `The strike ${strike} must be positive (after any shift), and in the unit of its forward, ${forward}`;
      throw new InputError("invalid-request", message, `/options/${position}/strike`);
    }
  });

  const { valuations, warnings } = await engine.value(
    parameters,
    { slices, logMoneyness, shift, isNormal: volType === "normal" },
    services,
  );
  const toPrice = inCurrency(carry, shift);
  const prices: Price[] = new Array(options.length);
  options.forEach((option, point) => {
    prices[option.position] = toPrice(option, valuations[point]);
  });
  return { prices, warnings };
}
