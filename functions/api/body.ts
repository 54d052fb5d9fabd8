import type { Context } from "hono";
import type * as z from "zod";
import { parse } from "../../shared/contract/parse.ts";
import { InputError } from "../../shared/errors.ts";

export const MAX_BODY_BYTES = 32 * 2 ** 20;

export async function readJson<Schema extends z.ZodType>(context: Context, schema: Schema): Promise<z.output<Schema>> {
  // A browser sends other types across origins without asking, so any web page could post to a local server.
  if (!/^application\/json\b/i.test(context.req.header("content-type") ?? "")) {
    throw new InputError("unsupported-media-type", "Send the body with the header Content-Type: application/json");
  }
  const text = await context.req.text();
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new InputError("invalid-json", `The body is not valid JSON: ${(error as Error).message}`);
  }
  return parse(schema, json);
}

/** The body of an endpoint that takes a market. */
export function readMarketRequest<Schema extends z.ZodType>(
  context: Context,
  schema: Schema,
): Promise<z.output<Schema>> {
  return readJson(context, schema);
}
