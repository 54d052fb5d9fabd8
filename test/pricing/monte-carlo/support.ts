import { expect } from "vitest";
import { plainBook } from "../../../bench/support/books.ts";
import { prices } from "../../../shared/features/pricing/book-job.ts";
import { runHere } from "../../../shared/quant/pricers/monte-carlo/run.ts";
import { runJob } from "../../support/jobs.ts";

export const heston = (v0, kappa, theta, sigma, rho) => ["heston", { v0, kappa, theta, sigma, rho }];
export const rough = (hurst, eta, rho, forwardVariance) => ["rough-bergomi", { hurst, eta, rho, forwardVariance }];

const ofKind = (kind) => (terms) => ({ kind, ...terms });
export const [asian, autocallable, barrier, cliquet, digital, european, lookback, varianceSwap] = [
  "asian",
  "autocallable",
  "barrier",
  "cliquet",
  "digital",
  "european",
  "lookback",
  "variance-swap",
].map(ofKind);

export function bookOf([model, parameters], instruments, { rate = 0, dividendYield = 0 } = {}) {
  return plainBook(model, parameters, { spot: 100, rate, dividendYield }, instruments);
}

/** The engine alone. */
export const run = (book, goal) => runHere(book, { seed: 1, ...goal });

export const source = ([model, parameters], market = {}) => ({
  model,
  parameters,
  market: { spot: 100, rate: 0, dividendYield: 0, ...market },
});

/** A whole job. */
export const priceBook = (request, services?) => runJob(prices, { seed: 1, ...request }, services);

/** Within four standard errors and the reference's own precision, with the error itself capped. */
export function expectNear({ price, value = price, standardError }, reference, largestError, precision = 0) {
  expect(standardError).toBeGreaterThan(0);
  expect(standardError).toBeLessThanOrEqual(largestError);
  expect(Math.abs(value - reference)).toBeLessThanOrEqual(4 * standardError + precision);
}
