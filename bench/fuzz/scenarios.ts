// What the fuzzer does with an input in several steps, and what must hold at the end.
import { isDeepStrictEqual } from "node:util";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { compileFormula } from "../../shared/core/expressions/formula.ts";
import { ANY_NAME, parseExpression } from "../../shared/core/expressions/parse.ts";
import { printExpression } from "../../shared/core/expressions/print.ts";
import type { Random } from "../../shared/core/numerics/random.ts";
import { quantile } from "../../shared/core/numerics/statistics.ts";
import { InputError } from "../../shared/errors.ts";
import type { Calibration } from "../../shared/features/calibrations/schemas.ts";
import { type CheckedApi, Refusal } from "../support/checked-api.ts";
import type { Mutator } from "../support/mutations.ts";
import { BLOCKS, example, tradingOn, workbookOf } from "../support/samples.ts";
import { FX, LONG_SIGNALS, RETURNS, ROW_FILES, TICKS, UPLOAD_QUERIES } from "./seeds.ts";

/** Fits a file, and reads the calibration in one of the ways that users do. */
export async function fitAndRead(
  { call }: CheckedApi,
  random: Random,
  file: string | Uint8Array,
  query = "",
): Promise<void> {
  const model = random.pick(["black-scholes", "sabr", "svi", "heston", "local-vol"]);
  const { id } = await call<Calibration>(`/v1/calibrations?model=${model}${query}`, file);
  await call(`/v1/calibrations/${id}/${random.pick(["marks", "quotes", "table?sheet=grid", "table?sheet=expiries"])}`);
}

/** One part of a workbook's XML is mutated. */
export async function mutatedWorkbook(mutate: Mutator, random: Random): Promise<Uint8Array> {
  const parts = unzipSync(await workbookOf(random.pick([FX, BLOCKS])));
  const name = random.pick(Object.keys(parts).filter((each) => /sheet\d|Strings|workbook|styles/.test(each)));
  return zipSync({ ...parts, [name]: strToU8(mutate.text(strFromU8(parts[name]))) });
}

export async function upload({ call }: CheckedApi, table: string, query = ""): Promise<string> {
  return (await call<{ id: string }>(`/v1/datasets?${query}`, table)).id;
}

/** Cuts a file between lines, and sends the later parts in any order. */
export async function uploadInParts(api: CheckedApi, table: string, query: string, random: Random): Promise<string> {
  const lines = table.split(/(?<=\n)/);
  const cuts = [0, ...[1, 2, 3].map(() => 2 + random.below(lines.length)).sort((a, b) => a - b)];
  const [first, ...rest] = cuts.map((cut, i) => lines.slice(cut, cuts[i + 1]).join("")).filter(Boolean);
  const id = await upload(api, first ?? "", `more=true&${query}`);
  for (const i of random.permutation(rest.length)) await api.call(`/v1/datasets/${id}/parts/${i + 2}`, rest[i], "PUT");
  await api.call(`/v1/datasets/${id}/completion`, { parts: rest.length + 1 });
  return id;
}

/** The first part alone settles which columns are kept. If they are those of the whole table, so must the rows be. */
export async function compareParts(api: CheckedApi, { text }: Mutator, random: Random): Promise<void> {
  const [table, query] = [text(RETURNS, TICKS, example("discovery/signals.csv", 60)), random.pick(UPLOAD_QUERIES)];
  const rowsOf = async (id: string): Promise<string[]> =>
    (await api.call<string>(`/v1/datasets/${id}/rows?format=csv`)).split("\n");
  const inParts = await rowsOf(await uploadInParts(api, table, query, random));
  const whole = await rowsOf(await upload(api, table, query));
  if (inParts[0] === whole[0] && !isDeepStrictEqual(inParts, whole)) throw new Error("The parts gave other rows");
}

async function discoverOn({ job }: CheckedApi, datasetId: string, request: object): Promise<string> {
  return (await job<{ id: string }>("discoveries", { ...request, datasetId, budgetSeconds: 0.01 })).result.id;
}

export async function discover(api: CheckedApi, table: string, request: object): Promise<void> {
  const datasetId = await upload(api, table);
  const id = await discoverOn(api, datasetId, request);
  await api.call(`/v1/discoveries/${id}/predictions`, { datasetId });
  await api.call(`/v1/discoveries/${id}/report`);
}

/** Either the table that it is fitted on is mutated, or the one that it is applied to, or the rows that are asked for. */
export async function combine(api: CheckedApi, { text, request }: Mutator, random: Random): Promise<void> {
  const mutated = random.pick(["fitted", "applied", "rows"]);
  const datasetId = await upload(api, mutated === "fitted" ? text(LONG_SIGNALS) : LONG_SIGNALS);
  const discoveryIds = [];
  for (const input of ["flow", random.pick(["flow", "sentiment", "price", "lag(spread, 9)"])])
    discoveryIds.push(await discoverOn(api, datasetId, tradingOn(input)));
  const { id } = await api.call<{ id: string }>("/v1/combinations", { discoveryIds });
  await api.call(`/v1/combinations/${id}/predictions`, {
    datasetId: mutated === "applied" ? await upload(api, text(example("discovery/signals.csv", 15))) : datasetId,
    ...(mutated === "rows" && request({ from: 20, to: 100 })),
  });
}

export async function readExpression(text: string): Promise<void> {
  try {
    compileFormula(text, ["x", "y"])([0.5, 2]);
  } catch (error) {
    throw error instanceof InputError ? new Refusal({ code: error.code, detail: error.message }) : error;
  }
  const tree = parseExpression(text, ANY_NAME);
  if (!isDeepStrictEqual(parseExpression(printExpression(tree), ANY_NAME), tree))
    throw new Error(`${text} is printed as another expression`);
}

/** As a share of a vol or a forward. */
const NOTICEABLE = 0.02;

/** One wrong number in a row may spoil its own expiry. If it moves most of the others too, the reply must say something new. */
export async function confineWrongNumber({ call }: CheckedApi, { number }: Mutator, random: Random): Promise<void> {
  const [file, query, head] = random.pick(ROW_FILES);
  const lines = file.trimEnd().split("\n");
  const row = head + random.below(lines.length - head);
  const wrong = number(lines[row]);
  const calibrated = (text: string): Promise<Calibration> =>
    call(`/v1/calibrations?model=sabr&store=false${query}`, text);
  const [before, after] = [await calibrated(file), await calibrated(lines.with(row, wrong).join("\n"))];
  const figuresAt = ({ forwards, quotes = [] }: Calibration, expiry: unknown): number[] => [
    forwards.find((each) => each.expiry === expiry)?.forward ?? 0,
    quantile(
      quotes.flatMap((quote) => (quote.expiry === expiry ? quote.marketVol : [])),
      0.5,
    ),
  ];
  const moved = before.forwards.filter(({ expiry }) =>
    figuresAt(before, expiry).some((figure, i) => !(Math.abs(figuresAt(after, expiry)[i] / figure - 1) < NOTICEABLE)),
  );
  const isWarned = after.warnings.some(({ code }) => before.warnings.every((other) => other.code !== code));
  if (moved.length > 1 && !isWarned)
    throw new Error(`${wrong}, for ${lines[row]}, moved ${moved.length} expiries with no warning`);
}
