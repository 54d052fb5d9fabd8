// A table that comes in blocks, each with its own titles and header: one for each expiry, day, underlying or type.
import { sampleOf } from "../../../core/numerics/lists.ts";
import { type Row, someOf, unreadable } from "../../../core/tables/cells.ts";
import { isNumber } from "../../../core/tables/numbers.ts";
import type { Table } from "../../../core/tables/table.ts";
import { isExpiryLabel } from "./expiry-label.ts";
import { headingOf, type Meaning, TIMES } from "./meanings.ts";
import { dateHeading, isSameDate, type TitleTexts, titleTexts, typeHeading } from "./titles.ts";
import { saysRelative } from "./wording.ts";

/** A row is the header again if it has this share of its names. */
const SAME_NAMES = 0.6;
const MAX_TITLE_ROWS = 12;
const SAMPLE_ROWS = 9;
/** What a block's titles may say of its rows. Each becomes a column of that name. */
const FACTS = ["date", "underlying", "spot", "type"] as const satisfies Meaning[];

const plain = (cell = ""): string => cell.trim().toLowerCase();
const [ZERO, NINE] = [48, 57];
const startsWithDigit = (cell = ""): boolean => cell.charCodeAt(0) >= ZERO && cell.charCodeAt(0) <= NINE;

function namesTest(header: readonly string[]): (cells: readonly string[]) => boolean {
  const names = new Set(header.map(plain).filter(Boolean));
  return (cells) =>
    names.size > 1 && new Set(cells.map(plain).filter((cell) => names.has(cell))).size >= SAME_NAMES * names.size;
}

/** A matrix's strikes may move from block to block, and its corner may hold each block's date. */
function axisTest({ header, rows }: Table): (cells: readonly string[], at: number) => boolean {
  const first = header.findIndex((cell, at) => at > 0 && (isNumber(cell) || isExpiryLabel(cell)));
  const partOf = (cells: readonly string[], from: number, to: number): string =>
    cells.slice(from, to).map(plain).join("\n").trim();
  const [corner, axis] = [partOf(header, 0, first), partOf(header, first, header.length)];
  return (cells, at) => {
    const own = partOf(cells, first, header.length);
    const followsGap = at > 0 && rows[at].line > rows[at - 1].line + 1;
    return own === axis || (own !== "" && partOf(cells, 0, first) === corner && (corner !== "" || followsGap));
  };
}

/** The columns that hold a number in most rows. */
function columnsOfFigures({ header, rows }: Table): number[] {
  const sample = sampleOf(rows, SAMPLE_ROWS);
  return [...header.keys()].filter(
    (at) => 2 * sample.filter(({ cells }) => isNumber(cells[at] ?? "")).length >= sample.length,
  );
}

export function splitBlocks<Found extends Table>(table: Found, isMatrix: boolean): Found[] {
  const figures = columnsOfFigures(table);
  const isHeader = isMatrix ? axisTest(table) : namesTest(table.header);
  const isQuote = ({ cells }: Row): boolean =>
    2 * figures.filter((at) => isNumber(cells[at] ?? "")).length >= Math.max(figures.length, 3);
  const blocks: Found[] = [{ ...table, rows: [] }];
  const [probe] = figures;
  let block = blocks[0];
  for (let at = 0; at < table.rows.length; at++) {
    const row = table.rows[at];
    // Nearly every row of a list is passed on one character. A header such as "25P" starts with a digit too.
    const isPlain =
      !isMatrix && probe !== undefined && startsWithDigit(row.cells[probe]) && row.cells[probe] !== table.header[probe];
    const isAgain = !isPlain && isHeader(row.cells, at);
    if (isPlain || !(isAgain || (!isMatrix && typeHeading(row.cells)))) {
      block.rows.push(row);
      continue;
    }
    const titles: string[][] = [];
    while (titles.length < MAX_TITLE_ROWS && block.rows.length > 0 && !isQuote(block.rows.at(-1) as Row))
      titles.unshift((block.rows.pop() as Row).cells);
    if (block.rows.length === 0) titles.unshift(...(blocks.pop() as Found).titles.slice(-MAX_TITLE_ROWS));
    if (!isAgain) titles.push(row.cells);
    block = { ...table, titles, header: isAgain ? row.cells : block.header, rows: [] };
    blocks.push(block);
  }
  const full = blocks.filter(({ rows }) => rows.length > 0);
  return full.length > 1 ? full : [table];
}

/** Where each of a header's columns is in another block. A name that differs, as "Puts" from "Calls", keeps its place. */
function positionsIn(other: readonly string[], header: readonly string[]): number[] {
  if (header.join() !== other.join() && !namesTest(header)(other)) {
    const message = `The tables have different columns, ${someOf(header)} and ${someOf(other)}: give them the same header`;
    throw unreadable(message);
  }
  const isInPlace = (at: number): boolean =>
    at < header.length && at < other.length && plain(other[at]) === plain(header[at]);
  const free = other.map((name, at) => (isInPlace(at) ? undefined : plain(name)));
  const matches = header.map((name, own) => {
    if (isInPlace(own)) return own;
    const at = free.indexOf(plain(name));
    if (at >= 0) free[at] = undefined;
    return at;
  });
  return matches.map((match, at) =>
    match < 0 && other.length === header.length && free[at] !== undefined ? at : match,
  );
}

/** A bare date over a block is its expiry, unless its rows give another. Then it is their day. */
function factsOf({ header, titles, rows }: Table): TitleTexts {
  const heading = dateHeading(titles.at(-1));
  const own = rows[0].cells[header.findIndex((name) => TIMES.includes(headingOf(name)?.meaning))] ?? "";
  if (!heading || ((isNumber(own) || isExpiryLabel(own)) && !isSameDate(heading, own))) return titleTexts(titles);
  return { ...titleTexts(titles.slice(0, -1)), expiry: heading };
}

/** One table. What the titles of its blocks say becomes columns, and their expiries become headings. */
export function joinBlocks(blocks: readonly Table[]): Table {
  const [first] = blocks;
  if (blocks.length === 1) return first;
  const facts = blocks.map(factsOf);
  for (const [at, fact] of facts.entries()) {
    const { date, underlying, spot, type } = facts[at - 1] ?? {};
    fact.date ??= date;
    fact.underlying ??= underlying;
    fact.type ??= type;
    if (fact.date === date && fact.underlying === underlying) fact.spot ??= spot;
  }
  const named = first.header.map((name) => headingOf(name)?.meaning);
  const isOfAllBlocks = (name: (typeof FACTS)[number]): boolean =>
    name === "type" ? new Set(facts.map(({ type }) => type)).size > 1 : facts.some((fact) => fact[name]);
  const added = FACTS.filter((name) => isOfAllBlocks(name) && !named.includes(name));
  const rows = blocks.flatMap((block, at) => {
    const positions = positionsIn(block.header, first.header);
    const said = added.map((name) => facts[at][name] ?? "");
    const body = block.rows.map(({ line, cells }) => ({
      line,
      cells: [...positions.map((position) => cells[position] ?? ""), ...said, ...cells.slice(block.header.length)],
    }));
    const { expiry } = facts[at];
    return expiry ? [{ line: block.rows[0].line - 1, cells: [`Expiry ${expiry}`] }, ...body] : body;
  });
  // A title that is only words may say on which side the calls are.
  const words = first.titles.slice(-1).filter((cells) => !cells.some((cell) => /\d/.test(cell)));
  const ofStrikes = first.titles.flat().filter(saysRelative);
  const titles = [...ofStrikes.map((cell) => [cell.replace(/\d/g, "")]), ...words];
  return { ...first, titles, header: [...first.header, ...added], rows };
}
