import { blackPrice } from "../../shared/quant/market/black.ts";

export const WORLD = { asOf: "2026-06-01", spot: 200, rate: 0.04, dividendYield: 0.01 };
export const EXPIRIES = ["2026-07-17", "2026-09-18", "2027-06-18"];
export const STRIKES = Array.from({ length: 13 }, (_, i) => 170 + 5 * i);

export const yearsTo = (expiry) => (Date.parse(expiry) - Date.parse(WORLD.asOf)) / 864e5 / 365;
export const forwardAt = (years) => WORLD.spot * Math.exp((WORLD.rate - WORLD.dividendYield) * years);
export const trueVol = (strike) => 0.3 - 0.15 * Math.log(strike / WORLD.spot);

export function truePrice(years, strike, type, vol = trueVol(strike)) {
  const forward = forwardAt(years);
  const intrinsic = Math.max(type === "call" ? forward - strike : strike - forward, 0);
  const timeValue = forward * blackPrice(Math.log(strike / forward), vol * Math.sqrt(years));
  return Math.exp(-WORLD.rate * years) * (timeValue + intrinsic);
}

/** Calls and puts on a known smile and carry, quoted 0.02 either side of their value. */
export function knownQuotes(expiries = EXPIRIES) {
  return expiries.flatMap((expiry) =>
    STRIKES.flatMap((strike) =>
      ["call", "put"].map((type) => {
        const price = truePrice(yearsTo(expiry), strike, type);
        return { expiry, strike, type, bid: Number((price - 0.02).toFixed(4)), ask: Number((price + 0.02).toFixed(4)) };
      }),
    ),
  );
}

export const knownMarket = (changes = {}) => ({
  underlying: "ACME",
  asOf: WORLD.asOf,
  quotes: knownQuotes(),
  ...changes,
});

export function knownCsv() {
  const rows = knownQuotes().map((q) => ["ACME", WORLD.asOf, q.expiry, q.strike, q.type, q.bid, q.ask].join());
  return ["symbol,date,expiry,strike,type,bid,ask", ...rows, ""].join("\n");
}
