import { Command } from "commander";
import type { Simulation } from "../shared/contract/simulation.ts";
import { printable } from "./failure.ts";
import { runThere } from "./follow.ts";
import { urlOption } from "./remote.ts";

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

async function tableOf({ prices, paths, steps, warnings }: Simulation, kinds: string[]): Promise<string> {
  const { default: Table } = await import("cli-table3");
  const greeks = (["delta", "gamma", "vega"] as const).filter((name) => prices[0][name]);
  const shown = (value: number, error: number): string => `${value.toPrecision(7)} ± ${error.toPrecision(2)}`;
  const table = new Table({
    head: ["", "instrument", "price", ...greeks],
    style: { head: [], border: [], compact: true },
  });
  prices.forEach((row, index) => {
    const sensitivities = greeks.flatMap((name) => (row[name] ? shown(row[name].value, row[name].standardError) : []));
    table.push([index, printable(kinds[index]), shown(row.price, row.standardError), ...sensitivities]);
  });
  const notes = warnings.map(({ message }) => `Warning: ${printable(message)}`);
  return [table.toString(), `${paths} paths of ${steps} steps; ± is one standard error`, ...notes].join("\n");
}

export const priceCommand = new Command("price")
  .description("price a book by Monte Carlo on every core; no server is needed")
  .argument("<file>", "a JSON request, or - for standard input")
  .option("--calibration <id>", "price with a stored calibration, in place of the file's model and market")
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
      import("../shared/service/file-request.ts"),
    ]);
    const written = parseJson(await readText(file)) as { instruments: { kind: string }[] };
    // Either way of ending the run, given here, replaces the file's.
    const setsSize = flags.paths !== undefined || flags.targetError !== undefined;
    const source = calibration && {
      calibrationId: calibration,
      model: undefined,
      parameters: undefined,
      market: undefined,
    };
    const request = { ...written, ...source, ...(setsSize && { paths: undefined, targetError: undefined }), ...flags };
    const result = url
      ? await runThere<Simulation>(url, "prices", request)
      : await (await import("./job-alone.ts")).runAlone<Simulation>("prices", request);
    console.log(
      json
        ? JSON.stringify(result)
        : await tableOf(
            result,
            written.instruments.map(({ kind }) => kind),
          ),
    );
  });
