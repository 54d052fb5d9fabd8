import { html } from "hono/html";
import type { Calibration } from "../../features/calibrations/schemas.ts";
import { byReason, EXCLUSION_REASONS } from "../../quant/market/exclusions.ts";
import { count } from "../format.ts";
import { card, type Html, table } from "./parts.ts";

const MAX_NAMED = 4;

export function leftOut({ excluded = [], source }: Calibration): Html | undefined {
  const quotes = byReason(excluded).map(([reason, group]) => {
    const places = [...new Set(group.map(({ index, line }) => line ?? index))];
    const where = `${source ? "line" : "index"} ${places.slice(0, MAX_NAMED).join(", ")}${places.length > MAX_NAMED ? ", …" : ""}`;
    return [reason, count(group.length), EXCLUSION_REASONS[reason], where];
  });
  const rows = (source?.skipped ?? []).map(({ reason, rows, firstLine }) => [
    reason,
    count(rows),
    "Rows of the file that gave no quote.",
    `from line ${firstLine}`,
  ]);
  if (quotes.length + rows.length === 0) return undefined;
  return card(
    "Left out",
    "What did not enter the fit, and why.",
    table({ head: ["Reason", "Count", "Meaning", "Where"], rows: [...quotes, ...rows] }, "words"),
  );
}

export function fileReading({ source }: Calibration): Html | undefined {
  if (!source) return undefined;
  const read = source.columns.filter(({ meaning }) => meaning !== "ignored");
  const chips = read.map(
    ({ position, header, meaning }) => html`<li>${header || `column ${position}`} → <code>${meaning}</code></li>`,
  );
  const caption = [
    `Layout: ${source.layout}; ${read.length} of ${source.columns.length} columns were used.`,
    ...source.notes,
  ].join(" ");
  return card("How the file was read", caption, html`<ul class="chips">${chips}</ul>`);
}
