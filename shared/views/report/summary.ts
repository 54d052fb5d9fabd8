import { html } from "hono/html";
import type { Calibration } from "../../features/calibrations/schemas.ts";
import { MODELS } from "../../quant/models/registry.ts";
import { count, expiryLabel, expiryTable, figure, parameterTables, percent, volUnit } from "../format.ts";
import { banner, card, type Html, table } from "./parts.ts";

export function headline(calibration: Calibration): Html {
  const { underlying, model, asOf, spot, fit, weighting, solver, computeMs } = calibration;
  const unit = volUnit(calibration);
  const tiles = [
    [unit.text(fit.rmse), `RMSE, ${unit.name}`],
    [unit.text(fit.maxError), `worst error, ${unit.name}`],
    ...(fit.withinSpread === undefined ? [] : [[percent(fit.withinSpread), "inside the spread"]]),
    [count(fit.quotesUsed), `quotes on ${fit.byExpiry.length} ${fit.byExpiry.length === 1 ? "expiry" : "expiries"}`],
    [`${figure(computeMs, 3)} ms`, `to fit: ${solver.stop}`],
  ];
  const line = `As of ${expiryLabel(asOf)}${spot === undefined ? "" : ` · spot ${figure(spot, 7)}`} · ${weighting} weights`;
  return banner(underlying, model, line, tiles);
}

export function warnings({ warnings: all }: Pick<Calibration, "warnings">, title = "Warnings"): Html | undefined {
  if (all.length === 0) return undefined;
  const items = all.map(({ code, message }) => html`<li><code>${code}</code> ${message}</li>`);
  return html`<section class="full warnings"><h2>${title}</h2><ul>${items}</ul></section>`;
}

export function parameters(calibration: Calibration): Html {
  const tables = parameterTables(calibration);
  const indicators = Object.entries(calibration.indicators ?? {}).map(
    ([name, value]) => html`<p class="caption after">${name}: ${figure(value, 3)}</p>`,
  );
  const hasLists = MODELS[calibration.model].termStructure?.lists !== undefined;
  const width = tables.some(({ head }) => head.length > 4) ? "full" : "half";
  return card(
    "Parameters",
    hasLists
      ? "A list is shown by its length and its range. The JSON has every value, with its standard error."
      : "A standard error shows how firmly the quotes hold a parameter.",
    [...tables.map((each) => table(each)), ...indicators],
    width,
  );
}

export function fitByExpiry(calibration: Calibration): Html {
  const caption = `The carry that was used, and the errors in ${volUnit(calibration).name}.`;
  return card("By expiry", caption, table(expiryTable(calibration)));
}
