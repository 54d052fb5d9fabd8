import { existsSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { listDesks } from "../../shared/platform/access/desks.ts";
import { keys, SCRATCH } from "../../shared/platform/jobs/records.ts";
import { deskKey } from "../../shared/platform/storage/desk-store.ts";
import { FileStore } from "../../shared/platform/storage/file-store.ts";
import { objectsFolder } from "./services.ts";

/** Longer than any task of an ended job can still be running. */
const KEEP_MS = 600_000;

/** Does on disk what a lifecycle rule does in S3: removes the scratch data of jobs that have ended. */
export async function sweep(dataFolder: string, now = Date.now()): Promise<void> {
  const root = objectsFolder(dataFolder);
  const store = new FileStore(root);
  store.sweep();
  for (const desk of await listDesks(store)) {
    const pathOf = (key: string): string => join(root, deskKey(desk, key));
    for (const id of existsSync(pathOf(SCRATCH)) ? await readdir(pathOf(SCRATCH)) : []) {
      const ending = await stat(pathOf(keys.ending(id))).catch(() => undefined);
      if (ending && ending.mtimeMs < now - KEEP_MS) await rm(pathOf(SCRATCH + id), { recursive: true, force: true });
    }
  }
}
