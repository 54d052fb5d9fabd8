import type { Command } from "commander";
import { figure, volPoints } from "../functions/api/report/format.ts";
import type { Page } from "../shared/contract/common.ts";
import type { HistoryPoint } from "../shared/contract/history.ts";
import type { Recalibration, Schedule, Snapshot } from "../shared/contract/nightly.ts";
import { runThere } from "./follow.ts";
import { parametersOf, withMarketOptions } from "./market-options.ts";
import { callService } from "./remote.ts";
import { type ServiceOptions, serviceCommand, show } from "./service-command.ts";

async function allPages<Item>(url: string, path: string, query: Record<string, string>): Promise<Item[]> {
  const items: Item[] = [];
  for (const parameters = new URLSearchParams(query); ; ) {
    const { data, nextCursor } = await callService<Page<Item>>(url, `${path}?${parameters}`);
    items.push(...data);
    if (!nextCursor) return items;
    parameters.set("cursor", nextCursor);
  }
}

const schedulePath = (underlying: string): string => `/v1/schedules/${encodeURIComponent(underlying)}`;

const store = withMarketOptions(serviceCommand("store", "store a market for the nightly run")).action(
  async (file: string, options: ServiceOptions) => {
    const { market } = await (await import("./read-request.ts")).readRequest(file, parametersOf(options));
    const stored = await callService<Snapshot>(options.url, "/v1/markets", market);
    await show(stored, options, [
      `Stored ${stored.underlying} as of ${stored.asOf}: ${stored.quotesUsable} usable quotes, ${stored.quotesExcluded} left out.`,
      ...stored.warnings.map(({ code, message }) => `Warning (${code}): ${message}`),
    ]);
  },
);

const enrol = serviceCommand("enrol", "calibrate an underlying every night")
  .argument("<underlying>", "spelt as in its markets")
  .argument("<models...>", "such as heston svi")
  .option("--weighting <kind>", "uniform, spread or vega")
  .action(async (underlying: string, models: string[], options: ServiceOptions & { weighting?: string }) => {
    const reply = await callService(
      options.url,
      schedulePath(underlying),
      { models, weighting: options.weighting },
      "PUT",
    );
    await show(reply, options, [`${underlying} is enrolled for ${models.join(", ")}.`]);
  });

const withdraw = serviceCommand("withdraw", "take an underlying out of the nightly run")
  .argument("<underlying>")
  .action(async (underlying: string, options: ServiceOptions) => {
    const reply = await callService(options.url, schedulePath(underlying), undefined, "DELETE");
    await show(reply, options, [`${underlying} is withdrawn. Its markets and calibrations stay.`]);
  });

const schedules = serviceCommand("schedules", "list the enrolled underlyings").action(
  async (options: ServiceOptions) => {
    const data = await allPages<Schedule>(options.url, "/v1/schedules", { limit: "100" });
    const rows = data.map(({ underlying, models, weighting = "default" }) => [
      underlying,
      models.join(", "),
      weighting,
    ]);
    await show({ data }, options, [{ head: ["Underlying", "Models", "Weighting"], rows }, `${data.length} enrolled.`]);
  },
);

const nightly = serviceCommand("nightly", "start a night's run by hand, and wait for it")
  .argument("<date>", "such as 2026-06-01")
  .action(async (asOf: string, options: ServiceOptions) => {
    const night = await runThere<Recalibration>(options.url, "recalibrations", { asOf });
    await show(night, options, [
      {
        head: ["Underlying", "Model", "RMSE", "Id", "Warnings"],
        rows: night.calibrations.map((c) => [c.underlying, c.model, volPoints(c.rmse), c.id, c.warnings.join(", ")]),
      },
      ...night.skipped.map(({ underlying, model, detail }) => `Skipped ${underlying} ${model}: ${detail}`),
      ...night.unusual.map(
        (move) =>
          `Unusual: ${move.underlying} ${move.model} ${move.name} went from ${figure(move.from, 3)} to ${figure(move.to, 3)}`,
      ),
      `${night.calibrations.length} calibrated, ${night.skipped.length} skipped.`,
    ]);
  });

const history = serviceCommand("history", "print all of an underlying's parameters as CSV, newest first")
  .argument("<underlying>")
  .argument("<model>")
  .option("--nightly", "only those of the nightly run")
  .action(async (underlying: string, model: string, options: ServiceOptions & { nightly?: boolean }) => {
    const query = { underlying, model, source: options.nightly ? "nightly" : "all" };
    const data = await allPages<HistoryPoint>(options.url, "/v1/history", query);
    if (options.json) return console.log(JSON.stringify({ data }));
    const { historyCsv } = await import("../shared/service/history-csv.ts");
    process.stdout.write(historyCsv(underlying, model, data));
  });

export const nightlyCommands: Command[] = [store, enrol, withdraw, schedules, nightly, history];
