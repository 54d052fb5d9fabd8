import { existsSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { keys, SCRATCH } from "../../shared/jobs/records.ts";
import { FileStore } from "../../shared/storage/file-store.ts";
import { objectsFolder } from "./services.ts";

/** Longer than any task of an ended job can still be running. */
const KEEP_MS = 600_000;

/** Does on disk what a lifecycle rule does in S3: removes the scratch data of jobs that have ended. */
export async function sweep(dataFolder: string, now = Date.now()): Promise<void> {
  const root = objectsFolder(dataFolder);
  const scratch = join(root, SCRATCH);
  new FileStore(root).sweep();
  for (const id of existsSync(scratch) ? await readdir(scratch) : []) {
    const ending = await stat(join(root, keys.ending(id))).catch(() => undefined);
    if (ending && ending.mtimeMs < now - KEEP_MS) await rm(join(scratch, id), { recursive: true, force: true });
  }
}
