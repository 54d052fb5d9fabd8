import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { startServer } from "../../infra/local/server.ts";
import { knownCsv } from "../support/chains.ts";
import { testFolder } from "../support/folders.ts";

test("a desk's day, from a file to its history and the networks", async () => {
  const dataFolder = testFolder();
  const file = join(dataFolder, "chain.csv");
  writeFileSync(file, knownCsv());
  const server = await startServer({ port: 0, dataFolder, workers: 1 });
  const run = (line) =>
    promisify(execFile)(process.execPath, ["dist/cli.js", ...line.split(" "), "--url", server.url]).then(
      ({ stdout }) => stdout,
      ({ code, stderr }) => `${code} ${stderr}`,
    );
  try {
    for (const [line, printed] of [
      [`store ${file}`, /Stored ACME as of 2026-06-01/],
      ["enrol ACME heston", /enrolled/],
      ["enrol EUR/USD heston", /enrolled/],
      ["nightly 2026-06-01", /ACME.*cal_.*Skipped EUR\/USD.*1 calibrated, 1 skipped/s],
      ["withdraw EUR/USD", /withdrawn/],
      ["schedules", /ACME.*1 enrolled/s],
      ["history ACME heston", /^underlying,model,asOf,.*,rho\r\nACME,heston,2026-06-01/],
      ["surrogates", /heston-\w+ +│ +shipped │ +live/],
      ["train bates", /^1 .*No bates calibration/],
      ["rollback heston", /^1 .*nothing came before/],
    ]) {
      expect(await run(line)).toMatch(printed);
    }
  } finally {
    await server.close();
  }
});
