// Calls that only touch the page cache are synchronous, which is several times cheaper than a trip through libuv's
// pool. Making a file and fsync wait for the disk's journal, so only they are asynchronous.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { checkKey, type ListOptions, type ObjectStore } from "./object-store.ts";
import { Outage } from "./outage.ts";

const [open, fsync] = [promisify(fs.open), promisify(fs.fsync)];
/** Far longer than a write can take. */
const ABANDONED_AFTER_MS = 3_600_000;

/** Undefined if `action` fails with this code. */
export function unless<T>(code: string, action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== code) throw error;
    return undefined;
  }
}

/** Whatever the system refuses, such as a write to a full disk, is an outage. */
async function onDisk<T>(action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw (error as NodeJS.ErrnoException).syscall ? new Outage(error) : error;
  }
}

async function flush(path: string, body?: Uint8Array): Promise<void> {
  const descriptor = body ? await open(path, "wx") : fs.openSync(path, "r");
  try {
    if (body) fs.writeFileSync(descriptor, body);
    await fsync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** One file an object. A write is on disk when it returns, and any number of threads and processes may share a root. */
export class FileStore implements ObjectStore {
  private readonly root: string;
  private readonly drafts: string;

  constructor(root: string) {
    this.root = resolve(root);
    this.drafts = join(this.root, ".drafts");
    fs.mkdirSync(this.drafts, { recursive: true, mode: 0o700 });
  }

  get(key: string): Promise<Uint8Array | undefined> {
    return onDisk(() => unless("ENOENT", () => fs.readFileSync(this.pathOf(key))));
  }

  has(key: string): Promise<boolean> {
    return onDisk(() => fs.statSync(this.pathOf(key), { throwIfNoEntry: false }) !== undefined);
  }

  put(key: string, body: Uint8Array): Promise<void> {
    return onDisk(() => this.publish(key, body, fs.renameSync));
  }

  async create(key: string, body: Uint8Array): Promise<Uint8Array> {
    let held: Uint8Array | undefined;
    while (!held) {
      await onDisk(() =>
        this.publish(key, body, (draft, path) => {
          // Unlike a rename, a link fails if the name is taken.
          unless("EEXIST", () => fs.linkSync(draft, path));
          held = unless("ENOENT", () => fs.readFileSync(path));
        }),
      );
    }
    return held;
  }

  async delete(key: string): Promise<void> {
    const path = this.pathOf(key);
    if (!fs.existsSync(path)) return;
    await onDisk(() => {
      fs.rmSync(path, { force: true });
      return flush(dirname(path));
    });
  }

  async list(prefix: string, { after = "", limit = Infinity }: ListOptions = {}): Promise<string[]> {
    const keys: string[] = [];
    const visit = (folder: string): void => {
      const entries = unless("ENOENT", () => fs.readdirSync(this.pathOf(folder), { withFileTypes: true })) ?? [];
      const names = entries
        .filter(({ name }) => !name.startsWith("."))
        .map((entry) => folder + entry.name + (entry.isDirectory() ? "/" : ""));
      for (const name of names.sort()) {
        if (keys.length >= limit) return;
        if (name.endsWith("/")) {
          if (name > after || after.startsWith(name)) visit(name);
        } else if (name > after) keys.push(name);
      }
    };
    await onDisk(() => visit(prefix));
    return keys;
  }

  /** Removes the half-written files that a crash left behind. */
  sweep(): void {
    for (const name of fs.readdirSync(this.drafts)) {
      const path = join(this.drafts, name);
      const written = fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (written < Date.now() - ABANDONED_AFTER_MS) fs.rmSync(path, { force: true });
    }
  }

  private pathOf(key: string): string {
    return join(this.root, checkKey(key));
  }

  private async publish(key: string, body: Uint8Array, place: (draft: string, path: string) => void): Promise<void> {
    const path = this.pathOf(key);
    const draft = join(this.drafts, randomUUID());
    const changed = [dirname(path)];
    const firstNew = !fs.existsSync(changed[0]) && fs.mkdirSync(changed[0], { recursive: true, mode: 0o700 });
    while (firstNew && changed[0] !== dirname(firstNew)) changed.unshift(dirname(changed[0]));
    try {
      await flush(draft, body);
      place(draft, path);
    } finally {
      // After a rename it is gone, and rmSync would learn that from an exception, which is slow.
      if (fs.existsSync(draft)) fs.unlinkSync(draft);
    }
    await Promise.all(changed.map((folder) => flush(folder)));
  }
}
