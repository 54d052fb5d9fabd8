// What the rows above the header say: often the underlying, its price and the date.
import { findDate, withoutDates } from "../../../core/tables/dates.ts";
import { isNumber, type NumberReader } from "../../../core/tables/numbers.ts";

export interface Titles {
  underlying?: string;
  spot?: number;
  /** The text that holds each date, for reading once the order of day and month is known. */
  date?: string;
  expiry?: string;
}

const TICKER = /^[\^$.]?([A-Z][A-Z0-9.]{0,9})(?: \(|$| [A-Z]{2} Equity| Index)/;
const NAME = /^(?:underlying|symbol|ticker)\s*[:=]?\s+([\^$.]?[A-Z][\w.]{0,15})\b/i;
const SPOT =
  /\b(?:last|spot|underlying|index|close|price)(?: (?:price|value|level|last))?\s*[:=]?\s+\$?(\d[\d.,']{0,20})(?![\d/:-])/i;
const EXPIRY = /\b(?:expir|maturity)/i;
/** A date on which the file was made says nothing of when the market was seen. */
const MADE = /\b(?:export|generat|creat|download|print|sav)/i;

export function readTitles(titles: readonly string[][], readNumber: NumberReader): Titles {
  const found: Titles = {};
  for (const row of titles) {
    const cells = row.map((cell) => cell.replace(/^#/, "").trim().slice(0, 200)).filter(Boolean);
    const text = cells.join(" ");
    const ticker = /^(CALL|PUT)S?$/.test(cells[0] ?? "") ? undefined : TICKER.exec(cells[0] ?? "")?.[1];
    found.underlying ??= NAME.exec(text)?.[1] ?? ticker;
    const price =
      SPOT.exec(withoutDates(text))?.[1].replace(/[.,]$/, "") ??
      (ticker && isNumber(cells[1] ?? "") ? cells[1] : undefined);
    found.spot ??= readNumber(price) || undefined;
    for (const part of [text, ...cells].filter((part) => findDate(part, "mdy") ?? findDate(part, "dmy"))) {
      if (EXPIRY.test(text)) found.expiry ??= text.slice(text.search(EXPIRY));
      else if (!MADE.test(text)) found.date ??= part;
    }
  }
  return found;
}
