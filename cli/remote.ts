import { SmilefitError } from "../sdk/error.ts";
import type { Smilefit } from "../sdk/index.ts";
import type { Page } from "../shared/platform/requests/schemas.ts";
import { EXIT, Failure, printable, warningLine } from "./failure.ts";
import { checkReply } from "./reply-check.ts";

const SERVICE_FAULTS = ["internal", "damaged-object", "newer-format", "unavailable", "gateway", "unreachable"];

/** About how many WebAssembly instructions a function runs before V8 optimises it. Long work still gets there. */
const LATE_TIERING = 2e9;

export function failureOf({ code, message }: SmilefitError, url?: string): Failure {
  return new Failure(
    url && code === "not-found" ? `${url}: ${message}` : message,
    SERVICE_FAULTS.includes(code) ? EXIT.failed : EXIT.refused,
  );
}

/** Uses a running service through the SDK. */
export async function withService<Result>(url: string, use: (service: Smilefit) => Promise<Result>): Promise<Result> {
  const apiKey = process.env.SMILEFIT_API_KEY?.trim();
  // The complaint about a bad header would repeat the key.
  if (/\W/.test(apiKey ?? "")) throw new Failure("SMILEFIT_API_KEY holds more than a key", EXIT.usage);
  // Node's fetch parses HTTP in WebAssembly, and Node 20 would not exit until V8 had optimised that, 50 ms later.
  (await import("node:v8")).setFlagsFromString(`--wasm-tiering-budget=${LATE_TIERING}`);
  // Loading the SDK loads Node's fetch, which a command that works alone can do without.
  const { Smilefit } = await import("../sdk/index.ts");
  try {
    return await use(new Smilefit({ url, apiKey }));
  } catch (error) {
    if (error instanceof SmilefitError) throw failureOf(error, url);
    throw new Failure(`${url} does not answer as Smilefit does: ${(error as Error).message}`, EXIT.failed);
  }
}

/** A call by method and path, for a body that is not checked until it reaches the service. */
export function callService<Reply>(
  url: string,
  path: string,
  body?: unknown,
  method: "GET" | "POST" | "PUT" | "DELETE" = body === undefined ? "GET" : "POST",
): Promise<Reply> {
  const security = [{ scheme: "bearer", type: "http" } as const];
  return withService(url, async ({ client }) => {
    const reply = await client.request({ method, url: path, body, security, parseAs: "json", responseStyle: "data" });
    checkReply(method, path, reply);
    return reply as Reply;
  });
}

export async function allPages<Item>(url: string, path: string, query: Record<string, string>): Promise<Item[]> {
  const items: Item[] = [];
  for (const parameters = new URLSearchParams(query); ; ) {
    const { data, nextCursor, warnings = [] } = await callService<Page<Item>>(url, `${path}?${parameters}`);
    items.push(...data);
    for (const warning of warnings) console.error(printable(warningLine(warning)));
    if (!nextCursor) return items;
    parameters.set("cursor", nextCursor);
  }
}

export function fetchReport(url: string, id: string): Promise<string> {
  return withService(url, async (service) => {
    const page = await (id.startsWith("dis_")
      ? service.getDiscoveryReport({ path: { id } })
      : service.getCalibrationReport({ path: { id } }));
    if (/^<!doctype html>/.test(page)) return page;
    throw new Error("its reply is no report");
  });
}
