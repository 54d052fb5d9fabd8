import { basename } from "node:path";
import type { Command } from "commander";
import type { Backfill } from "../shared/features/backfills/schemas.ts";
import type { Dataset } from "../shared/features/datasets/schemas.ts";
import type { NightlyCalibration } from "../shared/features/nightly/schemas.ts";
import { count, type TextTable, underlyingName, volUnit } from "../shared/views/format.ts";
import type { WarningCode } from "../shared/warnings/catalogue.ts";
import { EXIT, Failure, warningLine } from "./failure.ts";
import { runThere } from "./follow.ts";
import { parametersOf, withMarketFlags, withRangeOptions } from "./market-options.ts";
import { type ServiceOptions, serviceCommand, show } from "./service-command.ts";
import { interruptible } from "./signals.ts";

/** More would scroll the summary away. --json has them all. */
const MOST_LINES = 40;

/** Sends the files as raw datasets, which are deleted again however `use` ends. */
async function withDatasets<Result>(
  files: readonly string[],
  url: string,
  use: (ids: string[]) => Promise<Result>,
): Promise<Result> {
  const { storeFile, there } = await import("./dataset-file.ts");
  const [service, ids] = [there(url), [] as string[]];
  function noted(dataset: Dataset): Dataset {
    ids.push(dataset.id);
    return dataset;
  }
  async function cleanUp(): Promise<void> {
    for (const id of ids.splice(0)) await service.delete(id).catch(() => {});
  }
  async function sendAndUse(): Promise<Result> {
    for (const file of files) {
      const query = { name: basename(file).slice(0, 200), raw: "true" };
      await storeFile(file, query, { ...service, create: (...first) => service.create(...first).then(noted) });
    }
    return use(ids);
  }
  return interruptible(sendAndUse(), cleanUp).finally(cleanUp);
}

async function summaryTable(calibrations: readonly NightlyCalibration[]): Promise<TextTable> {
  const { groupBy } = await import("../shared/core/numerics/lists.ts");
  const { median } = await import("../shared/core/numerics/statistics.ts");
  const rows = [...groupBy(calibrations, underlyingName)].map(([name, days]) => {
    const worst = days.reduce((a, b) => (b.rmse > a.rmse ? b : a));
    const { text, name: unit } = volUnit(worst);
    const span = [days[0].asOf, days[days.length - 1].asOf];
    return [
      name,
      count(days.length),
      ...span,
      text(median(days.map(({ rmse }) => rmse))),
      text(worst.rmse),
      unit,
      worst.id,
    ];
  });
  return { head: ["Underlying", "Days", "From", "To", "Median RMSE", "Worst", "In", "Id of the worst"], rows };
}

/** One line for each code among the calibrations' warnings. */
async function fitWarningLines(calibrations: readonly NightlyCalibration[]): Promise<string[]> {
  const { groupBy } = await import("../shared/core/numerics/lists.ts");
  const { WARNINGS } = await import("../shared/warnings/catalogue.ts");
  const found = calibrations.flatMap((day) => [...new Set(day.warnings)].map((code) => ({ code, day })));
  return [...groupBy(found, ({ code }) => code as WarningCode)].map(([code, some]) => {
    const { day } = some[0];
    const where = `In ${count(some.length)} of ${count(calibrations.length)} calibrations, such as ${underlyingName(day)} ${day.asOf}`;
    return warningLine({ code, message: `${where}. ${WARNINGS[code] ?? ""}` });
  });
}

async function backfill(files: string[], options: ServiceOptions): Promise<void> {
  const { fileParameters } = await import("../shared/features/markets/file-request.ts");
  const { withCarryFiles } = await import("./read-request.ts");
  const request = await withCarryFiles(parametersOf(options, ["model", "weighting"]), options, (parameters) => {
    const { options: reading, stated, fields } = fileParameters(parameters);
    return { ...fields, market: stated, reading };
  });
  if (files.filter((file) => file === "-").length > 1) throw new Failure("Give - only once", EXIT.usage);
  // A slip in the options is found before the files are sent.
  const { BackfillRequestSchema } = await import("../shared/features/backfills/schemas.ts");
  (await import("../shared/platform/requests/parse.ts")).parse(BackfillRequestSchema, { ...request, file: "" });
  const result = await withDatasets(files, options.url, (datasetIds) =>
    runThere<Backfill>(options.url, "backfills", { ...request, datasetIds }),
  );
  const { calibrations, skipped, warnings = [] } = result;
  const { head, rows } = await summaryTable(calibrations);
  const replaced = calibrations.filter((each) => each.replaced).length;
  await show(result, options, [
    { head, rows: rows.slice(0, MOST_LINES) },
    ...skipped
      .slice(0, MOST_LINES)
      .map(
        (each) => `Skipped ${[underlyingName(each), each.asOf].filter(Boolean).join(" ") || each.file}: ${each.detail}`,
      ),
    ...(await fitWarningLines(calibrations)),
    ...warnings.map(warningLine),
    ...(Math.max(rows.length, skipped.length) > MOST_LINES
      ? [`Only the first ${MOST_LINES} are shown: --json has all.`]
      : []),
    `${count(calibrations.length)} calibrated${replaced ? `, ${count(replaced)} of them in place of earlier results` : ""}, ${count(skipped.length)} skipped.`,
  ]);
  if (skipped.length > 0) process.exitCode = EXIT.refused;
}

export const backfillCommand: Command = withRangeOptions(
  withMarketFlags(
    serviceCommand("backfill", "calibrate every day in files, into history; it exits with 1 if anything is skipped")
      .argument("<files...>", "files of markets, of any size; plain or gzip; - for standard input")
      .requiredOption("--model <name>", "such as heston")
      .option("--weighting <kind>", "uniform, spread or vega"),
  ),
).action(backfill);
