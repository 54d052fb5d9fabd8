import type { Row } from "../../../core/tables/cells.ts";
import type { DateOrder } from "../../../core/tables/dates.ts";
import type { DecimalMark } from "../../../core/tables/numbers.ts";
import type { Choice } from "../../../errors.ts";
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
  rateUnit?: "decimal" | "percent";
  strikeScale?: number;
  /** What relative strikes, such as 90%, are shares of. */
  relativeTo?: "spot" | "forward";
  /** What bare numbers that head vols are. */
  strikeAxis?: "strike" | "call-delta" | "put-delta" | "offset-bp" | "offset-percent" | "offset-decimal";
  riskReversal?: "call-less-put" | "put-less-call";
  premiumScale?: number;
  /** Of a file that does not say which its options are, or has them the wrong way round. */
  types?: "calls" | "puts" | "swapped";
  /** False takes the first reading, even if the quotes contradict it. */
  verify?: boolean;
  expiry?: string;
  expiryUnit?: "days" | "months" | "years";
  expiryTime?: string;
  /** For a file too large to read at once: the rows to read in place of those under its header. */
  rows?: Row[];
}

export const AS_IT_IS: Choice = { label: "The file is right as it was read", parameters: { verify: "false" } };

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

/** The reading that goes on from another, as if the caller had also given the parameters of one of the reader's choices. */
export function withParameters(earlier: Reading, parameters: Choice["parameters"]): Reading {
  const { premiumIn, ...rest } = parameters;
  const columns: Record<string, string> = { ...earlier.options.columns };
  const options: Record<string, unknown> = { ...earlier.options, columns };
  for (const [name, value] of Object.entries(rest)) {
    if (name.startsWith("columns.")) columns[name.slice("columns.".length)] = value;
    else options[name] = Number(value) || value;
  }
  const stated = premiumIn ? ({ ...earlier.stated, premiumIn } as PricingMarket) : earlier.stated;
  return startReading(options, stated, earlier);
}
