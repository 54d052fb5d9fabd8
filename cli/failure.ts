import type { Warning } from "../shared/warnings/catalogue.ts";
export const EXIT = { refused: 1, usage: 2, failed: 3 } as const;

/** Ends the command with a one-line message. */
export class Failure extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** Text from a file or a server, without the control characters that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

/** Turns the system's complaint about a file into a message. */
export function fileFailure(error: NodeJS.ErrnoException): never {
  throw error.syscall ? new Failure(error.message, EXIT.refused) : error;
}

export const warningLine = ({ code, message }: Warning): string => `Warning (${code}): ${message}`;
