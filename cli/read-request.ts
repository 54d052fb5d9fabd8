import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { TableFile } from "../shared/core/tables/file.ts";
import { fileRequest, nestParameters, takeFields } from "../shared/features/markets/file-request.ts";
import { PricingMarketSchema } from "../shared/features/markets/schemas.ts";
import { fileOf, MAX_BODY_BYTES, parseJson, textOf, tooLarge } from "../shared/platform/requests/request-text.ts";
import { EXIT, Failure, fileFailure } from "./failure.ts";
import type { Parameters } from "./market-options.ts";

async function readBytes(path: string): Promise<Uint8Array> {
  if (path === "-") return buffer(process.stdin);
  if ((await stat(path)).size > MAX_BODY_BYTES) throw tooLarge();
  return readFile(path);
}

export async function readText(path: string): Promise<string> {
  return textOf(await readBytes(path).catch(fileFailure));
}

export async function readTableFile(path: string): Promise<TableFile> {
  return fileOf(await readBytes(path).catch(fileFailure));
}

type Tree = Record<string, unknown>;
const isTree = (value: unknown): value is Tree => typeof value === "object" && value !== null && !Array.isArray(value);

function merged(base: Tree, over: Tree): Tree {
  const changed = Object.entries(over).map(([name, value]) => [
    name,
    isTree(value) && isTree(base[name]) ? merged(base[name], value) : value,
  ]);
  return { ...base, ...Object.fromEntries(changed) };
}

/** The request, yet to be checked, that a file and a command's parameters stand for. Parameters win over the file. */
export async function readRequest(path: string, parameters: Parameters): Promise<Record<string, unknown>> {
  const file = await readTableFile(path);
  if (typeof file !== "string" || !file.trimStart().startsWith("{")) return fileRequest(file, parameters);
  const json = parseJson(file) as { market?: object };
  if (!json.market && !("quotes" in json)) {
    throw new Failure(
      "This JSON has neither market nor quotes. Of vendors' files, only CSV and workbooks are read",
      EXIT.refused,
    );
  }
  const request = json.market ? json : { market: json };
  const fields = nestParameters(parameters);
  const market = takeFields(fields, PricingMarketSchema);
  return merged(request, { ...fields, market });
}
