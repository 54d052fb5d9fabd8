import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { PricingMarketSchema } from "../shared/contract/market.ts";
import {
  fileRequest,
  MAX_BODY_BYTES,
  nestParameters,
  parseJson,
  takeFields,
  textOf,
  tooLarge,
} from "../shared/service/file-request.ts";
import { EXIT, Failure } from "./failure.ts";
import type { Parameters } from "./market-options.ts";

/** Turns the system's complaint about a file into a message. */
export function fileFailure(error: NodeJS.ErrnoException): never {
  throw error.syscall ? new Failure(error.message, EXIT.refused) : error;
}

async function readBytes(path: string): Promise<Uint8Array> {
  if (path === "-") return buffer(process.stdin);
  if ((await stat(path)).size > MAX_BODY_BYTES) throw tooLarge();
  return readFile(path);
}

export async function readText(path: string): Promise<string> {
  return textOf(await readBytes(path).catch(fileFailure));
}

/** The request, yet to be checked, that a file and a command's parameters stand for. Parameters win over the file. */
export async function readRequest(path: string, parameters: Parameters): Promise<Record<string, unknown>> {
  const text = await readText(path);
  if (!text.trimStart().startsWith("{")) return fileRequest(text, parameters);
  const json = parseJson(text) as { market?: object };
  const request = json.market ? json : { market: json };
  const fields = nestParameters(parameters);
  const market = { ...request.market, ...takeFields(fields, PricingMarketSchema) };
  return { ...request, ...fields, market };
}
