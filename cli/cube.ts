import { Command, Option } from "commander";
import type { Swaptions } from "../shared/features/swaptions/schemas.ts";
import { assignments, parametersOf, withMarketOptions } from "./market-options.ts";
import { commaList, urlOption } from "./options.ts";
import { callService } from "./remote.ts";
import { showTable, withOut } from "./table-file.ts";

const EXAMPLES = `
A JSON file is the body of POST /v1/swaptions. Examples:
  smilefit cube swaptions.csv
  smilefit cube swaptions.csv --expiries 18M,3Y --tenors 7Y --strikes 0.03,0.035 --prices`;

const USUAL_OFFSETS = [-100, -50, 0, 50, 100];

type Options = Partial<
  Record<"expiries" | "tenors" | "offsets" | "strikes", unknown[]> &
    Record<"prices" | "csv" | "json", boolean> &
    Record<"url" | "out", string>
>;

const words = (text: string): string[] => [...new Set(commaList(text))];
const values = (text: string): unknown[] =>
  words(text).map((item) => (item !== "" && Number.isFinite(Number(item)) ? Number(item) : item));

async function requestOf(files: string[], options: Options): Promise<Record<string, unknown>> {
  const [{ readMarketFiles, withCarryFiles }, { cubeRequest }] = await Promise.all([
    import("./read-request.ts"),
    import("../shared/features/swaptions/file.ts"),
  ]);
  const file = await readMarketFiles(files);
  const request = await withCarryFiles(parametersOf(options, ["model", "fix"]), options, (all) =>
    cubeRequest(file, all),
  );
  const { expiries, tenors, strikes, offsets } = options;
  if (!(expiries ?? tenors ?? strikes ?? offsets) && (request.swaptions ?? request.grid)) return request;
  return {
    ...request,
    swaptions: undefined,
    grid: { expiries, tenors, strikes, offsetsBp: offsets ?? (strikes ? undefined : USUAL_OFFSETS) },
  };
}

export const cubeCommand = withMarketOptions(
  withOut(new Command("cube"), "write every figure to a .csv or an .xlsx")
    .description("fit every tenor of a swaption cube, and print vols or prices anywhere in it; no server is needed")
    .option("--expiries <list>", "such as 3M,18M,5Y (default: those quoted)", values)
    .option("--tenors <list>", "of the swaps, such as 2Y,7Y (default: those quoted)", words)
    .option("--offsets <list>", `in basis points from the forward (default: ${USUAL_OFFSETS})`, values)
    .option("--strikes <list>", "as decimals, such as 0.03,0.035", values)
    .option("--prices", "print each swaption with its price")
    .option("-m, --model <name>", "the model of each tenor (default: sabr)")
    .option("--fix <name=value>", "hold a parameter, such as beta=0.5 (repeatable)", assignments("fixed."))
    .addOption(new Option("--csv", "print every figure as CSV").conflicts(["json", "out"]))
    .option("--json", "print the API's reply instead of a table")
    .addOption(urlOption()),
)
  .addHelpText("after", EXAMPLES)
  .action(async (files: string[], options: Options) => {
    const request = await requestOf(files, options);
    const cube = options.url
      ? await callService<Swaptions>(options.url, "/v1/swaptions", request)
      : await (await import("../infra/local/swaptions.ts")).swaptionsAlone(request);
    const [{ cubeTable, swaptionsTable }, { readingLines }] = await Promise.all([
      import("../shared/views/tables/swaptions.ts"),
      import("../shared/views/format.ts"),
    ]);
    const isList = options.prices || options.csv || options.out || request.swaptions;
    const table = isList ? swaptionsTable(cube) : cubeTable(cube);
    await showTable(cube, options, `${cube.underlying} as of ${cube.asOf}`, table, readingLines(cube.source));
  });
