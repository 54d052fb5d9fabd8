import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import type { DataTable } from "../shared/core/tables/data-table.ts";
import type { Calibration } from "../shared/features/calibrations/schemas.ts";
import { EXIT, Failure, fileFailure, printable, warningLine } from "./failure.ts";
import { type FitOptions, fitted, withFitOptions } from "./fit.ts";
import { assignments, inputsOf } from "./market-options.ts";
import { fetchReport } from "./remote.ts";
import { withOut, writeTables } from "./table-file.ts";

const EXAMPLES = `
Examples:
  smilefit calibrate quotes.csv --model heston
  smilefit calibrate aapl.csv --model bates --exercise american --rate 0.04 --report aapl.html
  smilefit calibrate quotes.csv --model local-vol --out surface.xlsx
  smilefit calibrate quotes.csv --model bates --global --store
  smilefit calibrate calls.csv puts.csv --model svi --rate-curve sofr.csv --dividends dividends.csv
  smilefit calibrate market.json --model heston --fix kappa=2 --json`;

interface Options extends FitOptions {
  json?: boolean;
  report?: string;
  out?: string;
  table?: string;
  store?: boolean;
  whatIf?: boolean;
}

async function reportOf(calibration: Calibration, url?: string): Promise<string> {
  if (url && calibration.id) return fetchReport(url, calibration.id);
  const [{ renderReport }, { transientServices }] = await Promise.all([
    import("../shared/views/report/page.ts"),
    import("../shared/features/transient-services.ts"),
  ]);
  return renderReport(calibration, transientServices());
}

async function tablesOf(calibration: Calibration, only?: string): Promise<DataTable[]> {
  const [{ calibrationTables }, { transientServices }] = await Promise.all([
    import("../shared/views/tables/workbook.ts"),
    import("../shared/features/transient-services.ts"),
  ]);
  const { tables, warnings } = await calibrationTables(calibration, transientServices(), only);
  for (const warning of warnings)
    if (!calibration.warnings.some(({ code }) => code === warning.code)) console.error(printable(warningLine(warning)));
  return tables;
}

function once(model: string, earlier?: string): string {
  if (earlier) throw new InvalidArgumentError("Give one model. `smilefit compare` fits several.");
  return model;
}

export const calibrateCommand = withFitOptions(
  withOut(new Command("calibrate"), "also write every table to an .xlsx, or one to a .csv")
    .option("--table <name>", "the one table that --out writes, such as marks, grid or quotes")
    .description("fit a model to the option chain in a file; no server is needed")
    .option(
      "-m, --model <name>",
      "such as heston, bates, svi or rough-bergomi; needed unless the file is a request",
      once,
    )
    .option("--store", "keep it, for price --calibration or --set previous=ID")
    .option("--what-if", "its market is a scenario: keep it off the history's line")
    .option("--json", "print the API's reply instead of tables")
    .option("--report <file>", "also write a self-contained HTML report")
    .option("--fix <name=value>", "hold a parameter, such as kappa=2 (repeatable)", assignments("fixed.")),
)
  .addHelpText("after", EXAMPLES)
  .action(async (files: string[], options: Options) => {
    if (
      inputsOf(files, options).some((file) => options.report !== undefined && resolve(options.report) === resolve(file))
    ) {
      throw new Failure("The report would overwrite the chain: give --report another name", EXIT.usage);
    }
    const { readRequest } = await import("./read-request.ts");
    const request = await readRequest(files, options, ["model", "weighting", "fix"]);
    if (request.model === undefined) throw new Failure("Name a model, such as --model heston", EXIT.usage);
    if ((options.report ?? options.out) !== undefined) request.detail = "quotes";
    if (options.store) request.store = true;
    if (options.whatIf) request.whatIf = true;
    const calibration = await fitted(request, options);
    console.log(
      options.json ? JSON.stringify(calibration) : (await import("./calibration-text.ts")).calibrationText(calibration),
    );
    if (options.report !== undefined)
      await writeFile(options.report, await reportOf(calibration, options.url)).catch(fileFailure);
    if (options.out !== undefined) await writeTables(options.out, await tablesOf(calibration, options.table));
  });
