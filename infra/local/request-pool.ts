// No request shows beforehand how long it will take: a small body can be slow. So each starts on the API's own thread,
// where a quick one costs nothing extra, and one that outlasts its turn there starts again on another thread.

import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import type { Context } from "hono";
import { Piscina } from "piscina";
import { sentBody } from "../../functions/api/body.ts";
import { problemResponse } from "../../functions/api/problem.ts";
import type { Route } from "../../functions/api/route.ts";
import { overBudget, type WorkPolicy } from "../../functions/api/work.ts";
import { runStoppable } from "../../functions/worker/stoppable.ts";
import type { Budget } from "../../shared/core/numerics/budget.ts";
import { InputError } from "../../shared/errors.ts";

export interface HandedRequest {
  url: string;
  method: string;
  headers: [string, string][];
  body?: Uint8Array;
  needsKey: boolean;
  nativeCalls: Int32Array;
}

export interface HandedResponse {
  status: number;
  headers: [string, string][];
  body: ArrayBuffer;
}

/** A request that a thread is serving, or that waits for one. */
interface Held {
  bytes: number;
  /** The longest that it may keep a thread. */
  ms: number;
  ending: AbortController;
  reply: Promise<HandedResponse>;
}

export interface RequestPool {
  policy(needsKey: boolean): WorkPolicy;
  close(): Promise<void>;
}

/** Long enough for any ordinary fit, so that little work is done twice. It is shorter while slow requests are about. */
const TURN_MS = { usual: 500, busy: 100 };
/** A thread that is this far past its budget is in code that never checks it, and is ended. */
const GRACE_MS = 5000;
const MAX_WAITING = { requests: 32, bytes: 128 * 2 ** 20 };
/** An idle thread holds about 60 MB, and a new one is slow until its code has been compiled. */
const IDLE_MS = 600_000;

/** Threads start only when they are needed. */
export function startRequestPool(dataFolder: string, threads = Math.max(availableParallelism(), 2)): RequestPool {
  const pool = new Piscina<HandedRequest, HandedResponse>({
    filename: createRequire(import.meta.url).resolve("#dist/request-thread.js"),
    workerData: { dataFolder },
    minThreads: 0,
    maxThreads: threads,
    idleTimeout: IDLE_MS,
  });
  pool.on("error", (error) => console.error("A request thread failed:", error));
  const held = new Set<Held>();
  let [lastToCheck, lastCheckAt]: [Budget | undefined, number] = [undefined, 0];

  /**
   * Requests take turns on this thread, so each is charged only for time in which no other has run. On an overloaded
   * machine the clock also runs while the process does not, and starting again would only add to the load.
   */
  function newBudget(): Budget {
    let usedMs = 0;
    let cpuBefore: NodeJS.CpuUsage | undefined;
    return function budget(expectedMs) {
      const now = performance.now();
      if (lastToCheck === budget) usedMs += now - lastCheckAt;
      lastToCheck = budget;
      lastCheckAt = now;
      const leftMs = (held.size > 0 ? TURN_MS.busy : TURN_MS.usual) - expectedMs;
      if (usedMs < leftMs / 2) return true;
      cpuBefore ??= process.cpuUsage();
      return usedMs < leftMs || process.cpuUsage(cpuBefore).user / 1000 < leftMs / 3;
    };
  }

  async function handOver(route: Route, context: Context, needsKey: boolean): Promise<Response> {
    const { url, method, headers } = context.req.raw;
    const body = sentBody(context);
    const [bytes, ms] = [body?.length ?? 0, route.budgetMs + GRACE_MS];
    const total = (field: "bytes" | "ms"): number => [...held].reduce((sum, each) => sum + each[field], 0);
    if (held.size >= threads + MAX_WAITING.requests || total("bytes") + bytes > MAX_WAITING.bytes) {
      return problemResponse(new InputError("too-much-work", "Too many slow requests are waiting: try again soon"));
    }
    const ending = new AbortController();
    // It gets a thread, at the latest, when those before it have used all their time.
    const timer = setTimeout(() => ending.abort(), ms + (held.size < threads ? 0 : total("ms") / threads));
    const request = { url, method, headers: [...headers], body, needsKey };
    const own: Held = { bytes, ms, ending, reply: runStoppable(pool, request, ending.signal) };
    held.add(own);
    try {
      const reply = await own.reply;
      return new Response(reply.body, { status: reply.status, headers: reply.headers });
    } catch (error) {
      if (ending.signal.aborted) return overBudget(route);
      throw error;
    } finally {
      clearTimeout(timer);
      held.delete(own);
    }
  }

  return {
    policy: (needsKey) => ({ newBudget, whenSpent: (route, context) => handOver(route, context, needsKey) }),
    async close() {
      for (const { ending } of held) ending.abort();
      await Promise.allSettled([...held].map(({ reply }) => reply));
      await pool.destroy();
    },
  };
}
