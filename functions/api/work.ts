import type { Context } from "hono";
import type { Budget } from "../../shared/core/numerics/budget.ts";
import { InputError } from "../../shared/errors.ts";
import { problemResponse } from "./problem.ts";
import type { Route } from "./route.ts";

/** A third of API Gateway's 30 seconds, which must also cover a cold start, the upload and the store. */
export const REQUEST_BUDGET_MS = 10_000;

/** How much work a request may do where it arrives, and what becomes of one that needs more. */
export interface WorkPolicy {
  newBudget(): Budget;
  whenSpent(route: Route, context: Context): Response | Promise<Response>;
}

export function overBudget({ whenTooSlow = "Ask for less at once" }: Route): Response {
  const message = `The request needs more than the ${REQUEST_BUDGET_MS / 1000} seconds of work that one reply may take. ${whenTooSlow}`;
  return problemResponse(new InputError("over-budget", message));
}

/** For a process or thread that serves one request at a time, as on Lambda. */
export function refuseAfter(ms = REQUEST_BUDGET_MS): WorkPolicy {
  return {
    newBudget() {
      // The clock starts with the work, and so not while a request waits for a job.
      let deadline: number | undefined;
      return (expectedMs) => {
        const now = performance.now();
        deadline ??= now + ms;
        return now + expectedMs < deadline;
      };
    },
    whenSpent: overBudget,
  };
}
