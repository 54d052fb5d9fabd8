import type { Piscina } from "piscina";
import { forbidCalls, newCallCounter } from "../../shared/core/networks/native-calls.ts";

/**
 * Runs `work` in one of the pool's threads. If `signal` is aborted first, that thread is terminated, and this rejects
 * once it has exited. Piscina does not wait for that, and would answer an exit after `destroy` with a new thread.
 */
export async function runStoppable<Work extends { nativeCalls: Int32Array }, Result>(
  pool: Piscina<Work, Result>,
  work: Omit<Work, "nativeCalls">,
  signal: AbortSignal,
): Promise<Result> {
  const [nativeCalls, terminate] = [newCallCounter(), new AbortController()];
  let stopping: Promise<void> | undefined;
  async function stop(): Promise<void> {
    await forbidCalls(nativeCalls);
    const before = pool.threads;
    terminate.abort();
    await Promise.all(before.filter((thread) => !pool.threads.includes(thread)).map((thread) => thread.terminate()));
  }
  signal.addEventListener("abort", () => {
    stopping = stop();
  });
  try {
    return await pool.run({ ...work, nativeCalls } as Work, { signal: terminate.signal });
  } finally {
    await stopping;
  }
}
