import { html } from "hono/html";
import { rounded } from "../../core/numerics/statistics.ts";
import { InputError } from "../../errors.ts";
import type { Calibration } from "../../features/calibrations/schemas.ts";
import { sensitivityOf } from "../../features/learning/sensitivity.ts";
import type { Sensitivity } from "../../features/learning/sensitivity-schemas.ts";
import type { Services } from "../../platform/services.ts";
import { MODELS } from "../../quant/models/registry.ts";
import { expiryLabel, figure } from "../format.ts";
import { COLOURS, card, chart, type Html } from "./parts.ts";

const TITLE = "Sensitivity";
/** Where the columns end, in standard deviations from the forward. */
const EDGES = [-4, -3, -2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3, Infinity];
const COLUMNS = EDGES.map((edge, i) =>
  i === 0 ? `< ${edge}` : edge === Infinity ? `> ${EDGES[i - 1]}` : `${EDGES[i - 1]} to ${edge}`,
);
const VOL_POINT = 0.01;
const BARE = { type: "category", axisLine: { show: false }, axisTick: { show: false } } as const;

/** Each quote's cell, counted row by row. */
function cellsOf({ forwards, quotes = [], shift = 0 }: Calibration): number[] {
  const rows = new Map(forwards.map(({ years }, row) => [years, row]));
  return quotes.map(({ years, strike, marketVol }) => {
    const row = rows.get(years) as number;
    const deviations = Math.log((strike + shift) / (forwards[row].forward + shift)) / (marketVol * Math.sqrt(years));
    return row * EDGES.length + EDGES.findIndex((edge) => deviations < edge);
  });
}

/** Column, row, and the parameter's move when all the cell's quotes rise by a vol point. */
function summed(gradient: number[], cells: number[]): number[][] {
  const sums = new Map<number, number>();
  for (const [quote, cell] of cells.entries()) sums.set(cell, (sums.get(cell) ?? 0) + VOL_POINT * gradient[quote]);
  return [...sums].map(([cell, sum]) => [cell % EDGES.length, Math.floor(cell / EDGES.length), rounded(sum, 3)]);
}

function heatMaps(calibration: Calibration, { optimum, network }: Sensitivity): Html[] {
  const cells = cellsOf(calibration);
  const expiries = calibration.forwards.map(({ expiry }) => expiryLabel(expiry));
  return Object.keys(optimum.gradients).map((name) => {
    const maps = [optimum, network].map(({ gradients }) => summed(gradients[name], cells));
    const limit = Math.max(...maps.flat().map(([, , move]) => Math.abs(move)));
    if (limit === 0) return html``;
    const figures = ["optimum", "network"].map((source, i) => {
      const content = chart(`How each quote moves the ${source}'s ${name}`, {
        tooltip: { trigger: "item", renderMode: "richText", confine: true },
        xAxis: { ...BARE, data: COLUMNS, axisLabel: { interval: 3, fontSize: 10 } },
        yAxis: { ...BARE, data: expiries, axisLabel: { fontSize: 10 } },
        visualMap: {
          show: false,
          min: -limit,
          max: limit,
          inRange: { color: [COLOURS.model, "#eef1f5", COLOURS.ask] },
        },
        series: { name, type: "heatmap", progressive: 0, data: maps[i] },
      });
      return html`<figure><figcaption><b>${name}, ${source}</b><span>±${limit}</span></figcaption>${content}</figure>`;
    });
    return html`<div class="multiples">${figures}</div>`;
  });
}

export async function sensitivity(calibration: Calibration, services: Services): Promise<Html> {
  if (!MODELS[calibration.model].sensitivity) return html``;
  try {
    const found = await sensitivityOf(calibration, services);
    const caption = [
      "A parameter's move when a cell's quotes rise by one vol point: red up, blue down. Columns are standard deviations from the forward.",
      found.ratio !== undefined && `The network is ${figure(found.ratio, 2)} times as sensitive as the optimum.`,
      ...found.warnings.map(({ message }) => `${message}.`),
    ];
    const pairs = html`<div class="multiples pairs">${heatMaps(calibration, found)}</div>`;
    return card(TITLE, caption.filter(Boolean).join(" "), pairs);
  } catch (error) {
    if (error instanceof InputError) return card(TITLE, `${error.message}.`, []);
    throw error;
  }
}
