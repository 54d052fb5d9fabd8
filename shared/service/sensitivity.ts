import { FourierCalibration } from "../calibration/fourier-calibration.ts";
import { type Gradients, networkGradients, optimumGradients, sensitivityRatio } from "../calibration/sensitivity.ts";
import type { Calibration } from "../contract/calibration.ts";
import type { Sensitivity } from "../contract/sensitivity.ts";
import { InputError } from "../errors.ts";
import type { Smiles } from "../market/surface.ts";
import { coordinateSlope, type Values } from "../models/model.ts";
import { encodeExogenous } from "../surrogate/exogenous.ts";
import type { Services } from "./services.ts";
import { fourierModel } from "./surrogates.ts";

/** The network's part grows with the square of the expiries, and the reply must fit in Lambda's. */
const LIMITS = { quotes: 20_000, expiries: 120 };
const DIGITS = 5;

const FLAT = {
  code: "flat-optimum",
  message: "The fit is flat in some direction, so the optimum's gradients are approximate and may be very large",
};

function smilesOf({ forwards, fit, quotes = [], shift = 0 }: Calibration): Smiles {
  let end = 0;
  const slices = fit.byExpiry.map(({ years, quotesUsed }) => {
    end += quotesUsed;
    return { years, start: end - quotesUsed, end };
  });
  const logMoneyness = slices.flatMap(({ start, end: stop }, i) =>
    quotes.slice(start, stop).map(({ strike }) => Math.log((strike + shift) / (forwards[i].forward + shift))),
  );
  return {
    slices,
    logMoneyness: Float64Array.from(logMoneyness),
    vol: Float64Array.from(quotes, ({ marketVol }) => marketVol),
    weight: Float64Array.from(quotes, ({ weight }) => weight),
  };
}

export async function sensitivityOf(stored: Calibration, { surrogates }: Services): Promise<Sensitivity> {
  const model = fourierModel(stored.model, "Sensitivity");
  const quotes = smilesOf(stored);
  if (quotes.vol.length > LIMITS.quotes || quotes.slices.length > LIMITS.expiries) {
    throw new InputError(
      "too-large",
      `Sensitivity is for calibrations of up to ${LIMITS.quotes} quotes on ${LIMITS.expiries} expiries`,
    );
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
      return [box.names[i], Array.from(row, (value) => Number((slope * value).toPrecision(DIGITS)))];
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
