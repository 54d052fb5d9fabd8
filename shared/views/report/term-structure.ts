import type { Calibration } from "../../features/calibrations/schemas.ts";
import { type VolUnit, volUnit } from "../format.ts";
import { axis, COLOURS, card, chart, type Html, type Smile, smilesOf } from "./parts.ts";

/** Days and the vol at the forward, where the strikes lie on both sides of it. */
function atTheMoney({ years, forward, quotes }: Smile, field: "marketVol" | "modelVol", unit: VolUnit): number[][] {
  const high = quotes.find(({ strike }) => strike >= forward);
  const low = quotes.findLast(({ strike }) => strike <= forward);
  if (!low || !high) return [];
  const share = (forward - low.strike) / (high.strike - low.strike) || 0;
  return [[Math.round(3650 * years) / 10, unit.plotted(low[field] + share * (high[field] - low[field]))]];
}

export function termStructure(calibration: Calibration): Html {
  const [smiles, unit] = [smilesOf(calibration), volUnit(calibration)];
  const content = chart("At-the-money vol by expiry", {
    grid: { left: 4, right: 16, top: 28, bottom: 24 },
    legend: { top: 0, right: 8 },
    xAxis: { ...axis("Days to expiry"), min: 0 },
    yAxis: axis("", unit.suffix),
    series: [
      {
        name: "Model",
        type: "line",
        color: COLOURS.model,
        showSymbol: smiles.length === 1,
        data: smiles.flatMap((smile) => atTheMoney(smile, "modelVol", unit)),
      },
      {
        name: "Market",
        type: "scatter",
        color: COLOURS.market,
        symbolSize: 6,
        data: smiles.flatMap((smile) => atTheMoney(smile, "marketVol", unit)),
      },
    ],
  });
  return card("Term structure", "Implied vol at the forward.", content, "half");
}
