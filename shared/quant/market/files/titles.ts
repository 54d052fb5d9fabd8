// What the rows above the header say: often the underlying, its price and the date.
import { dateIn, findDate, withoutDates } from "../../../core/tables/dates.ts";
import { isDate } from "../../../core/tables/instants.ts";
import { isNumber, NUMBER_READERS, type NumberReader } from "../../../core/tables/numbers.ts";
import type { OptionType } from "../market.ts";
import { headingOf, type Meaning, sideOf } from "./meanings.ts";

/** Each as it is written, for reading once the decimal mark and the order of day and month are known. */
export interface TitleTexts {
  underlying?: string;
  spot?: string;
  date?: string;
  expiry?: string;
  type?: OptionType;
}

export type Titles = Omit<TitleTexts, "spot"> & { spot?: number };

const TICKER = /^[\^$.]?([A-Z][A-Z0-9.]{0,9})(?: \(|$| [A-Z]{2} Equity| Index)/;
const NO_TICKER = /^(CALLS?|PUTS?|UNDERLYING|OPTIONS)$/;
const NAME = /(?:^(?:underlying|symbol|ticker)\s*[:=]?|\bquotes? for)\s+([\^$./]?[A-Z][\w.]{0,15})\b/i;
const SPOT =
  /\b(?:last|spot|underlying|index|close|price)(?: (?:price|value|level|last|ref(?:erence|\.)?|mid|fx))?\s*[:=]?\s+\$?(\d[\d.,']{0,20})(?![\d/:-])/i;
const EXPIRY = /\b(?:expir|maturity)/i;
/** A broker's heading counts the days to its expiry: 20 MAR 26 (74). */
const DAYS_LEFT = /^[^(]{6,20}\(\d+ ?d?\)/;
/** A date on which the file was made says nothing of when the market was seen. */
const MADE = /\b(?:export|generat|creat|download|print|sav)/i;
/** How a title would name each value of a small table above the quotes. */
const LABELS: Partial<Record<Meaning, string>> = {
  underlying: "Symbol",
  spot: "Spot",
  last: "Last",
  price: "Price",
  date: "Date",
  expiry: "Expiry",
};

const filled = (row: readonly string[]): string[] =>
  row.map((cell) => cell.replace(/^#/, "").trim().slice(0, 200)).filter(Boolean);

/** The type of the options under a row that says only "Calls" or "Put options". */
export function typeHeading(row: readonly string[]): OptionType | undefined {
  const at = row.findIndex((cell) => cell.trim());
  const word = /^\s*(calls?|puts?)( options)?:?\s*$/i.exec(row[at] ?? "")?.[1];
  return word && filled(row).length === 1 ? sideOf(word) : undefined;
}

/** The date in a row that is a date with no time, and little else. */
export function dateHeading(row: readonly string[] = []): string | undefined {
  const [first = "", ...rest] = filled(row);
  return isDate(first) && !/\d:\d\d/.test([first, ...rest].join()) ? first : undefined;
}

export const isSameDate = (a: string, b: string): boolean =>
  (["dmy", "mdy"] as const).some((order) => dateIn(a, order) && dateIn(a, order) === dateIn(b, order));

/** A row of names over a row of values becomes a title for each value that matters. */
function labelled(titles: readonly string[][]): string[][] {
  const headsValues = (at: number): boolean =>
    filled(titles[at] ?? []).length > 1 &&
    !titles[at].some((cell) => /\d/.test(cell)) &&
    titles[at].some((name, column) => headingOf(name) && isNumber(titles[at + 1]?.[column] ?? ""));
  return titles.flatMap((row, at) => {
    if (!headsValues(at)) return headsValues(at - 1) ? [] : [row];
    return row.flatMap((name, column) => {
      const label = LABELS[headingOf(name)?.meaning ?? "symbol"];
      return label ? [[label, titles[at + 1][column] ?? ""]] : [];
    });
  });
}

export function titleTexts(titles: readonly string[][]): TitleTexts {
  const found: TitleTexts = {};
  for (const row of labelled(titles)) {
    const cells = filled(row);
    const text = cells.join(" ");
    const ticker = NO_TICKER.test(cells[0] ?? "") ? undefined : TICKER.exec(cells[0] ?? "")?.[1];
    found.underlying ??= NAME.exec(text)?.[1] ?? ticker;
    found.type = typeHeading(row) ?? found.type;
    const price =
      SPOT.exec(withoutDates(text))?.[1].replace(/[.,]$/, "") ??
      (ticker && isNumber(cells[1] ?? "") ? cells[1] : undefined);
    if (/[1-9]/.test(price ?? "")) found.spot ??= price;
    for (const part of [text, ...cells].filter((part) => findDate(part, "mdy") ?? findDate(part, "dmy"))) {
      if (EXPIRY.test(text) || DAYS_LEFT.test(text)) found.expiry ??= text.slice(Math.max(text.search(EXPIRY), 0));
      else if (!MADE.test(text)) found.date ??= part;
    }
  }
  return found;
}

export function readTitles(titles: readonly string[][], readNumber: NumberReader): Titles {
  const texts = titleTexts(titles);
  // A spreadsheet gives its user's decimal mark to numbers, but not to the text of a title.
  const spots = [readNumber, ...Object.values(NUMBER_READERS)].map((read) => read(texts.spot));
  return { ...texts, spot: spots.find(Boolean) };
}
