// Writes the four tables in this folder, each with a known answer. Run it as: npx tsx examples/discovery/generate.ts
import { writeFileSync } from "node:fs";
import { Random } from "../../shared/core/numerics/random.ts";
import { rounded } from "../../shared/core/numerics/statistics.ts";
import { writeCsv } from "../../shared/core/tables/write-csv.ts";
import { blackPrice } from "../../shared/quant/market/black.ts";

type Row = Record<string, number | string>;

const DAILY_VOL = 0.2 / Math.sqrt(252);

function write(name: string, count: number, next: (row: number) => Row): void {
  const rows = Array.from({ length: count }, (_, row) => next(row));
  const cells = rows.map((row) =>
    Object.values(row).map((cell) => (typeof cell === "number" ? rounded(cell, 6) : cell)),
  );
  writeFileSync(new URL(name, import.meta.url), writeCsv(Object.keys(rows[0]), cells).replaceAll("\r", ""));
}

/** Counted from Monday 4 January 2010. */
function weekday(row: number): string {
  return new Date(Date.UTC(2010, 0, 4 + row + 2 * Math.floor(row / 5))).toISOString().slice(0, 10);
}

/** Student's t with five degrees of freedom, scaled to a variance of 1. */
function fatTailed(random: Random): number {
  const squares = Array.from({ length: 5 }, () => random.normal() ** 2);
  return random.normal() * Math.sqrt(3 / squares.reduce((sum, square) => sum + square));
}

/** Regression: Black's price of a call at the money is nearly 0.4 × spot × vol × √years. `volume` has no part in it. */
function options(random: Random): void {
  write("options.csv", 400, () => {
    const [spot, vol, years] = [random.uniform(50, 150), random.uniform(0.1, 0.6), random.uniform(0.05, 2)].map((x) =>
      rounded(x, 3),
    );
    return { spot, vol, years, volume: random.below(1000), price: spot * blackPrice(0, vol * Math.sqrt(years)) };
  });
}

/** Trading: the next return leans a quarter of a deviation towards the sign of flow × sentiment. `spread` is noise. */
function signals(random: Random): void {
  let [price, lean] = [100, 0];
  write("signals.csv", 3000, (row) => {
    price *= 1 + DAILY_VOL * (lean + random.normal());
    const [flow, sentiment, spread] = [0, 1, 2].map(() => Math.round(100 * random.normal()) / 100);
    lean = 0.25 * Math.sign(flow * sentiment);
    return { date: weekday(row), price, flow, sentiment, spread };
  });
}

/** Distribution: the next return has fat tails, and a vol of `impliedVol` percent a year, which GARCH can only follow late. */
function returns(random: Random): void {
  let [close, logVol] = [100, 0];
  write("returns.csv", 3000, (row) => {
    close *= Math.exp(DAILY_VOL * Math.exp(logVol) * fatTailed(random));
    logVol = 0.95 * logVol + random.normal(0, 0.14);
    return { date: weekday(row), close, impliedVol: rounded(20 * Math.exp(logVol), 3) };
  });
}

/** Hedging: returns with fat tails and a steady vol, on which Black and Scholes's hedge leaves much to chance. */
function prices(random: Random): void {
  let price = 100;
  write("prices.csv", 10_001, () => {
    price *= 1 + DAILY_VOL * fatTailed(random);
    return { price };
  });
}

for (const [seed, table] of [options, signals, returns, prices].entries()) table(new Random(seed));
