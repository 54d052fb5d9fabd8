import { type DataTable, type Field, tableOf } from "../../core/tables/data-table.ts";
import type { Calibration, FittedQuote } from "../../features/calibrations/schemas.ts";
import type { QuoteMark, QuoteMarks } from "../../features/marks/schemas.ts";
import { BASIS_POINTS, type Quoted, strikeUnit, volUnit } from "../format.ts";
import { codesOf, EXPIRY, INDEX, OPTION_TYPE, stated, YEARS } from "./fields.ts";
import { deltaWords } from "./marks.ts";

export const errorOf = ({ modelVol, marketVol }: FittedQuote): number => modelVol - marketVol;

function outsideSpread({ modelVol, bidVol, askVol }: FittedQuote): number | undefined {
  if (bidVol === undefined || askVol === undefined) return undefined;
  return Math.max(modelVol - askVol, bidVol - modelVol, 0);
}

function quoteFields(quoted: Quoted): Field<QuoteMark>[] {
  const { level, difference } = volUnit(quoted);
  const price = quoted.tenor
    ? { ...BASIS_POINTS, unit: "bp of notional", decimals: 2 }
    : { unit: "currency", digits: 5 };
  return [
    { ...INDEX, isDetail: true },
    EXPIRY,
    YEARS,
    { name: "pillar", label: "Quoted as", isText: true, isOptional: true },
    { name: "strike", label: "Strike", ...strikeUnit(quoted) },
    OPTION_TYPE,
    { name: "delta", label: "Delta", unit: "%", scale: 100, decimals: 1 },
    { name: "bidVol", label: "Bid vol", ...level, isOptional: true },
    { name: "marketVol", label: "Market vol", ...level },
    { name: "askVol", label: "Ask vol", ...level, isOptional: true },
    { name: "modelVol", label: "Model vol", ...level },
    { name: "error", label: "Model − market", ...difference, of: errorOf },
    { name: "outsideSpread", label: "Outside spread", ...difference, of: outsideSpread, isOptional: true },
    { name: "marketPrice", label: "Market price", ...price },
    { name: "modelPrice", label: "Model price", ...price },
    { name: "weight", label: "Weight", digits: 4, isDetail: true },
    { name: "outvoted", label: "Outvoted", isOptional: true },
  ];
}

export function quotesTable(marks: QuoteMarks, hasPrices = true): DataTable {
  const caption = `Every quote that was fitted, with ${deltaWords(marks)}.`;
  return tableOf({ name: "quotes", title: "Quotes", caption }, marks.data, [
    ...quoteFields(marks).filter(({ name }) => hasPrices || !name.endsWith("Price")),
    stated("deltaType", "Kind of delta", marks.deltaType),
    stated("forwardDeltaAfter", "Deltas are by the forward after", marks.forwardDeltaAfter),
    stated("warnings", "Warnings", codesOf(marks.warnings)),
  ]);
}

export function excludedTable(calibration: Calibration, excluded = calibration.excluded ?? []): DataTable {
  return tableOf({ name: "excluded", title: "Quotes left out" }, excluded, [
    { ...EXPIRY, isOptional: true },
    { name: "strike", label: "Strike", ...strikeUnit(calibration), isOptional: true },
    { ...OPTION_TYPE, isOptional: true },
    { name: "reason", label: "Reason", isText: true },
    { name: "line", label: "Line of the file", isOptional: true },
    { ...INDEX, isDetail: calibration.source !== undefined },
  ]);
}
