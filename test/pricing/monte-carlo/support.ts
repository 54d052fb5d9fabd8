import { expect } from "vitest";
import { MODELS } from "../../../shared/quant/models/registry.ts";
import { Book } from "../../../shared/quant/pricers/monte-carlo/book.ts";
import { runHere } from "../../../shared/quant/pricers/monte-carlo/run.ts";

export const heston = (v0, kappa, theta, sigma, rho) => ["heston", { v0, kappa, theta, sigma, rho }];
export const rough = (hurst, eta, rho, forwardVariance) => ["rough-bergomi", { hurst, eta, rho, forwardVariance }];

export function bookOf([model, parameters], payoffs, { rate = 0, dividendYield = 0, greeks = false } = {}) {
  const forwardPerSpot = (years) => Math.exp((rate - dividendYield) * years);
  const forward = (years) => 100 * forwardPerSpot(years);
  const market = { forward, forwardPerSpot, discount: (years) => Math.exp(-rate * years), breaks: [] };
  return new Book(MODELS[model].process(parameters), market, payoffs, greeks);
}

export const run = (book, goal) => runHere(book, { seed: 1, ...goal });

/** Within four standard errors and the reference's own precision, with the error itself capped. */
export function expectNear({ price, value = price, standardError }, reference, largestError, precision = 0) {
  expect(standardError).toBeGreaterThan(0);
  expect(standardError).toBeLessThanOrEqual(largestError);
  expect(Math.abs(value - reference)).toBeLessThanOrEqual(4 * standardError + precision);
}
