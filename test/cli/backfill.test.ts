import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { startServer } from "../../infra/local/server.ts";
import { testFolder } from "../support/folders.ts";

test("a backfill leaves a history and no dataset, a day of it can be deleted, and nights take a range", async ({
  onTestFinished,
}) => {
  const server = await startServer({ port: 0, dataFolder: testFolder(), workers: 1 });
  onTestFinished(() => server.close());
  const run = (line) =>
    promisify(execFile)(process.execPath, ["dist/cli.js", ...line.split(" "), "--url", server.url]).then(
      ({ stdout }) => stdout,
      ({ code, stdout, stderr }) => `${code} ${stdout}${stderr}`,
    );
  const list = async (path) => (await (await fetch(server.url + path)).json()).data;

  const printed = await run("backfill examples/days.csv LICENSE --model heston");
  expect(printed).toMatch(/^1 .*ACME +│ +5 │ +2026-06-01 │ +2026-06-05.*Skipped LICENSE.*5 calibrated, 1 skipped/s);
  expect(await list("/v1/datasets")).toEqual([]);
  const [datasetId] = /data_\w+(?=: 5 rows.*atmVol3M)/s.exec(await run("history ACME heston --dataset --tenors 3M"));
  expect(await run(`discover ${datasetId} --target rho`)).toMatch(/^1 .*rows/);
  const [id] = /cal_\w+/.exec(printed);
  expect(await run(`delete ${id}`)).toBe(`Deleted ${id}.\n`);
  expect(await list("/v1/history?underlying=ACME&model=heston&source=nightly")).toHaveLength(4);
  expect(await run("backfill examples/quotes.csv --model black-scholes")).toMatch(
    /Warning \(poor-fit\): In 1 of 1 calibrations, such as DEMO 2026-06-01/,
  );
  expect(await run("nightly 2026-06-02..2026-06-01")).toMatch(/^1 .*from must not be after/);
});
