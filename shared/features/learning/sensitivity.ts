import { rounded } from "../../core/numerics/statistics.ts";
import { InputError } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import { FourierCalibration } from "../../quant/calibration/fourier-calibration.ts";
import {
  type Gradients,
  networkGradients,
  optimumGradients,
  sensitivityRatio,
} from "../../quant/calibration/sensitivity.ts";
import type { Smiles } from "../../quant/market/surface.ts";
import { coordinateSlope, type Values } from "../../quant/models/parameters.ts";
import { modelWith } from "../../quant/models/registry.ts";
import { encodeExogenous } from "../../quant/surrogate/exogenous.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import type { Calibration } from "../calibrations/schemas.ts";
import type { Sensitivity } from "./sensitivity-schemas.ts";

/** The reply must fit in Lambda's. */
const MAX_QUOTES = 20_000;
const DIGITS = 5;

const FLAT: Warning = {
  code: "flat-optimum",
  message: "The fit is flat in some direction, so the optimum's gradients are approximate and may be very large",
};

function smilesOf({ forwards, fit, quotes = [], shift = 0 }: Calibration): Smiles {
  let end = 0;
  const slices = fit.byExpiry.map(({ years, quotesUsed }) => {
    end += quotesUsed;
    return { years, start: end - quotesUsed, end };
  });
  const [logMoneyness, vol, weight] = [0, 1, 2].map(() => new Float64Array(quotes.length));
  slices.forEach(({ start, end: stop }, slice) => {
    for (let i = start; i < stop; i++) {
      logMoneyness[i] = Math.log((quotes[i].strike + shift) / (forwards[slice].forward + shift));
      vol[i] = quotes[i].marketVol;
      weight[i] = quotes[i].weight;
    }
  });
  return { slices, logMoneyness, vol, weight };
}

export async function sensitivityOf(stored: Calibration, { surrogates }: Services): Promise<Sensitivity> {
  const model = modelWith(stored.model, "sensitivity", "Sensitivity").sensitivity;
  const quotes = smilesOf(stored);
  if (quotes.vol.length > MAX_QUOTES) {
    throw new InputError("too-large", `Sensitivity is for calibrations of up to ${MAX_QUOTES} quotes`);
  }
  const calibration = new FourierCalibration(model, quotes, { fixed: stored.fixed, bounds: stored.bounds });
  const { box } = calibration;
  const { record, session } = await surrogates.live(model.name);
  const network = await networkGradients(
    calibration,
    quotes,
    session,
    encodeExogenous(record.exogenous, stored.exogenous),
  );
  const optimum = optimumGradients(calibration, quotes, box.pointOf(stored.parameters as Values));
  if (![...network.rows, ...optimum.rows].every((row) => row.every(Number.isFinite))) {
    throw new InputError("model-breakdown", "The model's vols have no reliable derivatives at these parameters");
  }

  const inParameters = ({ point, rows }: Gradients): Sensitivity["optimum"] => {
    const vector = box.vectorAt(point);
    const gradients = rows.map((row, i) => {
      const slope = coordinateSlope(box.parameters[i], vector[i]);
      return [box.names[i], [...row.map((value) => rounded(slope * value, DIGITS))]];
    });
    return { parameters: box.named(vector), gradients: Object.fromEntries(gradients) };
  };
  return {
    id: stored.id as string,
    model: model.name,
    surrogate: record.version,
    quotes: (stored.quotes ?? []).map(({ index, expiry, strike }) => ({ index, expiry, strike })),
    optimum: inParameters(optimum),
    network: inParameters(network),
    ratio: sensitivityRatio(network, optimum, quotes),
    warnings: optimum.isStrict ? [] : [FLAT],
  };
}
