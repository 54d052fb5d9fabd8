import type { Problem } from "./generated/types.gen.ts";

/** A refusal, a fault of the service, or a job that did not succeed. */
export class SmilefitError extends Error {
  override readonly name = "SmilefitError";
  /** `gateway` is a reply that is not Smilefit's own, such as API Gateway's 413, 429 or 503. `unreachable` is no reply. */
  readonly code: Problem["code"] | "cancelled" | "gateway" | "unreachable";
  /** The HTTP status. A job's failure has none. */
  readonly status?: number;
  readonly errors: NonNullable<Problem["errors"]>;

  constructor(
    { code, detail, status, errors = [] }: Partial<Omit<Problem, "code">> & Pick<SmilefitError, "code">,
    options?: ErrorOptions,
  ) {
    super(detail, options);
    this.code = code;
    this.status = status;
    this.errors = errors;
  }
}
