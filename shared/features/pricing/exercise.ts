// Adds early exercise to the European prices of /v1/prices.
import { rounded } from "../../core/numerics/statistics.ts";
import { faultAt, inRequest, listed } from "../../errors.ts";
import type { CarryCurve } from "../../quant/market/carry.ts";
import { diffusionOf } from "../../quant/models/dynamics.ts";
import type { SmileContext } from "../../quant/models/model.ts";
import { type EarlyValuer, earlyValuer } from "../../quant/pricers/pde/american.ts";
import type { Diffusion } from "../../quant/pricers/pde/diffusion.ts";
import type { Underlying } from "../../quant/pricers/pde/underlying.ts";
import type { Valuation } from "../../quant/pricers/valuation.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { isFittedToAmerican } from "./doubts.ts";
import type { Price, PriceRequest } from "./option-schemas.ts";
import type { ResolvedSource } from "./source.ts";

/** An option of the request, with its time and strike worked out. */
interface Option {
  position: number;
  years: number;
  strike: number;
  isCall: boolean;
}

const EUROPEAN_INSTEAD = { "missing-carry": 'For a European price, give the option exercise: "european"' };

const UNRECORDED: Warning = {
  code: "european-exercise",
  message:
    'The calibration is from a release that did not record its market\'s exercise, so options without exercise are priced as European. If the quotes were American, give exercise: "american", or calibrate again',
};

/** Each is the pointer of a trade, and the gap in currency between its last two grids. */
export type Unsettled = [pointer: string, gap: number];

export function unsettledWarnings(unsettled: readonly Unsettled[]): Warning[] {
  const places = unsettled.map(([pointer, gap]) => `${pointer} by ${rounded(gap, 2)}`);
  const message = `The two finest grids differ by more than the tolerance, and the price may be off by as much: ${listed(places)}`;
  return places.length > 0 ? [{ code: "grid-unsettled", message }] : [];
}

/** Prices each option with the exercise that it states, or else with that of the market. */
export class ExercisePricer {
  private readonly request: PriceRequest;
  private readonly source: ResolvedSource;
  private readonly carry: CarryCurve;
  private readonly context: SmileContext;
  private readonly valuers = new Map<string, { underlying: Underlying; value: EarlyValuer }>();
  private readonly unsettled: Unsettled[] = [];
  private readonly isFitted: boolean;
  private diffusion?: Diffusion;
  private isAddedBack = false;
  private isAssumedEuropean = false;

  constructor(request: PriceRequest, source: ResolvedSource, carry: CarryCurve, context: SmileContext) {
    this.request = request;
    this.source = source;
    this.carry = carry;
    this.context = context;
    this.isFitted = isFittedToAmerican(source);
  }

  /** `inCurrency` turns a valuation of the option into its price. */
  price<Placed extends Option>(
    option: Placed,
    european: Valuation,
    inCurrency: (option: Placed, valuation: Valuation) => Price,
  ): Price {
    const asEuropean = inCurrency(option, european);
    const { exercise, exerciseDates } = this.request.options[option.position];
    const { market } = this.source;
    const style = exercise ?? (exerciseDates ? "bermudan" : market.exercise);
    if ((style === "bermudan") !== (exerciseDates !== undefined))
      throw faultAt(`/options/${option.position}/exerciseDates`, 'give it with exercise "bermudan", and only then');
    // Only a market with a spot, or on futures, can have had American quotes.
    if (!style && this.request.calibrationId && (market.spot !== undefined || market.onFutures))
      this.isAssumedEuropean = true;
    if (!style || style === "european") return asEuropean;

    const { underlying, value } = this.valuerOf(option);
    const sign = option.isCall ? 1 : -1;
    const strike = option.strike + (market.shift ?? 0);
    const early = value({ sign, strike: strike / underlying.forward }, european);
    if (early.disagreement)
      this.unsettled.push([
        `/options/${option.position}`,
        early.disagreement * underlying.discount * underlying.forward,
      ]);
    if (!this.diffusion && !this.isFitted && early.price > 0) this.isAddedBack = true;
    const held = inCurrency(option, {
      ...european,
      price: european.price + Math.max(early.price, 0),
      delta: european.delta + early.delta,
      gamma: Math.max(european.gamma + early.gamma, 0),
      vega: european.vega + early.vega,
      timeSlope: european.timeSlope + early.timeSlope,
    });
    const exercised = sign * (underlying.spot - strike);
    if (style === "bermudan" || !(early.isExact || held.price < exercised))
      return { ...held, earlyExercise: held.price - asEuropean.price };
    const delta = sign * (market.onFutures ? (this.carry.at(option.years).forwardPerSpot ?? 1) : 1);
    const earlyExercise = Math.max(exercised - asEuropean.price, 0);
    return { ...held, price: exercised, delta, gamma: 0, vega: 0, theta: 0, earlyExercise };
  }

  get usedDiffusion(): boolean {
    return this.diffusion !== undefined;
  }

  warnings(): Warning[] {
    const message = `${this.source.model.name} has no pricer of early exercise. To each European price is added the value of early exercise under Black-Scholes at that price's vol`;
    return [
      ...(this.isAddedBack ? [{ code: "early-exercise-added", message } as const] : []),
      ...(this.isAssumedEuropean ? [UNRECORDED] : []),
      ...unsettledWarnings(this.unsettled),
    ];
  }

  private valuerOf(option: Option): { underlying: Underlying; value: EarlyValuer } {
    const dates = this.datesOf(option);
    const key = `${option.years} ${dates}`;
    const known = this.valuers.get(key);
    if (known) return known;
    if (!this.isFitted) this.diffusion ??= diffusionOf(this.source.model, this.source.parameters, this.context);
    const underlying = inRequest({ advice: EUROPEAN_INSTEAD }, () => this.carry.underlyingTo(option.years));
    const value = earlyValuer(this.diffusion, { underlying, dates, tolerance: this.request.tolerance });
    this.valuers.set(key, { underlying, value });
    return { underlying, value };
  }

  /** A Bermudan option's dates before its expiry. */
  private datesOf({ position, years }: Option): number[] | undefined {
    const dates = this.request.options[position].exerciseDates?.map((date, i) => {
      const pointer = `/options/${position}/exerciseDates/${i}`;
      const time = this.carry.years(date, pointer);
      if (time > years) throw faultAt(pointer, "leave out the dates after expiry");
      return time;
    });
    return dates && [...new Set(dates)].filter((time) => time < years).sort((a, b) => a - b);
  }
}
