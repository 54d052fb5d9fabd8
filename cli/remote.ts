import { InvalidArgumentError, Option } from "commander";
import { Smilefit, SmilefitError } from "../sdk/index.ts";
import { EXIT, Failure } from "./failure.ts";

export function urlOption(): Option {
  return new Option(
    "--url <address>",
    "use the service there, with the key in SMILEFIT_API_KEY if it needs one",
  ).argParser((text) => {
    if (URL.canParse(text) && /^https?:/.test(text)) return text.replace(/\/+$/, "");
    throw new InvalidArgumentError("Give an address such as http://127.0.0.1:8787.");
  });
}

export function failureOf({ code, message }: SmilefitError): Failure {
  return new Failure(message, code === "internal" || code === "gateway" ? EXIT.failed : EXIT.refused);
}

/** Uses a running service through the SDK. */
export async function withService<Result>(url: string, use: (service: Smilefit) => Promise<Result>): Promise<Result> {
  const apiKey = process.env.SMILEFIT_API_KEY?.trim();
  // The complaint about a bad header would repeat the key.
  if (/\W/.test(apiKey ?? "")) throw new Failure("SMILEFIT_API_KEY holds more than a key", EXIT.usage);
  try {
    return await use(new Smilefit({ url, apiKey }));
  } catch (error) {
    if (error instanceof SmilefitError) throw failureOf(error);
    const { cause, message } = error as Error;
    const fault = error instanceof SyntaxError ? "does not answer as Smilefit does" : "is out of reach";
    throw new Failure(`${url} ${fault}: ${(cause as Error)?.message ?? message}`, EXIT.failed);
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
  return withService(
    url,
    ({ client }) =>
      client.request({ method, url: path, body, security, parseAs: "json", responseStyle: "data" }) as Promise<Reply>,
  );
}
