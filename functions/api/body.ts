import type { ZodRequestBody } from "@asteasolutions/zod-to-openapi";
import type { Context } from "hono";
import * as z from "zod";
import { type TableFile, WORKBOOK_TYPE } from "../../shared/core/tables/file.ts";
import { InputError } from "../../shared/errors.ts";
import { fileRequest } from "../../shared/features/markets/file-request.ts";
import { FileOptionsSchema } from "../../shared/features/markets/file-schemas.ts";
import { MARKET_SCALARS } from "../../shared/features/markets/schemas.ts";
import { parse } from "../../shared/platform/requests/parse.ts";
import { fileOf, MAX_BODY_BYTES, parseJson, textOf, tooLarge } from "../../shared/platform/requests/request-text.ts";

// A browser sends other types across origins without asking, so any web page could post to a local server.
const JSON_TYPE = /^application\/json\b/i;
const FILE_TYPE =
  /^(text\/(csv|tab-separated-values)|application\/(csv|(x-)?gzip|octet-stream|vnd\.openxmlformats-officedocument\.spreadsheetml\.sheet))\b/i;
const BYTES_TYPE = "application/octet-stream";

const MANY_QUOTES = 10_000;
const FIRST_QUOTES = 500;

/** A kind of request body: how openapi.yaml describes it, and how it is read and checked. */
export interface Body<Content> {
  spec: ZodRequestBody;
  /** The query parameters that `read` takes, for a route that declares none of its own. */
  query?: z.ZodObject;
  read(context: Context): Promise<Content>;
}

async function readStream(stream: ReadableStream<Uint8Array> | null): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Undefined for a body of undeclared length. */
function checkedLength({ req }: Context): number | undefined {
  if (!/^(gzip|x-gzip|identity)$/i.test(req.header("content-encoding") || "identity")) {
    throw new InputError("unsupported-media-type", "Send the body plain, or with Content-Encoding: gzip");
  }
  const length = Number(req.header("content-length"));
  if (length > MAX_BODY_BYTES) throw tooLarge();
  return length >= 0 ? length : undefined;
}

/** A body of declared length is read at once, which spares the Node adapter a web stream. */
async function readBytes(context: Context): Promise<Uint8Array> {
  const { raw } = context.req;
  return checkedLength(context) === undefined ? readStream(raw.body) : new Uint8Array(await raw.arrayBuffer());
}

async function readText(context: Context): Promise<string> {
  const isPlain = checkedLength(context) !== undefined && !context.req.header("content-encoding");
  return isPlain ? context.req.raw.text() : textOf(await readBytes(context));
}

export function isFileRequest({ req }: Context): boolean {
  return FILE_TYPE.test(req.header("content-type") ?? "");
}

/** The CSV text or workbook in a body. */
export async function readTableFile(context: Context): Promise<TableFile> {
  if (isFileRequest(context)) return fileOf(await readBytes(context));
  const message = "Send the header Content-Type: text/csv, or application/octet-stream for a workbook or gzip";
  throw new InputError("unsupported-media-type", message);
}

/** How openapi.yaml describes a body that is a file. */
export function fileContent(description: string): ZodRequestBody["content"] {
  const bytes = { schema: z.string().meta({ format: "binary", description: "The same as a workbook, or as gzip." }) };
  return { "text/csv": { schema: z.string().meta({ description }) }, [WORKBOOK_TYPE]: bytes, [BYTES_TYPE]: bytes };
}

async function readJsonValue(context: Context): Promise<unknown> {
  if (!JSON_TYPE.test(context.req.header("content-type") ?? "")) {
    throw new InputError("unsupported-media-type", "Send the body with the header Content-Type: application/json");
  }
  return parseJson(await readText(context));
}

export function jsonBody<Content>(schema: z.ZodType<Content>, example?: unknown): Body<Content> {
  return {
    spec: { required: true, content: { "application/json": { schema, example } } },
    read: async (context) => parse(schema, await readJsonValue(context)),
  };
}

/** A fault in one quote is usually in all, and a schema would word a complaint for each before it refused any. */
function checkFirstQuotes(schema: z.ZodType, json: unknown): void {
  const market = ((json as { market?: unknown })?.market ?? json) as { quotes?: unknown } | null;
  if (!Array.isArray(market?.quotes) || market.quotes.length < MANY_QUOTES) return;
  const start = { ...market, quotes: market.quotes.slice(0, FIRST_QUOTES) };
  parse(schema, market === json ? start : { ...(json as object), market: start });
}

const shapeOf = (schema: z.ZodType): Record<string, z.ZodType> => (schema instanceof z.ZodObject ? schema.shape : {});

async function readFile<Schema extends z.ZodType>(context: Context, schema: Schema): Promise<z.output<Schema>> {
  const { market, ...rest } = fileRequest(await readTableFile(context), new URL(context.req.url).searchParams);
  return parse(schema, "quotes" in shapeOf(schema) ? { ...rest, ...market } : { ...rest, market });
}

function readMarketRequest<Schema extends z.ZodType>(context: Context, schema: Schema): Promise<z.output<Schema>> {
  const type = context.req.header("content-type") ?? "";
  if (isFileRequest(context)) return readFile(context, schema);
  if (!JSON_TYPE.test(type)) {
    throw new InputError(
      "unsupported-media-type",
      "Send the header Content-Type: application/json, or text/csv for a file, or application/octet-stream for a workbook",
    );
  }
  if (/\?./.test(context.req.url)) {
    throw new InputError(
      "invalid-request",
      "Query parameters go with a CSV body. With JSON, put these fields in the body",
    );
  }
  return readJsonValue(context).then((json) => {
    checkFirstQuotes(schema, json);
    return parse(schema, json);
  });
}

/** A field that holds one value, without its example and default, which /docs would send along with a JSON body. */
function asParameter([name, field]: [string, z.ZodType]): [string, z.ZodType][] {
  const inner = field instanceof z.ZodOptional || field instanceof z.ZodDefault ? (field.unwrap() as z.ZodType) : field;
  if (!["string", "number", "boolean", "enum"].includes(inner.def.type)) return [];
  const description = `For a file only. ${field.description ?? inner.description}`;
  return [[name, inner.clone(inner.def).optional().meta({ description })]];
}

/** A body that holds a market, or is one: JSON, or a file with the other fields in the query. */
export function marketBody<Content>(schema: z.ZodType<Content>, example?: unknown): Body<Content> {
  const fields = Object.entries({ ...shapeOf(schema), ...MARKET_SCALARS, ...FileOptionsSchema.shape });

  const file = fileContent(
    "A vendor's file or a matrix of vols. The other fields go in the query, which is for files only: nested ones with dots (`fixed.kappa=2`, `columns.strike=K`), lists as JSON.",
  );
  return {
    query: z.object(Object.fromEntries(fields.flatMap(asParameter))),
    spec: { required: true, content: { "application/json": { schema, example }, ...file } },
    read: (context) => readMarketRequest(context, schema),
  };
}
