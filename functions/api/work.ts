import type { Context } from "hono";
import type { Budget } from "../../shared/core/numerics/budget.ts";
import { InputError } from "../../shared/errors.ts";
import { problemResponse } from "./problem.ts";
import type { Route } from "./route.ts";

/** How much work a request may do where it arrives, and what becomes of one that needs more. */
export interface WorkPolicy {
  newBudget(route: Route): Budget;
  whenSpent(route: Route, context: Context): Response | Promise<Response>;
}

export function overBudget({ budgetMs, whenTooSlow = "Ask for less at once" }: Route): Response {
  const message = `The request needs more than the ${budgetMs / 1000} seconds of work that one reply may take. ${whenTooSlow}`;
  return problemResponse(new InputError("over-budget", message));
}

/** For a process or thread that serves one request at a time, as on Lambda. */
export const REFUSE_PAST_BUDGET: WorkPolicy = {
  newBudget({ budgetMs }) {
    // The clock starts with the work, and so not while a request waits for a job.
    let deadline: number | undefined;
    return (expectedMs) => {
      const now = performance.now();
      deadline ??= now + budgetMs;
      return now + expectedMs < deadline;
    };
  },
  whenSpent: overBudget,
};
