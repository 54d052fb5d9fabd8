import { type InputError, PROBLEMS, type ProblemCode } from "../../shared/errors.ts";
import type { Problem } from "../../shared/platform/requests/schemas.ts";

const HEADERS: Partial<Record<ProblemCode, Record<string, string>>> = {
  unauthorized: { "www-authenticate": "Bearer" },
  "too-much-work": { "retry-after": "5" },
  unavailable: { "retry-after": "5" },
};

export function problemResponse({ code, message, errors }: InputError): Response {
  const [status, title] = PROBLEMS[code];
  const problem: Problem = { type: `urn:smilefit:problem:${code}`, title, status, code, detail: message };
  if (errors.length > 0) problem.errors = errors;
  const headers = { "content-type": "application/problem+json", ...HEADERS[code] };
  return new Response(JSON.stringify(problem), { status, headers });
}
