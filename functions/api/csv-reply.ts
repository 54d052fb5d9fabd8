// A reply that is JSON or CSV, as the query's `format` or else the Accept header asks.
import type { ResponseConfig } from "@asteasolutions/zod-to-openapi";
import type { Context } from "hono";
import { accepts } from "hono/accepts";
import * as z from "zod";
import type { Warning } from "../../shared/warnings/catalogue.ts";

const TYPES = { json: "application/json", csv: "text/csv" };
/** Gateways limit the size of headers. */
const MAX_HEADER_CHARACTERS = 2000;

/** A table has no place for warnings about the whole of it, so they go in a header, which must be plain ASCII. */
function warningHeader(warnings: readonly Warning[]): string {
  const text = warnings.map(({ code, message }) => `${code}: ${message}`).join(" | ");
  return text.replace(/[^ -~]/g, "?").slice(0, MAX_HEADER_CHARACTERS);
}

const WARNING_HEADER = {
  "Smilefit-Warning": z.string().optional().meta({ description: "With CSV: the warnings that JSON has in its body." }),
};

export function jsonOrCsvReply(description: string, schema: z.ZodType, headers: z.ZodRawShape = {}): ResponseConfig {
  return {
    description,
    headers: z.object({ ...WARNING_HEADER, ...headers }),
    content: { [TYPES.json]: { schema }, [TYPES.csv]: { schema: z.string() } },
  };
}

export function jsonOrCsv<Reply extends { warnings?: Warning[] }>(
  context: Context,
  format: keyof typeof TYPES | undefined,
  reply: Reply,
  csvOf: (reply: Reply) => string,
): Response {
  const accepted = accepts(context, { header: "Accept", supports: Object.values(TYPES), default: TYPES.json });
  if ((format ? TYPES[format] : accepted) === TYPES.json) return context.json(reply);
  if (reply.warnings?.length) context.header("smilefit-warning", warningHeader(reply.warnings));
  return context.body(csvOf(reply), 200, { "content-type": "text/csv; charset=utf-8" });
}
