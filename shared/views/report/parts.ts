// What sections are made of. The `html` tag escapes every value put into it.

import type { EChartsOption } from "echarts";
import { html } from "hono/html";
import { sampleOf, thinned } from "../../core/numerics/lists.ts";
import type { Calibration, FittedQuote } from "../../features/calibrations/schemas.ts";
import { systemClock } from "../../platform/services.ts";
import { shippedSurrogates } from "../../quant/surrogate/surrogates.ts";
import type { TextTable } from "../format.ts";

export type Html = ReturnType<typeof html>;

/** A report is the same wherever it is drawn, so it prices with the networks that are shipped. */
export const SHIPPED_TOOLS = { surrogates: shippedSurrogates, now: systemClock };

export const COLOURS = {
  model: "#1f5fd1",
  market: "#18212f",
  bid: "#14976b",
  ask: "#d9483b",
  faint: "#e6e9ef",
  text: "#5b6675",
};

/** From the nearest expiry to the furthest. */
const SHADES = ["#9cc0ff", "#5b93f0", "#1f5fd1", "#14213a"];

/** The top of a page. Each tile is a figure and its label. */
export function banner(title: string, aside: string, line: string, tiles: string[][]): Html {
  return html`<header>
    <h1>${title} <span>${aside}</span></h1>
    <p>${line}</p>
    <dl>${tiles.map(([value, label]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>
  </header>`;
}

export function card(title: string, caption: string, content: Html | Html[], width: "half" | "full" = "full"): Html {
  return html`<section class="${width}"><h2>${title}</h2><p class="caption">${caption}</p>${content}</section>`;
}

export function table({ head, rows }: TextTable, alignment: "figures" | "words" = "figures"): Html {
  const body = rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`);
  return html`<div class="scroll"><table class="${alignment}"><thead><tr>${head.map((cell) => html`<th>${cell}</th>`)}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/** An ECharts chart, which the page draws when it loads. The option must be plain JSON. */
export function chart(description: string, option: EChartsOption): Html {
  const whole: EChartsOption = {
    animation: false,
    textStyle: { fontFamily: "system-ui, sans-serif", color: COLOURS.text },
    grid: { left: 4, right: 12, top: 12, bottom: 4 },
    // Rich text is drawn, not parsed as HTML.
    tooltip: { trigger: "axis", renderMode: "richText", confine: true },
    ...option,
  };
  return html`<div class="chart" role="img" aria-label="${description}" data-option="${JSON.stringify(whole)}"></div>`;
}

export function axis(name: string, unit = ""): object {
  return {
    type: "value",
    scale: true,
    name,
    nameLocation: "middle",
    nameGap: 24,
    splitNumber: 4,
    axisLine: { show: false },
    axisTick: { show: false },
    axisLabel: { formatter: `{value}${unit}`, hideOverlap: true, color: COLOURS.text },
    splitLine: { lineStyle: { color: COLOURS.faint } },
  };
}

export type Smile = Calibration["forwards"][number] & {
  fit: Calibration["fit"]["byExpiry"][number];
  quotes: FittedQuote[];
};

/** Keeps the page within what a browser draws at once, and a Lambda may return. */
export const MAX_PLOTTED = 20_000;

/** The quotes of each expiry; of a very large market, an even sample. */
export function smilesOf({ forwards, fit, quotes = [] }: Calibration): Smile[] {
  const stride = Math.ceil(quotes.length / MAX_PLOTTED);
  let end = 0;
  return forwards.map((forward, i) => {
    const start = end;
    end += fit.byExpiry[i].quotesUsed;
    return { ...forward, fit: fit.byExpiry[i], quotes: thinned(quotes.slice(start, end), stride) };
  });
}

/** A few expiries to draw in one chart, darker with time. They count back from the last: the first would dwarf the rest. */
export function shadedSmiles(calibration: Calibration): (Smile & { color?: string })[] {
  const wide = smilesOf(calibration).filter(({ quotes }) => quotes[0].strike < quotes[quotes.length - 1].strike);
  const smiles = sampleOf(wide.toReversed(), SHADES.length).reverse();
  return smiles.map((smile, i) => ({ ...smile, color: SHADES.at(i - smiles.length) }));
}
