import type { SeriesOption } from "echarts";
import { html } from "hono/html";
import { rounded } from "../../core/numerics/statistics.ts";
import { instantOf } from "../../core/tables/iso-dates.ts";
import type { Calibration } from "../../features/calibrations/schemas.ts";
import { listCalibrations } from "../../features/calibrations/store.ts";
import { seriesOf } from "../../features/nightly/followed.ts";
import { readHistory, storedPoint } from "../../features/nightly/history.ts";
import type { HistoryPoint } from "../../features/nightly/history-schemas.ts";
import { historyLine, LINE_RULE } from "../../features/nightly/line.ts";
import { pointOf } from "../../features/nightly/nights.ts";
import { UNNAMED } from "../../quant/market/market.ts";
import { MODELS } from "../../quant/models/registry.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { axis, COLOURS, legend, panel, panels } from "../charts.ts";
import { figure } from "../format.ts";
import { card, nothing, warningsCard } from "../parts.ts";
import { datesChart } from "../plots.ts";
import type { Section, Subject } from "./subject.ts";

/** A year of trading days. */
const MAX_POINTS = 260;
/** More than a page of the history, because the charts show only a few numbers of each calibration. */
const MAX_ROWS = 300_000;

interface Past {
  /** One for each time, in order. */
  line: HistoryPoint[];
  whatIfs: HistoryPoint[];
  unread: Warning[];
}

async function pastOf({ calibration, services }: Subject): Promise<Past> {
  const { underlying, model, tenor, volType = "black", shift = 0 } = calibration;
  const query = { underlying, model, limit: MAX_POINTS };
  const [nights, stored] = await Promise.all([
    readHistory(services, { ...query, tenor, source: "nightly" }, MAX_ROWS),
    listCalibrations(services.store, query),
  ]);
  const isComparable = (each: Pick<Calibration, "tenor" | "volType" | "shift">): boolean =>
    each.tenor === tenor && (each.volType ?? "black") === volType && (each.shift ?? 0) === shift;
  const fits = stored.data.filter(isComparable);
  const nightly = nights.data.filter(isComparable);
  const points: HistoryPoint[] = [];
  for (const fit of fits) points.push(await storedPoint(fit, services));
  const line = historyLine(points, nightly);
  const onLine = new Set(line.map(({ id }) => id));
  const unread = [nights, stored].flatMap(({ warnings = [] }) => warnings);
  return { line, whatIfs: points.filter(({ id }) => !onLine.has(id)), unread };
}

async function charts(subject: Subject, { line, whatIfs }: Past) {
  const { calibration, services, vol } = subject;
  const own = await pointOf(calibration, services);
  const kinds = [
    { name: "History", type: "line", color: COLOURS.model, showSymbol: line.length < 40, points: line },
    { name: "What-ifs and refits", type: "scatter", color: COLOURS.text, symbolSize: 4, points: whatIfs },
    { name: "This calibration", type: "scatter", color: COLOURS.ask, symbolSize: 8, z: 4, points: [own] },
  ].filter(({ points }) => points.length > 0);
  const vols: Record<string, [string, string | undefined]> = {
    rmse: ["RMSE", vol.difference.unit],
    "smile.atTheMoney": ["Vol", vol.level.unit],
  };
  const figures = seriesOf(MODELS[calibration.model]).map(({ name, valueAt }) => {
    const plotted = (point: HistoryPoint): number =>
      name in vols ? vol.plotted(valueAt(point)) : rounded(valueAt(point), 5);
    const series = kinds.map(({ points, ...style }) => {
      return { ...style, data: points.map((point) => [instantOf(point.asOf), plotted(point)]) } as SeriesOption;
    });
    const content = datesChart(name, name in vols ? axis(...vols[name]) : axis(name, "decimal"), series);
    const latest = name in vols ? vol.text(valueAt(own)) : figure(valueAt(own));
    return panel(name, Number.isNaN(valueAt(own)) ? "" : latest, content);
  });
  return html`${legend(kinds)}${panels(figures)}`;
}

export const history: Section = {
  title: "History",
  isInContents: true,
  async render(subject) {
    const { underlying, model } = subject.calibration;
    if (underlying === UNNAMED)
      return card(
        this.title,
        "",
        nothing("The file names no underlying, so it has no history. Give underlying to follow it."),
      );
    const past = await pastOf(subject);
    const notice = past.unread.length > 0 && warningsCard(past.unread, "Could not be read for the history");
    if (past.line.length < 2)
      return html`${notice}${card(this.title, "", nothing(`No other date of ${underlying} is stored under ${model} with these settings.`))}`;
    const caption = `The line joins ${past.line.length} dates: ${LINE_RULE}.${MODELS[model].termStructure ? " Curves and smiles are read at three months, or as near as the expiries reach." : ""}`;
    return html`${notice}${card(this.title, caption, await charts(subject, past))}`;
  },
};
