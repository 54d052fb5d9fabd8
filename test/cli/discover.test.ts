import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { discoveryRequest } from "../../cli/discovery-request.ts";

const cwd = mkdtempSync(join(tmpdir(), "smilefit-discover-"));
afterAll(() => rmSync(cwd, { recursive: true, force: true }));
const run = (line, input = "") =>
  spawnSync(process.execPath, [resolve("dist/cli.js"), ...line.split(" ")], { cwd, input, encoding: "utf8" });

test("discovers with no server, writes the report, and predicts from what it stored", () => {
  writeFileSync(join(cwd, "line.csv"), `x;y\n${Array.from({ length: 100 }, (_, x) => `${x};${3 * x}\n`).join("")}`);
  const { stdout } = run(
    "discover line.csv --target y --expression k*x --integer k=0:9 --budget 0.01 --store --report out.html",
  );
  expect(stdout).toMatch(/100 rows.*k = 3\n.*unlikely to be luck/s);
  expect(readFileSync(join(cwd, "out.html"), "utf8")).toContain("The fit");
  expect(readdirSync(cwd).sort()).toEqual([".smilefit", "line.csv", "out.html"]);
  expect(run(`predict ${/dis_\w+/.exec(stdout)[0]} -`, "x\n2\n-5\n").stdout).toBe("row,value\r\n0,6\r\n1,-15\r\n");
});

test("options become a request, with --set for the rest", () => {
  const options = { objective: "hedging", price: "p", cost: 0, rows: 5, riskAversion: 9, network: true };
  expect(discoveryRequest(options, [["objective.type", "put"]])).toMatchObject({
    evolve: { kind: "network" },
    objective: { kind: "hedging", type: "put", strikeRatio: 1, rows: 5 },
  });
});

test.each([
  [{}, /--target COLUMN, or --objective/],
  [{ objective: "trading", price: "p" }, /give --cost/],
  [{ target: "y", rows: 5 }, /--rows is not an option of regression/],
  [{ target: "y", expression: "k * x" }, /at least one --variable/],
  [{ objective: "trading", price: "p", cost: 5 }, /basis point/],
])("%j is refused before the table is read", (options, cause) => {
  expect(() => discoveryRequest(options, [])).toThrow(cause);
});
