import { gzipSync } from "node:zlib";
import { InvalidArgumentError, Option } from "commander";
import { EXIT, Failure } from "./failure.ts";

const TIMEOUT_MS = 60_000;

export function urlOption(): Option {
  return new Option(
    "--url <address>",
    "use the service there, with the key in SMILEFIT_API_KEY if it needs one",
  ).argParser((text) => {
    if (URL.canParse(text) && /^https?:/.test(text)) return text.replace(/\/+$/, "");
    throw new InvalidArgumentError("Give an address such as http://127.0.0.1:8787.");
  });
}

/** Calls a running service. A reply with no content gives undefined. */
export async function callService<Reply>(
  url: string,
  path: string,
  body?: unknown,
  method = body === undefined ? "GET" : "POST",
): Promise<Reply> {
  const key = process.env.SMILEFIT_API_KEY;
  const response = await fetch(url + path, {
    method,
    headers: {
      "content-type": "application/json",
      "content-encoding": "gzip",
      ...(key && { authorization: `Bearer ${key}` }),
    },
    body: body === undefined ? undefined : gzipSync(JSON.stringify(body)),
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error) => {
    throw new Failure(`${url} is out of reach: ${((error.cause ?? error) as Error).message}`, EXIT.failed);
  });
  const reply = await response.json().catch(() => undefined);
  if (response.ok && (reply || response.status === 204)) return reply;
  const isRefusal = response.status < 500 && typeof reply?.detail === "string";
  throw new Failure(
    String(reply?.detail ?? `${url} answered ${response.status}, and not as Smilefit does`),
    isRefusal ? EXIT.refused : EXIT.failed,
  );
}
