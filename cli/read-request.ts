import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { TableFile } from "../shared/core/tables/file.ts";
import { anyFileRequest } from "../shared/features/markets/any-file-request.ts";
import { fileOf, MAX_BODY_BYTES, textOf, tooLarge } from "../shared/platform/requests/request-text.ts";
import { fileFailure } from "./failure.ts";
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

/** The request, yet to be checked, that a file and a command's parameters stand for. Parameters win over the file. */
export async function readRequest(path: string, parameters: Parameters): Promise<Record<string, unknown>> {
  return anyFileRequest(await readTableFile(path), parameters);
}
