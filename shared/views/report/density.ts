import { rounded } from "../../core/numerics/statistics.ts";
import { InputError } from "../../errors.ts";
import type { Calibration } from "../../features/calibrations/schemas.ts";
import { MODELS } from "../../quant/models/registry.ts";
import { expiryLabel } from "../format.ts";
import { axis, card, chart, type Html, SHIPPED_TOOLS, type Smile, shadedSmiles } from "./parts.ts";

const POINTS = 121;

/** The second difference of the call price in the strike (Breeden and Litzenberger, 1978), across the quoted strikes. */
async function densityOf(calibration: Calibration, smile: Smile): Promise<number[][]> {
  const { model, parameters, shift = 0, volType } = calibration;
  const { years, forward, quotes } = smile;
  const [low, high] = [quotes[0], quotes[quotes.length - 1]].map(({ strike }) => (strike + shift) / (forward + shift));
  const step = (high - low) / (POINTS - 1);
  const ratios = Float64Array.from({ length: POINTS }, (_, i) => low + i * step);
  const grid = {
    slices: [{ years, forward, start: 0, end: POINTS }],
    logMoneyness: ratios.map(Math.log),
    shift,
    isNormal: volType === "normal",
  };
  const { valuations } = await MODELS[model].european(parameters, grid, SHIPPED_TOOLS);
  const calls = valuations.map(({ price }, i) => price + Math.max(1 - ratios[i], 0));
  return calls.slice(1, -1).map((call, i) => {
    const density = (calls[i] - 2 * call + calls[i + 2]) / (step ** 2 * (forward + shift));
    return [ratios[i + 1] * (forward + shift) - shift, density].map((value) => rounded(value, 5));
  });
}

export async function density(calibration: Calibration): Promise<Html | undefined> {
  const smiles = shadedSmiles(calibration);
  if (smiles.length === 0) return undefined;
  const series = [];
  for (const smile of smiles) {
    try {
      const data = await densityOf(calibration, smile);
      series.push({
        name: expiryLabel(smile.expiry),
        type: "line" as const,
        color: smile.color,
        showSymbol: false,
        data,
      });
    } catch (error) {
      // A model that cannot price between its quotes still has the rest of its report.
      if (!(error instanceof InputError)) throw error;
    }
  }
  const content = chart("The implied density at some expiries", {
    grid: { left: 4, right: 16, top: 28, bottom: 24 },
    legend: { top: 0, right: 8 },
    xAxis: { ...axis("Underlying at expiry"), splitNumber: 8 },
    yAxis: { ...axis(""), scale: false },
    series,
  });
  return card("Implied density", "The model's risk-neutral density. Anything below zero is arbitrage.", content);
}
