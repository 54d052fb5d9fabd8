import type { Engine } from "../calibration/engine.ts";
import { engineFor } from "../calibration/engines.ts";
import { parametersSchemaOf } from "../contract/models.ts";
import { parse } from "../contract/parse.ts";
import type { PricingSource } from "../contract/prices.ts";
import { InputError } from "../errors.ts";
import type { ParameterSet } from "../models/model.ts";
import { getSummary } from "./calibration-store.ts";
import type { Services } from "./services.ts";

export interface ResolvedSource {
  engine: Engine;
  parameters: ParameterSet;
  /** For `carryCurve`. */
  market: NonNullable<PricingSource["market"]>;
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
    const forwards = stored.forwards.map(({ years, forward, discount }) => ({ expiry: years, forward, discount }));
    const { asOf, spot, rate, dividendYield, rateCurve, dividends, shift, volType } = stored;
    // The stated carry shapes the curves between and beyond the quoted expiries.
    const own = { asOf, spot, rate, dividendYield, rateCurve, dividends, forwards };
    // The parameters mean what they do only with the calibration's shift and kind of vol.
    const carry = { shift, volType, ...(market ?? own) };
    return { engine: engineFor(stored.model, carry), parameters: stored.parameters, market: carry };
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
