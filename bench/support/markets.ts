import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Random } from "../../shared/core/numerics/random.ts";
import type { Market } from "../../shared/quant/market/market.ts";
import { INDEX_REGIME, volMarket } from "../../shared/quant/training/sample-chain.ts";
import { STREAMS } from "../../shared/quant/training/streams.ts";
import { syntheticMarket } from "../../shared/quant/training/synthetic-market.ts";

/** The first generated index market that has about this many quotes, at whole days. */
export function generatedMarket(expiries: number, quotes: number): Market {
  const recipe = { regime: INDEX_REGIME, expiries, strikesPerExpiry: Math.round(quotes / expiries) };
  for (let attempt = 0; ; attempt++) {
    const smiles = syntheticMarket(new Random(STREAMS.benchmark, attempt), recipe);
    const isWhole = smiles.slices.every(({ years }) => Math.abs(365 * years - Math.round(365 * years)) < 1e-9);
    if (isWhole && smiles.slices.length === expiries && Math.abs(smiles.vol.length / quotes - 1) < 0.05)
      return volMarket(smiles);
  }
}

/** Every JSON market in a folder, or else generated ones of three sizes; the smallest first. */
export function benchMarkets(folder?: string): Market[] {
  if (!folder) return [generatedMarket(8, 100), generatedMarket(20, 1000), generatedMarket(48, 10_000)];
  return readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .map(
      (file): Market => ({
        ...JSON.parse(readFileSync(join(folder, file), "utf8")),
        underlying: basename(file, ".json"),
      }),
    )
    .sort((a, b) => a.quotes.length - b.quotes.length);
}

export const nameOf = ({ underlying, quotes }: Market): string =>
  `${underlying}, ${quotes.length.toLocaleString("en")}`;

/** Copies whose vols differ in their last digit, so that no two neighbouring requests are the same. */
export function variantsOf(market: Market, count = 8): Market[] {
  const random = new Random(STREAMS.benchmark);
  const jittered = (vol: number | undefined): number | undefined =>
    vol && Number((vol + random.uniform(-1e-5, 1e-5)).toFixed(6));
  return Array.from({ length: count }, () => ({
    ...market,
    quotes: market.quotes.map((quote) => ({ ...quote, impliedVol: jittered(quote.impliedVol) })),
  }));
}
