import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { prices } from "../../shared/features/pricing/book-job.ts";
import { blackPrice } from "../../shared/quant/market/black.ts";
import { knownCsv, knownMarket } from "../support/chains.ts";
import { runJob } from "../support/jobs.ts";

const CLI = resolve("dist/cli.js");
const cwd = mkdtempSync(join(tmpdir(), "smilefit-cli-"));
writeFileSync(join(cwd, "chain.csv"), knownCsv());
afterAll(() => rmSync(cwd, { recursive: true, force: true }));

const run = (line, input) => spawnSync(process.execPath, [CLI, ...line.split(" ")], { cwd, input, encoding: "utf8" });

test("prints tables, writes the report, and leaves nothing else behind", () => {
  const { status, stdout } = run("calibrate chain.csv --model heston --fix kappa=2 --report out.html");
  expect([status, stdout]).toEqual([0, expect.stringMatching(/heston on ACME.*kappa +│ +2 │ +fixed.*39 quotes/s)]);
  expect(readFileSync(join(cwd, "out.html"), "utf8")).toMatch(/^<!doctype html>/);
  expect(readdirSync(cwd).sort()).toEqual(["chain.csv", "out.html"]);
});

test("V8 accepts the kept bytecode, and the command gives the same fit where it does not", () => {
  const isRejected = `const read = (name) => fs.readFileSync("dist/" + name);
    new vm.Script(read("command.js").toString(), { cachedData: read("bytecode/" + fs.readdirSync("dist/bytecode")[0]) }).cachedDataRejected`;
  const outcomes = [[], ["--no-opt"]].map((flags) => {
    const node = (args, options) => execFileSync(process.execPath, [...flags, ...args], options);
    const { parameters } = JSON.parse(node([CLI, "calibrate", "chain.csv", "--model", "heston", "--json"], { cwd }));
    return [JSON.parse(node(["-p", isRejected])), parameters];
  });
  expect(outcomes).toEqual([
    [false, expect.objectContaining({ kappa: expect.any(Number) })],
    [true, outcomes[0][1]],
  ]);
});

test("marks a file within a range, as CSV", () => {
  const { status, stdout } = run("marks chain.csv --model svi --min-delta 0.05 --tenors 6M --deltas 0.25 --csv");
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/^underlying,.*riskReversal25.*\r\nACME,.*,svi,6M,0\.5,/),
  ]);
});

test("an option adds to a request's own constraints", () => {
  const request = JSON.stringify({ model: "heston", market: knownMarket(), fixed: { kappa: 2 } });
  expect(JSON.parse(run("calibrate - --fix theta=0.05 --json", request).stdout).fixed).toEqual({
    kappa: 2,
    theta: 0.05,
  });
});

test("a global calibration can be stored, and a book priced from it", () => {
  const { id, path, quotes, forwards } = JSON.parse(
    run("calibrate chain.csv --model heston --global --store --json").stdout,
  );
  expect(path).toBe("global");
  const examples = readdirSync(join(cwd, ".smilefit/objects/learning/own/examples/heston"), { recursive: true });
  expect(examples.filter((name) => /global.\w/.test(name))).toHaveLength(1);
  const { expiry, years, strike, modelVol } = quotes.at(-1);
  const book = JSON.stringify({ instruments: [{ kind: "european", type: "call", expiry, strike }] });
  const [{ price, standardError }] = JSON.parse(run(`price - --calibration ${id} --json`, book).stdout).prices;
  const { forward, discount } = forwards.at(-1);
  expect(
    Math.abs(price - discount * forward * blackPrice(Math.log(strike / forward), modelVol * Math.sqrt(years))),
  ).toBeLessThan(4 * standardError + 1e-4);
});

test("a job that outlasts its start in this thread ends on workers, with the API's prices", async () => {
  const { model, parameters, market, instruments } = prices.api.example;
  const book = { model, parameters, market, instruments, paths: 2 ** 21, stepsPerYear: 50 };
  expect(JSON.parse(run("price - --json", JSON.stringify(book)).stdout)).toEqual(await runJob(prices, book));
});

test("a server gives the same answer as the command alone", async () => {
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0", "--workers", "1", "--data", "data"], { cwd });
  try {
    const [url] = /http:\/\/[\d.:]+/.exec(await once(server.stdout, "data"));
    const alone = JSON.parse(run("calibrate - --model heston --json", JSON.stringify(knownMarket())).stdout);
    const served = JSON.parse(run(`calibrate chain.csv --model heston --json --store --url ${url}`).stdout);
    expect([served.id, served.parameters]).toEqual([expect.stringMatching(/^cal_/), alone.parameters]);
    expect(run(`calibrate chain.csv --model hestn --url ${url}`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/heston/),
    });
  } finally {
    server.kill();
    await once(server, "exit");
  }
});

test.each([
  ["calibrate --help", 0, /--report/],
  ["calibrate chain.csv", 2, /--model/],
  ["calibrate chain.csv --modle heston", 2, /Did you mean --model/],
  ["calibrate chain.csv --model heston --report chain.csv", 2, /overwrite/],
  ["calibrate chain.csv -m heston -m bates", 2, /compare/],
  ["calibrate chain.csv -m heston --set optimizer.method=ga", 2, /--global/],
  ["compare chain.csv black-scholes hestn heston", 0, /heston.*black-scholes.*39 quotes.*hestn is refused/s],
  ["compare chain.csv --rate 3.5", 1, /percent/],
  ["jobs --url http://127.0.0.1:1", 3, /127.0.0.1:1 is out of reach/],
  ["store chain.csv --set dividendYeild=0.01 --url http://127.0.0.1:1", 1, /dividendYeild/],
  ["calibrate none.csv --model heston", 1, /no such file/],
  ["calibrate chain.csv --model heston --rate 3.5", 1, /percent/],
])("%s exits with %d", (line, code, message) => {
  const { status, stdout, stderr } = run(line);
  expect([status, stdout + stderr]).toEqual([code, expect.stringMatching(message)]);
});

test("marks an FX file in the conventions that it is told to read it by", () => {
  const carry = "--as-of 2026-06-01 --spot 1.1 --rate 0.04 --dividend-yield 0.02";
  const conventions = "--delta-type spot-premium --atm-type delta-neutral --butterfly market";
  const { stdout } = run(
    `marks - -m sabr ${carry} ${conventions} --tenors 3M --deltas 0.25 --json`,
    "Tenor,ATM,RR,BF\n3M,9,-1,0.3",
  );
  const [{ riskReversal, butterfly }] = JSON.parse(stdout).data[0].byDelta;
  expect([riskReversal, butterfly]).toEqual([expect.closeTo(-0.01, 5), expect.closeTo(0.003, 4)]);
});

test("prints a cube between its expiries and tenors", () => {
  const { stdout } = run("cube - --expiries 18M --tenors 7Y --offsets -25,0", readFileSync("examples/swaptions.csv"));
  expect(stdout).toMatch(/-25bp +│ +ATM.*18M +│ 7Y .* 89\.60 /s);
});

test("takes several files as one market, and its curve and dividends from files", () => {
  const [, ...lines] = knownCsv().trim().split("\n");
  for (const type of ["call", "put"]) {
    const own = lines.filter((line) => line.includes(type)).map((line) => line.replace(`${type},`, ""));
    writeFileSync(join(cwd, `${type}s.csv`), ["symbol,date,expiry,strike,bid,ask", ...own].join("\n"));
  }
  writeFileSync(join(cwd, "curve.csv"), "Tenor,Rate (%)\n1M,4\n2Y,4");
  writeFileSync(join(cwd, "dividends.csv"), "Ex-date,Amount\n2027-12-01,1");
  const carry = "--spot 200 --dividend-yield 0.01 --exercise european --rate-curve curve.csv --dividends dividends.csv";
  const { fit, forwards } = JSON.parse(run(`calibrate calls.csv puts.csv --model svi --json ${carry}`).stdout);
  expect(fit.quotesUsed).toBe(39);
  for (const { years, discount } of forwards) expect(discount).toBeCloseTo(Math.exp(-0.04 * years), 9);
  expect(run("calibrate calls.csv --model svi").stderr).toMatch(/--set types=calls/);
});

test("a dividend with no amount is refused only if it is still to come", () => {
  function withBlank(date) {
    writeFileSync(join(cwd, "blank.csv"), `Ex-date,Amount\n${date},\n2027-12-01,1`);
    return run("calibrate chain.csv --model svi --exercise european --dividends blank.csv --json");
  }
  expect(JSON.parse(withBlank("2026-06-01").stdout).dividends).toEqual([{ exDate: "2027-12-01", amount: 1 }]);
  expect(withBlank("2026-06-02").stderr).toContain("blank.csv: Line 2 has no amount");
});

test("marks say how their file was read, and which rows gave no quote", () => {
  const sheet = readFileSync("examples/fx.csv", "utf8").replace("1W,7.142", "1W,");
  expect(run("marks - -m sabr --tenors 3M", sheet).stdout).toMatch(/Rows skipped: .*incomplete-wing.*in percent/s);
});
