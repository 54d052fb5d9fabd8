import type { Queue } from "./queue.ts";

/** A queue whose messages wait in a list, for this thread to take. */
export class MemoryQueue implements Queue {
  readonly bodies: string[] = [];

  async send(bodies: readonly string[]): Promise<void> {
    this.bodies.push(...bodies);
  }
}
