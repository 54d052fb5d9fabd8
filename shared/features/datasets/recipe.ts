// Settles how a dataset is read, from its first part and the caller's options.
import { ambiguous, quoted, someOf, unreadable } from "../../core/tables/cells.ts";
import { formatOf, type TableFormat } from "../../core/tables/columns.ts";
import { headerAboveFigures } from "../../core/tables/headers.ts";
import { type FoundTable, type HeaderRule, sampleRows } from "../../core/tables/table.ts";
import { InputError } from "../../errors.ts";
import type { Recipe } from "./documents.ts";
import { MAX_COLUMNS, type UploadOptions } from "./schemas.ts";

export const DATASET_HEADER: HeaderRule = {
  find: headerAboveFigures,
  advice: "A dataset needs a row of names, with rows of numbers under it",
};

/** A table of option prices has dates, but they do not say when its rows happened. */
const NOT_THE_TIME = /expir|maturity|exdate/i;
/** Bare numbers under "time" are as often the years to an expiry. */
const COUNTS_TIME = /^(year|date|timestamp)$/i;

function timeColumn({ columns }: TableFormat, stated: string | undefined): number {
  if (stated === "none") return -1;
  if (stated === undefined) {
    const dates = columns.findIndex(({ name, kind }) => kind === "time" && !NOT_THE_TIME.test(name));
    const clocks = columns.findIndex(({ kind }) => kind === "clock");
    const counts = columns.findIndex(({ name, kind }) => kind === "number" && COUNTS_TIME.test(name));
    return [dates, clocks, counts].find((at) => at >= 0) ?? -1;
  }
  const at = columns.findIndex(({ name, kind }) => name.toLowerCase() === stated.toLowerCase() && kind !== "text");
  if (at >= 0) return at;
  const names = someOf(columns.filter(({ kind }) => kind !== "text").map(({ name }) => name));
  throw ambiguous(`time: the file has no column of dates or numbers called ${quoted(stated)}; it has ${names}`, "time");
}

const NAMES_AN_INSTRUMENT =
  /^(sym(bol)?|ticker|underlying|instrument|asset|security|stock|pair|root|isin|ric|name|code)([ _-]?(id|name|code|symbol))?$/i;
/** These name an instrument even by a number. Under "stock" or "underlying", a number is a price. */
const NUMBERS_AN_INSTRUMENT =
  /^(((underlying|instrument|asset|security|stock|sec)[ _-]?)?(id|code|sym(bol)?|ticker)|permno|permco|gvkey|cusip|sedol)$/i;
const SYMBOLS_KEPT = 5;

/** A futures series whose contract rolls changes its symbol too, but never back. */
function mixedSeries({ columns }: TableFormat, sample: readonly string[][]): Recipe["mixed"] {
  for (const [at, { name, kind }] of columns.entries()) {
    if (!NUMBERS_AN_INSTRUMENT.test(name) && !(kind === "text" && NAMES_AN_INSTRUMENT.test(name))) continue;
    const cells = sample.map((row) => row[at]?.trim()).filter((cell) => cell && cell !== name);
    const runs = cells.filter((cell, i) => cell !== cells[i - 1]);
    const symbols = [...new Set(runs)];
    if (symbols.length < runs.length) return { column: name, symbols: symbols.slice(0, SYMBOLS_KEPT) };
  }
  return undefined;
}

export function recipeOf(table: FoundTable, options: UploadOptions): Recipe {
  if (table.header.findLastIndex((name) => name.trim()) >= MAX_COLUMNS)
    throw new InputError("too-large", `A dataset may have at most ${MAX_COLUMNS} columns`);
  const sample = sampleRows(table.body);
  const format = formatOf(table, sample, options);
  if (!format.columns.some(({ kind }) => kind === "number")) {
    const names = someOf(format.columns.map(({ name }) => name));
    throw unreadable(`None of the columns holds mostly numbers: ${names}`);
  }
  const timeAt = timeColumn(format, options.time);
  const isDates =
    format.columns[timeAt]?.kind === "time" && !sample.some((cells) => /:|\d{9}/.test(cells[timeAt] ?? ""));
  const clockAt = isDates ? format.columns.findIndex(({ kind }) => kind === "clock") : -1;
  const { gaps, text, newestFirst } = options;
  const mixed = mixedSeries(format, sample);
  return {
    ...format,
    gaps,
    text,
    newestFirst,
    ...(mixed && { mixed }),
    ...(timeAt >= 0 && { timeAt }),
    ...(clockAt >= 0 && { clockAt }),
  };
}
