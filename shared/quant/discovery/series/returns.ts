import { InputError } from "../../../errors.ts";
import type { Stretch } from "../objective.ts";

/** Far above the rounding of a logarithm, and far below any price's tick. */
const LEAST_DIFFERENCE = 1e-12;

/** The simple return into each row of a price column, from the row before. The first is 0. */
export function simpleReturns({ columns, firstRow }: Stretch, price: string): Float64Array {
  const prices = columns[price];
  const returns = new Float64Array(prices.length);
  for (let row = 0; row < prices.length; row++) {
    if (!(prices[row] > 0)) {
      const message = `${price} is ${prices[row]} in row ${firstRow + row} (counted from 0), but a price must be above zero to have returns`;
      throw new InputError("invalid-request", message, ["objective", "price"]);
    }
    if (row > 0) returns[row] = (prices[row] - prices[row - 1]) / prices[row - 1];
  }
  return returns;
}

export function logReturns(stretch: Stretch, price: string): Float64Array {
  return simpleReturns(stretch, price).map(Math.log1p);
}

/** Refuses returns that are all the same, since they have no distribution to learn. */
export function checkMoves(returns: Float64Array, price: string): void {
  if (returns.some((value) => Math.abs(value - returns[0]) > LEAST_DIFFERENCE)) return;
  throw new InputError("invalid-request", `${price} has the same return in every row searched`, ["objective", "price"]);
}
