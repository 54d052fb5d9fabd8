import type { DateOrder } from "../../../core/tables/dates.ts";
import type { DecimalMark } from "../../../core/tables/numbers.ts";
import type { FileSource, PricingMarket } from "../market.ts";
import type { Meaning } from "./meanings.ts";

/** What the caller may say about a file where it cannot speak for itself. */
export interface FileOptions {
  /** A header, or a column's number from 1, for each meaning; "none" leaves the meaning out. */
  columns?: Partial<Record<Meaning | `${"call" | "put"}${Capitalize<Meaning>}`, string>>;
  /** Of a workbook: its name, or its number from 1. */
  sheet?: string;
  dateOrder?: DateOrder;
  decimal?: DecimalMark;
  volUnit?: "decimal" | "percent" | "bp";
  strikeScale?: number;
  expiry?: string;
  expiryTime?: string;
}

/** One reading of one file: what the caller said, and the account of what was inferred. */
export interface Reading {
  options: FileOptions;
  stated: PricingMarket;
  note(text: string): void;
  skip(reason: string, line: number): void;
  account(): Pick<FileSource, "notes" | "skipped">;
}

/** `earlier` is the account of the whole file, from which that of one of its markets goes on. */
export function startReading(options: FileOptions, stated: PricingMarket, earlier?: Reading): Reading {
  const account = earlier?.account();
  const notes = new Set(account?.notes);
  const skipped = new Map(account?.skipped.map((entry) => [entry.reason, { ...entry }]));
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
