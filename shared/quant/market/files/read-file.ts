import { InputError } from "../../../errors.ts";
import { MAX_QUOTES, type Market, type PricingMarket, UNNAMED } from "../market.ts";
import { dateOrderOf, findDate, readDate } from "./date-cells.ts";
import { readEntries } from "./entries.ts";
import { setExpiries } from "./expiries.ts";
import { carryInFile, exerciseInFile } from "./file-carry.ts";
import { describeColumns, findLayout } from "./layout.ts";
import { isIndexRoot } from "./listing.ts";
import { unfoldMatrix } from "./matrix.ts";
import { type FileOptions, memoized, startReading } from "./reading.ts";
import { distinct, selectSnapshot, selectUnderlying } from "./selection.ts";
import { stampReader } from "./stamps.ts";
import { readTable } from "./table.ts";
import { readTitles } from "./titles.ts";
import { scaleStrikes, scaleVols } from "./units.ts";

/** The market in a vendor's file or a spreadsheet. What the caller states wins over what the file says. */
export function readMarketFile(text: string, stated: PricingMarket = {}, options: FileOptions = {}): Market {
  const reading = startReading(options, stated);
  const found = readTable(text, options);
  const matrix = found.isMatrix ? unfoldMatrix(found) : undefined;
  const table = matrix?.table ?? found;
  const layout = findLayout(table, reading);
  const [side] = layout.sides;
  const titles = readTitles(table.titles, layout.readNumber);

  const chosen = selectUnderlying(readEntries(table, layout, reading, titles.expiry), side, reading);
  const [{ symbol, root }] = chosen.entries;
  const venue = isIndexRoot(root ?? chosen.name)
    ? "us"
    : (symbol?.venue ?? (stated.premiumIn === "underlying" ? "crypto" : "other"));

  const dateAt = side.at.date ?? side.at.time;
  const stamps = [
    stated.asOf ?? titles.date ?? "",
    ...(dateAt === undefined ? [] : distinct(chosen.entries, ({ cells }) => cells[dateAt])),
  ];
  // Even where symbols give the expiries, a column of them shows the order of day and month.
  const expiries = distinct(
    chosen.entries,
    ({ cells, expiry }) => (side.at.expiry !== undefined && cells[side.at.expiry]) || expiry,
  );
  const order = options.dateOrder ?? dateOrderOf(stamps, expiries, venue === "us" && root ? "mdy" : undefined);
  const dateIn = memoized((cell) => readDate(cell, order));
  const titleStamp = titles.date && findDate(titles.date, order);
  const stampOf = stampReader(side, dateIn, titleStamp, venue);
  const snapshot = selectSnapshot(chosen.entries, side, stampOf, venue === "crypto", reading);

  const entries = layout.hasVols ? scaleVols(snapshot.entries, layout, reading) : snapshot.entries;
  if (entries.length === 0) throw new InputError("unreadable-file", "No row holds a possible vol: check volUnit");
  if (entries.length > MAX_QUOTES) throw new InputError("too-large", `A market may have at most ${MAX_QUOTES} quotes`);
  const asOf = setExpiries(entries, layout, dateIn, venue, snapshot.asOf, reading);
  const carry = carryInFile(entries, layout, table.header, asOf, titles.spot, reading);
  const { spot, forwards = stated.forwards, rateCurve = stated.rateCurve } = carry;
  scaleStrikes(entries, layout, { spot, forwards }, reading);
  const exercise = exerciseInFile(entries, layout, venue, spot, reading);

  return {
    ...stated,
    underlying: stated.underlying ?? (chosen.name ?? titles.underlying ?? UNNAMED).slice(0, 64),
    asOf,
    spot,
    forwards,
    rateCurve,
    exercise,
    quotes: entries.map(({ quote }) => quote),
    source: {
      layout: matrix ? "matrix" : layout.sides.length > 1 ? "side-by-side" : "rows",
      columns: matrix?.columns ?? describeColumns(table.header, layout),
      ...reading.account(),
    },
  };
}
