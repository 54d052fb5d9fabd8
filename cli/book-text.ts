import type { Simulation } from "../shared/features/pricing/book-result-schemas.ts";
import { riskOf } from "../shared/features/pricing/book-tables.ts";
import { figure, percent, type TextTable } from "../shared/views/format.ts";
import { warningLine } from "./failure.ts";

const shown = (value: number, error: number): string => `${figure(value, 7)} ± ${figure(error, 2)}`;

function tradesTable({ prices }: Simulation): TextTable {
  const risks = prices.map((row) => new Map(riskOf(row)));
  const names = [...new Set(risks.flatMap((risk) => [...risk.keys()]))];
  const hasQuantities = prices.some(({ quantity }) => quantity !== undefined);
  return {
    head: ["Instrument", "Kind", ...(hasQuantities ? ["Quantity"] : []), "Price", ...names],
    rows: prices.map(({ id, line, kind, status, quantity = 1, price, standardError }, index) => [
      id ?? (line === undefined ? String(index) : `line ${line}`),
      status ? `${kind} (${status})` : `${kind}`,
      ...(hasQuantities ? [String(quantity)] : []),
      shown(price, standardError),
      ...names.map((name) => risks[index].get(name)).map((each) => (each ? shown(each.value, each.standardError) : "")),
    ]),
  };
}

function totalTables({ total }: Simulation): TextTable[] {
  if (!total) return [];
  const { price, standardError, vegaByExpiry = [], ladder = [], change } = total;
  const spotShifts = [...new Set(ladder.map(({ spotShift }) => spotShift))];
  const rowOf = (name: string, each: { value: number; standardError: number }): string[] => [
    name,
    shown(each.value, each.standardError),
  ];
  return [
    {
      head: ["Book", "Total"],
      rows: [["value", shown(price, standardError)], ...riskOf(total).map((each) => rowOf(...each))],
    },
    {
      head: ["Expiry", "Vega to its quotes"],
      rows: vegaByExpiry.map((each) => rowOf(`${each.underlying ?? ""} ${figure(each.expiry)}`.trim(), each)),
    },
    {
      head: ["Vol \\ spot", ...spotShifts.map((shift) => percent(shift, 1))],
      rows: [...new Set(ladder.map(({ volShift }) => volShift))].map((volShift) => [
        figure(volShift),
        ...ladder.filter((point) => point.volShift === volShift).map((point) => figure(point.price, 7)),
      ]),
    },
    { head: ["Change", "Since previous"], rows: Object.entries(change ?? {}).map((each) => rowOf(...each)) },
  ];
}

/** A priced book for a terminal. One that is written to a file as well shows no trades. */
export function bookText(result: Simulation, showsTrades: boolean): (string | TextTable)[] {
  const { paths, steps, riskPaths = paths, sticky, total, repricing = [], warnings } = result;
  const notes = [
    `${paths} paths of ${steps} steps${riskPaths < paths ? `, and ${riskPaths} for risk` : ""}; ± is one standard error.`,
    sticky && "When spot moves, the smile moves with the forward.",
    (total?.vega ?? total?.byUnderlying) && "Vega is per 1.00 of the model's own vol, such as √v0, not of implied vol.",
  ];
  return [
    ...(showsTrades ? [tradesTable(result)] : []),
    ...totalTables(result),
    notes.filter(Boolean).join(" "),
    ...repricing.map(
      ({ underlying = "the calibration", options, rmse, modelRmse }) =>
        `These paths give ${options} quotes of ${underlying} back within ${figure(rmse, 2)} in vol, and the model's own vols within ${figure(modelRmse, 2)}.`,
    ),
    ...warnings.map(warningLine),
  ];
}
