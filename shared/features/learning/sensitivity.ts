import { rounded } from "../../core/numerics/statistics.ts";
import { InputError } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import type { ParameterGradients } from "../../quant/calibration/fourier-sensitivity.ts";
import { modelWith } from "../../quant/models/registry.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import type { Calibration } from "../calibrations/schemas.ts";
import { surfaceOf } from "../calibrations/stored-surface.ts";
import type { Sensitivity } from "./sensitivity-schemas.ts";

/** The reply must fit in Lambda's. */
const MAX_QUOTES = 20_000;
const DIGITS = 5;

const FLAT: Warning = {
  code: "flat-optimum",
  message: "The fit is flat in some direction, so the optimum's gradients are approximate and may be very large",
};

function inReply({ parameters, gradients }: ParameterGradients): Sensitivity["optimum"] {
  const lists = Object.entries(gradients).map(([name, gradient]) => [
    name,
    Array.from(gradient, (value) => rounded(value, DIGITS)),
  ]);
  return { parameters, gradients: Object.fromEntries(lists) };
}

export async function sensitivityOf(stored: Calibration, services: Services): Promise<Sensitivity> {
  const model = modelWith(stored.model, "sensitivity", "Sensitivity");
  const quotes = surfaceOf(stored);
  if (quotes.vol.length > MAX_QUOTES) {
    throw new InputError("too-large", `Sensitivity is for calibrations of up to ${MAX_QUOTES} quotes`);
  }
  const { surrogate, optimum, network, ratio, isFlat } = await model.sensitivity({ ...stored, quotes }, services);
  return {
    id: stored.id as string,
    model: model.name,
    surrogate,
    quotes: (stored.quotes ?? []).map(({ index, expiry, strike }) => ({ index, expiry, strike })),
    optimum: inReply(optimum),
    network: inReply(network),
    ratio,
    warnings: isFlat ? [FLAT] : [],
  };
}
