import type { Engine } from "../calibration/engine.ts";
import { engineFor } from "../calibration/engines.ts";
import type { Calibration } from "../contract/calibration.ts";
import { parametersSchemaOf } from "../contract/models.ts";
import { parse } from "../contract/parse.ts";
import type { PricingSource } from "../contract/prices.ts";
import type { Warning } from "../errors.ts";
import { InputError } from "../errors.ts";
import { carryCurve } from "../market/carry.ts";
import type { Expiry } from "../market/surface.ts";
import type { ParameterSet } from "../models/model.ts";
import { rounded } from "../numerics/statistics.ts";
import { getSummary } from "./calibration-store.ts";
import type { Services } from "./services.ts";

type StatedCarry = NonNullable<PricingSource["market"]>;

export interface ResolvedSource {
  engine: Engine;
  parameters: ParameterSet;
  /** For `carryCurve`. */
  market: StatedCarry;
  /** A calibration's expiries, and the years to its last. */
  fitted?: { expiries: Expiry[]; years: number };
}

/** Past this multiple of the last fitted expiry, the quotes say little. */
const FAR_BEYOND = 1.1;

export function extrapolation(years: number, fitted: ResolvedSource["fitted"]): Warning[] {
  if (!fitted || years <= FAR_BEYOND * fitted.years) return [];
  const [asked, last] = [years, fitted.years].map((time) => rounded(time, 3));
  const message = `The calibration's quotes end at ${last} years, and this request runs to ${asked}: beyond them the model and the carry are extrapolated`;
  return [{ code: "extrapolated", message }];
}

function refuse(field: string, message: string): never {
  throw new InputError("invalid-request", message, `/market/${field}`);
}

function refuseAlone(field: string): never {
  refuse(
    field,
    `A new ${field} leaves the calibration's forwards in doubt: give spot, rate and dividendYield, or forwards`,
  );
}

/** A calibration's carry, with what a request changes. Its stated curves shape it between and beyond its expiries. */
function carryOf(stored: Calibration, change: StatedCarry = {}): StatedCarry {
  const { asOf, spot, rate, dividendYield, rateCurve, dividends, onFutures, shift = 0, volType = "black" } = stored;
  for (const [field, own] of [
    ["shift", shift],
    ["volType", volType],
  ] as const) {
    if ((change[field] ?? own) !== own)
      refuse(field, `The calibration's parameters hold only with its own ${field}, ${own}`);
  }
  const kept = { asOf, shift, volType };
  if ((change.forwards ?? change.quotes ?? change.dividendYield ?? change.dividends) !== undefined)
    return { ...kept, ...change };

  if ((change.asOf ?? asOf) !== asOf) refuseAlone("asOf");
  const hasRate = stored.forwards.some(({ discount }) => discount !== undefined);
  if (hasRate && (change.rate ?? change.rateCurve) !== undefined) refuseAlone(change.rateCurve ? "rateCurve" : "rate");
  const used = stored.forwards.map(({ expiry, forward, discount }) => ({ expiry, forward, discount }));
  const forwards = [...used, ...(stored.otherForwards ?? [])];
  const own = { ...kept, rate, dividendYield, rateCurve, dividends, onFutures, forwards, ...change, spot };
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

/** Checks what a pricing request names, and looks up its calibration if it names one. */
export async function resolveSource(source: PricingSource, services: Services): Promise<ResolvedSource> {
  const { calibrationId, model, parameters, market } = source;
  if (calibrationId !== undefined) {
    if (model !== undefined || parameters !== undefined) {
      throw new InputError(
        "invalid-request",
        "Give either calibrationId, or model and parameters, not both",
        "/calibrationId",
      );
    }
    const stored = await getSummary(services.store, calibrationId, "/calibrationId");
    const carry = carryOf(stored, market);
    const expiries = stored.forwards.map(({ expiry }) => expiry);
    const fitted = { expiries, years: stored.forwards[expiries.length - 1].years };
    return { engine: engineFor(stored.model, carry), parameters: stored.parameters, market: carry, fitted };
  }
  if (model === undefined || parameters === undefined || market === undefined) {
    const missing = model === undefined ? "model" : parameters === undefined ? "parameters" : "market";
    throw new InputError(
      "invalid-request",
      `${missing} is missing: give model, parameters and market, or calibrationId`,
      `/${missing}`,
    );
  }
  const engine = engineFor(model, market);
  parse(parametersSchemaOf(engine.model), { parameters });
  return { engine, parameters, market };
}
