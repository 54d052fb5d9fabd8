import { rounded } from "../../core/numerics/statistics.ts";
import type { Calibration } from "../../features/calibrations/schemas.ts";
import { MODELS } from "../../quant/models/registry.ts";
import { expiryLabel } from "../format.ts";
import { axis, card, chart, type Html, shadedSmiles } from "./parts.ts";

const POINTS = 121;

/** Only where the local vol is the model itself. That of a formula for the smile would take a fit of its own. */
export function localVol(calibration: Calibration): Html | undefined {
  const { model, parameters, shift = 0 } = calibration;
  const { calibrator, localVol: localVolOf } = MODELS[model];
  const local = calibrator.followsSpreads ? localVolOf?.(parameters, { shift }) : undefined;
  if (!local) return undefined;
  const series = shadedSmiles(calibration).map(({ expiry, years, forward, quotes, color }) => {
    const [low, high] = [quotes[0].strike, quotes[quotes.length - 1].strike];
    const spots = Float64Array.from({ length: POINTS }, (_, point) => low + ((high - low) * point) / (POINTS - 1));
    const variances = new Float64Array(POINTS);
    local.variances(
      years,
      spots.map((spot) => Math.log((spot + shift) / (forward + shift))),
      variances,
    );
    const data = Array.from(spots, (spot, point) => [rounded(spot, 5), rounded(100 * Math.sqrt(variances[point]), 4)]);
    return {
      name: expiryLabel(expiry),
      type: "line" as const,
      color,
      showSymbol: false,
      data,
    };
  });
  const content = chart("The local vol up to some expiries", {
    grid: { left: 4, right: 16, top: 28, bottom: 24 },
    legend: { top: 0, right: 8 },
    xAxis: { ...axis("Underlying"), splitNumber: 8 },
    yAxis: { ...axis("", "%"), scale: false },
    series,
  });
  return card("Local vol", "The vol of the underlying at each level, just before some of the expiries.", content);
}
