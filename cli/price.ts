import { Command } from "commander";
import type { Simulation } from "../shared/features/pricing/book-result-schemas.ts";
import { figure, type TextTable } from "../shared/views/format.ts";
import { EXIT, Failure, warningLine } from "./failure.ts";
import { runThere } from "./follow.ts";
import { urlOption } from "./options.ts";
import { show } from "./service-command.ts";

const EXAMPLES = `
The file is the body of POST /v1/jobs/prices. Examples:
  smilefit price book.json
  smilefit price book.json --target-error 0.001 --greeks --json`;

interface Options {
  calibration?: string;
  paths?: number;
  targetError?: number;
  seed?: number;
  greeks?: boolean;
  json?: boolean;
  url?: string;
}

type Written = { model?: string; instruments: { kind: string; id?: string }[] };

function tableOf({ prices }: Simulation, { instruments }: Written): TextTable {
  const greeks = (["delta", "gamma", "vega"] as const).filter((name) => prices[0][name]);
  const shown = (value: number, error: number): string => `${figure(value, 7)} ± ${figure(error, 2)}`;
  return {
    head: ["Instrument", "Kind", "Price", ...greeks],
    rows: prices.map((row, index) => [
      row.id ?? String(index),
      instruments[index].kind,
      shown(row.price, row.standardError),
      ...greeks.flatMap((name) => (row[name] ? shown(row[name].value, row[name].standardError) : [])),
    ]),
  };
}

export const priceCommand = new Command("price")
  .description("price a book by Monte Carlo on every core; no server is needed")
  .argument("<file>", "a JSON request, or - for standard input")
  .option("--calibration <id>", "price with a stored calibration, in place of the file's model and that model's market")
  .option("--paths <count>", "run this many paths", Number)
  .option("--target-error <amount>", "run until no standard error is larger", Number)
  .option("--seed <number>", "choose the random numbers", Number)
  .option("--greeks", "also give delta, gamma and vega")
  .option("--json", "print the job's result instead of a table")
  .addOption(urlOption())
  .addHelpText("after", EXAMPLES)
  .action(async (file: string, { json, url, calibration, ...flags }: Options) => {
    const [{ readText }, { parseJson }] = await Promise.all([
      import("./read-request.ts"),
      import("../shared/platform/requests/request-text.ts"),
    ]);
    const written = parseJson(await readText(file)) as Written;
    if (!written?.instruments) throw new Failure('A book is an object with a list: {"instruments": […]}', EXIT.refused);
    // Either way of ending the run, given here, replaces the file's.
    const setsSize = flags.paths !== undefined || flags.targetError !== undefined;
    const ownModel = written.model !== undefined && { model: undefined, parameters: undefined, market: undefined };
    const source = calibration && { calibrationId: calibration, ...ownModel };
    const request = { ...written, ...source, ...(setsSize && { paths: undefined, targetError: undefined }), ...flags };
    const result = url
      ? await runThere<Simulation>(url, "prices", request)
      : await (await import("./job-alone.ts")).runAlone<Simulation>("prices", request);
    const vega = result.prices[0].vega
      ? " Vega is per 1.00 of the model's own vol, such as √v0, not of implied vol."
      : "";
    await show(result, { json }, [
      tableOf(result, written),
      `${result.paths} paths of ${result.steps} steps; ± is one standard error.${vega}`,
      ...result.warnings.map(warningLine),
    ]);
  });
