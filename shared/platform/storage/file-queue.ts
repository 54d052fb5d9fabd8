// Each send is one file: a line that holds its messages, on disk before send returns, then a line for each delivery
// and acknowledgement. Those later lines are not flushed, since losing one only delivers a message again.
import { appendFileSync, existsSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { BroadcastChannel } from "node:worker_threads";
import type { Warning } from "../../warnings/catalogue.ts";
import { isNewerFormat, setAside } from "./damage.ts";
import { DocumentType, newId } from "./documents.ts";
import { FileStore, unless } from "./file-store.ts";
import type { Delivery, Inbox, Queue } from "./queue.ts";

const BATCH = new DocumentType<{ group: string; bodies: readonly string[] }>("queue-batch", 1);

/** The pause before a file that the system could not read is tried again. */
const RELOAD_MS = 1000;

const channelFor = (folder: string): BroadcastChannel => new BroadcastChannel(`queue:${realpathSync(folder)}`);

/** A queue in a folder. Any thread may send, and the process's inbox hears of it at once. */
export class FileQueue implements Queue {
  private readonly folder: string;
  private readonly files: FileStore;

  constructor(folder: string) {
    this.folder = folder;
    this.files = new FileStore(folder);
  }

  async send(bodies: readonly string[], group: string): Promise<void> {
    if (bodies.length === 0) return;
    const name = newId("batch", Date.now());
    await BATCH.write(this.files, name, { group, bodies });
    const channel = channelFor(this.folder);
    channel.postMessage(name);
    channel.close();
  }
}

interface Message {
  batch: { path: string; group: string; unacknowledged: number };
  index: number;
  body: string;
  count: number;
}

/** Delivers what earlier processes left unacknowledged, then whatever this one sends. Groups take turns. */
export class FileInbox implements Inbox {
  /** Of the files that could not be read. */
  readonly warnings: Warning[] = [];
  private readonly damaged = new Map<string, Uint8Array>();
  private readonly folder: string;
  private readonly channel: BroadcastChannel;
  private readonly ready = new Map<string, Message[]>();
  private readonly receivers = new Set<() => void>();

  constructor(folder: string) {
    new FileStore(folder).sweep();
    this.folder = folder;
    this.channel = channelFor(folder);
    const leftOver = new Set(readdirSync(folder).filter((name) => name.startsWith("batch_")));
    for (const name of [...leftOver].sort().reverse()) this.load(name);
    this.channel.onmessage = (event) => {
      const name: string = event.data;
      if (!leftOver.has(name)) this.load(name);
    };
  }

  async receive(signal: AbortSignal): Promise<Delivery | undefined> {
    while (!signal.aborted) {
      for (const [group, messages] of this.ready) {
        this.ready.delete(group);
        if (messages.length > 1) this.ready.set(group, messages);
        return this.deliver(messages.shift() as Message);
      }
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          this.receivers.delete(wake);
          signal.removeEventListener("abort", wake);
          resolve();
        };
        this.receivers.add(wake);
        signal.addEventListener("abort", wake);
      });
    }
    return undefined;
  }

  /** Sets damaged files aside, once `resend` has made up for the messages that they may have held. */
  async replaceDamaged(resend: () => Promise<void>): Promise<void> {
    if (this.damaged.size === 0) return;
    await resend();
    const files = new FileStore(this.folder);
    for (const [name, bytes] of this.damaged) {
      const { message, isCopied } = await setAside(files, name, bytes);
      if (!isCopied) continue;
      await files.delete(name);
      this.damaged.delete(name);
      this.warnings.push({
        code: "damaged-object",
        message: `${message}, in the queue's folder. Its tasks were sent again`,
      });
    }
  }

  close(): void {
    this.channel.close();
  }

  private load(name: string): void {
    const path = join(this.folder, name);
    let bytes: Buffer | undefined;
    try {
      bytes = unless("ENOENT", () => readFileSync(path));
      if (bytes) this.offerAll(path, bytes.toString());
    } catch (error) {
      const { message } = error as Error;
      console.warn(`The queue's file ${name} cannot be read: ${message}`);
      if (!bytes) setTimeout(() => this.load(name), RELOAD_MS).unref();
      else if (isNewerFormat(error)) this.warnings.push({ code: "newer-format", message });
      else this.damaged.set(name, bytes);
    }
  }

  private offerAll(path: string, text: string): void {
    // Only notes: another process wrote one just as the finished batch was removed.
    if (text.startsWith("\n")) {
      rmSync(path, { force: true });
      return;
    }
    const [first, ...notes] = text.split("\n");
    const { group, bodies } = BATCH.decode(Buffer.from(first), basename(path));
    const batch = { path, group, unacknowledged: 0 };
    const messages = new Map(bodies.map((body, index) => [index, { batch, index, body, count: 0 }]));
    for (const note of notes) {
      // The index comes first, so that a torn line names no event.
      const [index, event] = note.split(" ");
      const message = messages.get(Number(index));
      if (message && event === "delivered") message.count++;
      if (message && event === "acknowledged") messages.delete(message.index);
    }
    batch.unacknowledged = messages.size;
    if (messages.size === 0) rmSync(path, { force: true });
    for (const message of messages.values()) this.offer(message);
  }

  private offer(message: Message): void {
    const { group } = message.batch;
    if (!this.ready.get(group)?.push(message)) this.ready.set(group, [message]);
    for (const wake of this.receivers) wake();
  }

  private deliver(message: Message): Delivery {
    const { batch, index, body } = message;
    const note = (event: string): void => {
      try {
        // Another process on this folder may have finished the batch and removed it.
        if (existsSync(batch.path)) appendFileSync(batch.path, `\n${index} ${event}`);
      } catch {
        // A full disk must not lose the message, which is already out of its list.
      }
    };
    note("delivered");
    return {
      body,
      count: ++message.count,
      async acknowledge() {
        if (--batch.unacknowledged > 0) note("acknowledged");
        else rmSync(batch.path, { force: true });
      },
      retry: async (delaySeconds) => {
        setTimeout(() => this.offer(message), delaySeconds * 1000).unref();
      },
    };
  }
}
