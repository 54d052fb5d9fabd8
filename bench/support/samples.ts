// One small, sound file of each kind that users bring.
import { readFileSync } from "node:fs";
import { writeWorkbook } from "../../shared/core/tables/file.ts";
import type { Market } from "../../shared/quant/market/market.ts";
import { marketOf, randomShare } from "./american-chains.ts";

/** A file of examples/, or its first lines. */
export const example = (name: string, lines = Infinity): string =>
  readFileSync(`examples/${name}`, "utf8")
    .split("\n", Math.min(lines, 2 ** 31))
    .join("\n");

export const AMERICAN = marketOf({ ...randomShare(2, "one"), days: [18, 137] });
const { asOf, quotes } = AMERICAN;
const expiries = [...new Set(quotes.map(({ expiry }) => expiry))];
const lines = (rows: unknown[][]): string => `${rows.join("\n")}\n`;
const quotesOf = (expiry: unknown, type?: string) =>
  quotes.filter((quote) => quote.expiry === expiry && quote.type === (type ?? quote.type));
const prices = (expiry: unknown, type: string) =>
  quotesOf(expiry, type).map(({ strike, bid, ask }) => ({ strike, bid, ask }));

/** It names no exercise style, no rate and no dividend. */
export const fileOf = (market: Market): string =>
  lines([
    ["Underlying,Date,Spot,Expiry,Type,Strike,Bid,Ask"],
    ...market.quotes.map(({ expiry, type, strike, bid, ask }) => ["ACME", asOf, 100, expiry, type, strike, bid, ask]),
  ]);
export const AMERICAN_FILE = fileOf(AMERICAN);

export const BLOCKS = lines([
  [`ACME as of ${asOf}`],
  ...expiries.flatMap((expiry) => [
    [],
    [`Expiry ${expiry}`],
    ["Calls,,,Puts,"],
    ["Bid,Ask,Strike,Bid,Ask"],
    ...prices(expiry, "call").map(({ bid, ask, strike }, i) => {
      const put = prices(expiry, "put")[i];
      return [bid, ask, strike, put.bid, put.ask];
    }),
  ]),
]);

const chains = expiries.map((expiry) => [expiry, { calls: prices(expiry, "call"), puts: prices(expiry, "put") }]);
export const JSON_FEEDS = [
  JSON.stringify({ symbol: "ACME", date: asOf, underlyingPrice: 100, chains: Object.fromEntries(chains) }),
  lines(quotes.map((quote) => [JSON.stringify({ date: asOf, spot: 100, ...quote })])),
];

export const TRADES = `id,kind,quantity,type,strike,expiry,barrier,direction,knock,lower,upper,payout,start,strikeRatio,fixings
a,european,-20,put,95,1,,,,,,,,,
b,barrier,50,call,100,0.5,85,down,out,,,,,,
c,asian,10,call,100,,,,,,,,,,0.25;0.5;0.75
d,double-no-touch,1,,,0.5,,,,80,120,10,,,
e,forward-start,3,call,,1,,,,,,,0.5,1.05,
f,lookback,2,put,100,0.25,,,,,,,,,
g,digital,5,call,110,0.5,,,,,,10,,,
`;

/** A discovery that trades on the sign of one column of examples/discovery/signals.csv. */
export const tradingOn = (input: string): object => ({
  evolve: { kind: "parameters", expression: `k * sign(${input})`, variables: { k: { min: 0.5, max: 1 } } },
  objective: { kind: "trading", price: "price", cost: 0 },
});

/** Lines of cells with commas between them, as a workbook with numbers as numbers. */
export function workbookOf(csv: string): Promise<Uint8Array> {
  const cellOf = (text: string): string | number => (text && Number.isFinite(Number(text)) ? Number(text) : text);
  return writeWorkbook([{ name: "Sheet1", rows: csv.split("\n").map((line) => line.split(",").map(cellOf)) }]);
}
