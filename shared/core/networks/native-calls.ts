// Terminating a thread while it is inside ONNX Runtime aborts the whole process. So a thread counts its calls into the
// library in shared memory, and whoever would terminate it first forbids new calls and waits for the others.
import { setTimeout as sleep } from "node:timers/promises";

const [FORBIDDEN, UNDER_WAY] = [0, 1];
/** Far longer than a call takes. One still counted by then is only waiting for its turn in a busy thread. */
const LONGEST_CALL_MS = 2000;

export const newCallCounter = (): Int32Array => new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));

let counter: Int32Array | undefined;

/** In a worker thread: counts its calls from now on. */
export function countCallsIn(shared: Int32Array): void {
  counter = shared;
}

/** Makes a call into the library. While calls are forbidden it waits: to be terminated, or for a new counter. */
export function nativeCall<Result>(call: () => Promise<Result>): Promise<Result> {
  const shared = counter;
  if (!shared) return call();
  Atomics.add(shared, UNDER_WAY, 1);
  const leave = (): number => Atomics.sub(shared, UNDER_WAY, 1);
  if (!Atomics.load(shared, FORBIDDEN)) return (async () => call())().finally(leave);
  leave();
  return sleep(1).then(() => nativeCall(call));
}

/** Ends when the thread that counts in `shared` is safe to terminate. */
export async function forbidCalls(shared: Int32Array): Promise<void> {
  Atomics.store(shared, FORBIDDEN, 1);
  for (let ms = 0; ms < LONGEST_CALL_MS && Atomics.load(shared, UNDER_WAY) > 0; ms++) await sleep(1);
}
