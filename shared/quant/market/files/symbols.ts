import { memoized } from "../../../core/tables/cells.ts";
import { dateIn, isoDate } from "../../../core/tables/dates.ts";
import { plainDecimal } from "../../../core/tables/numbers.ts";
import type { OptionType } from "../market.ts";

/** Where an option trades, as far as its symbol tells. It decides the hour at which it expires. */
export type Venue = "us" | "crypto" | "other";

export interface OptionSymbol {
  root: string;
  /** The symbol of an option on a future names only its month, as H6. */
  expiry?: string;
  month?: string;
  type: OptionType;
  strike: number;
  /** Whether the strike is a bare whole number, which may be in thousandths that have lost their leading zeros. */
  mayBeUnpadded: boolean;
  venue: Venue;
}

interface Format {
  pattern: RegExp;
  venue: Venue;
  /** The groups that hold the root, date, type and strike. */
  groups: [number, number, number, number];
  date?(text: string): string | undefined;
  strikeDivisor?: number;
  mayBeUnpadded?: boolean;
}

const ROOT = "([A-Z][A-Z0-9._]{0,11}?)";
const STRIKE = "(\\d+(?:\\.\\d+)?)";
const NAMED_DATE = "\\d\\d?[A-Z]{3}\\d\\d";
const BLOOMBERG_TERMS = `(\\d\\d?/\\d\\d?/\\d\\d) ([CP])${STRIKE}(?: [A-Za-z]+)?`;
const FUTURE = "([A-Z0-9]{1,4}?)([FGHJKMNQUVXZ]\\d\\d?)";
const [OCC_DIGITS, OCC_STRIKE] = [8, /[CP]\d{8}$/];
/** A call and a put, of each of two roots that share an expiry. */
const RECENT_SYMBOLS = 4;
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

/** Such as 2606B: the year, the day, and one letter for both month and type. */
function monthLetter(text: string): string | undefined {
  return isoDate(text.slice(0, 2), ((text.charCodeAt(4) - LETTER_A) % 12) + 1, text.slice(2, 4));
}

function format(source: string, venue: Venue, rest: Partial<Format> = {}): Format {
  return { pattern: new RegExp(`^${source}$`), venue, groups: [1, 2, 3, 4], date: yearFirstOrNamed, ...rest };
}

const FORMATS: Format[] = [
  // OCC, padded or not: SPXW  220610C03900000
  format(`(?:O:)?${ROOT} *(\\d{6})([CP])(\\d{7,8})`, "us", { strikeDivisor: 1000 }),
  // Brokers' short form, and OptionMetrics' low strikes: .SPXW220610C3900, F 220617C12000
  format(`[.-]?${ROOT} *(\\d{6})([CP])${STRIKE}`, "us", { mayBeUnpadded: true }),
  // Cboe before 2019, where one letter gives both month and type: 11 Jan 1075.00 (SPXW1128A1075-E)
  format(`\\d+ \\w+ ${STRIKE} \\(${ROOT}(\\d{4}([A-X]))[\\d.]+(?:-\\w)?\\)`, "us", {
    groups: [2, 3, 4, 1],
    date: monthLetter,
  }),
  // The same alone, as from IQFeed: AAPL2620C150
  format(`${ROOT}(\\d{4}([A-X]))${STRIKE}`, "us", { date: monthLetter }),
  // Deribit, OKX, Binance and Bybit: BTC-27JUN25-100000-C, XRP_USDC-27JUN25-0d625-P
  format(
    `${ROOT}(?:-USD[TC]?(?:_UM)?)?-(${NAMED_DATE}|\\d{6}|\\d{8})-(\\d+(?:[.d]\\d+)?)-([CP])(?:-USD[TC])?`,
    "crypto",
    {
      groups: [1, 2, 4, 3],
    },
  ),
  // Interactive Brokers and Barchart: AAPL 17JAN25 150 C, AAPL|20250117|150.00C
  format(`\\$?${ROOT}[ |](${NAMED_DATE}|\\d{8})[ |]${STRIKE} ?W?([CP])`, "other", { groups: [1, 2, 4, 3] }),
  // Bloomberg: SPX US 06/17/22 C3900 Index
  format(`${ROOT} US ${BLOOMBERG_TERMS}`, "us", { date: monthFirst }),
  format(`${ROOT}(?: [A-Z]{2})? ${BLOOMBERG_TERMS}`, "other", { date: monthFirst }),
  // Brokers' descriptions: AAPL 06/19/2026 150.00 C, SPX (SPXW) Jun19'26 5000 CALL, AAPL Jun 19 '26 $150 Call
  format(
    `\\$?(?:[A-Z]+ \\()?${ROOT}\\)? (\\d\\d/\\d\\d/\\d{4}|[A-Za-z]{3} ?\\d\\d?,? ?'?\\d{2,4}) \\$?${STRIKE} ([CP])(?:ALL|all|UT|ut)?`,
    "other",
    { groups: [1, 2, 4, 3], date: (text) => dateIn(text, "mdy") },
  ),
  // Options on futures, from CME and Bloomberg, and from Barchart: ESH6 C5000, CLZ6P 60 Comdty, GCJ26|2000C
  format(`${FUTURE} ?([CP]) ?${STRIKE}(?: [A-Za-z]+)?`, "other", { date: undefined }),
  format(`${FUTURE}\\|${STRIKE}([CP])`, "other", { groups: [1, 2, 4, 3], date: undefined }),
];

function withStrike({ root, expiry, month, type, mayBeUnpadded, venue }: OptionSymbol, strike: number): OptionSymbol {
  return { root, expiry, month, type, strike, mayBeUnpadded, venue };
}

/** A reader of option symbols, which gives undefined for other text. */
export function symbolReader(): (cell: string) => OptionSymbol | undefined {
  const formats = FORMATS.map((each) => ({ ...each, date: each.date && memoized(each.date) }));
  const sharedRoot = memoized((root) => root);
  // A chain's symbols differ from the call or the put before only in their strikes, which spares matching them.
  const recent: { start: string; symbol: OptionSymbol }[] = [];
  return (cell) => {
    const strikeAt = cell.length - OCC_DIGITS;
    for (const { start, symbol } of recent) {
      if (start.length !== strikeAt || cell.slice(0, strikeAt) !== start) continue;
      const thousandths = plainDecimal(cell, strikeAt, cell.length, Number.NaN);
      if (thousandths >= 0) return withStrike(symbol, thousandths / 1000);
    }
    // Text that was copied from a web page has spaces that do not break.
    const symbol =
      matched(cell.trim()) ?? (cell.includes("\u00a0") ? matched(cell.replace(/\s/g, " ").trim()) : undefined);
    if (symbol && OCC_STRIKE.test(cell) && symbol.strike === Number(cell.slice(strikeAt)) / 1000) {
      recent.unshift({ start: cell.slice(0, strikeAt), symbol });
      recent.length = Math.min(recent.length, RECENT_SYMBOLS);
    }
    return symbol;
  };

  function matched(text: string): OptionSymbol | undefined {
    if (text.length > MAX_LENGTH) return undefined;
    for (const { pattern, venue, groups, date, strikeDivisor = 1, mayBeUnpadded = false } of formats) {
      const match = pattern.exec(text);
      const expiry = match ? date?.(match[groups[1]]) : undefined;
      if (!match || (date && !expiry)) continue;
      const digits = match[groups[3]];
      // C comes before M, as do the month letters of calls.
      const type = match[groups[2]] < "M" ? "call" : "put";
      return {
        root: sharedRoot(match[groups[0]]),
        expiry,
        month: date ? undefined : match[groups[1]],
        type,
        strike: (Number(digits) || Number(digits.replace("d", "."))) / strikeDivisor,
        mayBeUnpadded: mayBeUnpadded && !digits.includes("."),
        venue,
      };
    }
    return undefined;
  }
}
