// Bodies in the forms that pass through API Gateway and Lambda unharmed.

import type * as api from "./generated/types.gen.ts";

/** The most that a deployment on Lambda takes as sent. */
const PLAIN_BYTES = 4 * 2 ** 20;
/** The gateway allows 10,240 bytes for the request line and the headers together. */
const MAX_QUERY_CHARACTERS = 4000;
/** The gateway reads a body of a text or JSON type as UTF-8, which would destroy gzip or a workbook. */
const BINARY = "application/octet-stream";

/** The other fields of a request whose market is a file. Nested ones have dots, as in `fixed.kappa` or `columns.strike`. */
export type FileParameters = NonNullable<api.CreateCalibrationData["query"]> &
  Pick<api.Market, "forwards" | "rateCurve" | "dividends" | "events"> &
  Record<`${string}.${string}`, string | number | boolean>;

/** The options of a call that takes a file, such as `createCalibration` or `createMarket`. Bytes may be gzip. */
export function fromFile(
  file: string | Uint8Array,
  parameters: FileParameters = {},
  headers: Record<string, string> = {},
): { body: never } {
  const fields = Object.entries(parameters)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]): [string, string] => [name, Array.isArray(value) ? JSON.stringify(value) : `${value}`]);
  const options = (body: unknown, type: string | null, query?: object): { body: never } =>
    ({ body, query, bodySerializer: null, headers: { ...headers, "Content-Type": type } }) as unknown as {
      body: never;
    };
  if (`${new URLSearchParams(fields)}`.length <= MAX_QUERY_CHARACTERS) {
    return options(file, typeof file === "string" ? "text/csv" : BINARY, Object.fromEntries(fields));
  }
  const form = new FormData();
  for (const [name, text] of fields) form.append(name, text);
  form.append("file", new Blob([file as Uint8Array<ArrayBuffer>]));
  // With no type given, fetch writes the form's own, which names its boundary.
  return options(form, null);
}

function mayBeLarge(body: unknown): boolean {
  // A character takes at most three bytes, so most texts need no measuring.
  if (typeof body === "string") return 3 * body.length > PLAIN_BYTES;
  return body instanceof Uint8Array ? body.length > PLAIN_BYTES : body instanceof FormData || body instanceof Blob;
}

export async function packLarge(
  request: Request,
  { serializedBody, body }: { serializedBody?: string; body?: unknown },
): Promise<Request> {
  if (!mayBeLarge(serializedBody ?? body)) return request;
  const plain = new Blob([await request.arrayBuffer()]);
  if (plain.size <= PLAIN_BYTES) return new Request(request, { body: plain });
  if (body instanceof FormData) request.headers.set("content-encoding", "gzip");
  else request.headers.set("content-type", BINARY);
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  return new Request(request, { body: packed });
}
