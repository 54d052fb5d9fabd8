/** Every stable error code, with its HTTP status and title. */
export const PROBLEMS = {
  "invalid-json": [400, "The body is not JSON"],
  "unreadable-file": [400, "The file cannot be read"],
  unauthorized: [401, "A valid API key is needed"],
  forbidden: [403, "The request is not allowed"],
  "not-found": [404, "No such resource"],
  "method-not-allowed": [405, "The resource does not take this method"],
  conflict: [409, "The resource is not in a state that allows this"],
  "too-large": [413, "The request is past a size limit"],
  "unsupported-media-type": [415, "The content type or encoding is not supported"],
  "invalid-request": [422, "A field is missing, unknown or out of range"],
  "ambiguous-file": [422, "The file can be read in more than one way"],
  "invalid-market": [422, "The market is inconsistent"],
  "missing-carry": [422, "A forward or discount factor can be neither read nor implied"],
  "too-few-quotes": [422, "Too few quotes are usable"],
  "model-breakdown": [422, "The model gives no reliable number here"],
  "outside-trained-range": [422, "The request is outside the network's trained range"],
  "idempotency-mismatch": [422, "The idempotency key was used with another request"],
  "too-much-work": [429, "Too much work is running"],
  internal: [500, "The service failed"],
} as const;

export type ProblemCode = keyof typeof PROBLEMS;

export interface FieldError {
  /** A JSON pointer into the request, such as /market/quotes/3/strike. */
  pointer: string;
  detail: string;
}

/** A fault that the caller can mend. The message names the cause and the mend. */
export class InputError extends Error {
  readonly code: ProblemCode;
  readonly errors: FieldError[];

  constructor(code: ProblemCode, message: string, at: string | FieldError[] = []) {
    super(message);
    this.name = "InputError";
    this.code = code;
    this.errors = typeof at === "string" ? [{ pointer: at, detail: message }] : at;
  }
}

const MAX_LISTED = 5;

/** The first few of many places, for a message. */
export function listed(places: readonly string[]): string {
  const more = places.length > MAX_LISTED ? ` (and ${places.length - MAX_LISTED} more)` : "";
  return places.slice(0, MAX_LISTED).join("; ") + more;
}
