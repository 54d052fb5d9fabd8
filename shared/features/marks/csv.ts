import { rounded } from "../../core/numerics/statistics.ts";
import { type CsvCell, writeCsv } from "../../core/tables/write-csv.ts";
import type { Marks, QuoteMarks, TenorMarks } from "./schemas.ts";

type Line = Record<string, CsvCell>;

/** A delta or a moneyness as traders say it: 25 for 0.25. */
export const inHundredths = (share: number): number => rounded(100 * share, 12);

/** One tenor's marks as named cells, such as riskReversal25 and vol90. */
export function marksLine({ byDelta, byMoneyness, ...tenor }: TenorMarks): Line {
  const { atmStrike, atmVol, forwardVol, varianceSwapVol } = tenor;
  const line: Line = {
    tenor: tenor.tenor,
    years: tenor.years,
    forward: tenor.forward,
    atmStrike,
    atmVol,
    forwardVol,
    varianceSwapVol,
  };
  for (const wing of byDelta) {
    for (const name of ["putVol", "callVol", "riskReversal", "butterfly", "putStrike", "callStrike"] as const)
      line[name + inHundredths(wing.delta)] = wing[name];
  }
  for (const { moneyness, vol } of byMoneyness) line[`vol${inHundredths(moneyness)}`] = vol;
  return line;
}

/** The header is that of the first line, unless one is given. */
export function csvOfLines(lines: readonly Line[], header = Object.keys(lines[0] ?? {})): string {
  return writeCsv(
    header,
    lines.map((line) => header.map((name) => line[name])),
  );
}

const codesOf = ({ warnings }: Marks | QuoteMarks): string => warnings.map(({ code }) => code).join(" ");

/** Every line states the conventions and the codes of the warnings, since a file travels without its request. */
export function marksCsv(marks: Marks): string {
  const { underlying, asOf, model, deltaType, atmType, data } = marks;
  return csvOfLines(
    data.map((tenor) => ({
      underlying,
      asOf,
      model,
      ...marksLine(tenor),
      deltaType,
      atmType,
      warnings: codesOf(marks),
    })),
  );
}

const QUOTE_COLUMNS =
  "index expiry years strike type bidVol marketVol askVol modelVol marketPrice modelPrice delta deltaType weight outvoted warnings";

export function quoteMarksCsv(marks: QuoteMarks): string {
  const shared = { deltaType: marks.deltaType, warnings: codesOf(marks) };
  return csvOfLines(
    marks.data.map((quote) => ({ ...quote, ...shared })),
    QUOTE_COLUMNS.split(" "),
  );
}
