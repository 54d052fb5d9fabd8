import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { Command } from "commander";
import type { Calibration } from "../shared/contract/calibration.ts";
import { EXIT, Failure } from "./failure.ts";
import { runThere } from "./follow.ts";
import { assignments, parametersOf, withMarketOptions } from "./market-options.ts";
import { callService, urlOption } from "./remote.ts";

export type OutputOptions = { json?: boolean; report?: string };

const EXAMPLES = `
Examples:
  smilefit calibrate quotes.csv --model heston
  smilefit calibrate aapl.csv --model bates --exercise american --rate 0.04 --report aapl.html
  smilefit calibrate quotes.csv --model bates --global --store
  smilefit calibrate market.json --model heston --fix kappa=2 --json`;

type Options = OutputOptions & { url?: string; global?: boolean; store?: boolean };

async function fitted(request: Record<string, unknown>, { url, global }: Options): Promise<Calibration> {
  if (url) return global ? runThere(url, "calibrations", request) : callService(url, "/v1/calibrations", request);
  if (global) return (await import("./job-alone.ts")).runAlone("calibrations", { store: false, ...request });
  return (await import("../infra/local/calibrate.ts")).calibrateAlone(request);
}

/** Prints a calibration, and writes its report if asked. */
async function showCalibration(calibration: Calibration, { json, report }: OutputOptions): Promise<void> {
  console.log(
    json ? JSON.stringify(calibration) : (await import("./calibration-text.ts")).calibrationText(calibration),
  );
  if (report === undefined) return;
  const [{ renderReport }, { fileFailure }] = await Promise.all([
    import("../functions/api/report/page.ts"),
    import("./read-request.ts"),
  ]);
  await writeFile(report, await renderReport(calibration)).catch(fileFailure);
}

export const calibrateCommand = withMarketOptions(
  new Command("calibrate")
    .description("fit a model to the option chain in a file; no server is needed")
    .option("-m, --model <name>", "such as heston, bates, svi or rough-bergomi; needed unless the file is a request")
    .option("--global", "search globally, as a job on every core; --set optimizer.method=ga changes the method")
    .option("--store", "keep it in the data folder, for price --calibration or --set previous=ID")
    .option("--json", "print the API's reply instead of tables")
    .option("--report <file>", "also write a self-contained HTML report")
    .addOption(urlOption())
    .option("--weighting <kind>", "uniform, spread or vega (default: spread where there are bids and asks)")
    .option("--fix <name=value>", "hold a parameter, such as kappa=2 (repeatable)", assignments("fixed.")),
)
  .addHelpText("after", EXAMPLES)
  .action(async (file: string, options: Options) => {
    if (options.report !== undefined && resolve(options.report) === resolve(file)) {
      throw new Failure("The report would overwrite the chain: give --report another name", EXIT.usage);
    }
    const { readRequest } = await import("./read-request.ts");
    const request = await readRequest(file, parametersOf(options, ["model", "weighting", "fix"]));
    if (request.model === undefined) throw new Failure("Name a model, such as --model heston", EXIT.usage);
    if (options.report !== undefined) request.detail = "quotes";
    if (options.store) request.store = true;
    await showCalibration(await fitted(request, options), options);
  });
