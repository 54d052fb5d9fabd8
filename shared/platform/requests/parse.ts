import * as z from "zod";
// Through `z.core`, a bundle would keep every locale of zod.
import { compileFn } from "zod/v4/core";
import { isTree } from "../../core/tables/json-tree.ts";
import { type FieldError, InputError, pointerTo } from "../../errors.ts";

const MAX_REPORTED = 10;

type Schema = z.core.$ZodType;
/** Gives the parsed value, or z.INVALID at the first fault. */
type QuickParser = (input: unknown) => unknown;

const quickParsers = new WeakMap<Schema, QuickParser>();

function compiled(schema: Schema): QuickParser {
  try {
    return compileFn(schema) as QuickParser;
  } catch (error) {
    if (!(error instanceof z.ZodCompileUnsupportedError)) throw error;
    return () => z.INVALID;
  }
}

function parseQuickly(schema: Schema, input: unknown): unknown {
  let parser = quickParsers.get(schema);
  if (!parser) {
    parser = compiled(schema);
    quickParsers.set(schema, parser);
  }
  return parser(input);
}

/** The items up to one fault more than a reply names. */
function firstItems(schema: Schema, items: readonly unknown[]): unknown[] {
  const kept: unknown[] = [];
  for (let faults = 0; kept.length < items.length && faults <= MAX_REPORTED; ) {
    const item = items[kept.length];
    const isPlainlyValid = parseQuickly(schema, item) !== z.INVALID;
    kept.push(isPlainlyValid ? item : withFewFaults(schema, item));
    if (!isPlainlyValid && !z.validate(schema, kept.at(-1))) faults++;
  }
  return kept;
}

/**
 * The input with each list cut off after its first few faults. zod words a complaint, of a kilobyte or so, for every
 * fault before it reports any, and a fault in one item of a long list is usually in all.
 */
function withFewFaults(schema: Schema, input: unknown): unknown {
  if (typeof input !== "object" || input === null) return input;
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ("innerType" in def) return withFewFaults(def.innerType, input);
  if (def.type === "pipe") return withFewFaults(def.in, input);
  if (def.type === "union") return def.options.reduce<unknown>((cut, option) => withFewFaults(option, cut), input);
  if (Array.isArray(input)) return def.type === "array" ? firstItems(def.element, input) : input;
  const fields = Object.entries(input);
  if (def.type === "record") {
    const values = firstItems(def.valueType, Object.values(input));
    return Object.fromEntries(values.map((value, i) => [fields[i][0], value]));
  }
  if (def.type !== "object") return input;
  return Object.fromEntries(
    fields.map(([key, value]) => [key, Object.hasOwn(def.shape, key) ? withFewFaults(def.shape[key], value) : value]),
  );
}

function fieldErrors(issue: z.core.$ZodIssue): FieldError[] {
  if (issue.code !== "unrecognized_keys") return [{ pointer: pointerTo(issue.path), detail: issue.message }];
  return issue.keys.slice(0, MAX_REPORTED + 1).map((key) => ({
    pointer: pointerTo([...issue.path, key]),
    detail: "Unknown field: remove it, or check its spelling against openapi.yaml",
  }));
}

function refusal({ issues }: z.ZodError): InputError {
  const errors = issues.slice(0, MAX_REPORTED + 1).flatMap(fieldErrors);
  const count = errors.length > MAX_REPORTED ? `at least ${MAX_REPORTED}` : errors.length - 1;
  const first = `${errors[0].pointer || "The request"}: ${errors[0].detail}`;
  return new InputError(
    "invalid-request",
    count ? `${first} (and ${count} more)` : first,
    errors.slice(0, MAX_REPORTED),
  );
}

/** Such as a query's parameters. Checking them takes far less time than compiling their schema would. */
function isFlat(input: unknown): boolean {
  return isTree(input) && Object.values(input).every((value) => typeof value !== "object");
}

/** Checks input against a schema, and throws an InputError that names the first fields at fault. */
export function parse<Output>(schema: z.ZodType<Output>, input: unknown): Output {
  if (!isFlat(input)) {
    const parsed = parseQuickly(schema, input);
    if (parsed !== z.INVALID) return parsed as Output;
    const shortened = schema.safeParse(withFewFaults(schema, input));
    if (!shortened.success) throw refusal(shortened.error);
  }
  // The compiled parser leaves some valid input to zod's own, and only the whole input may be accepted.
  const whole = schema.safeParse(input, { jitless: true });
  if (!whole.success) throw refusal(whole.error);
  return whole.data;
}
