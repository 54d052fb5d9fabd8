import { Command, Option } from "commander";
import { InputError } from "../shared/errors.ts";
import type { Calibration } from "../shared/features/calibrations/schemas.ts";
import type { Marks, QuoteMarks } from "../shared/features/marks/schemas.ts";
import { EXIT, Failure } from "./failure.ts";
import { type FitOptions, fitted, withFitOptions } from "./fit.ts";
import { inputsOf, type Parameters, parametersOf } from "./market-options.ts";
import { callService } from "./remote.ts";
import { showTable, withOut } from "./table-file.ts";

const EXAMPLES = `
In place of a file, give the id of a stored calibration. Examples:
  smilefit marks quotes.csv
  smilefit marks quotes.csv --model svi --tenors listed --moneyness 0.9,1.1 --csv
  smilefit marks cal_zd3xk2f4bffff5c0e1a9b7d24c38e --quotes --csv`;

/** The model that marks a file, unless another is named. */
const DEFAULT_MODEL = "local-vol";
const CONVENTIONS = ["deltaType", "atmType", "butterfly"];
const QUERY_FIELDS = ["tenors", "deltas", "moneyness", ...CONVENTIONS];

type Query = Record<string, string>;
type Options = FitOptions & Partial<Record<"quotes" | "json" | "csv", boolean>> & { out?: string };

const isStored = (source: string): boolean => /^cal_[0-9a-z]+$/.test(source);

/** The options of the conventions are for the marks, and so are not among these. */
const fitParameters = (options: Options): Parameters =>
  parametersOf({ ...options, ...Object.fromEntries(CONVENTIONS.map((name) => [name, undefined])) }, [
    "model",
    "weighting",
  ]);

/** A file that does not say how its vols by delta are quoted is read in the conventions of the marks. */
async function requestOf(sources: string[], options: Options): Promise<Record<string, unknown>> {
  const [{ readMarketFiles, withCarryFiles }, { anyFileRequest }] = await Promise.all([
    import("./read-request.ts"),
    import("../shared/features/markets/any-file-request.ts"),
  ]);
  const file = await readMarketFiles(sources);
  function read(parameters: Parameters): Record<string, unknown> {
    try {
      return anyFileRequest(file, parameters);
    } catch (error) {
      const asked = error instanceof InputError ? error.errors[0]?.parameter : undefined;
      const answer = Object.entries(marksQuery(options)).find(([name]) => name === asked);
      if (!answer) throw error;
      return read([...parameters, answer]);
    }
  }
  return withCarryFiles(fitParameters(options), options, read);
}

async function calibrationOf(sources: string[], options: Options): Promise<Calibration> {
  const [source] = sources;
  if (isStored(source)) return (await import("../infra/local/calibrate.ts")).storedCalibration(source);
  const request = await requestOf(sources, options);
  return fitted({ model: DEFAULT_MODEL, ...request, detail: options.quotes ? "quotes" : "summary" }, options);
}

/** The marks, and the account of how their file was read. */
async function marksHere(sources: string[], query: Query, options: Options): Promise<[Marks | QuoteMarks, string[]]> {
  const [{ parse }, schemas, { marksOf }, { quoteMarksOf }, { transientServices }, { readingLines }] =
    await Promise.all([
      import("../shared/platform/requests/parse.ts"),
      import("../shared/features/marks/schemas.ts"),
      import("../shared/features/marks/marks.ts"),
      import("../shared/features/marks/quotes.ts"),
      import("../shared/features/transient-services.ts"),
      import("../shared/views/format.ts"),
    ]);
  const asked = parse(schemas.MarksQuerySchema, query);
  const calibration = await calibrationOf(sources, options);
  const marks = options.quotes ? quoteMarksOf(calibration, asked) : marksOf(calibration, asked, transientServices());
  return [await marks, isStored(sources[0]) ? [] : readingLines(calibration.source)];
}

export function withMarksOptions(command: Command): Command {
  return command
    .option("--tenors <list>", "such as 1M,3M,1Y")
    .option("--deltas <list>", "of the puts and calls (default: 0.1,0.25)")
    .option("--moneyness <list>", "strikes over the forward, such as 0.9,1.1")
    .option("--delta-type <type>", "forward, spot, forward-premium or spot-premium (default: the market's, or forward)")
    .option("--atm-type <type>", "forward or delta-neutral (default: the market's, or forward)")
    .option("--butterfly <type>", "smile, or market for the brokers' strangle (default: the market's, or smile)");
}

export function marksQuery(options: object): Query {
  return Object.fromEntries(Object.entries(options).filter(([name]) => QUERY_FIELDS.includes(name)));
}

export const marksCommand = withFitOptions(
  withOut(withMarksOptions(new Command("marks")), "write a .csv or an .xlsx instead of printing a table")
    .description("print vols by tenor and delta, for the chain in a file or a stored calibration; no server is needed")
    .option("-m, --model <name>", `the model to fit to a file (default: ${DEFAULT_MODEL})`)
    .addOption(
      new Option("--quotes", "print each fitted quote, with its model price and delta").conflicts([
        "tenors",
        "deltas",
        "moneyness",
        "atmType",
      ]),
    )
    .addOption(new Option("--csv", "print CSV instead of a table").conflicts(["json", "out"]))
    .option("--json", "print the API's reply instead of a table"),
)
  .addHelpText("after", EXAMPLES)
  .action(async (sources: string[], options: Options) => {
    const [source] = sources;
    if (
      isStored(source) &&
      (options.global || inputsOf(sources, options).length > 1 || fitParameters(options).length > 0)
    )
      throw new Failure("A stored calibration is fitted already: leave out the options of a fit", EXIT.usage);
    const query = marksQuery(options);
    const path = `/v1/calibrations/${source}/${options.quotes ? "quotes" : "marks"}?${new URLSearchParams(query)}`;
    const [reply, notes] =
      options.url && isStored(source)
        ? [await callService<Marks | QuoteMarks>(options.url, path), []]
        : await marksHere(sources, query, options);
    const table =
      "atmType" in reply
        ? (await import("../shared/views/tables/marks.ts")).marksTable(reply)
        : (await import("../shared/views/tables/quotes.ts")).quotesTable(reply);
    await showTable(reply, options, `${reply.model} on ${reply.underlying} as of ${reply.asOf}`, table, notes);
  });
