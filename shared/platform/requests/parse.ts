import * as z from "zod";
import { type FieldError, InputError, pointerTo } from "../../errors.ts";

const MAX_REPORTED = 10;

const compiledSchemas = new WeakMap<z.ZodType, z.ZodType>();

function fieldErrors(issue: z.core.$ZodIssue): FieldError[] {
  if (issue.code !== "unrecognized_keys") return [{ pointer: pointerTo(issue.path), detail: issue.message }];
  return issue.keys.slice(0, MAX_REPORTED).map((key) => ({
    pointer: pointerTo([...issue.path, key]),
    detail: "Unknown field: remove it, or check its spelling against openapi.yaml",
  }));
}

/** Checks input against a schema, and throws an InputError that names the fields at fault. */
export function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  let compiled = compiledSchemas.get(schema);
  if (!compiled) {
    compiled = z.compile(schema);
    compiledSchemas.set(schema, compiled);
  }
  const result = compiled.safeParse(input);
  if (result.success) return result.data as z.output<Schema>;

  const { issues } = result.error;
  const errors = issues.slice(0, MAX_REPORTED).flatMap(fieldErrors).slice(0, MAX_REPORTED);
  const others = Math.max(issues.length, errors.length) - 1;
  const first = `${errors[0].pointer || "The request"}: ${errors[0].detail}`;
  throw new InputError("invalid-request", others > 0 ? `${first} (and ${others} more)` : first, errors);
}
