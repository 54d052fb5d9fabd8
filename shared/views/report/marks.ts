import { html } from "hono/html";
import { InputError } from "../../errors.ts";
import type { Calibration } from "../../features/calibrations/schemas.ts";
import { marksOf } from "../../features/marks/marks.ts";
import { expiryLabel, percent } from "../format.ts";
import { marksCaption, marksTable } from "../marks.ts";
import { card, type Html, SHIPPED_TOOLS, table } from "./parts.ts";

function eventsLine({ events = [], volType }: Calibration): Html {
  const items = events.map(({ name = "An event", date, move, isImplied }) => {
    const size = volType === "normal" ? move?.toPrecision(3) : percent(move, 1);
    return `${name}, ${expiryLabel(date)}: ${move === undefined ? "no size" : `${isImplied ? "an implied" : "a"} move of ${size}`}.`;
  });
  return items.length > 0 ? html`<p class="caption after">${items.join(" ")}</p>` : html``;
}

export async function marks(calibration: Calibration): Promise<Html | undefined> {
  try {
    const found = await marksOf(calibration, {}, SHIPPED_TOOLS);
    // The page lists the calibration's own warnings already.
    const doubts = found.warnings.flatMap(({ code, message }) =>
      calibration.warnings.some((own) => own.code === code) ? [] : html`<p class="caption after">${message}.</p>`,
    );
    return card("Marks", marksCaption(found), [table(marksTable(found)), eventsLine(calibration), ...doubts]);
  } catch (error) {
    // A calibration that has no forward between its expiries still has the rest of its report.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
