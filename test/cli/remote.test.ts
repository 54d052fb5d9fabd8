import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { runThere } from "../../cli/follow.ts";
import { callService, fetchReport } from "../../cli/remote.ts";
import { testFolder } from "../support/folders.ts";

async function serve(answer) {
  const server = createServer(async (request, reply) => {
    const body = await answer(`${request.method} ${request.url}`);
    reply.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

function start(args, stdout = "ignore") {
  const child = spawn(process.execPath, ["dist/cli.js", ...args], { stdio: ["ignore", stdout, "pipe"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, ended: Promise.all([once(child, "exit").then(([code]) => code), text(child.stderr)]) };
}

const job = (status) => ({ id: "job_1", kind: "prices", status, progress: 0, createdAt: "2026-06-01T00:00:00Z" });

test.each(["POST /v1/jobs/prices", "GET /v1/jobs/job_1"])("Ctrl-C during %s shows the id and cancels", async (when) => {
  const url = await serve((request) => {
    if (request.startsWith(when)) child.kill("SIGINT");
    if (request.startsWith("GET")) return new Promise(() => {});
    return job(request === "POST /v1/jobs/job_1/cancel" ? "cancelled" : "queued");
  });
  const { child, ended } = start(["price", "examples/book.json", "--url", url]);
  expect(await ended).toEqual([130, "Cancelling job job_1\njob_1: cancelled.\n"]);
});

test("a server ends in good order at SIGTERM", async () => {
  const { child, ended } = start(["serve", "--port", "0", "--workers", "1", "--data", testFolder()], "pipe");
  await once(child.stdout, "data");
  child.kill("SIGTERM");
  expect(await ended).toEqual([0, ""]);
});

test.each([[{}], [{ status: "ok" }], [null], [[]], ["text"]])("a URL that answers %j is not Smilefit", async (body) => {
  const url = await serve((request) => (request.includes("trainings") ? job("queued") : body));
  const outcomes = await Promise.allSettled([
    callService(url, "/v1/jobs?limit=1"),
    callService(url, "/v1/calibrations", {}),
    callService(url, "/v1/schedules/A", {}, "PUT"),
    fetchReport(url, "cal_1"),
    runThere(url, "prices", {}),
    runThere(url, "trainings", {}),
  ]);
  const reason = { exitCode: 3, message: expect.stringContaining("does not answer as Smilefit does") };
  expect(outcomes).toMatchObject(Array(6).fill({ reason }));
});

test.runIf(existsSync("/dev/full"))("output that cannot be written is reported", async () => {
  const { ended } = start(["--help"], openSync("/dev/full", "w"));
  expect(await ended).toEqual([3, expect.stringMatching(/^smilefit: The output could not be written: ENOSPC/)]);
});
