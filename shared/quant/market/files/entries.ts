// Reads each row into one quote, or a call and a put, with expiries still as the file wrote them.

import { sampleOf } from "../../../core/numerics/lists.ts";
import { ambiguous, isBlank, memoized, quoted, type Row, tooManyCells } from "../../../core/tables/cells.ts";
import { isNumber, type NumberReader } from "../../../core/tables/numbers.ts";
import type { Table } from "../../../core/tables/table.ts";
import { InputError } from "../../../errors.ts";
import type { OptionType, Quote } from "../market.ts";
import { isExpiryLabel } from "./expiry-label.ts";
import type { Layout, Side } from "./layout.ts";
import { sideOf } from "./meanings.ts";
import { priceReader, typeAfter } from "./price-cells.ts";
import { columnChoices } from "./quote-forms.ts";
import type { Reading } from "./reading.ts";
import { type OptionSymbol, symbolReader } from "./symbols.ts";

export interface Entry {
  quote: Quote & { line: number };
  cells: string[];
  /** The cell that gives the expiry, or the ISO date from the symbol. */
  expiry: string;
  root?: string;
  symbol?: OptionSymbol;
}

/** A row that has been read before comes with its expiry, which may have been in a heading. */
type QuoteRow = Row & { expiry?: string };

const OTHER_TYPE = { call: "put", put: "call" } as const;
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

/** A column that the caller names may say call and put in any two words. The premiums then show which is which. */
function typeReader(
  { rows }: Table,
  position: number | undefined,
  reading: Reading,
): (cell: string) => OptionType | undefined {
  const known = memoized((cell): OptionType | undefined => sideOf(cell.trim()) ?? typeAfter(cell));
  if (position === undefined || !reading.options.columns?.type) return known;
  const words = [...new Set(rows.map(({ cells }) => cells[position]?.trim() ?? "").filter(Boolean))].sort();
  if (words.length !== 2 || words.every(known)) return known;
  reading.note(`The types are first taken as ${quoted(words[0])} for calls and ${quoted(words[1])} for puts.`);
  return (cell) => (["call", "put"] as const)[words.indexOf(cell.trim())];
}

/** Where some symbols have strikes of seven digits, in thousandths, the shorter ones are in thousandths too. */
function padStrikes(entries: readonly Entry[]): void {
  const short = entries.filter(({ symbol }) => symbol?.mayBeUnpadded);
  if (short.length === entries.length || short.some(({ quote }) => quote.strike % 10 !== 0)) return;
  for (const { quote } of short) quote.strike /= 1000;
}

function notANumber(line: number, cell: string): InputError {
  const fault = `Line ${line}: ${quoted(cell)} is not a number`;
  if (!isNumber(cell))
    return new InputError("unreadable-file", `${fault}. Correct such cells, or name another column with columns`);
  return ambiguous(
    `${fault} with the decimal mark of the rest: set decimal to point or comma, or correct it`,
    "decimal",
    ["point", "comma"],
  );
}

/** A class, since V8 drops the optimised code of closures that are made for each file, and large files then slow down. */
class RowReader {
  readonly entries: Entry[] = [];
  unreadable = 0;
  firstFault: InputError | undefined;
  undated = 0;
  /** A cell of the present quote that is no number. */
  private bad: string | undefined;
  private readonly layout: Layout;
  private readonly reading: Reading;
  private readonly width: number;
  private readonly onlyType: OptionType | undefined;
  private readonly readNumber: NumberReader;
  private readonly readSymbol = symbolReader();
  private readonly readType: ReturnType<typeof typeReader>;
  private readonly expiries: ReturnType<typeof expiryTracker>;

  constructor(table: Table, layout: Layout, reading: Reading, titleExpiry?: string) {
    const { type, expiry, years, days, months } = layout.sides[0].at;
    this.layout = layout;
    this.reading = reading;
    this.width = table.header.length;
    this.onlyType = sideOf(reading.options.types ?? "");
    this.readNumber = priceReader(layout.readNumber);
    this.readType = typeReader(table, type, reading);
    this.expiries = expiryTracker(table, expiry ?? years ?? days ?? months, reading.options.expiry ?? titleExpiry);
  }

  read(row: Row): void {
    let reason: string | undefined;
    if (row.cells.length > this.width && !row.cells.slice(this.width).every(isBlank)) {
      this.unreadable++;
      this.firstFault ??= tooManyCells(row.line);
      reason = "too-many-cells";
    } else for (const side of this.layout.sides) reason = this.readSide(row, side) ?? reason;
    if (reason) this.reading.skip(reason, row.line);
  }

  private numberAt(cells: string[], position: number | undefined, lowest = 0): number | undefined {
    const value = position === undefined ? undefined : this.readNumber(cells[position]);
    if (Number.isNaN(value)) this.bad = cells[position as number];
    // Some feeds write −1 for no quote.
    return value !== undefined && value < lowest ? lowest : value;
  }

  private quoteOf({ cells, line }: Row, { at }: Side, strike: number, said: OptionType | undefined): Entry["quote"] {
    const quote: Entry["quote"] = {
      expiry: "",
      strike,
      type: said && this.reading.options.types === "swapped" ? OTHER_TYPE[said] : said,
      line,
      bid: at.bid === undefined ? undefined : (this.numberAt(cells, at.bid) ?? 0),
      ask: at.ask === undefined ? undefined : (this.numberAt(cells, at.ask) ?? 0),
      openInterest:
        at.openInterest === undefined ? undefined : Math.max(this.readNumber(cells[at.openInterest]) || 0, 0),
    };
    if (at.bidVol !== undefined) {
      quote.bidVol = this.numberAt(cells, at.bidVol) ?? 0;
      quote.askVol = this.numberAt(cells, at.askVol) ?? 0;
    } else if (at.impliedVol !== undefined) quote.impliedVol = this.numberAt(cells, at.impliedVol);
    else if (at.bid === undefined) quote.price = this.numberAt(cells, at.price ?? at.last) ?? 0;
    if (at.weight !== undefined) quote.weight = this.numberAt(cells, at.weight);
    return quote;
  }

  private rootOf(cells: string[], { at }: Side, symbol: OptionSymbol | undefined): string | undefined {
    if (!symbol) return at.root === undefined ? undefined : cells[at.root]?.trim();
    // Without a column of expiries, each month of futures is an underlying of its own, and is never pooled with another.
    return symbol.month && this.layout.sides[0].at.expiry === undefined ? symbol.root + symbol.month : symbol.root;
  }

  /** Adds the row's quote on one side, or gives the reason that there is none. */
  private readSide(row: QuoteRow, side: Side): string | undefined {
    const { at, type } = side;
    const { cells } = row;
    this.bad = undefined as string | undefined;
    const symbol = at.symbol === undefined ? undefined : this.readSymbol(cells[at.symbol] ?? "");
    const strikeAt = at.strike ?? (symbol ? undefined : at.moneyness);
    const strike = strikeAt === undefined ? symbol?.strike : this.numberAt(cells, strikeAt, -Infinity);
    if (!strike && !(strike === 0 && this.reading.stated.shift)) {
      if (this.expiries.sawHeading(row)) return "heading";
      if (this.bad === undefined || !/\d/.test(this.bad)) return "no-strike";
    }
    const said = symbol?.type ?? type ?? (at.type === undefined ? this.onlyType : this.readType(cells[at.type] ?? ""));
    const quote = this.quoteOf(row, side, strike as number, said);
    if (this.bad !== undefined) {
      this.unreadable++;
      this.firstFault ??= notANumber(row.line, this.bad);
      return "unreadable-number";
    }

    if (at.impliedVol !== undefined && !quote.impliedVol) return "no-vol";
    if (!quote.type && !this.layout.hasVols) return "no-type";
    const expiry = symbol?.expiry ?? row.expiry ?? this.expiries.of(row);
    if (expiry === undefined) {
      this.undated++;
      return "no-expiry";
    }
    this.entries.push({ quote, cells, expiry, root: this.rootOf(cells, side, symbol), symbol });
    return undefined;
  }
}

export function readEntries(table: Table, layout: Layout, reading: Reading, titleExpiry?: string): Entry[] {
  const reader = new RowReader(table, layout, reading, titleExpiry);
  for (const row of table.rows) reader.read(row);
  const { entries, unreadable, firstFault, undated } = reader;
  if (unreadable > MAX_UNREADABLE_SHARE * entries.length) throw firstFault;
  if (layout.sides[0].at.strike === undefined) padStrikes(entries);
  if (entries.length > 0) return entries;
  if (undated > 0)
    throw ambiguous(
      "The file gives no expiry: set expiry, such as expiry=2026-03-20, or name its column with columns.expiry",
      "expiry",
      columnChoices(table.header, "columns.expiry").filter((_, at) =>
        sampleOf(table.rows, SAMPLE_ROWS).some(({ cells }) => isExpiryLabel(cells[at] ?? "")),
      ),
    );
  const reasons = reading.account().skipped.map(({ reason, rows }) => `${rows} ${reason}`);
  throw new InputError("unreadable-file", `No row holds a quote (${reasons.join(", ")})`);
}

/** The entries of the same rows under another layout, or other options. */
export function readAgain(entries: readonly Entry[], table: Table, layout: Layout, reading: Reading): Entry[] {
  const rows = new Map(entries.map(({ cells, expiry, quote }) => [cells, { line: quote.line, cells, expiry }]));
  return readEntries({ ...table, rows: [...rows.values()] }, layout, reading);
}
