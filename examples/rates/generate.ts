// Writes examples/fx.csv and examples/swaptions.csv, whose numbers are invented. Run it as: npx tsx examples/rates/generate.ts
import { writeFileSync } from "node:fs";
import { type Swap, swapOn } from "../../shared/quant/market/swap-rate.ts";
import { BASIS_POINT, offsetName } from "../../shared/quant/market/swaps.ts";
import { readTenor } from "../../shared/quant/market/tenors.ts";
import { sabr } from "../../shared/quant/models/sabr/formula.ts";

const write = (name: string, lines: string[]): void =>
  writeFileSync(new URL(`../${name}`, import.meta.url), `${lines.join("\n")}\n`);
const yearsIn = (tenor: string): number => readTenor(tenor) as number;

write("fx.csv", [
  "EURUSD as of 2026-06-01",
  "Spot: 1.0850",
  "Spot delta; ATM delta-neutral; market strangles",
  "Tenor,ATM,25D RR,25D BF,10D RR,10D BF,USD rate %,EUR rate %",
  ...["1W", "2W", "1M", "2M", "3M", "6M", "9M", "1Y"].map((tenor) => {
    const late = 1 - Math.exp(-2.5 * yearsIn(tenor));
    const [skew, fly] = [-0.3 - 0.45 * late, 0.15 + 0.13 * late];
    const figures = [7.1 + 0.9 * late, skew, fly, 1.88 * skew, 3.55 * fly, 4.1 - 0.3 * late, 2.1 + 0.1 * late];
    return [tenor, ...figures.map((figure) => figure.toFixed(3))].join();
  }),
]);

const OFFSETS = [-200, -100, -50, -25, 0, 25, 50, 100, 200];
const discount = (years: number): number => Math.exp(-years * (0.034 - 0.009 * Math.exp(-years / 6)));

write("swaptions.csv", [
  "EURSWAP",
  "Normal vols in bp as of 2026-06-01",
  ["Expiry,Tenor,Forward %,Annuity", ...OFFSETS.map(offsetName)].join(),
  ...["3M", "6M", "1Y", "2Y", "5Y", "10Y"].flatMap((expiry) =>
    [2, 5, 10, 30].map((length) => {
      const years = yearsIn(expiry);
      const { forward, annuity } = swapOn(discount, years, length) as Swap;
      const alpha = (62 + 26 * Math.exp(-length / 15) + 14 * years * Math.exp(-years / 2)) * BASIS_POINT;
      const slice = { alpha, beta: 0, rho: 0.25 - length / 150, nu: 0.22 + 0.4 * Math.exp(-years / 1.5) };
      const vols = OFFSETS.map((bp) =>
        sabr.vol(slice, { forward, years, isNormal: true, k: Math.log1p((bp * BASIS_POINT) / forward) }),
      );
      return [
        expiry,
        `${length}Y`,
        (100 * forward).toFixed(4),
        annuity.toFixed(4),
        ...vols.map((vol) => (vol / BASIS_POINT).toFixed(1)),
      ].join();
    }),
  ),
]);
