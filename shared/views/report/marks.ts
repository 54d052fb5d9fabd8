import type { Calibration } from "../../features/calibrations/schemas.ts";
import { marksOf } from "../../features/marks/marks.ts";
import { quoteMarksOf } from "../../features/marks/quotes.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { count, expiryLabel, percent } from "../format.ts";
import { card, type Html, note, table } from "../parts.ts";
import { smilesOf } from "../tables/calibration.ts";
import { marksTable } from "../tables/marks.ts";
import { errorOf, quotesTable } from "../tables/quotes.ts";
import { MAX_SHOWN, type Section } from "./subject.ts";

const QUOTE_ROWS = 10;
/** An American price takes half a millisecond, and a page must come within a second. */
const MAX_AMERICAN_PRICES = 300;

function eventNotes({ events = [], volType }: Calibration): Html[] {
  return events.map(({ name = "An event", date, move, isImplied }) => {
    const size = volType === "normal" ? move?.toPrecision(3) : percent(move, 1);
    return note(
      `${name}, ${expiryLabel(date)}: ${move === undefined ? "no size" : `${isImplied ? "an implied" : "a"} move of ${size}`}.`,
    );
  });
}

/** The page lists the calibration's own warnings already. */
function doubtNotes(calibration: Calibration, warnings: readonly Warning[]): Html[] {
  const known = new Set(calibration.warnings.map(({ code }) => code));
  return warnings.flatMap(({ code, message }) => (known.has(code) ? [] : note(`${message}.`)));
}

export const marks: Section = {
  title: "Marks",
  isInContents: true,
  async render({ calibration, services }) {
    const found = await marksOf(calibration, {}, services);
    const data = marksTable(found);
    const notes = [...eventNotes(calibration), ...doubtNotes(calibration, found.warnings)];
    return card(this.title, data.caption as string, [table(data), ...notes]);
  },
};

/** The calibration with only its quotes of the largest errors, if it has more than a page can hold. */
function worstQuotes(calibration: Calibration): Calibration {
  const { quotes = [], fit } = calibration;
  if (quotes.length <= MAX_SHOWN) return calibration;
  const worst = new Set(quotes.toSorted((a, b) => Math.abs(errorOf(b)) - Math.abs(errorOf(a))).slice(0, MAX_SHOWN));
  const kept = smilesOf(calibration).map((smile) => smile.quotes.filter((quote) => worst.has(quote)));
  const byExpiry = fit.byExpiry.map((expiry, i) => ({ ...expiry, quotesUsed: kept[i].length }));
  return { ...calibration, quotes: kept.flat(), fit: { ...fit, byExpiry } };
}

export const quotes: Section = {
  title: "Quotes",
  isInContents: true,
  render({ calibration }) {
    const shown = worstQuotes(calibration);
    const hasPrices = calibration.exercise !== "american" || calibration.fit.quotesUsed <= MAX_AMERICAN_PRICES;
    const found = quoteMarksOf(hasPrices ? shown : { ...shown, exercise: "european" }, {});
    const data = quotesTable(found, hasPrices);
    const prices = hasPrices ? "" : " The command smilefit marks --quotes adds their American prices.";
    const part = shown === calibration ? "" : ` Only the ${count(MAX_SHOWN)} with the largest errors are here.`;
    const caption = `${data.caption}${part}${prices} To find one, search for its expiry and strike.`;
    return card(this.title, caption, [table(data, { rows: QUOTE_ROWS }), ...doubtNotes(calibration, found.warnings)]);
  },
};
