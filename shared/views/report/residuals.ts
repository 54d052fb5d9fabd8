import { rounded } from "../../core/numerics/statistics.ts";
import type { Calibration } from "../../features/calibrations/schemas.ts";
import { expiryLabel, inPercent, volUnit } from "../format.ts";
import { axis, COLOURS, card, chart, type Html, smilesOf } from "./parts.ts";

/** A rate may be at or below zero, where a ratio to it means nothing. */
const MAX_RATE = 0.2;

export function residuals(calibration: Calibration): Html {
  const [smiles, unit] = [smilesOf(calibration), volUnit(calibration)];
  const areRates = smiles.some(({ forward }) => forward < MAX_RATE);
  const data = smiles.flatMap(({ forward, quotes }, row) =>
    quotes.map(({ strike, modelVol, marketVol }) => [
      inPercent(areRates ? strike - forward : strike / forward),
      row,
      unit.plotted(modelVol - marketVol),
      strike,
    ]),
  );
  const limit = rounded(unit.plotted(Math.max(2 * calibration.fit.rmse, 1e-6)), 2);
  const content = chart("Residuals by moneyness and expiry", {
    grid: { left: 4, right: 84, top: 8, bottom: 24 },
    tooltip: { trigger: "item", renderMode: "richText", confine: true },
    xAxis: { ...axis(areRates ? "Strike − forward" : "Strike ÷ forward", "%"), splitNumber: 10 },
    yAxis: {
      type: "category",
      data: smiles.map(({ expiry }) => expiryLabel(expiry)),
      axisLine: { show: false },
      axisTick: { show: false },
    },
    visualMap: {
      dimension: 2,
      min: -limit,
      max: limit,
      right: 0,
      top: "middle",
      itemWidth: 10,
      precision: 2,
      text: [`+${limit}`, `−${limit}`],
      inRange: { color: [COLOURS.model, "#dfe3ea", COLOURS.ask] },
    },
    series: {
      type: "scatter",
      symbolSize: smiles.length > 25 ? 5 : 9,
      progressive: 0,
      itemStyle: { opacity: 1 },
      dimensions: ["Moneyness", "Expiry", "Error", "Strike"],
      encode: { x: 0, y: 1, tooltip: [3, 2] },
      data,
    },
  });
  return card(
    "Residuals",
    `Model less market in ${unit.name}: red where the model is too high, blue where it is too low.`,
    content,
  );
}
