import { html } from "hono/html";
import { rounded } from "../../core/numerics/statistics.ts";
import type { Calibration } from "../../features/calibrations/schemas.ts";
import { seriesOf } from "../../features/nightly/followed.ts";
import { pointOf, readHistory } from "../../features/nightly/history.ts";
import type { Services } from "../../platform/services.ts";
import { instantOf } from "../../quant/market/dates.ts";
import { MODELS } from "../../quant/models/registry.ts";
import { axis, COLOURS, card, chart, type Html } from "./parts.ts";
import { warnings } from "./summary.ts";

/** A year of trading days. */
const MAX_POINTS = 260;
/** More than a page of the history, because the charts show only a few numbers of each calibration. */
const MAX_ROWS = 300_000;

/** The nightly run's parameters, or where it has none, those of the latest stored calibrations. */
export async function history(calibration: Calibration, services: Services): Promise<Html> {
  const { underlying, model } = calibration;
  const query = { underlying, model, limit: MAX_POINTS };
  const nights = await readHistory(services, { ...query, source: "nightly" }, MAX_ROWS);
  const page = nights.data.length > 1 ? nights : await readHistory(services, { ...query, source: "all" }, MAX_ROWS);
  const unread = [...new Set([nights, page])].flatMap((each) => each.warnings ?? []);
  const notice = warnings({ warnings: unread }, "Could not be read for the history");
  const { data: points } = page;
  if (new Set(points.map(({ asOf }) => asOf)).size < 2) return html`${notice}`;
  points.sort((a, b) => instantOf(a.asOf) - instantOf(b.asOf));

  const latest = await pointOf(calibration, services);
  const { termStructure } = MODELS[model];
  const charts = seriesOf(MODELS[model]).map(({ name, valueAt }) => {
    const [past, own] = [points, [latest]].map((some) =>
      some.map((point) => [instantOf(point.asOf), rounded(valueAt(point), 5)]),
    );
    const content = chart(`${name} over time`, {
      useUTC: true,
      grid: { left: 4, right: 12, top: 12, bottom: 22 },
      xAxis: { ...axis(""), type: "time", axisLabel: { formatter: "{d} {MMM}", hideOverlap: true } },
      yAxis: axis(""),
      series: [
        { name, type: "line", color: COLOURS.model, showSymbol: false, data: past },
        { name: "This calibration", type: "scatter", color: COLOURS.ask, symbolSize: 7, data: own },
      ],
    });
    return html`<figure><figcaption><b>${name}</b><span>${Number.isNaN(own[0][1]) ? "" : own[0][1]}</span></figcaption>${content}</figure>`;
  });
  const source = page === nights ? "nightly" : "stored";
  const caption = `The latest ${points.length} ${source} calibrations, with this one in red.${termStructure ? " Curves and smiles are read at three months, or as near as the expiries reach." : ""}`;
  return html`${notice}${card("History", caption, html`<div class="multiples">${charts}</div>`)}`;
}
