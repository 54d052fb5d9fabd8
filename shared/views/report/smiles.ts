import type { SeriesOption } from "echarts";
import { html } from "hono/html";
import type { Calibration } from "../../features/calibrations/schemas.ts";
import { count, expiryLabel, type VolUnit, volUnit } from "../format.ts";
import { axis, COLOURS, card, chart, type Html, MAX_PLOTTED, type Smile, smilesOf } from "./parts.ts";

function smileChart({ expiry, years, forward, fit, quotes }: Smile, unit: VolUnit): Html {
  const points = (field: "bidVol" | "askVol" | "marketVol" | "modelVol", of = quotes): number[][] =>
    of.flatMap((quote) => (quote[field] ? [[quote.strike, unit.plotted(quote[field])]] : []));
  const symbolSize = quotes.length > 80 ? 3 : 5;
  const dots = (name: string, color: string, data: number[][]): SeriesOption => ({
    name,
    type: "scatter",
    color,
    symbolSize,
    data,
  });
  const marks = quotes.filter(({ askVol }) => askVol === undefined);
  const series: SeriesOption[] = [
    dots("Ask", COLOURS.ask, points("askVol")),
    dots("Bid", COLOURS.bid, points("bidVol")),
    dots("Market", COLOURS.market, points("marketVol", marks)),
    {
      name: "Model",
      type: "line",
      color: COLOURS.model,
      showSymbol: quotes.length === 1,
      smooth: 0.25,
      lineStyle: { width: 1.8 },
      data: points("modelVol"),
      markLine: {
        silent: true,
        symbol: "none",
        label: { show: false },
        lineStyle: { color: "#9aa4b2" },
        data: [{ xAxis: forward }],
      },
    },
  ];
  const strikes = {
    ...axis(""),
    min: "dataMin",
    max: "dataMax",
    splitLine: { show: false },
    axisLabel: { showMinLabel: quotes.length < 3, showMaxLabel: quotes.length < 3, hideOverlap: true },
  };
  return html`<figure>
    <figcaption><b>${expiryLabel(expiry)}</b><span>${Math.round(365 * years)} d · RMSE ${unit.text(fit.rmse)}</span></figcaption>
    ${chart(`The smile at ${expiryLabel(expiry)}`, { xAxis: strikes, yAxis: axis("", unit.suffix), series })}
  </figure>`;
}

export function smiles(calibration: Calibration): Html {
  const market = calibration.fit.withinSpread === undefined ? "the quotes" : "bids (green) and asks (red)";
  const sample =
    calibration.fit.quotesUsed > MAX_PLOTTED
      ? ` The charts show an even sample of at most ${count(MAX_PLOTTED)} quotes.`
      : "";
  const caption = `Implied vol by strike: the model (blue) against ${market}. The dashed line is the forward.${sample}`;
  const charts = smilesOf(calibration).map((smile) => smileChart(smile, volUnit(calibration)));
  return card("Smiles", caption, html`<div class="multiples">${charts}</div>`);
}
