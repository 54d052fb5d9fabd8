// Decides what each column means, and whether calls and puts share a row.
import { cached, sampleOf } from "../../../core/numerics/lists.ts";
import { quantile } from "../../../core/numerics/statistics.ts";
import { ambiguous, isBlank, quoted, someOf } from "../../../core/tables/cells.ts";
import { decimalMarkOf, isNumber, NUMBER_READERS, type NumberReader } from "../../../core/tables/numbers.ts";
import type { Table } from "../../../core/tables/table.ts";
import type { Choice } from "../../../errors.ts";
import type { FileSource, OptionType } from "../market.ts";
import { isExpiryLabel } from "./expiry-label.ts";
import {
  COLUMN_NAMES,
  type Heading,
  headingOf,
  LAST_RESORT,
  MEANINGS,
  type Meaning,
  mayHeadNames,
  sidedName,
  sideOf,
  TIMES,
  wordsOf,
} from "./meanings.ts";
import { isFraction, typeAfter, withoutFlag } from "./price-cells.ts";
import { type Column, columnChoices, FORMS, isVol, QUOTE_MEANINGS, quoteChoices } from "./quote-forms.ts";
import type { Reading } from "./reading.ts";
import { symbolReader } from "./symbols.ts";
import { holdsSwapTenors } from "./tenor-column.ts";

/** The columns that make one quote of a row. */
export interface Side {
  type?: OptionType;
  at: Partial<Record<Meaning, number>>;
}

export interface Layout {
  sides: Side[];
  hasVols: boolean;
  readNumber: NumberReader;
  /** The other columns that could give the quotes. */
  otherPremiums: Choice[];
  otherVols: Choice[];
}

const SAMPLE_ROWS = 200;
/** The cells that vote on what a column holds. An odd number cannot tie. */
const VOTING_CELLS = 9;
/** The rank of a column that the caller names. */
const STATED = -1;
/** Bids with no type are vols if all but the lowest 5% and the highest 10% lie between these. */
const [LOWEST_VOL, HIGHEST_VOL] = [0.03, 3];
const NUMERIC: Meaning[] = [...QUOTE_MEANINGS, "strike", "moneyness", "years", "spot", "forward", "discount", "rate"];

/** A column's meaning from its header, checked against its cells. */
function recognise(
  header: string,
  cells: readonly string[],
  readSymbol: (cell: string) => unknown,
): Heading | undefined {
  const heading = headingOf(header);
  const mostly = (test: (cell: string) => unknown): boolean =>
    sampleOf(cells, VOTING_CELLS).filter(test).length > Math.min(cells.length, VOTING_CELLS) / 2;
  if (mostly(readSymbol)) return { meaning: "symbol", rank: 0, side: heading?.side };
  // C and P are also tickers, and the codes of exchanges.
  const mayBeType = heading?.meaning !== "underlying" && !/^\s*[abl]x\s*$|exch/i.test(header);
  if (mayBeType && mostly((cell) => sideOf(cell.trim())))
    return { meaning: "type", rank: heading?.meaning === "type" ? 0 : LAST_RESORT };
  if (cells.length === 0 || heading?.meaning === "type") return undefined;
  // A name with a date in it, such as BTC-27MAR26, is that expiry's future.
  if (heading?.meaning === "underlying" && mostly(isExpiryLabel)) return undefined;
  if (heading?.meaning === "underlying" && heading.rank > 0 && mostly((cell) => /\d[.,]\d/.test(cell)))
    return { meaning: "spot", rank: LAST_RESORT };
  if (heading && QUOTE_MEANINGS.includes(heading.meaning))
    return cells.some((cell) => /[1-9]/.test(cell) && (isNumber(withoutFlag(cell)) || isFraction(cell)))
      ? heading
      : undefined;
  return heading;
}

function statedColumns(header: readonly string[], reading: Reading, found: Column[]): Column[] {
  let columns = found;
  for (const [name, target] of Object.entries(reading.options.columns ?? {})) {
    const { meaning, side } = COLUMN_NAMES.get(name) as Pick<Heading, "meaning" | "side">;
    const matches = header.flatMap((cell, i) => (cell.trim().toLowerCase() === target.toLowerCase() ? [i] : []));
    const position = matches.at(side === "put" ? -1 : 0) ?? (/^\d+$/.test(target) ? Number(target) - 1 : -1);
    if (target !== "none" && header[position] === undefined) {
      throw ambiguous(
        `columns.${name}: the file has no column ${quoted(target)}; it has ${someOf(header)}`,
        `columns.${name}`,
        columnChoices(header, `columns.${name}`),
      );
    }
    columns = columns.filter(
      (each) =>
        each.position !== position &&
        !(target === "none" && (each.meaning === meaning || (meaning === "date" && each.meaning === "time"))),
    );
    if (target !== "none") columns.push({ meaning, side, rank: STATED, position });
  }
  return columns;
}

/** Where one header appears twice, calls are on the left, unless the header or the row above names puts first. */
function assignSides(columns: Column[], { header, titles }: Table, leftmost?: OptionType): void {
  const words = [header, titles.at(-1) ?? []].flat().flatMap(wordsOf);
  const first = leftmost ?? sideOf(words.find((word) => /^(call|put)s?$/.test(word)) ?? "");
  const order: OptionType[] = first === "put" ? ["put", "call"] : ["call", "put"];
  for (const column of columns) {
    const twins = columns.filter(
      ({ meaning, rank, side }) => meaning === column.meaning && rank === column.rank && !side,
    );
    const names = twins.map(({ position }) => wordsOf(header[position]).join("").replace(/1$/, ""));
    if (twins.length !== 2 || (names[0] !== names[1] && column.meaning !== "symbol")) continue;
    [twins[0].side, twins[1].side] = order;
  }
}

/** Of two columns that may each be the expiry, such as "Expiry" and "Tenor", the second may be the swap's tenor. */
function findSwapTenor(columns: Column[], { header, rows }: Table): void {
  const times = columns.filter(({ meaning }) => TIMES.includes(meaning)).sort((a, b) => a.rank - b.rank);
  const tenor = times.findLast(
    ({ position, rank }) => rank !== STATED && /^\W*(tenor|term|maturity)(?!.*(d|m))/i.test(header[position]),
  );
  const expiry = times.find((column) => column !== tenor);
  if (tenor && expiry && holdsSwapTenors(rows, tenor.position, expiry.position, sideFrom(columns).at.date))
    tenor.meaning = "tenor";
}

/**
 * A column such as "Company" names the underlyings if it holds several names, with no strike, date or type in them. One
 * part of a large file may hold only one of them.
 */
function holdsNames(cells: readonly string[], { options }: Reading): boolean {
  const fewest = options.rows ? 1 : 2;
  return new Set(cells).size >= fewest && !cells.some((cell) => /\d\d|\d\W*$|\b(call|put)s?\b/i.test(cell));
}

function onlyTypeIn(cells: readonly string[]): OptionType | undefined {
  const types = new Set(cells.flatMap((cell) => sideOf(cell.trim()) ?? []));
  return types.size === 1 ? [...types][0] : undefined;
}

function sideFrom(columns: readonly Column[], type?: OptionType): Side {
  const at: Side["at"] = {};
  for (const { meaning, side, position } of columns.toSorted((a, b) => a.rank - b.rank)) {
    if (!type || !side || side === type) at[meaning] ??= position;
  }
  // A row's strike and expiry are both options', under whichever side they stand.
  for (const { meaning, position } of columns)
    if (meaning === "strike" || meaning === "expiry") at[meaning] ??= position;
  return { type, at };
}

/** The columns by their `names` alone, and as the caller states them among the file's own `header`. */
export function namedSide(names: readonly string[], header: readonly string[], reading: Reading): Side {
  const named = names.flatMap((name, position) => {
    const heading = headingOf(name);
    return heading ? [{ ...heading, position }] : [];
  });
  return sideFrom(statedColumns(header, reading, named));
}

export function findLayout(table: Table, reading: Reading): Layout {
  const { header } = table;
  const sample = sampleOf(table.rows, SAMPLE_ROWS);
  const sampled = new Map<number, string[]>();
  const cellsAt = (position: number): string[] =>
    cached(sampled, position, () => sample.map(({ cells }) => cells[position]).filter((cell) => !isBlank(cell)));
  const readSymbol = symbolReader();
  const recognised = header.flatMap((name, position) => {
    const heading = recognise(name, cellsAt(position), readSymbol);
    return heading ? [{ ...heading, position }] : [];
  });
  let columns = statedColumns(header, reading, recognised);
  const has = (meaning: Meaning): boolean => columns.some((column) => column.meaning === meaning);
  // Without a date beside it, a bare "Time" is that of the last trade.
  if (!has("date"))
    columns = columns.filter(
      ({ meaning, rank, position }) =>
        meaning !== "time" || rank === STATED || !/^(time|uhrzeit)$/i.test(header[position].trim()),
    );
  if (!has("underlying") && !has("symbol") && !has("root") && !reading.options.columns?.underlying) {
    const position = header.findIndex((name, at) => mayHeadNames(name) && holdsNames(cellsAt(at), reading));
    if (position >= 0 && !columns.some((column) => column.position === position))
      columns.push({ meaning: "underlying", rank: LAST_RESORT, position });
  }
  if (!has("tenor") && !reading.options.columns?.tenor) findSwapTenor(columns, table);
  // Calls beside puts may each have a column that says so in every row.
  const kinds = columns.flatMap(({ meaning, position }) => (meaning === "type" ? [onlyTypeIn(cellsAt(position))] : []));
  const isPaired = kinds.length === 2 && kinds.includes("call") && kinds.includes("put");
  if (isPaired) columns = columns.filter(({ meaning }) => meaning !== "type");
  if (!has("type")) assignSides(columns, table, isPaired ? kinds[0] : undefined);
  const { strike } = sideFrom(columns).at;
  if (!has("type") && strike !== undefined && cellsAt(strike).some(typeAfter))
    columns.push({ meaning: "type", rank: LAST_RESORT, position: strike });
  const isTyped =
    (reading.options.types ?? "swapped") !== "swapped" ||
    has("type") ||
    has("symbol") ||
    columns.some(({ side, meaning }) => side && meaning !== "price") ||
    new Set(columns.map(({ side }) => side)).size > 2;

  // "Vol" is volume beside premiums, and volatility without them.
  const vol = header.findIndex((name) => /^vols?(pct)?$/.test(wordsOf(name).join("")));
  if (vol >= 0 && !(isTyped && QUOTE_MEANINGS.some(has)))
    columns.push({ meaning: "impliedVol", rank: LAST_RESORT, position: vol });

  const numeric = columns
    .filter(({ meaning }) => NUMERIC.includes(meaning))
    .flatMap(({ position }) => cellsAt(position).map(withoutFlag));
  const vols = columns.filter(({ meaning }) => meaning.endsWith("Vol")).flatMap(({ position }) => cellsAt(position));
  const stated = table.decimal ?? reading.options.decimal;
  const mark = stated ?? decimalMarkOf(numeric, table.delimiter, vols);
  if (!stated && mark === "comma") reading.note("Numbers have decimal commas.");
  const readNumber = NUMBER_READERS[mark];
  if (!isTyped && has("bid") && has("ask") && !has("bidVol")) {
    const bids = cellsAt(sideFrom(columns).at.bid as number)
      .map((cell) => readNumber(cell) || 0)
      .filter(Boolean);
    if (reading.options.volUnit || (quantile(bids, 0.05) > LOWEST_VOL && quantile(bids, 0.9) < HIGHEST_VOL)) {
      for (const column of columns)
        if (column.meaning === "bid" || column.meaning === "ask") column.meaning = `${column.meaning}Vol`;
      reading.note("Bid and ask are read as vols, since no column says call or put.");
    }
  }

  const possible = FORMS.filter((meanings) => meanings.every(has) && (isTyped || isVol(meanings)));
  const form =
    possible.find((meanings) => columns.some(({ meaning, rank }) => rank === STATED && meanings.includes(meaning))) ??
    possible[0];
  if (!has("strike") && !has("moneyness") && !has("symbol")) throw missingColumn(header, "strikes", "strike");
  if (!form && FORMS.some((meanings) => meanings.every(has))) {
    throw ambiguous(
      "No column says call or put: set types to calls or puts if the file has one kind, or name the column with columns.type, or name vols with columns.bidVol and columns.askVol",
      "types",
      ["calls", "puts", ...columnChoices(header, "columns.type")],
    );
  }
  if (!form) throw missingColumn(header, "quotes", "price", ", or columns.bid and columns.ask, or columns.impliedVol");

  const used = columns.filter(({ meaning }) => form.includes(meaning) || !QUOTE_MEANINGS.includes(meaning));
  const types = (["call", "put"] as const).filter((type) =>
    used.some(({ meaning, side }) => meaning === form[0] && side === type),
  );
  const sides = types.length > 0 ? types.map((type) => sideFrom(used, type)) : [sideFrom(used)];
  const isNamed = used.some(({ meaning, rank }) => rank === STATED && form.includes(meaning));
  const others = (areVols: boolean): Choice[] =>
    quoteChoices(
      header,
      columns,
      possible.filter((each) => !isNamed && isVol(each) === areVols),
      ({ meaning, position }) => sides.some(({ at }) => at[meaning] === position),
    );
  if (numeric.some(isFraction)) reading.note("Prices such as 12'4 are in eighths, and such as 1'32 in 64ths.");
  return { sides, hasVols: isVol(form), readNumber, otherPremiums: others(false), otherVols: others(true) };
}

function missingColumn(header: readonly string[], what: string, meaning: Meaning, alternatives = ""): Error {
  const parameter = `columns.${meaning}`;
  return ambiguous(
    `No column of ${what} was found among ${someOf(header)}: give its header or its number from 1 as ${parameter}${alternatives}`,
    parameter,
    columnChoices(header, parameter),
  );
}

export function describeColumns(header: readonly string[], { sides }: Layout): FileSource["columns"] {
  return header.map((name, position) => {
    const uses = sides.flatMap(({ type, at }) =>
      MEANINGS.filter((meaning) => at[meaning] === position).map((meaning) => ({ type, meaning })),
    );
    const meaning =
      uses.length === 0 ? "ignored" : sidedName(uses.length === 1 ? uses[0].type : undefined, uses[0].meaning);
    return { position: position + 1, header: name.trim().slice(0, 200), meaning };
  });
}
