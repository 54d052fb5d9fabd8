import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { inFile } from "../shared/core/tables/cells.ts";
import type { TableFile } from "../shared/core/tables/file.ts";
import { isJson } from "../shared/core/tables/json.ts";
import { anyFileRequest } from "../shared/features/markets/any-file-request.ts";
import { fileParameters } from "../shared/features/markets/file-request.ts";
import { fileOf, MAX_BODY_BYTES, tooLarge } from "../shared/platform/requests/request-text.ts";
import { yearsToEx } from "../shared/quant/market/curves.ts";
import { clockAt } from "../shared/quant/market/dates.ts";
import type { CarryList } from "../shared/quant/market/files/carry-tables.ts";
import type { MarketFile } from "../shared/quant/market/files/open-tables.ts";
import type { Expiry } from "../shared/quant/market/surface.ts";
import { fileFailure } from "./failure.ts";
import { carryFilesOf, type Parameters, parametersOf } from "./market-options.ts";

async function readBytes(path: string): Promise<Uint8Array> {
  if (path === "-") return buffer(process.stdin);
  if ((await stat(path)).size > MAX_BODY_BYTES) throw tooLarge();
  return readFile(path);
}

export async function readTableFile(path: string): Promise<TableFile> {
  return fileOf(await readBytes(path).catch(fileFailure));
}

export async function readMarketFiles(paths: readonly string[]): Promise<MarketFile> {
  const parts = [];
  for (const path of new Set(paths)) parts.push({ name: basename(path), file: await readTableFile(path) });
  return parts.length === 1 ? parts[0].file : { parts };
}

/** The reader of a list from a table, or as the API's own JSON. */
async function listIn(
  name: CarryList,
  path: string,
  parameters: Parameters,
): Promise<(isPast: (exDate: Expiry) => boolean) => string> {
  const file = await readTableFile(path);
  if (typeof file === "string" && isJson(file)) return () => file;
  const { readCarryList } = await import("../shared/quant/market/files/carry-tables.ts");
  const { options } = fileParameters(parameters.filter(([each]) => each === "dateOrder" || each === "rateUnit"));
  return (isPast) => JSON.stringify(inFile(path, () => readCarryList(name, file, options, isPast)));
}

/** The request that `read` makes of the parameters, with those that the options name files for. */
export async function withCarryFiles<Request extends Record<string, unknown>>(
  parameters: Parameters,
  options: object,
  read: (all: Parameters) => Request,
): Promise<Request> {
  const lists = [];
  for (const [name, path] of carryFilesOf(options)) lists.push({ name, textOf: await listIn(name, path, parameters) });
  const request = read([...parameters, ...lists.map(({ name, textOf }): Parameters[0] => [name, textOf(() => true)])]);
  // Only the market's date shows whether the dividends that were passed over for having no amount are indeed past.
  const { asOf } = (request.market ?? {}) as { asOf?: unknown };
  const isPast = (exDate: Expiry): boolean =>
    typeof asOf === "string" && yearsToEx(exDate, clockAt(asOf), ["market", "dividends"]) <= 0;
  for (const { textOf } of lists) textOf(isPast);
  return request;
}

/** The request, yet to be checked, that some files and a command's options stand for. The options win over the files. */
export async function readRequest(
  paths: readonly string[],
  options: object,
  own?: readonly string[],
): Promise<Record<string, unknown>> {
  const file = await readMarketFiles(paths);
  return withCarryFiles(parametersOf(options, own), options, (parameters) => anyFileRequest(file, parameters));
}
