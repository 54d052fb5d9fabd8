// The table of marks, on the page and in the terminal alike.
import { inHundredths } from "../features/marks/csv.ts";
import type { Marks, QuoteMarks } from "../features/marks/schemas.ts";
import { expiryLabel, figure, type TextTable, volUnit } from "./format.ts";

const DELTA_WORDS: Record<Marks["deltaType"], string> = {
  forward: "forward deltas",
  spot: "spot deltas",
  "forward-premium": "forward deltas less the premium",
  "spot-premium": "spot deltas less the premium",
};

function volText(marks: Pick<Marks, "volType">): (vol: number | undefined) => string {
  const { text } = volUnit(marks);
  return (vol) => (vol === undefined ? figure(vol) : text(vol));
}

/** The smile from the puts' wing to the calls', then the figures made from it. */
export function marksTable(marks: Marks): TextTable {
  const vol = volText(marks);
  const columns = marks.data.map((row): [string, string][] => {
    const wings = row.byDelta
      .toSorted((a, b) => a.delta - b.delta)
      .map((wing) => ({ ...wing, name: inHundredths(wing.delta) }));
    return [
      ["Tenor", expiryLabel(row.tenor)],
      ["Forward", row.forward.toPrecision(6)],
      ...wings.map(({ name, putVol }): [string, string] => [`${name}P`, vol(putVol)]),
      ["ATM", vol(row.atmVol)],
      ...wings.toReversed().map(({ name, callVol }): [string, string] => [`${name}C`, vol(callVol)]),
      ...wings.toReversed().flatMap(({ name, riskReversal, butterfly }): [string, string][] => [
        [`${name}RR`, vol(riskReversal)],
        [`${name}BF`, vol(butterfly)],
      ]),
      ...row.byMoneyness.map((each): [string, string] => [`${inHundredths(each.moneyness)}%`, vol(each.vol)]),
      ["Fwd vol", vol(row.forwardVol)],
      ["Var swap", vol(row.varianceSwapVol)],
    ];
  });
  return { head: columns[0].map(([name]) => name), rows: columns.map((row) => row.map(([, cell]) => cell)) };
}

export function marksCaption(marks: Marks): string {
  const money = marks.atmType === "forward" ? "the forward" : "the delta-neutral straddle";
  return `In ${volUnit(marks).name}, by ${DELTA_WORDS[marks.deltaType]}. ATM is ${money}, RR the call less the put, and BF their mean less ATM. A forward vol runs from the tenor above.`;
}

export function quoteMarksTable(marks: QuoteMarks): TextTable {
  const vol = volText(marks);
  return {
    head: [
      "Expiry",
      "Strike",
      "Type",
      "Delta",
      "Bid vol",
      "Market vol",
      "Ask vol",
      "Model vol",
      "Market price",
      "Model price",
    ],
    rows: marks.data.map((quote) => [
      expiryLabel(quote.expiry),
      figure(quote.strike, 8),
      quote.type,
      quote.delta.toFixed(3),
      ...[quote.bidVol, quote.marketVol, quote.askVol, quote.modelVol].map(vol),
      figure(quote.marketPrice),
      figure(quote.modelPrice),
    ]),
  };
}
