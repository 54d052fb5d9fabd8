import { memoized, unreadable } from "../../../core/tables/cells.ts";
import { findDate, readDate } from "../../../core/tables/dates.ts";
import type { Table } from "../../../core/tables/table.ts";
import { InputError } from "../../../errors.ts";
import { type FileSource, MAX_QUOTES, type Market, type PricingMarket, UNNAMED } from "../market.ts";
import { dateOrderOf } from "./date-order.ts";
import { type Entry, readEntries } from "./entries.ts";
import { setExpiries } from "./expiries.ts";
import { carryInFile } from "./file-carry.ts";
import { exerciseInFile } from "./file-exercise.ts";
import { describeColumns, findLayout, type Layout } from "./layout.ts";
import { isIndexRoot } from "./listing.ts";
import { asOneGrid, asOneList, type MarketFile, openTables } from "./open-tables.ts";
import { type Figures, readFigures } from "./pillars/figures.ts";
import { planOf } from "./pillars/plan.ts";
import { marketOfFigures } from "./pillars/smiles.ts";
import { type FileOptions, type Reading, startReading } from "./reading.ts";
import { distinct, selectSnapshot, selectUnderlying } from "./selection.ts";
import { type Draft, settle } from "./settle.ts";
import { stampReader } from "./stamps.ts";
import { selectTenor } from "./swap-tenors.ts";
import type { Venue } from "./symbols.ts";
import { readTitles, type Titles } from "./titles.ts";
import { scaledForwards, scalePremiums, scaleStrikes, scaleVols } from "./units.ts";
import { checkHoldsVols, checkShiftStated, checkVolTypeStated } from "./wording.ts";

/** Every quote in a file, of whatever underlying and day. */
export interface FileQuotes {
  table: Table;
  layout: Layout;
  titles: Titles;
  entries: Entry[];
  source: Pick<FileSource, "layout" | "columns">;
  /** Of vols by delta, by offset or by swap tenor. */
  figures?: Figures;
}

/** One underlying's quotes, and how its dates are read. */
export interface Underlying {
  name?: string;
  entries: Entry[];
  venue: Venue;
  dateIn(cell: string): string | undefined;
  stampOf(entry: Entry): string | undefined;
}

export function readQuotes(file: MarketFile, reading: Reading): FileQuotes {
  const tables = openTables(file, reading);
  const grid = planOf(tables[0].header, tables[0].rows, reading) && asOneGrid(tables);
  const plan = grid && planOf(grid.header, grid.rows, reading);
  if (plan) {
    const figures = readFigures(grid, plan, reading);
    return { ...figures, figures };
  }
  const { table, matrix } = asOneList(tables);
  if (matrix) checkHoldsVols(tables[0], reading);
  const layout = findLayout(table, reading);
  if (layout.hasVols) {
    const [{ at }] = layout.sides;
    checkVolTypeStated(
      tables[0],
      matrix ? tables[0].header[0] : table.header[at.impliedVol ?? at.askVol ?? 0],
      reading,
    );
    if (reading.stated.volType !== "normal") checkShiftStated(tables[0], [], reading);
  }
  const titles = readTitles(table.titles, layout.readNumber);
  return {
    table,
    layout,
    titles,
    entries: readEntries(table, layout, reading, titles.expiry),
    source: {
      layout: matrix ? "matrix" : layout.sides.length > 1 ? "side-by-side" : "rows",
      columns: matrix ?? describeColumns(table.header, layout),
    },
  };
}

export function readUnderlying({ layout, titles }: FileQuotes, among: Entry[], reading: Reading): Underlying {
  const { stated, options } = reading;
  const [side] = layout.sides;
  const { entries, name } = selectUnderlying(among, side, reading);
  const [{ symbol, root }] = entries;
  const venue = isIndexRoot(root ?? name)
    ? "us"
    : (symbol?.venue ?? (stated.premiumIn === "underlying" ? "crypto" : "other"));

  const dateAt = side.at.date ?? side.at.time;
  const stamps = [
    stated.asOf ?? titles.date ?? "",
    ...(dateAt === undefined ? [] : distinct(entries, ({ cells }) => cells[dateAt])),
  ];
  // Even where symbols give the expiries, a column of them shows the order of day and month.
  const expiries = distinct(
    entries.filter(({ expiry }, at) => at === 0 || expiry !== entries[at - 1].expiry),
    ({ cells, expiry }) => (side.at.expiry !== undefined && cells[side.at.expiry]) || expiry,
  );
  // A US vendor writes the month first, but a spreadsheet rewrites a column of dates in its user's order.
  const isVendors = venue === "us" && root && !stamps.slice(1).some((cell) => /^\s*\d\d?[-/]/.test(cell));
  const order = options.dateOrder ?? dateOrderOf(stamps, expiries, isVendors ? "mdy" : undefined);
  const dateIn = memoized((cell) => readDate(cell, order));
  const stampOf = stampReader(side, dateIn, titles.date && findDate(titles.date, order), venue);
  return { name, entries, venue, dateIn, stampOf };
}

export function readMarket(quotes: FileQuotes, underlying: Underlying, first: Reading): Market {
  const { table, titles } = quotes;
  const { name, venue, dateIn, stampOf } = underlying;
  const [side] = quotes.layout.sides;
  const { tenor, entries: ofTenor } = selectTenor(underlying.entries, side, first);
  const snapshot = selectSnapshot(ofTenor, side, stampOf, venue === "crypto", first);
  const called = first.stated.underlying ?? (name ?? titles.underlying ?? UNNAMED).slice(0, 64);
  if (quotes.figures) {
    const asOf = setExpiries(snapshot.entries, quotes.layout, dateIn, venue, snapshot.asOf, first);
    const known = { underlying: called, asOf, tenor };
    const market = marketOfFigures(snapshot.entries, quotes.figures, known, first);
    return { ...market, ...known, source: { ...quotes.source, ...first.account() } };
  }

  function draftOf(rows: Entry[], layout: Layout, reading: Reading): Draft {
    const { stated } = reading;
    const entries = layout.hasVols ? scaleVols(rows, layout, table, reading) : rows;
    if (entries.length === 0) throw unreadable("No row holds a possible vol: check volUnit");
    if (entries.length > MAX_QUOTES)
      throw new InputError("too-large", `A market may have at most ${MAX_QUOTES} quotes`);
    const asOf = setExpiries(entries, layout, dateIn, venue, snapshot.asOf, reading);
    const carry = carryInFile(entries, layout, table, asOf, titles.spot, reading);
    const { spot, forwards = stated.forwards, rateCurve = stated.rateCurve } = carry;
    scaleStrikes(entries, layout, table, { ...stated, asOf, spot, forwards, rateCurve }, reading);
    scalePremiums(entries, layout, table, spot, reading);
    const market = {
      ...stated,
      underlying: called,
      asOf,
      tenor,
      spot,
      forwards: scaledForwards(entries, layout, table, carry.forwards, reading) ?? stated.forwards,
      rateCurve,
      quotes: entries.map(({ quote }) => quote),
    };
    return { market, entries, layout };
  }

  const { market, entries, layout, reading } = settle(
    table,
    snapshot.entries,
    quotes.layout,
    venue === "crypto",
    first,
    draftOf,
  );
  const exercise = exerciseInFile(entries, layout, venue, market, reading);
  const columns = layout === quotes.layout ? quotes.source.columns : describeColumns(table.header, layout);
  return { ...market, exercise, source: { ...quotes.source, columns, ...reading.account() } };
}

/**
 * The market in a vendor's file or a spreadsheet. What the caller states wins over what the file says, and where the
 * file holds several markets, the stated `underlying` and `asOf` pick one.
 */
export function readMarketFile(file: MarketFile, stated: PricingMarket = {}, options: FileOptions = {}): Market {
  const reading = startReading(options, stated);
  const quotes = readQuotes(file, reading);
  return readMarket(quotes, readUnderlying(quotes, quotes.entries, reading), reading);
}
