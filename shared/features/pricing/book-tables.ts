// A priced book as tables. The first has one trade a row.
import type { ResultTable } from "../../platform/jobs/kind.ts";
import type { Estimate } from "../../quant/pricers/monte-carlo/estimate.ts";
import type { SimulatedPrice, Simulation, Total } from "./book-result-schemas.ts";

type Fields = Record<string, string | number | undefined>;

/** The risk of a trade or of the book, by names such as "delta" and "delta SPX". */
export function riskOf({
  delta,
  gamma,
  vega,
  byUnderlying = {},
  rho,
  theta,
}: SimulatedPrice | Total): [string, Estimate][] {
  const each = Object.entries(byUnderlying).flatMap(([name, greeks]) =>
    Object.entries(greeks).map(([greek, estimate]) => [`${greek} ${name}`, estimate]),
  );
  const all = [...Object.entries({ delta, gamma, vega }), ...each, ...Object.entries({ rho, theta })];
  return all.filter((entry): entry is [string, Estimate] => entry[1] !== undefined);
}

/** A column that is empty in every row is left out. */
function tableOf(name: string, records: readonly Fields[]): ResultTable[] {
  const names = new Set(records.flatMap((record) => Object.keys(record)));
  const header = [...names].filter((field) => records.some((record) => record[field] !== undefined));
  return records.length === 0
    ? []
    : [{ name, header, rows: records.map((record) => header.map((field) => record[field])) }];
}

export function bookTables({ prices, total, repricing = [], warnings }: Simulation): ResultTable[] {
  const applying = warnings.map(({ code, instruments }) => ({ code, to: instruments && new Set(instruments) }));
  const trades = prices.map((row, index): Fields => {
    const { line, id, kind, quantity = 1, status = "live", price, standardError } = row;
    const risk = riskOf(row).flatMap(([name, { value, standardError: error }]) => [
      [name, value],
      [`${name} error`, error],
    ]);
    const codes = new Set(applying.flatMap(({ code, to }) => (to?.has(index) === false ? [] : code)));
    const own = {
      line,
      id,
      kind,
      quantity,
      status,
      price,
      standardError,
      value: quantity * price,
      warnings: [...codes].join(" "),
    };
    return { ...own, ...Object.fromEntries(risk) };
  });
  const figures = total && [
    ["value", { value: total.price, standardError: total.standardError }] as const,
    ...riskOf(total),
    ...Object.entries(total.change ?? {}).map(([part, estimate]) => [`change: ${part}`, estimate] as const),
  ];
  return [
    ...tableOf("trades", trades),
    ...tableOf("total", figures?.map(([figure, estimate]) => ({ figure, ...estimate })) ?? []),
    ...tableOf("vegaByExpiry", total?.vegaByExpiry ?? []),
    ...tableOf("ladder", total?.ladder ?? []),
    ...tableOf("repricing", repricing),
    ...tableOf(
      "warnings",
      warnings.map(({ code, message }) => ({ code, message })),
    ),
  ];
}
