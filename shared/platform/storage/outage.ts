/** The store or the queue failed a call. That is no fault of the request or task that made it. */
export class Outage extends Error {
  override readonly name = "Outage";
  /** Such as ENOSPC or SlowDown. Unlike the message, it names no path, so anyone may see it. */
  readonly reason: string;

  constructor(cause: unknown) {
    const { code, name, message } = cause as NodeJS.ErrnoException;
    super(`The store or queue failed: ${message || code || name}`, { cause });
    this.reason = code ?? name;
  }
}

export function throwOutage(cause: unknown): never {
  throw new Outage(cause);
}
