import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { brotliDecompressSync } from "node:zlib";

/** What version 0.1.0 stored and replied: see test/released/make-folder.ts. */
export const RELEASED = JSON.parse(brotliDecompressSync(readFileSync("test/released/0.1.0.json.br")));

export function unpackReleased(folder) {
  for (const [name, text] of Object.entries(RELEASED.files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, "latin1");
  }
  return folder;
}
