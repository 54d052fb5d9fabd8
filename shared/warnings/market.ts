export const MARKET_WARNINGS = {
  "unusual-rate": "A rate or yield is 25% or more, and may have been meant as percent.",
  "uncertain-rate": "Put-call parity fixes the interest rate only roughly.",
  "carry-contradicts-parity": "The given carry disagrees with put-call parity by more than the spreads explain.",
  "calendar-arbitrage": "The quotes' total variance falls from one expiry to the next.",
  "butterfly-arbitrage": "The quotes of one expiry hold a butterfly of negative cost.",
  "unnamed-market": "The file names no underlying.",
  "not-the-latest": "The nightly run will use another market of that date.",
};
