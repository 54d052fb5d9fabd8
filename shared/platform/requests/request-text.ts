// A body or a file as text and as JSON, within the limits on size.

import { gunzipSync } from "node:zlib";
import { openFile, type TableFile } from "../../core/tables/file.ts";
import { InputError } from "../../errors.ts";
import { MAX_QUOTES } from "../../quant/market/market.ts";

export const MAX_BODY_BYTES = 32 * 2 ** 20;
const MAX_INSPECTED_DEPTH = 4;
const MAX_INSPECTED_ITEMS = 500;

export function tooLarge(): InputError {
  return new InputError("too-large", `A body may hold at most ${MAX_BODY_BYTES / 2 ** 20} MiB, packed or unpacked`);
}

function unpacked(bytes: Uint8Array): Uint8Array {
  if (bytes.length > MAX_BODY_BYTES) throw tooLarge();
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_BODY_BYTES });
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge();
    throw new InputError("unreadable-file", `The gzip data is damaged: ${(error as Error).message}`);
  }
}

/** The text of a body or file, unpacked if it is gzip. */
export function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(unpacked(bytes));
}

/** A body or file as text or as a workbook, unpacked if it is gzip. */
export function fileOf(bytes: Uint8Array): Promise<TableFile> {
  return openFile(unpacked(bytes));
}

/** A schema would check every item of an overlong list, and hold a complaint for each, before it refused the list. */
function checkListLengths(value: unknown, depth: number): void {
  if (typeof value !== "object" || value === null || depth > MAX_INSPECTED_DEPTH) return;
  const items = Array.isArray(value) ? value : Object.values(value);
  if (items.length > MAX_QUOTES)
    throw new InputError("too-large", `A list may have at most ${MAX_QUOTES} quotes or other items`);
  for (const item of items.slice(0, MAX_INSPECTED_ITEMS)) checkListLengths(item, depth + 1);
}

export function parseJson(text: string): unknown {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new InputError("invalid-json", `The body is not valid JSON: ${(error as Error).message}`);
  }
  if (text.length > MAX_QUOTES) checkListLengths(json, 0);
  return json;
}
