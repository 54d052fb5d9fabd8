// Whoever serves a request gives it a budget, and long computations ask whether it is spent. The budget follows the
// request's own chain of calls, so no pricer has to pass it on, and a job, which runs under none, is never stopped.
import { AsyncLocalStorage } from "node:async_hooks";

/** Ends a computation from within. It is no InputError, so that code which works around those lets it through. */
export class BudgetSpent extends Error {
  override readonly name = "BudgetSpent";
}

/** Whether a computation may go on, when it expects to need so many milliseconds more. */
export type Budget = (expectedMs: number) => boolean;

/** About the slowest that JSON or CSV is parsed and checked, on one core. */
const BYTES_PARSED_PER_MS = 12_000;

const budgets = new AsyncLocalStorage<Budget>();

export function withBudget<Result>(budget: Budget, work: () => Result): Result {
  return budgets.run(budget, work);
}

/**
 * Throws BudgetSpent if the request has had its share. It costs a reading of the clock: call it for each expiry, time
 * step or iteration, so that no more than a few milliseconds pass between two calls. Work that is sure to be long can
 * say so at its start, with a low estimate. The request may be run again on another thread, so it must have stored
 * nothing yet.
 */
export function checkBudget(expectedMs = 0): void {
  if (budgets.getStore()?.(expectedMs) === false) throw new BudgetSpent();
}

/** Comes before parsing, which cannot be stopped once it has begun. */
export function checkBudgetToParse(bytes: number): void {
  checkBudget(bytes / BYTES_PARSED_PER_MS);
}
