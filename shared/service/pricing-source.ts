import type { Engine } from "../calibration/engine.ts";
import { engineFor } from "../calibration/engines.ts";
import type { Calibration } from "../contract/calibration.ts";
import { parametersSchemaOf } from "../contract/models.ts";
import { parse } from "../contract/parse.ts";
import type { PricingSource } from "../contract/prices.ts";
import type { Warning } from "../errors.ts";
import { InputError } from "../errors.ts";
import { carryCurve } from "../market/carry.ts";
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
  /** The years to a calibration's last expiry. */
  lastFitted?: number;
}

/** Past this multiple of the last fitted expiry, the quotes say little. */
const FAR_BEYOND = 1.1;

export function extrapolation(years: number, lastFitted = Infinity): Warning[] {
  if (years <= FAR_BEYOND * lastFitted) return [];
  const [asked, last] = [years, lastFitted].map((time) => rounded(time, 3));
  const message = `The calibration's quotes end at ${last} years, and this request runs to ${asked}: beyond them the model and the carry are extrapolated`;
  return [{ code: "extrapolated", message }];
}

function refuseChange(field: string): never {
  const message = `A new ${field} leaves the calibration's forwards in doubt: give spot, rate and dividendYield, or forwards`;
  throw new InputError("invalid-request", message, `/market/${field}`);
}

/** A calibration's carry, with what a request changes. Its stated curves shape it between and beyond its expiries. */
function carryOf(stored: Calibration, change: StatedCarry = {}): StatedCarry {
  const { asOf, spot, rate, dividendYield, rateCurve, dividends, shift, volType } = stored;
  // The parameters mean what they do only with the calibration's shift and kind of vol.
  const kept = { asOf, shift, volType };
  if ((change.forwards ?? change.quotes ?? change.dividendYield ?? change.dividends) !== undefined)
    return { ...kept, ...change };

  if ((change.asOf ?? asOf) !== asOf) refuseChange("asOf");
  const hasRate = stored.forwards.some(({ discount }) => discount !== undefined);
  if (hasRate && (change.rate ?? change.rateCurve) !== undefined) refuseChange(change.rateCurve ? "rateCurve" : "rate");
  const forwards = stored.forwards.map(({ expiry, forward, discount }) => ({ expiry, forward, discount }));
  const own = { ...kept, rate, dividendYield, rateCurve, dividends, forwards, ...change };
  if (spot === undefined || change.spot === undefined) return { spot, ...own };
  const [before, move] = [carryCurve({ ...own, spot }), change.spot - spot];
  for (const [i, { years }] of stored.forwards.entries())
    forwards[i].forward += move * (before.at(years).forwardPerSpot as number);
  return own;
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
    const lastFitted = stored.forwards[stored.forwards.length - 1].years;
    return { engine: engineFor(stored.model, carry), parameters: stored.parameters, market: carry, lastFitted };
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
