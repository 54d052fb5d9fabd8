import { InputError } from "../../../errors.ts";
import type { FileSource, PricingMarket } from "../market.ts";
import type { Meaning } from "./meanings.ts";

/** What the caller may say about a file where it cannot speak for itself. */
export interface FileOptions {
  /** A header, or a column's number from 1, for each meaning; "none" leaves the meaning out. */
  columns?: Partial<Record<Meaning | `${"call" | "put"}${Capitalize<Meaning>}`, string>>;
  dateOrder?: "dmy" | "mdy" | "ymd";
  decimal?: "point" | "comma";
  volUnit?: "decimal" | "percent" | "bp";
  strikeScale?: number;
  expiry?: string;
  expiryTime?: string;
}

/** A row of cells, and the line of the file that it is on. */
export interface Row {
  line: number;
  cells: string[];
}

/** One reading of one file: what the caller said, and the account of what was inferred. */
export interface Reading {
  options: FileOptions;
  stated: PricingMarket;
  note(text: string): void;
  skip(reason: string, line: number): void;
  account(): Pick<FileSource, "notes" | "skipped">;
}

export function startReading(options: FileOptions, stated: PricingMarket): Reading {
  const notes = new Set<string>();
  const skipped = new Map<string, FileSource["skipped"][number]>();
  return {
    options,
    stated,
    note: (text) => notes.add(text),
    skip(reason, line) {
      const entry = skipped.get(reason);
      if (entry) entry.rows++;
      else skipped.set(reason, { reason, rows: 1, firstLine: line });
    },
    account: () => ({ notes: [...notes], skipped: [...skipped.values()] }),
  };
}

/** The file does not settle something; the message names the parameter that does. */
export function ambiguous(message: string, parameter: string): InputError {
  return new InputError("ambiguous-file", message, [parameter]);
}

/** A cell as an error message shows it. */
export function quoted(cell: string): string {
  return `"${cell.trim().slice(0, 40)}"`;
}

export function someOf(values: readonly string[]): string {
  return values.slice(0, 6).map(quoted).join(", ") + (values.length > 6 ? ` and ${values.length - 6} more` : "");
}

/** A file repeats a few dates and names thousands of times, and each needs reading only once. */
export function memoized<Value>(read: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  let lastText: string | undefined;
  let lastValue: Value;
  return (text) => {
    // Comparing with the row before is cheaper than hashing.
    if (text === lastText) return lastValue;
    if (!known.has(text)) known.set(text, read(text));
    lastText = text;
    lastValue = known.get(text) as Value;
    return lastValue;
  };
}
