// A curve of rates, or a list of dividends or of forwards, in a table of its own.
import { ambiguous, isBlank, isTotal, quoted, type Row, someOf, unreadable } from "../../../core/tables/cells.ts";
import { dayOrMonthFirst, readDate } from "../../../core/tables/dates.ts";
import type { TableFile } from "../../../core/tables/file.ts";
import { headerAboveFigures, headerByNames } from "../../../core/tables/headers.ts";
import { decimalMarkOf, NUMBER_READERS } from "../../../core/tables/numbers.ts";
import { type Head, readTable, type Table } from "../../../core/tables/table.ts";
import type { Expiry } from "../surface.ts";
import { readTenor } from "../tenors.ts";
import { MAX_PLAIN_YEARS, UNITS_IN_A_YEAR } from "./expiries.ts";
import { headingOf, mayHeadNames, saysPercent, wordsOf } from "./meanings.ts";
import { DOUBTFUL_RATE, PERCENT_RATE, unitInDoubt, unitInHeader } from "./rate-columns.ts";
import type { FileOptions } from "./reading.ts";

/** The fields of each list's items, and the headers of its times and of its values, the most trusted first. */
const LISTS = {
  rateCurve: { fields: ["expiry", "rate"], values: [/zero|spotrate/, /rate|yield|^r$/] },
  dividends: {
    fields: ["exDate", "amount"],
    values: [/amount/, /^(cash|gross)?div(idend)?s?(pershare|usd|eur|gbp)?$/],
  },
  forwards: {
    fields: ["expiry", "forward"],
    values: [/^(forward|fwd|future)s?(price|px)?$|^outright$/, /^(settle|mid|price)/],
  },
} as const;
const TIMES = {
  expiry: [/expir|maturity|enddate/, /tenor|term|pillar/, /^(years?|days|months|t)$/, /^date$/],
  exDate: [/^ex(div(idend)?|eff)?(date|day)?$/, /^date$/],
};

export type CarryList = keyof typeof LISTS;

const nameOf = (header: string): string => wordsOf(header).join("");

function positionOf({ header }: Table, patterns: readonly RegExp[], field: string): number {
  for (const pattern of patterns) {
    const matches = header.filter((name) => pattern.test(nameOf(name)));
    if (matches.length === 1) return header.indexOf(matches[0]);
    if (matches.length > 1) throw unreadable(`${someOf(matches)} may each be the ${field}: keep one`);
  }
  throw unreadable(`No column is the ${field}, among ${someOf(header)}: head one "${field}"`);
}

/** What makes decimals of a curve's rates, but for cells with a percent sign. */
function curveDivisor(table: Table, at: number, cells: string[], largest: number, { rateUnit }: FileOptions): number {
  const headed = unitInHeader(table.header[at]);
  if (saysPercent(table.header[at]) && table.sheet !== undefined && largest <= PERCENT_RATE)
    throw ambiguous(
      "The rates are headed as percent, but are as small as cells formatted as percent: take % out of the header if they are, or save the sheet as CSV",
      "rateCurve",
    );
  if (headed) return 1 / headed;
  if (rateUnit) return rateUnit === "percent" ? 100 : 1;
  if (largest > PERCENT_RATE) return 100;
  if (largest < DOUBTFUL_RATE || cells.some((cell) => cell.includes("%"))) return 1;
  throw unitInDoubt(largest);
}

/** The dividends of several shares would all be taken from one. */
function checkOneShare(header: readonly string[], rows: readonly Row[]): void {
  const at = header.findIndex((name) => headingOf(name)?.meaning === "underlying" || mayHeadNames(name));
  const names = new Set(rows.flatMap(({ cells }) => (isBlank(cells[at]) ? [] : cells[at].trim())));
  if (names.size > 1)
    throw unreadable(`${quoted(header[at])} names several shares (${someOf([...names])}): keep the dividends of one`);
}

/**
 * The items of one of a market's lists, yet to be checked. Rates in percent become decimals. A dividend with no amount
 * is refused, unless it `isPast`.
 */
export function readCarryList(
  list: CarryList,
  file: TableFile,
  options: FileOptions,
  isPast: (exDate: Expiry) => boolean = () => false,
): Record<string, Expiry>[] {
  const { fields, values } = LISTS[list];
  const [timeField, valueField] = fields;
  const patterns = [...TIMES[timeField], ...values];
  const meaningOf = (cell: string): string => patterns.find((pattern) => pattern.test(nameOf(cell)))?.source ?? "";
  const find = (heads: readonly Head[]) => headerByNames(heads, meaningOf) ?? headerAboveFigures(heads);
  const table = readTable(file, { find, advice: `It needs the columns ${fields.join(" and ")}` });
  const [timeAt, valueAt] = [positionOf(table, TIMES[timeField], timeField), positionOf(table, values, valueField)];
  // A curve is interpolated over a gap, but a dividend that is left out moves every later forward.
  const isItem = ({ cells }: Row): boolean =>
    isBlank(cells[valueAt])
      ? list === "dividends" && /\d/.test(cells[timeAt] ?? "")
      : !isBlank(cells[timeAt]) || /\d/.test(cells[valueAt]);
  const rows = table.rows.filter((row) => isItem(row) && !isTotal(row));
  if (rows.length === 0) throw unreadable(`The column ${quoted(table.header[valueAt])} is empty`);
  const [times, amounts] = [timeAt, valueAt].map((at) => rows.map(({ cells }) => cells[at] ?? ""));
  const order = options.dateOrder ?? dayOrMonthFirst(times);
  const mark =
    table.decimal ?? options.decimal ?? decimalMarkOf(amounts, table.delimiter, list === "forwards" ? [] : amounts);
  const readNumber = NUMBER_READERS[mark];
  const perYear = UNITS_IN_A_YEAR.find(([unit]) => unit === headingOf(table.header[timeAt])?.meaning)?.[1];

  function timeIn(cell: string): Expiry | undefined {
    const count = readNumber(cell) ?? Number.NaN;
    if (perYear && count >= 0) return count / perYear;
    return readDate(cell, order) ?? readTenor(cell) ?? (count <= MAX_PLAIN_YEARS ? count : undefined);
  }

  const largest = amounts.reduce((most, cell) => Math.max(most, Math.abs(readNumber(cell) || 0)), 0);
  const divisor = list === "rateCurve" ? curveDivisor(table, valueAt, amounts, largest, options) : 1;
  if (list === "dividends") checkOneShare(table.header, rows);
  return rows.flatMap(({ line }, i) => {
    const [time, value = Number.NaN] = [timeIn(times[i]), readNumber(amounts[i])];
    if (time === undefined)
      throw unreadable(`Line ${line}: ${quoted(times[i])} is no date or tenor: write it as 2026-03-20 or 3M`);
    if (isBlank(amounts[i]) && isPast(time)) return [];
    if (isBlank(amounts[i])) throw unreadable(`Line ${line} has no ${valueField}: give it, or remove the line`);
    if (list === "dividends" && saysPercent(table.header[valueAt] + amounts[i]))
      throw unreadable(`Line ${line}: the dividend is in percent. Give it in cash for a share, or as dividendYield`);
    if (Number.isNaN(value)) throw unreadable(`Line ${line}: ${quoted(amounts[i])} is not a number`);
    return [{ [timeField]: time, [valueField]: amounts[i].includes("%") ? value : value / divisor }];
  });
}
