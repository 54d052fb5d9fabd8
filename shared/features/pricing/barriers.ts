// The barrier options and touches of /v1/prices, by finite differences.
import { faultAt, InputError, listed } from "../../errors.ts";
import { type CarryCurve, carryCurve } from "../../quant/market/carry.ts";
import { shifted } from "../../quant/market/shift.ts";
import { diffusionOf } from "../../quant/models/dynamics.ts";
import type { SmileContext } from "../../quant/models/model.ts";
import { type SpotCarry, valueBarrier } from "../../quant/pricers/pde/barrier.ts";
import { readPayoff } from "../../quant/products/catalogue.ts";
import { Fixings } from "../../quant/products/fixings.ts";
import type { BarrierClaim } from "../../quant/products/payoff.ts";
import { TermReader } from "../../quant/products/terms.ts";
import { single } from "../../quant/products/underlying.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { carriedTo } from "./carried.ts";
import { type Unsettled, unsettledWarnings } from "./exercise.ts";
import type { BarrierPrice, PriceRequest } from "./option-schemas.ts";
import type { ResolvedSource } from "./source.ts";

const SIMULATE = "Use POST /v1/jobs/prices";

export interface PricedBarriers {
  prices: BarrierPrice[];
  /** The last expiry, in years. */
  horizon: number;
  warnings: Warning[];
}

function spotCarryOf(carry: CarryCurve): SpotCarry {
  if (carry.spot === undefined)
    throw new InputError("missing-carry", "A barrier is held against spot: give spot", "/market/spot");
  return {
    spot: carry.spot,
    forward: (years) => carry.forwardAt(years) ?? carry.at(years).forward,
    discount: (years) => carry.at(years).discount,
    forwardPerSpot: (years) => carry.at(years).forwardPerSpot ?? 1,
    exTimes: carry.exTimes,
    bends: carry.bends,
  };
}

export function priceBarriers(
  { instruments, tolerance }: PriceRequest,
  { model, parameters, market, expiries }: ResolvedSource,
  context: SmileContext,
): PricedBarriers | undefined {
  if (!instruments) return undefined;
  const diffusion = diffusionOf(model, parameters, context);
  if (!diffusion) throw faultAt("/instruments", `${model.name} has no finite differences. ${SIMULATE}`);
  const carry = carryCurve({ ...shifted(market), shift: undefined }, expiries);
  const spotCarry = spotCarryOf(carry);
  const { spot } = spotCarry;
  const shift = market.shift ?? 0;
  const setting = { carry, spot, shift, fixings: new Fixings([], carry, shift) };
  const unsettled: Unsettled[] = [];
  const reached: string[] = [];

  const prices = instruments.map((instrument, index): BarrierPrice => {
    const pointer = `/instruments/${index}`;
    if (instrument.on) throw faultAt(`${pointer}/on`, `finite differences take one underlying. ${SIMULATE}`);
    const reader = new TermReader(single(0), [setting], ["instruments", index]);
    const first = instrument.monitoring?.[0] ?? instrument.start ?? instrument.expiry;
    if (carry.clock(first, pointer) < 0) throw faultAt(pointer, `${first} has passed, and needs a fixing. ${SIMULATE}`);
    const { barrierClaim, status } = readPayoff(instrument, reader);
    const claim = barrierClaim as BarrierClaim;
    const { id } = instrument;
    const years = claim.expiry;
    if (reader.isHitNow) reached.push(pointer);
    if (years === 0) return { id, status, price: claim.atHit, delta: 0, gamma: 0, vega: 0, theta: 0, years };

    const { discount, rate, growth } = carriedTo(carry, years, 0);
    const found = valueBarrier(diffusion, claim, spotCarry, tolerance);
    if (found.disagreement) unsettled.push([pointer, discount * spot * found.disagreement]);
    const [price, delta] = [discount * spot * Math.max(found.price, 0), discount * found.delta];
    const theta = rate * price - growth * delta - discount * spot * found.timeSlope;
    const [gamma, vega] = [(discount * found.gamma) / spot, discount * spot * found.vega];
    return { id, status, price, delta, gamma, vega, theta, years };
  });
  const message = `Spot is at or past the barrier already for ${listed(reached)}. Check its direction`;
  const warnings = reached.length > 0 ? [{ code: "barrier-reached", message } as const] : [];
  return {
    prices,
    horizon: Math.max(...prices.map(({ years }) => years)),
    warnings: [...warnings, ...unsettledWarnings(unsettled)],
  };
}
