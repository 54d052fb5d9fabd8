import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { FileInbox, FileQueue } from "../../shared/platform/storage/file-queue.ts";
import { FileStore } from "../../shared/platform/storage/file-store.ts";
import { MemoryStore } from "../../shared/platform/storage/memory-store.ts";
import { queueConformance, storeConformance } from "../support/conformance.ts";
import { testFolder } from "../support/folders.ts";

function openQueue(folder = testFolder()) {
  let inbox = new FileInbox(folder);
  onTestFinished(() => inbox.close());
  const restart = () => {
    inbox.close();
    inbox = new FileInbox(folder);
    return inbox;
  };
  return { queue: new FileQueue(folder), inbox, restart };
}

storeConformance("MemoryStore", () => new MemoryStore());
storeConformance("FileStore", () => new FileStore(testFolder()));
queueConformance("FileQueue", openQueue);

const { signal } = new AbortController();

test("groups take turns, so a small job does not wait for a large one", async () => {
  const { queue, restart } = openQueue();
  await queue.send(["a1", "a2", "a3"], "a");
  await queue.send(["b1"], "b");
  const inbox = restart();
  const order = [];
  while (order.length < 4) order.push((await inbox.receive(signal)).body);
  expect(order).toEqual(["a1", "b1", "a2", "a3"]);
});

test("a line torn by a power cut loses no message, and a finished batch leaves no file", async () => {
  const folder = testFolder();
  const { queue, restart } = openQueue(folder);
  const batches = () => readdirSync(folder).filter((name) => name.startsWith("batch_"));
  await queue.send(["task"], "group");
  appendFileSync(join(folder, batches()[0]), "\n0 acknowl");
  const delivery = await restart().receive(signal);
  expect(delivery.body).toBe("task");
  await delivery.acknowledge();
  expect(batches()).toEqual([]);
});
