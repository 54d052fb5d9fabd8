// The sound inputs that the fuzzer mutates.
import { marketOf, randomShare } from "../support/american-chains.ts";
import { cboeFile } from "../support/cboe-file.ts";
import { mixedBook } from "../support/mixed-book.ts";
import { AMERICAN, example, fileOf } from "../support/samples.ts";

export const MATRIX = "Spot;100\nExpiry;Forward;90;100;110\n3M;100,4;24,1%;21%;19,5%\n1Y;101,9;23%;21,2%;20%\n";
export const OPTION_METRICS = [
  "date,exdate,cp_flag,strike_price,best_bid,best_offer",
  ...AMERICAN.quotes.map(({ expiry, type, strike, bid, ask }) =>
    [AMERICAN.asOf, expiry, type, Math.round(1000 * strike), bid, ask].join().replaceAll("-", ""),
  ),
].join("\n");
export const CBOE = String(cboeFile(2, 8, false));
export const [FX, CUBE, DAYS] = [example("fx.csv"), example("swaptions.csv", 11), example("days.csv")];
export const [SIGNALS, RETURNS] = [example("discovery/signals.csv", 400), example("discovery/returns.csv", 60)];
/** Enough for the sealed rows that a combination needs. */
export const LONG_SIGNALS = example("discovery/signals.csv", 1200);
export const TICKS = "Date;Time;Bid;Ask\n01.06.2026;09:30:00.250;1,0850;1,0852\n13.06.2026;09:30:01;1,0851;1,0853\n";
export const UPLOAD_QUERIES = ["", "gaps=previous", "gaps=drop&text=gap", "time=none"];
export const SYMBOLS = [
  "SPXW  260320C05000000",
  "11 Jan 1075.00 (SPXW1128A1075-E)",
  "BTC-27MAR26-100000-C",
  "SPX US 03/20/26 C5000 Index",
  "AAPL|20260320|150.00C",
];
export const FORMULAS = [
  "(1 - x)^2 + 100 * (y - x^2)^2",
  "-exp(-0.5 * max(x, y, pi)**2) / sqrt(abs(y))",
  "x > 0 && y != 2 || x <= -1 ? black(100, 105, x) : ncdf(-y) - (x - 2) ^ -y",
];
export const RULES = ["sign(sma(price, k) - ema(price, 30))", 'lag(column("flow"), k) / std(highest(spread, 3), 20)'];

export const CARRY = { spot: 100, rate: 0.03, dividendYield: 0.01 };
export const HESTON = { model: "heston", parameters: { v0: 0.04, kappa: 2, theta: 0.05, sigma: 0.5, rho: -0.6 } };
export const FLAT = { model: "black-scholes", parameters: { sigma: 0.2 } };
export const FLAT_QUERY = `model=black-scholes&parameters.sigma=0.2&market=${JSON.stringify(CARRY)}&paths=1024&greeks=true`;
export const LIVE = mixedBook(10, "2026-06-01", 100);
export const OPTIONS = {
  options: [
    { expiry: 0.5, strike: 95, type: "put", exercise: "american" },
    { expiry: "3M", delta: 0.25, type: "call" },
    { expiry: 1, moneyness: 1.1, type: "call" },
  ],
  instruments: [
    { kind: "barrier", type: "call", strike: 100, expiry: 0.5, barrier: 85, direction: "down", knock: "out" },
    { kind: "double-no-touch", lower: 80, upper: 120, expiry: 0.25, payout: 10 },
  ],
};
export const OBJECTIVES = [
  { kind: "regression", target: "flow" },
  { kind: "trading", price: "price", cost: 0.0001, rowsPerYear: 252 },
  { kind: "distribution", price: "price", windows: [10, 20] },
  { kind: "hedging", price: "price", type: "call", strikeRatio: 1, rows: 3, cost: 0.005, riskAversion: 50 },
];

/** Files with several expiries, their queries, and how many lines come before their rows. */
export const ROW_FILES: [file: string, query: string, head: number][] = [
  [FX, "", 4],
  [example("swaptions.csv").replaceAll(/^\w+,(5|10|30)Y,.*\n/gm, ""), "", 3],
  [example("days.csv", 16), "", 1],
  [example("quotes.csv", 150), "", 1],
  [fileOf(marketOf(randomShare(2, "quarterly"))), "&exercise=american", 1],
];
