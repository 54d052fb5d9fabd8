import { rounded } from "../../core/numerics/statistics.ts";
import { dateOf, hasTime, offsetOf } from "../../core/tables/iso-dates.ts";
import { InputError } from "../../errors.ts";
import { parse } from "../../platform/requests/parse.ts";
import type { Services } from "../../platform/services.ts";
import type { Tools } from "../../quant/calibration/calibrator.ts";
import { rateWarnings } from "../../quant/market/build-surface.ts";
import { carryCurve } from "../../quant/market/carry.ts";
import type { Expiry } from "../../quant/market/surface.ts";
import type { Model } from "../../quant/models/model.ts";
import type { ParameterSet } from "../../quant/models/parameters.ts";
import type { EventClock } from "../../quant/pricers/smiles/event-clock.ts";
import { onClock, rowTimes } from "../../quant/pricers/smiles/on-clock.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { checkEvents, placeEvents } from "../calibrations/events.ts";
import type { Calibration } from "../calibrations/schemas.ts";
import { getSummary } from "../calibrations/store.ts";
import { modelFor } from "../models/list.ts";
import { parametersSchemaOf } from "../models/schemas.ts";
import { carryDoubts, doubtsNear, type FitDoubts, fitDoubts, type PricedPoint, repeated } from "./doubts.ts";
import type { PricingSource } from "./option-schemas.ts";

type StatedCarry = NonNullable<PricingSource["market"]>;

export interface ResolvedSource {
  model: Model;
  parameters: ParameterSet;
  /** For `carryCurve`. */
  market: StatedCarry;
  /** A calibration's expiries, where they are on the market's clock. */
  expiries: Expiry[];
  /** The years to a calibration's last expiry. */
  lastFitted?: number;
  /** Where the market has events. `model` already runs on it. */
  clock?: EventClock;
  doubts?: FitDoubts;
  warnings: Warning[];
}

/** Past this multiple of the last fitted expiry, the quotes say little. */
export const FAR_BEYOND = 1.1;

const OTHER_DATE: Warning = {
  code: "other-date",
  message:
    "asOf is not the calibration's. The model keeps its vols by time to expiry, not by date, so an event moves with asOf unless the market lists it in events",
};

/** All that a request's source gives reason to say of prices up to this many years, and of those at these points. */
export function sourceWarnings(
  { lastFitted = Infinity, doubts, warnings }: Pick<ResolvedSource, "lastFitted" | "doubts" | "warnings">,
  years: number,
  points: readonly PricedPoint[] = [],
): Warning[] {
  const all = [...warnings, ...(doubts ? doubtsNear(doubts, points) : [])];
  if (years <= FAR_BEYOND * lastFitted) return all;
  const message = `The calibration's quotes end at ${rounded(lastFitted, 3)} years, and this request runs to ${rounded(years, 3)}: beyond them the model and the carry are extrapolated`;
  return [...all, { code: "extrapolated", message }];
}

const clockOf = (asOf: string): string => (offsetOf(asOf) ? "offset" : hasTime(asOf) ? "local" : "days");

function refuse(field: string, message: string): never {
  throw new InputError("invalid-request", message, `/market/${field}`);
}

function refuseAlone(field: string): never {
  refuse(
    field,
    `A new ${field} leaves the calibration's forwards in doubt: give spot, rate and dividendYield, or forwards`,
  );
}

/** A swap rate's model holds under its own annuity, and so prices nothing that pays or is exercised otherwise. */
export function refuseSwaptions({ tenor }: StatedCarry): void {
  if (tenor !== undefined)
    refuse("tenor", "A market of swaptions prices only European options, by /v1/prices or /v1/swaptions");
}

const isWholeCarry = ({ forwards, quotes, dividendYield, dividends }: StatedCarry = {}): boolean =>
  (forwards ?? quotes ?? dividendYield ?? dividends) !== undefined;

/** A calibration's carry, with what a request changes. Its stated curves shape it between and beyond its expiries. */
export function carryOf(stored: Calibration, change: StatedCarry = {}): StatedCarry {
  const { asOf, spot, rate, dividendYield, rateCurve, dividends, onFutures, shift = 0, volType = "black" } = stored;
  for (const [field, own] of [
    ["shift", shift],
    ["volType", volType],
    ["tenor", stored.tenor],
  ] as const) {
    if (own !== undefined && (change[field] ?? own) !== own)
      refuse(field, `The calibration's parameters hold only with its own ${field}, ${own}`);
  }
  const { tenor, fixedFrequency, deltaType, forwardDeltaAfter, atmType, butterfly } = stored;
  const conventions = { tenor, fixedFrequency, deltaType, forwardDeltaAfter, atmType, butterfly };
  const kept = { asOf, exercise: stored.exercise, onFutures, shift, volType, ...conventions };
  if (isWholeCarry(change)) return { ...kept, ...change };

  if ((change.asOf ?? asOf) !== asOf) refuseAlone("asOf");
  const hasRate = stored.forwards.some(({ discount }) => discount !== undefined);
  if (hasRate && (change.rate ?? change.rateCurve) !== undefined) refuseAlone(change.rateCurve ? "rateCurve" : "rate");
  const used = stored.forwards.map(({ expiry, forward, discount, annuity }) => ({
    expiry,
    forward,
    discount,
    annuity,
  }));
  const forwards = [...used, ...(stored.otherForwards ?? [])];
  const own = { ...kept, rate, dividendYield, rateCurve, dividends, forwards, ...change, spot };
  if (change.spot === undefined) return own;

  if (spot === undefined)
    refuse("spot", "The calibration has no spot to move from: calibrate with one, or give a whole carry");
  const [before, move] = [carryCurve(own), change.spot - spot];
  const moved = forwards.map((each) => {
    const { forwardPerSpot } = before.at(before.years(each.expiry, "/market/spot"));
    return { ...each, forward: each.forward + move * (forwardPerSpot as number) };
  });
  return { ...own, spot: change.spot, forwards: moved };
}

/** A calibration as a source of prices, with what a request's market changes. */
export async function calibratedSource(
  stored: Calibration,
  change: StatedCarry | undefined,
  tools: Tools,
): Promise<ResolvedSource> {
  const { parameters, forwards, shift, volType } = stored;
  const market = carryOf(stored, change);
  const model = modelFor(stored.model, market);
  checkEvents(market);
  const fitted = {
    model,
    parameters,
    asOf: stored.asOf,
    events: stored.events,
    expiries: forwards,
    shift,
    isNormal: volType === "normal",
  };
  const { asOf = stored.asOf } = market;
  const { clock, events, warnings } = await placeEvents(fitted, tools, { asOf, events: change?.events });
  warnings.push(...repeated(stored, ["implausible-parameter"]), ...rateWarnings(change ?? {}));
  if (model.keepsCalendarArbitrage) warnings.push(...repeated(stored, ["calendar-arbitrage"]));
  // A stored event has the move that it was cut to, and so fits now.
  if (!change?.events) warnings.push(...repeated(stored, ["event-too-large"]));
  if (model.termStructure && !events && dateOf(asOf) !== dateOf(stored.asOf)) warnings.push(OTHER_DATE);
  return {
    model: onClock(model, clock),
    parameters,
    market,
    expiries: clockOf(asOf) === clockOf(stored.asOf) ? forwards.map(({ expiry }) => expiry) : [],
    lastFitted: forwards.at(-1)?.years,
    clock,
    doubts: fitDoubts(stored),
    warnings: isWholeCarry(change) ? warnings : [...warnings, ...carryDoubts(stored)],
  };
}

/** A market's events are taken to be in the parameters already, as they are in a calibration's. */
async function statedSource(
  model: Model,
  parameters: ParameterSet,
  market: StatedCarry,
  tools: Tools,
): Promise<ResolvedSource> {
  const { asOf, events, shift, volType } = market;
  checkEvents(market);
  const carry = events && carryCurve(market);
  const expiries = carry
    ? rowTimes(model, parameters).map((years) => ({ years, forward: carry.forwardAt(years) ?? 1 }))
    : [];
  const fitted = { model, parameters, asOf, events, expiries, shift, isNormal: volType === "normal" };
  const { clock, warnings } = await placeEvents(fitted, tools);
  return {
    model: onClock(model, clock),
    parameters,
    market,
    expiries: [],
    clock,
    warnings: [...warnings, ...rateWarnings(market)],
  };
}

/** Checks what a pricing request names, and looks up its calibration if it names one. */
export async function resolveSource(source: PricingSource, services: Services): Promise<ResolvedSource> {
  const { calibrationId, model: name, parameters, market } = source;
  if (calibrationId !== undefined) {
    if (name !== undefined || parameters !== undefined) {
      throw new InputError(
        "invalid-request",
        "Give either calibrationId, or model and parameters, not both",
        "/calibrationId",
      );
    }
    return calibratedSource(await getSummary(services.store, calibrationId, "/calibrationId"), market, services);
  }
  if (name === undefined || parameters === undefined || market === undefined) {
    const missing = name === undefined ? "model" : parameters === undefined ? "parameters" : "market";
    throw new InputError(
      "invalid-request",
      `${missing} is missing: give model, parameters and market, or calibrationId`,
      `/${missing}`,
    );
  }
  const model = modelFor(name, market);
  parse(parametersSchemaOf(model), { parameters });
  return statedSource(model, parameters, market, services);
}
