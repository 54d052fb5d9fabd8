// A reply that is JSON or CSV, as the query's `format` or else the Accept header asks.
import type { ResponseConfig } from "@asteasolutions/zod-to-openapi";
import type { Context } from "hono";
import { accepts } from "hono/accepts";
import * as z from "zod";

const TYPES = { json: "application/json", csv: "text/csv" };

export function jsonOrCsvReply(description: string, schema: z.ZodType): ResponseConfig {
  return { description, content: { [TYPES.json]: { schema }, [TYPES.csv]: { schema: z.string() } } };
}

export function jsonOrCsv<Reply extends object>(
  context: Context,
  format: keyof typeof TYPES | undefined,
  reply: Reply,
  csvOf: (reply: Reply) => string,
): Response {
  const accepted = accepts(context, { header: "Accept", supports: Object.values(TYPES), default: TYPES.json });
  if ((format ? TYPES[format] : accepted) === TYPES.json) return context.json(reply);
  return context.body(csvOf(reply), 200, { "content-type": "text/csv; charset=utf-8" });
}
