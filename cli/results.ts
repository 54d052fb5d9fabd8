// The commands that look at what a service holds.

import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import type { DataTable } from "../shared/core/tables/data-table.ts";
import type { Calibration } from "../shared/features/calibrations/schemas.ts";
import type { Dataset } from "../shared/features/datasets/schemas.ts";
import type { DiscoverySummary } from "../shared/features/discoveries/schemas.ts";
import type { Snapshot } from "../shared/features/nightly/schemas.ts";
import type { Job } from "../shared/platform/jobs/schemas.ts";
import type { Page } from "../shared/platform/requests/schemas.ts";
import { count, figure, percent, underlyingName, volUnit } from "../shared/views/format.ts";
import type { Warning } from "../shared/warnings/catalogue.ts";
import { EXIT, Failure, fileFailure, warningLine } from "./failure.ts";
import { callService, fetchReport } from "./remote.ts";
import { type ServiceOptions, serviceCommand, show } from "./service-command.ts";
import { tablePath, writeTables } from "./table-file.ts";

/** A command that lists the newest items at /v1/NAME. Its arguments are the list's filters. */
function listCommand<Item>(name: string, filters: string[], columns: Record<string, (item: Item) => string>): Command {
  const command = serviceCommand(name, `list the newest ${name}`).option("--limit <count>", "at most 100", "20");
  for (const filter of filters) command.argument(`[${filter}]`);
  return command.action(async () => {
    const options = command.opts<ServiceOptions & { limit: string }>();
    const query = new URLSearchParams([
      ["limit", options.limit],
      ...command.args.map((value, i) => [filters[i], value]),
    ]);
    const page = await callService<Page<Item>>(options.url, `/v1/${name}?${query}`);
    const rows = page.data.map((item) => Object.values(columns).map((cell) => cell(item)));
    await show(page, options, [
      { head: Object.keys(columns), rows },
      `${rows.length} listed${page.nextCursor ? ", of more" : ""}.`,
      ...(page.warnings ?? []).map(warningLine),
    ]);
  });
}

const calibrations = listCommand<Calibration>("calibrations", ["underlying", "model"], {
  Id: ({ id }) => id as string,
  Underlying: underlyingName,
  Model: ({ model }) => model,
  "As of": ({ asOf }) => asOf,
  Path: ({ path, whatIf }) => (whatIf ? `${path}, what-if` : path),
  RMSE: (calibration) => volUnit(calibration).text(calibration.fit.rmse),
});

const markets = listCommand<Snapshot>("markets", ["underlying"], {
  Id: ({ id }) => id,
  Underlying: underlyingName,
  "As of": ({ asOf }) => asOf,
  "Usable quotes": ({ quotesUsable }) => String(quotesUsable),
});

const datasets = listCommand<Dataset>("datasets", [], {
  Id: ({ id }) => id,
  Name: ({ name = "" }) => name,
  Status: ({ status }) => status,
  Rows: ({ rows }) => count(rows),
  Columns: ({ columns }) => String(columns.length),
});

const discoveries = listCommand<DiscoverySummary>("discoveries", [], {
  Id: ({ id }) => id,
  Objective: ({ objective }) => objective.kind,
  Evolved: ({ evolve }) => evolve.kind,
  "Sealed score": ({ scoreName, sealed }) => `${scoreName} ${figure(sealed[scoreName], 4)}`,
  Significant: ({ isSignificant }) => (isSignificant ? "yes" : "no"),
});

const jobs = listCommand<Job>("jobs", [], {
  Id: ({ id }) => id,
  Kind: ({ kind }) => kind,
  Submitted: ({ createdAt }) => createdAt,
  Status: ({ status }) => status,
  Done: ({ progress }) => percent(progress),
});

const cancel = serviceCommand("cancel", "cancel a job")
  .argument("<id>")
  .action(async (id: string, options: ServiceOptions) => {
    const job = await callService<Job>(options.url, `/v1/jobs/${encodeURIComponent(id)}/cancel`, undefined, "POST");
    await show(job, options, [`${job.id}: ${job.status}.`]);
  });

/** By the prefix of an id. */
const DELETABLE = new Map([
  ["cal", "calibrations"],
  ["mkt", "markets"],
  ["data", "datasets"],
  ["dis", "discoveries"],
  ["com", "combinations"],
]);

const remove = serviceCommand("delete", "delete calibrations, markets, datasets, discoveries or combinations")
  .argument("<ids...>", "a market takes its nightly calibrations with it")
  .action(async (ids: string[], options: ServiceOptions) => {
    const paths = ids.map((id) => {
      const collection = DELETABLE.get(id.split("_")[0]);
      if (collection) return `/v1/${collection}/${encodeURIComponent(id)}`;
      throw new Failure(`${id} is not the id of a calibration, market, dataset, discovery or combination`, EXIT.usage);
    });
    for (const path of paths) {
      const reply = await callService<{ id: string; deletedCalibrations?: string[] }>(
        options.url,
        path,
        undefined,
        "DELETE",
      );
      await show(reply, options, [`Deleted ${[reply.id, ...(reply.deletedCalibrations ?? [])].join(", ")}.`]);
    }
  });

const report = serviceCommand("report", "write the report of a stored calibration or discovery")
  .argument("<id>")
  .argument("[file]", "by default, ID.html")
  .action(async (id: string, named: string | undefined, options: ServiceOptions) => {
    const [page, file] = [await fetchReport(options.url, id), named ?? `${id}.html`];
    await writeFile(file, page).catch(fileFailure);
    await show({ file }, options, [`Wrote ${file}.`]);
  });

const tables = serviceCommand("tables", "write the tables of a stored calibration, or of a priced book's job")
  .argument("<id>")
  .argument("<file>", "an .xlsx for every table, or a .csv for one", tablePath)
  .option("--table <name>", "the one to write, such as marks, grid, quotes, trades or ladder")
  .action(async (id: string, file: string, options: ServiceOptions & { table?: string }) => {
    const query = new URLSearchParams({ format: "json", ...(options.table && { sheet: options.table }) });
    const path = `/v1/${id.startsWith("job_") ? "jobs" : "calibrations"}/${encodeURIComponent(id)}/table?${query}`;
    const reply = await callService<{ tables: DataTable[]; warnings?: Warning[] }>(options.url, path);
    await writeTables(file, reply.tables);
    await show({ file }, options, [`Wrote ${file}.`, ...(reply.warnings ?? []).map(warningLine)]);
  });

export const resultCommands: Command[] = [
  calibrations,
  report,
  tables,
  markets,
  datasets,
  discoveries,
  jobs,
  cancel,
  remove,
];
