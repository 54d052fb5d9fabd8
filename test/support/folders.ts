import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** An empty folder that is removed when the current test ends. */
export function testFolder() {
  const folder = mkdtempSync(join(tmpdir(), "smilefit-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
