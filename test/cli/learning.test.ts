import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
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
    promisify(execFile)(process.execPath, ["dist/cli.js", ...line.split(" ")], {
      env: { ...process.env, SMILEFIT_URL: server.url },
    }).then(
      ({ stdout }) => stdout,
      ({ code, stdout, stderr }) => `${code} ${stdout}${stderr}`,
    );
  try {
    for (const [line, printed] of [
      [`store ${file}`, /Stored ACME as of 2026-06-01/],
      ["markets ACME", /mkt_.*ACME.*1 listed/s],
      ["enrol ACME svi", /enrolled/],
      ["enrol ACME heston", /default weights for heston, and no longer for svi/],
      ["enrol EUR/USD heston", /enrolled/],
      ["nightly 2026-06-01", /^1 .*ACME.*cal_.*Skipped EUR\/USD.*1 calibrated, 1 skipped/s],
      ["withdraw EUR/USD", /withdrawn/],
      ["schedules", /ACME.*1 enrolled/s],
      ["history ACME heston", /^underlying,model,asOf,.*,rho,warnings\r\nACME,heston,2026-06-01/],
      ["history acme heston", /^1 .*letter case/],
      ["jobs", /recalibrations.*succeeded/],
      ["cancel job_1", /^1 .*No job/],
      ["surrogates", /heston-\w+ +│ +shipped │ +live/],
      ["train bates", /^1 .*No bates calibration/],
      ["rollback heston", /^1 .*nothing came before/],
    ]) {
      expect(await run(line)).toMatch(printed);
    }
    const [id] = /cal_\w+/.exec(await run("calibrations ACME heston"));
    await run(`report ${id} ${file}.html`);
    expect(readFileSync(`${file}.html`, "utf8")).toContain(id);
  } finally {
    await server.close();
  }
});
