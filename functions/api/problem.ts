import type { Problem } from "../../shared/contract/common.ts";
import { type InputError, PROBLEMS } from "../../shared/errors.ts";

export function problemResponse({ code, message, errors }: InputError): Response {
  const [status, title] = PROBLEMS[code];
  const problem: Problem = { type: `urn:smilefit:problem:${code}`, title, status, code, detail: message };
  if (errors.length > 0) problem.errors = errors;
  return new Response(JSON.stringify(problem), { status, headers: { "content-type": "application/problem+json" } });
}
