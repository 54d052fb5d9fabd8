import { InputError } from "../../../errors.ts";
import type { Stretch } from "../objective.ts";

/** Far above the rounding of a logarithm, and far below any price's tick. */
const LEAST_DIFFERENCE = 1e-12;

/** The log return into each row of a price column, from the row before. The first is 0. */
export function logReturns({ columns, firstRow }: Stretch, price: string): Float64Array {
  const prices = columns[price];
  const bad = prices.findIndex((value) => !(value > 0));
  if (bad >= 0) {
    const message = `${price} is ${prices[bad]} in row ${firstRow + bad} (counted from 0), but a price must be above zero to have returns`;
    throw new InputError("invalid-request", message, ["objective", "price"]);
  }
  return prices.map((value, row) => (row === 0 ? 0 : Math.log(value / prices[row - 1])));
}

/** Refuses returns that are all the same, since they have no distribution to learn. */
export function checkMoves(returns: Float64Array, price: string): void {
  if (returns.some((value) => Math.abs(value - returns[0]) > LEAST_DIFFERENCE)) return;
  throw new InputError("invalid-request", `${price} has the same return in every row searched`, ["objective", "price"]);
}
