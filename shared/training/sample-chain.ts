import { blackPrice } from "../market/black.ts";
import type { Market, Quote } from "../market/market.ts";
import type { Smiles } from "../market/surface.ts";
import { Random } from "../numerics/random.ts";
import type { Regime } from "./smile-shapes.ts";
import { type MarketRecipe, syntheticMarket } from "./synthetic-market.ts";

const AS_OF = "2026-06-01";
const SPOT = 5000;
const RATE = 0.04;
const DIVIDEND_YIELD = 0.015;
const TICK = 0.05;

export const INDEX_REGIME: Regime = { longVol: 0.2, frontVol: 0.16, reversion: 4, correlation: -0.72 };

const forwardAt = (years: number): number => SPOT * Math.exp((RATE - DIVIDEND_YIELD) * years);
const rounded = (value: number, digits: number): number => Number(value.toFixed(digits));

/** Synthetic smiles as a request's market, with vols and forwards. */
export function volMarket({ slices, logMoneyness, vol }: Smiles, underlying = "DEMO", asOf = AS_OF): Market {
  const forwards = slices.map(({ years }) => {
    return {
      expiry: rounded(years, 8),
      forward: rounded(forwardAt(years), 4),
      discount: rounded(Math.exp(-RATE * years), 8),
    };
  });
  const quotes = slices.flatMap(({ start, end }, slice) => {
    const { expiry, forward } = forwards[slice];
    return Array.from(vol.subarray(start, end), (impliedVol, i): Quote => {
      return {
        expiry,
        strike: rounded(forward * Math.exp(logMoneyness[start + i]), 2),
        impliedVol: rounded(impliedVol, 6),
      };
    });
  });
  return { underlying, asOf, spot: SPOT, forwards, quotes };
}

/** An index chain as an exchange shows it: dated expiries, round strikes, and bids and asks for calls and puts. No carry is given. */
export function sampleChain(seed = 1, recipe: MarketRecipe = {}): Market {
  const { slices, logMoneyness, vol } = syntheticMarket(new Random(seed), {
    regime: INDEX_REGIME,
    expiries: 10,
    strikesPerExpiry: 40,
    ...recipe,
  });
  const quotes: Quote[] = [];
  for (const { years: exactYears, start, end } of slices) {
    const days = Math.round(365 * exactYears);
    const [years, expiry] = [days / 365, new Date(Date.parse(AS_OF) + days * 864e5).toISOString().slice(0, 10)];
    const forward = forwardAt(years);
    for (let point = start, lastStrike = 0; point < end; point++) {
      const strike = 5 * Math.round((forward * Math.exp(logMoneyness[point])) / 5);
      if (strike === lastStrike) continue;
      lastStrike = strike;
      const timeValue = forward * blackPrice(Math.log(strike / forward), vol[point] * Math.sqrt(years));
      for (const type of ["call", "put"] as const) {
        const price =
          Math.exp(-RATE * years) * (timeValue + Math.max(type === "call" ? forward - strike : strike - forward, 0));
        const halfSpread = 0.05 * Math.sqrt(price);
        const bid = rounded(TICK * Math.floor(Math.max(price - halfSpread, 0) / TICK), 2);
        quotes.push({ expiry, strike, type, bid, ask: rounded(TICK * Math.ceil((price + halfSpread) / TICK), 2) });
      }
    }
  }
  return { underlying: "DEMO", asOf: AS_OF, spot: SPOT, quotes };
}
