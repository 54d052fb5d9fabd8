import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { here, storeFile } from "../../cli/dataset-file.ts";
import { openDataset } from "../../shared/features/datasets/read.ts";
import { memoryServices } from "../support/jobs.ts";

const folder = mkdtempSync(join(tmpdir(), "smilefit-upload-"));
afterAll(() => rmSync(folder, { recursive: true }));

// Over two parts of 4 MiB, with line breaks inside quotation marks.
const ROWS = 9000;
const note = `"${"a long note\n".repeat(80)}"`;
const text = `row,note\n${Array.from({ length: ROWS }, (_, row) => `${row},${note}\n`).join("")}`;

function saved(content) {
  const path = join(folder, "table");
  writeFileSync(path, content);
  return path;
}

test("a large gzip file is split between its rows, and loses none", async () => {
  const services = memoryServices();
  const { id, parts } = await storeFile(saved(gzipSync(text, { level: 1 })), {}, here(services));
  const values = await (await openDataset(services.store, id)).read("row", 0, ROWS);
  expect([parts, values.every((value, row) => value === row)]).toEqual([3, true]);
});

test("a file that is refused in a later part leaves nothing stored", async () => {
  const services = memoryServices();
  await expect(storeFile(saved(`${text}halted,1\n`), {}, here(services))).rejects.toThrow(/of part 3, "halted"/);
  expect(await services.store.list("")).toEqual([]);
});
