import { memoized } from "../../../core/tables/cells.ts";
import { isoDate } from "../../../core/tables/dates.ts";
import type { OptionType } from "../market.ts";

/** Where an option trades, as far as its symbol tells. It decides the hour at which it expires. */
export type Venue = "us" | "crypto" | "other";

export interface OptionSymbol {
  root: string;
  expiry: string;
  type: OptionType;
  strike: number;
  venue: Venue;
}

interface Format {
  pattern: RegExp;
  venue: Venue;
  /** The groups that hold the root, date, type and strike. */
  groups: [number, number, number, number];
  date(text: string): string | undefined;
  strikeDivisor?: number;
}

const ROOT = "([A-Z][A-Z0-9._]{0,11}?)";
const STRIKE = "(\\d+(?:\\.\\d+)?)";
const NAMED_DATE = "\\d\\d?[A-Z]{3}\\d\\d";
const BLOOMBERG_TERMS = `(\\d\\d?/\\d\\d?/\\d\\d) ([CP])${STRIKE}(?: [A-Za-z]+)?`;
const LETTER_A = 65;
const MAX_LENGTH = 64;

function yearFirstOrNamed(text: string): string | undefined {
  if (/[A-Z]/.test(text)) return isoDate(text.slice(-2), text.slice(-5, -2), text.slice(0, -5));
  return isoDate(text.slice(0, -4), text.slice(-4, -2), text.slice(-2));
}

function monthFirst(text: string): string | undefined {
  const [month, day, year] = text.split("/");
  return isoDate(year, month, day);
}

function format(source: string, venue: Venue, rest: Partial<Format> = {}): Format {
  return { pattern: new RegExp(`^${source}$`), venue, groups: [1, 2, 3, 4], date: yearFirstOrNamed, ...rest };
}

const FORMATS: Format[] = [
  // OCC, padded or not: SPXW  220610C03900000
  format(`(?:O:)?${ROOT} *(\\d{6})([CP])(\\d{7,8})`, "us", { strikeDivisor: 1000 }),
  // Brokers' short form: .SPXW220610C3900
  format(`[.-]?${ROOT} *(\\d{6})([CP])${STRIKE}`, "us"),
  // Cboe before 2019, where one letter gives both month and type: 11 Jan 1075.00 (SPXW1128A1075-E)
  format(`\\d+ \\w+ ${STRIKE} \\(${ROOT}(\\d{4}([A-X]))[\\d.]+(?:-\\w)?\\)`, "us", {
    groups: [2, 3, 4, 1],
    date: (text) => isoDate(text.slice(0, 2), ((text.charCodeAt(4) - LETTER_A) % 12) + 1, text.slice(2, 4)),
  }),
  // Deribit, OKX, Binance and Bybit: BTC-27JUN25-100000-C
  format(`${ROOT}(?:-USD[TC]?)?-(${NAMED_DATE}|\\d{6})-${STRIKE}-([CP])(?:-USD[TC])?`, "crypto", {
    groups: [1, 2, 4, 3],
  }),
  // Interactive Brokers and Barchart: AAPL 17JAN25 150 C, AAPL|20250117|150.00C
  format(`\\$?${ROOT}[ |](${NAMED_DATE}|\\d{8})[ |]${STRIKE} ?W?([CP])`, "other", { groups: [1, 2, 4, 3] }),
  // Bloomberg: SPX US 06/17/22 C3900 Index
  format(`${ROOT} US ${BLOOMBERG_TERMS}`, "us", { date: monthFirst }),
  format(`${ROOT}(?: [A-Z]{2})? ${BLOOMBERG_TERMS}`, "other", { date: monthFirst }),
];

/** A reader of option symbols, which gives undefined for other text. */
export function symbolReader(): (cell: string) => OptionSymbol | undefined {
  const formats = FORMATS.map((each) => ({ ...each, date: memoized(each.date) }));
  const sharedRoot = memoized((root) => root);
  return (cell) => {
    const text = cell.trim();
    if (text.length > MAX_LENGTH) return undefined;
    for (const { pattern, venue, groups, date, strikeDivisor = 1 } of formats) {
      const match = pattern.exec(text);
      const expiry = match && date(match[groups[1]]);
      if (!expiry) continue;
      // C comes before M, as do the month letters of calls.
      const type = match[groups[2]] < "M" ? "call" : "put";
      return {
        root: sharedRoot(match[groups[0]]),
        expiry,
        type,
        strike: Number(match[groups[3]]) / strikeDivisor,
        venue,
      };
    }
    return undefined;
  };
}
