// Reads each row into one quote, or a call and a put, with expiries still as the file wrote them.

import { sampleOf } from "../../../core/numerics/lists.ts";
import { ambiguous, isBlank, memoized, quoted, type Row } from "../../../core/tables/cells.ts";
import type { Table } from "../../../core/tables/table.ts";
import { InputError } from "../../../errors.ts";
import type { OptionType, Quote } from "../market.ts";
import type { Layout, Side } from "./layout.ts";
import { sideOf } from "./meanings.ts";
import type { Reading } from "./reading.ts";
import { type OptionSymbol, symbolReader } from "./symbols.ts";
import { isExpiryLabel } from "./tenors.ts";

export interface Entry {
  quote: Quote & { line: number };
  cells: string[];
  /** The cell that gives the expiry, or the ISO date from the symbol. */
  expiry: string;
  root?: string;
  symbol?: OptionSymbol;
}

/** Past this share of rows that cannot be read, the file is misunderstood rather than blemished. */
const MAX_UNREADABLE_SHARE = 0.05;
const SAMPLE_ROWS = 500;
/** A quote has a figure in at least so many cells: its expiry, its strike and its price or vol. */
const FIGURES_IN_A_QUOTE = 3;

/** The expiry of rows that give none: that of the heading row above them, or of the merged cell that they lie in. */
function expiryTracker(table: Table, column: number | undefined, initial: string | undefined) {
  const cellOf = ({ cells }: Row): string => (column === undefined ? "" : (cells[column] ?? ""));
  const blank = memoized(isBlank);
  const sample = sampleOf(table.rows, SAMPLE_ROWS);
  const isMerged = sample.filter((row) => blank(cellOf(row))).length > sample.length / 2;
  let above = initial;
  return {
    sawHeading({ cells }: Row): boolean {
      const label = cells.find((cell) => !isBlank(cell));
      const isHeading =
        label !== undefined &&
        isExpiryLabel(label) &&
        cells.filter((cell) => /\d/.test(cell)).length < FIGURES_IN_A_QUOTE;
      if (isHeading) above = label;
      return isHeading;
    },
    of(row: Row): string | undefined {
      const cell = cellOf(row);
      if (blank(cell)) return isMerged ? above : undefined;
      if (isMerged) above = cell;
      // Under a heading with the full date, a row may say only "Jan 17".
      return above && /^[a-z]{3} \d\d?$/i.test(cell) ? above : cell;
    },
  };
}

export function readEntries(table: Table, layout: Layout, reading: Reading, titleExpiry: string | undefined): Entry[] {
  const { sides, readNumber } = layout;
  const readSymbol = symbolReader();
  const readType = memoized((cell): OptionType | undefined => sideOf(cell.trim()));
  const { expiry, years, days, months } = sides[0].at;
  const expiries = expiryTracker(table, expiry ?? years ?? days ?? months, reading.options.expiry ?? titleExpiry);
  const entries: Entry[] = [];
  const unreadable: string[] = [];
  let undated = 0;

  let cells: string[] = [];
  /** A cell of the present quote that is no number. */
  let bad: string | undefined;

  function numberAt(position: number | undefined, lowest = 0): number | undefined {
    const value = position === undefined ? undefined : readNumber(cells[position]);
    if (Number.isNaN(value)) bad = cells[position as number];
    // Some feeds write −1 for no quote.
    return value === undefined || value >= lowest ? value : lowest;
  }

  /** Adds the row's quote on one side, or gives the reason that there is none. */
  function readSide(row: Row, { at, type }: Side): string | undefined {
    const { line } = row;
    cells = row.cells;
    bad = undefined as string | undefined;
    const symbol = at.symbol === undefined ? undefined : readSymbol(cells[at.symbol] ?? "");
    const strikeAt = at.strike ?? (symbol ? undefined : at.moneyness);
    const strike = strikeAt === undefined ? symbol?.strike : numberAt(strikeAt, -Infinity);
    if (!strike && !(strike === 0 && reading.stated.shift)) {
      if (expiries.sawHeading(row)) return "heading";
      if (bad === undefined || !/\d/.test(bad)) return "no-strike";
    }
    const quote: Entry["quote"] = {
      expiry: "",
      strike: strike as number,
      type: symbol?.type ?? type ?? (at.type === undefined ? undefined : readType(cells[at.type] ?? "")),
      line,
      bid: at.bid === undefined ? undefined : (numberAt(at.bid) ?? 0),
      ask: at.ask === undefined ? undefined : (numberAt(at.ask) ?? 0),
      openInterest: at.openInterest === undefined ? undefined : Math.max(readNumber(cells[at.openInterest]) || 0, 0),
    };
    if (at.bidVol !== undefined) {
      quote.bidVol = numberAt(at.bidVol) ?? 0;
      quote.askVol = numberAt(at.askVol) ?? 0;
    } else if (at.impliedVol !== undefined) quote.impliedVol = numberAt(at.impliedVol);
    else if (at.bid === undefined) quote.price = numberAt(at.price ?? at.last) ?? 0;
    if (at.weight !== undefined) quote.weight = numberAt(at.weight);
    if (bad !== undefined) {
      unreadable.push(
        `Line ${line}: ${quoted(bad)} is not a number. If the decimal mark is misread, set decimal to point or comma`,
      );
      return "unreadable-number";
    }

    if (at.impliedVol !== undefined && !quote.impliedVol) return "no-vol";
    if (!quote.type && !layout.hasVols) return "no-type";
    const expiry = symbol?.expiry ?? expiries.of(row);
    if (expiry === undefined) {
      undated++;
      return "no-expiry";
    }
    entries.push({
      quote,
      cells,
      expiry,
      root: symbol?.root ?? (at.root === undefined ? undefined : cells[at.root]?.trim()),
      symbol,
    });
    return undefined;
  }

  for (const row of table.rows) {
    let reason: string | undefined;
    if (row.cells.length > table.header.length && !row.cells.slice(table.header.length).every(isBlank)) {
      unreadable.push(
        `Line ${row.line} has more cells than the header. Put quotation marks round numbers that hold the delimiter`,
      );
      reason = "too-many-cells";
    } else for (const side of sides) reason = readSide(row, side) ?? reason;
    if (reason) reading.skip(reason, row.line);
  }
  if (unreadable.length > MAX_UNREADABLE_SHARE * entries.length) throw new InputError("unreadable-file", unreadable[0]);
  if (entries.length > 0) return entries;
  if (undated > 0)
    throw ambiguous("The file gives no expiry: set expiry, or name its column with columns.expiry", "expiry");
  const reasons = reading.account().skipped.map(({ reason, rows }) => `${rows} ${reason}`);
  throw new InputError("unreadable-file", `No row holds a quote (${reasons.join(", ")})`);
}
