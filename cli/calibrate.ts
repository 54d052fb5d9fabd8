import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { Command } from "commander";
import type { Calibration } from "../shared/contract/calibration.ts";
import { EXIT, Failure } from "./failure.ts";
import { assignments, parametersOf, withMarketOptions } from "./market-options.ts";
import { callService, urlOption } from "./remote.ts";

export type OutputOptions = { json?: boolean; report?: string };

const EXAMPLES = `
Examples:
  smilefit calibrate quotes.csv --model heston
  smilefit calibrate aapl.csv --model bates --exercise american --rate 0.04 --report aapl.html
  smilefit calibrate market.json --model heston --fix kappa=2 --json`;

async function calibrateHere(request: Record<string, unknown>): Promise<Calibration> {
  const { calibrateAlone } = await import("./alone.ts");
  return calibrateAlone(request);
}

/** Prints a calibration, and writes its report if asked. */
export async function showCalibration(calibration: Calibration, { json, report }: OutputOptions): Promise<void> {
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
    .option("-m, --model <name>", "such as heston, bates, merton or black-scholes; needed unless the file is a request")
    .option("--json", "print the API's reply instead of tables")
    .option("--report <file>", "also write a self-contained HTML report")
    .addOption(urlOption())
    .option("--weighting <kind>", "uniform, spread or vega (default: spread where there are bids and asks)")
    .option("--fix <name=value>", "hold a parameter, such as kappa=2 (repeatable)", assignments("fixed.")),
)
  .addHelpText("after", EXAMPLES)
  .action(async (file: string, options: OutputOptions & { url?: string }) => {
    if (options.report !== undefined && resolve(options.report) === resolve(file)) {
      throw new Failure("The report would overwrite the chain: give --report another name", EXIT.usage);
    }
    const { readRequest } = await import("./read-request.ts");
    const request = await readRequest(file, parametersOf(options, ["model", "weighting", "fix"]));
    if (request.model === undefined) throw new Failure("Name a model, such as --model heston", EXIT.usage);
    if (options.report !== undefined) request.detail = "quotes";
    const calibration = options.url
      ? await callService<Calibration>(options.url, "/v1/calibrations", request)
      : await calibrateHere(request);
    await showCalibration(calibration, options);
  });
