// A request whose market is a file and whose other fields are named parameters, as from a query or a command line.
import { gunzipSync } from "node:zlib";
import type * as z from "zod";
import { FileOptionsSchema } from "../contract/file.ts";
import { PricingMarketSchema } from "../contract/market.ts";
import { parse } from "../contract/parse.ts";
import { InputError } from "../errors.ts";
import { readMarketFile } from "../market/files/read-file.ts";
import { MAX_QUOTES } from "../market/market.ts";

export const MAX_BODY_BYTES = 32 * 2 ** 20;
const MAX_DEPTH = 4;
const MAX_INSPECTED_ITEMS = 500;
/** Parameters that stay text even when they look like numbers, as a Tokyo ticker does. */
const TEXT = /^(underlying|asOf|expiry|columns\..*)$/;

type Tree = Record<string, unknown>;

export function tooLarge(): InputError {
  return new InputError("too-large", `A body may hold at most ${MAX_BODY_BYTES / 2 ** 20} MiB, packed or unpacked`);
}

/** The text of a body or file, unpacked if it is gzip. */
export function textOf(bytes: Uint8Array): string {
  if (bytes.length > MAX_BODY_BYTES) throw tooLarge();
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return new TextDecoder().decode(bytes);
  try {
    return new TextDecoder().decode(gunzipSync(bytes, { maxOutputLength: MAX_BODY_BYTES }));
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge();
    throw new InputError("unreadable-file", `The gzip data is damaged: ${(error as Error).message}`);
  }
}

/** A schema would check every item of an overlong list, and hold a complaint for each, before it refused the list. */
function checkListLengths(value: unknown, depth: number): void {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return;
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

function typedValue(name: string, text: string): unknown {
  if (TEXT.test(name)) return text;
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Parameters such as fixed.kappa=2 as nested objects. A list or object is written as JSON. */
export function nestParameters(parameters: Iterable<[string, string]>): Tree {
  const root: Tree = {};
  for (const [name, text] of parameters) {
    const path = name.split(".");
    const refuse = (fault: string): InputError =>
      new InputError("invalid-request", `The parameter ${name.slice(0, 60)} ${fault}`);
    if (path.length > MAX_DEPTH || path.includes("__proto__")) throw refuse("is unknown");
    const leaf = path.pop() as string;
    let tree = root;
    for (const key of path) {
      if (!Object.hasOwn(tree, key)) tree[key] = {};
      if (typeof tree[key] !== "object" || tree[key] === null) throw refuse("is given twice");
      tree = tree[key] as Tree;
    }
    if (Object.hasOwn(tree, leaf)) throw refuse("is given twice");
    tree[leaf] = typedValue(name, text);
  }
  return root;
}

/** Takes out of `fields` those that a schema has. */
export function takeFields(fields: Tree, schema: z.ZodObject): Tree {
  const taken: Tree = {};
  for (const name of Object.keys(schema.shape).filter((key) => Object.hasOwn(fields, key))) {
    taken[name] = fields[name];
    delete fields[name];
  }
  return taken;
}

/** The request that a CSV file and its parameters stand for, with the file as `market`. It is yet to be checked. */
export function fileRequest(text: string, parameters: Iterable<[string, string]>): Tree & { market: object } {
  const fields = nestParameters(parameters);
  const options = parse(FileOptionsSchema, takeFields(fields, FileOptionsSchema));
  const stated = parse(PricingMarketSchema, takeFields(fields, PricingMarketSchema));
  return { ...fields, market: readMarketFile(text, stated, options) };
}
